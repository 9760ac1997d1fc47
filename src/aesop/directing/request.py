"""What a user asks of a shot, checked before any slow work."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

from aesop.errors import AesopError
from aesop.geometry.footage import MAX_REACH
from aesop.geometry.lens import USUAL_SENSOR, field_of_view
from aesop.geometry.set import Set
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.limits import (
    LONGEST_ACTION,
    MOST_BEATS,
    MOST_PINS,
    USUAL_ACTION,
    check_prompt,
    check_range,
    parse_aspect,
)
from aesop.spec.shot_spec import ShotSpec

_USUAL_SHOT = 3.0  # seconds that a generated actor performs for a beat with no length
_QUATERNION_TOLERANCE = 0.02  # allows for numbers rounded to two places


@dataclass(frozen=True)
class Pin:
    """Where the camera is at a frame. `rotation` is x, y, z, w, camera-to-world, and `lens` is in mm.

    The model chooses whichever of those two is left out.
    """

    frame: int
    position: Sequence[float]
    rotation: Sequence[float] | None = None
    lens: float | None = None

    def __post_init__(self) -> None:
        check_range("a pin's frame", self.frame)
        if self.lens is not None:
            check_range("a pin's lens", self.lens)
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
    raw: bool  # skips the solver
    lens: float | None  # a focal length in mm to hold
    sensor: float  # mm across the frame's longer side, which `lens` refers to
    pins: Sequence[Pin]
    keep: Sequence[Keep]
    set: Set | None
    names: Sequence[str]  # of the actors, in order


Prompt = str | ShotSpec | Sequence[Beat]


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    intensity: float = 1.0
    seed: int = 0
    aspect: float | str = 16 / 9
    fps: float | None = None
    guidance: float | None = None
    raw: bool = False
    lens: float | None = None
    sensor: float = USUAL_SENSOR
    pins: Sequence[Pin] = ()
    keep: Sequence[Keep] = ()
    set: Set | None = None
    names: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.prompt, list | tuple) and self.prompt:
            _check_all("a plan", self.prompt, Beat, MOST_BEATS)
        elif not isinstance(self.prompt, ShotSpec):
            check_prompt("camera", self.prompt)
        if not isinstance(self.set, Set | None):
            raise AesopError(f"a set must come from aesop.read_set, not be a {type(self.set).__name__}")
        if not isinstance(self.names, list | tuple) or not all(isinstance(n, str) and n.strip() for n in self.names):
            raise AesopError(f"names must be a list of words, not {self.names!r}")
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

    @property
    def fixed_lens(self) -> float | None:
        return None if self.lens is None else float(self.lens)

    @property
    def fov_y(self) -> float | None:
        """Of the fixed lens, if there is one."""
        return None if self.lens is None else field_of_view(self.lens, self.sensor, self.ratio)

    @property
    def is_plan(self) -> bool:
        return not isinstance(self.prompt, str | ShotSpec)

    @property
    def beats(self) -> Sequence[Beat]:
        """A lone prompt is one beat."""
        return [Beat(self.prompt)] if isinstance(self.prompt, str | ShotSpec) else self.prompt

    def record(self) -> dict[str, Any]:
        """What a saved shot says was asked of it, beside its seed, aspect and rate."""
        always = {
            "prompt": " | ".join(beat.words for beat in self.beats),
            "intensity": float(self.intensity),
            "guidance": self.guidance,
            "raw": bool(self.raw),
        }
        given = {
            "lens": self.lens,
            "sensor": self.sensor if self.lens or self.sensor != USUAL_SENSOR else None,
            "spec": self.prompt.to_dict() if isinstance(self.prompt, ShotSpec) else None,
            "beats": [beat.to_dict() for beat in self.beats if self.is_plan],
            "pins": [
                {name: value for name, value in asdict(pin).items() if name != "lens" or value} for pin in self.pins
            ],
            "keep": [[kept.start, kept.end] for kept in self.keep],
        }
        return always | {name: value for name, value in given.items() if value}


def action_seconds(seconds: float | None, request: Request, needed: float = 0.0) -> float:
    """How long a generated actor performs, whose actions need so many seconds."""
    if seconds is None:
        seconds = 0.0 if request.is_plan else min(max(USUAL_ACTION, needed), LONGEST_ACTION)
        for beat in request.beats if request.is_plan else ():
            seconds = (beat.start if isinstance(beat.start, float | int) else seconds) + (beat.seconds or _USUAL_SHOT)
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
