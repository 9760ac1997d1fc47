"""What a user asks of a shot, checked before any slow work."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from aesop.errors import AesopError
from aesop.shot import MAX_FRAMES

LONGEST_MOTION = 900.0  # seconds
LONGEST_ACTION = 12.0  # seconds
_RANGES = {
    "intensity": (0, 2),
    "aspect": (0.25, 4),
    "fps": (1, 1000),
    "guidance": (0, 10),
    "seconds": (0.2, LONGEST_ACTION),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class Request:
    prompt: str
    intensity: float = 1.0
    seed: int = 0
    aspect: float = 16 / 9
    fps: float | None = None
    guidance: float | None = None
    raw: bool = False

    def __post_init__(self) -> None:
        check_prompt("camera", self.prompt)
        if not isinstance(self.seed, Integral):
            raise AesopError(f"seed must be a whole number, not {self.seed!r}")
        for name in ("intensity", "seed", "aspect", "fps", "guidance"):
            if getattr(self, name) is not None or name not in ("fps", "guidance"):
                check_range(name, getattr(self, name))


def check_prompt(kind: str, prompt: object) -> None:
    if not isinstance(prompt, str):
        raise AesopError(f"the {kind} prompt must be text, not {type(prompt).__name__}")
    if not any(map(str.isalnum, prompt)):
        raise AesopError(f"the {kind} prompt is empty")


def check_range(name: str, value: object) -> None:
    low, high = _RANGES[name]
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise AesopError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")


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
