"""The range of each number that a user can give, and the checks that name it."""

import math
from numbers import Integral, Real
from typing import Any

from aesop.errors import AesopError
from aesop.geometry.footage import MAX_FRAMES, MAX_REACH
from aesop.geometry.lens import SENSOR_RANGE

LONGEST_MOTION = 900.0  # seconds
LONGEST_ACTION = 120.0  # seconds
USUAL_ACTION = 6.0  # seconds
MOST_INTENSITY = 2.0
MOST_ACTORS = 8
MOST_TAKES = 32
MOST_BEATS = MOST_PINS = 1000
_RANGES = {
    "intensity": (0, MOST_INTENSITY),
    "aspect": (0.25, 4),
    "fps": (1, 1000),
    "guidance": (0, 10),
    "seconds": (0.2, LONGEST_ACTION),
    "a beat's seconds": (0.1, LONGEST_MOTION),
    "a beat's start": (0, LONGEST_MOTION),
    "lens": (8, 600),
    "a pin's lens": (1, 3000),
    "sensor": SENSOR_RANGE,
    "floor": (-MAX_REACH, MAX_REACH),
    "a kept stretch's start and end": (0, LONGEST_MOTION),
}
_WHOLE_RANGES = {
    "seed": (0, 2**63 - 1),
    "actor_seed": (0, 2**63 - 1),
    "actors": (1, MOST_ACTORS),
    "takes": (1, MOST_TAKES),
    "a pin's frame": (0, MAX_FRAMES),
}


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def check_prompt(kind: str, prompt: object) -> None:
    if not isinstance(prompt, str):
        raise AesopError(f"the {kind} prompt must be text, not {type(prompt).__name__}")
    if not has_words(prompt):
        raise AesopError(f"the {kind} prompt is empty")


def check_range(name: str, value: Any) -> None:
    kind, words = (Integral, "whole number") if name in _WHOLE_RANGES else (Real, "number")
    low, high = (_RANGES | _WHOLE_RANGES)[name]
    numeric = isinstance(value, kind) and not isinstance(value, bool)
    if not (numeric and low <= value <= high):
        raise AesopError(f"{name} must be a {words} from {low:g} to {high:g}, not {value!r}")


def check_length(seconds: float, fps: float) -> None:
    if seconds > LONGEST_MOTION or seconds * fps > MAX_FRAMES:
        raise AesopError(
            f"the motion lasts {seconds:.0f} s ({seconds * fps:,.0f} frames); a shot may last {LONGEST_MOTION:.0f} s "
            f"and have {MAX_FRAMES:,} frames, so choose a stretch with --start and --end"
        )


def parse_aspect(aspect: str | float) -> float:
    """Width over height, from a number or from text such as "16:9"."""
    if not isinstance(aspect, str):
        return aspect
    width, _, height = aspect.partition(":")
    try:
        ratio = float(width) / float(height if ":" in aspect else 1)
    except (ValueError, ZeroDivisionError):
        ratio = math.nan
    if math.isnan(ratio):
        raise AesopError(f"aspect must look like 16:9 or 2.39, not {aspect!r}")
    return ratio
