"""The options that override what a motion file states, or what is guessed of it."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self, TypedDict

from aesop.errors import AesopError
from aesop.io.readers.joint_map_file import JointMapLike, load_joint_map
from aesop.io.readers.keypoint_layouts import KEYPOINT_LAYOUTS
from aesop.io.readers.mapper.sides import SIDES
from aesop.io.readers.recording import LARGEST_COORDINATE
from aesop.io.readers.up_axis import AXES
from aesop.io.readers.world import UNITS

RATES = (0.5, 10_000)


class ReadOptions(TypedDict, total=False):
    up: str | None
    unit: str | float | None
    source_fps: float | None
    clip: str | int | None
    actor: str | int | None
    sides: str | None
    layout: str | None
    start: float | None
    end: float | None
    joint_map: JointMapLike | None


@dataclass(frozen=True)
class CheckedOptions:
    up: str | None
    unit: float | None
    fps: float | None
    clip: str | None
    actors: tuple[str, ...]
    sides: str | None
    layout: str | None
    start: float | None
    end: float | None
    joint_map: Mapping[int, str | int]

    @classmethod
    def of(cls, options: ReadOptions) -> Self:
        if unknown := options.keys() - ReadOptions.__annotations__.keys():
            raise TypeError(
                f"{min(unknown)!r} is no option for reading: they are {', '.join(ReadOptions.__annotations__)}"
            )
        fps, clip, actor, joint_map = (
            options.get("source_fps"),
            options.get("clip"),
            options.get("actor"),
            options.get("joint_map"),
        )
        if fps is not None and not RATES[0] <= fps <= RATES[1]:
            raise AesopError(f"--source-fps must be between {RATES[0]} and {RATES[1]:,}, not {fps:g}")
        return cls(
            _one_of("up", options.get("up"), AXES),
            _metres(options.get("unit")),
            fps,
            None if clip is None else str(clip),
            () if actor is None else tuple(word.strip() for word in str(actor).split(",")),
            _one_of("sides", options.get("sides"), SIDES),
            _one_of("layout", options.get("layout"), KEYPOINT_LAYOUTS),
            options.get("start"),
            options.get("end"),
            {} if joint_map is None else load_joint_map(joint_map),
        )


def _one_of(option: str, value: str | None, allowed: Collection[str]) -> str | None:
    plain = None if value is None else str(value).strip().lower().removeprefix("+").replace("_", "-")
    if plain is not None and plain not in allowed:
        raise AesopError(f"--{option} must be one of {', '.join(allowed)}, not {value!r}")
    return plain


def _metres(unit: str | float | None) -> float | None:
    if unit is None:
        return None
    try:
        metres = UNITS.get(str(unit).strip().lower()) or float(unit)
    except ValueError:
        metres = math.nan
    if not 1 / LARGEST_COORDINATE < metres < LARGEST_COORDINATE:
        raise AesopError(f"--unit must be one of {', '.join(UNITS)} or a length in metres, not {unit!r}")
    return metres
