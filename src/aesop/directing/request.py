"""What a user asks of a shot, checked before any slow work."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

from aesop.errors import AesopError
from aesop.geometry.footage import MAX_REACH
from aesop.io.exports.options import Options
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.limits import MOST_BEATS, MOST_PINS, USUAL_ACTION, check_prompt, check_range, parse_aspect

_QUATERNION_TOLERANCE = 0.02  # allows for numbers rounded to two places


@dataclass(frozen=True)
class Pin:
    """Where the camera is at a frame. `rotation` is x, y, z, w, camera-to-world; without it the model aims."""

    frame: int
    position: Sequence[float]
    rotation: Sequence[float] | None = None

    def __post_init__(self) -> None:
        check_range("a pin's frame", self.frame)
        object.__setattr__(self, "position", _numbers("position", self.position, 3))
        if self.rotation is not None:
            object.__setattr__(self, "rotation", _numbers("rotation", self.rotation, 4))
            if abs(math.hypot(*self.rotation) - 1) > _QUATERNION_TOLERANCE:
                raise AesopError("a pin's rotation must be a quaternion x, y, z, w of length one")


@dataclass(frozen=True)
class Keep:
    """The seconds from `start` to `end` of an earlier shot of the same motion, to be left as they are."""

    shot: Shot
    start: float
    end: float

    def __post_init__(self) -> None:
        if not isinstance(self.shot, Shot):
            raise AesopError(f"only a shot can be kept, not a {type(self.shot).__name__}")
        for time in (self.start, self.end):
            check_range("a kept stretch's start and end", time)
        if self.end <= self.start:
            raise AesopError(f"a kept stretch must end after it starts, not run from {self.start:g} to {self.end:g} s")


class ShotOptions(TypedDict, total=False):
    """The keywords of every call that makes a shot; `Request` has their defaults."""

    intensity: float  # scales the move, and each beat's own intensity
    seed: int
    aspect: float | str
    fps: float | None
    guidance: float | None
    raw: bool  # skips the finish
    lens: float | None  # a focal length in mm to hold
    sensor: float  # mm across the frame's longer side, which `lens` refers to
    pins: Sequence[Pin]
    keep: Sequence[Keep]


@dataclass(frozen=True)
class Request:
    prompt: str | Sequence[Beat]
    intensity: float = 1.0
    seed: int = 0
    aspect: float | str = 16 / 9
    fps: float | None = None
    guidance: float | None = None
    raw: bool = False
    lens: float | None = None
    sensor: float = Options.sensor
    pins: Sequence[Pin] = ()
    keep: Sequence[Keep] = ()

    def __post_init__(self) -> None:
        if isinstance(self.prompt, list | tuple) and self.prompt:
            _check_all("a plan", self.prompt, Beat, MOST_BEATS)
        else:
            check_prompt("camera", self.prompt)
        check_range("aspect", self.ratio)
        for name in ("intensity", "seed", "sensor", "fps", "guidance", "lens"):
            if getattr(self, name) is not None or name not in ("fps", "guidance", "lens"):
                check_range(name, getattr(self, name))
        _check_all("pins", self.pins, Pin, MOST_PINS)
        _check_all("keep", self.keep, Keep, MOST_PINS)

    @property
    def ratio(self) -> float:
        """The frame's width over its height."""
        return parse_aspect(self.aspect)

    def record(self) -> dict[str, Any]:
        """What a saved shot says was asked of it, beside its seed, aspect and rate."""
        beats = [] if isinstance(self.prompt, str) else self.prompt
        always = {
            "prompt": " | ".join(beat.prompt for beat in beats) or self.prompt,
            "intensity": float(self.intensity),
            "guidance": self.guidance,
            "raw": bool(self.raw),
        }
        given = {
            "lens": self.lens,
            "sensor": self.lens and self.sensor,
            "beats": [asdict(beat) for beat in beats],
            "pins": [asdict(pin) for pin in self.pins],
            "keep": [[kept.start, kept.end] for kept in self.keep],
        }
        return always | {name: value for name, value in given.items() if value}


def action_seconds(seconds: float | None, request: Request) -> float:
    """How long a generated actor performs."""
    if seconds is None:
        seconds = USUAL_ACTION if isinstance(request.prompt, str) else sum(beat.seconds for beat in request.prompt)
    check_range("seconds", seconds)
    return seconds


def _check_all(name: str, items: object, kind: type, most: int) -> None:
    if not isinstance(items, list | tuple) or not all(isinstance(item, kind) for item in items):
        raise AesopError(f"{name} must be a list of aesop.{kind.__name__}")
    if len(items) > most:
        raise AesopError(f"{name} may hold {most:,} entries at most, not {len(items):,}")


def _numbers(name: str, values: Any, count: int) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, values))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) != count or not all(abs(number) <= MAX_REACH for number in numbers):
        raise AesopError(f"a pin's {name} must be {count} finite numbers, not {values!r}")
    return numbers
