"""From files or arrays to a `Motion` for each actor, with a record of what was guessed and mended on the way."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack, cast

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import Motion, Source
from aesop.io.readers import choices, timeline
from aesop.io.readers.choices import ReadingChoice
from aesop.io.readers.clips import listing
from aesop.io.readers.finding import find_actors
from aesop.io.readers.joint_map_file import JointMapLike
from aesop.io.readers.mapper.mapping import JointMap
from aesop.io.readers.naming import named
from aesop.io.readers.options import CheckedOptions, ReadOptions
from aesop.io.readers.raw_actor import RawActor
from aesop.io.readers.recording import Recording
from aesop.io.readers.repairs import repair
from aesop.io.readers.sources import open_array, open_file
from aesop.io.readers.up_axis import AXES, camera_tilt
from aesop.io.readers.world import UNITS, estimate_floor
from aesop.spec.limits import MOST_ACTORS

MotionLike = str | os.PathLike[str] | Array | Recording

_ARRAY = "the motion array"
_SAME_FLOOR = 0.15  # metres


@dataclass(frozen=True, eq=False)
class MotionReading:
    """One actor, with what was found in the file and what was made of it."""

    motion: Motion
    recording: Recording
    mapping: JointMap
    choices: tuple[ReadingChoice, ...]
    notes: tuple[str, ...]  # close calls and repairs, each a sentence that starts with the file's name
    calibration_frames: int  # leading frames that were replaced by the pose after them

    def choice(self, option: str) -> ReadingChoice:
        return next(choice for choice in self.choices if choice.option == option)

    @property
    def up(self) -> str:
        return str(self.choice("up").value)


def read_motion(
    source: MotionLike,
    *,
    up: str | None = None,
    unit: str | float | None = None,
    source_fps: float | None = None,
    clip: str | int | None = None,
    actor: str | int | None = None,
    sides: str | None = None,
    layout: str | None = None,
    start: float | None = None,
    end: float | None = None,
    joint_map: JointMapLike | None = None,
) -> Motion:
    """Read one actor from a motion file, or an array of joint positions, as 22 joints in Y-up metres.

    Each option overrides what the file states or what is guessed: `up` is an axis such as "z" or "-y", `unit` a name
    such as "cm" or a length in metres, `clip` and `actor` a name or a number from 0, `sides` is "named" or "swapped",
    `layout` an order of keypoints such as "coco", `start` and `end` are seconds from the clip's first frame, and
    `joint_map` is a JSON file or a dictionary such as {"left_wrist": "LeftHand"}.
    """
    options = ReadOptions(up=up, unit=unit, source_fps=source_fps, clip=clip, actor=actor, sides=sides, layout=layout)
    options.update({"start": start, "end": end, "joint_map": joint_map})
    return inspect_motion(source, **options).motion


def read_actors(
    *sources: MotionLike | Sequence[str | os.PathLike[str]], names: Sequence[str] = (), **options: Unpack[ReadOptions]
) -> list[Motion]:
    """Read every actor in these files or arrays into one world, with the options of `read_motion`.

    The actors of one file are on one clock. `names` replace, in order, those that the files give.
    """
    return [reading.motion for reading in inspect_actors(*sources, names=names, **options)]


def inspect_motion(source: MotionLike, **options: Unpack[ReadOptions]) -> MotionReading:
    """`read_motion`, with what was found in the file and what was made of it."""
    readings = _read([source], CheckedOptions.of(options))
    if len(readings) > 1:
        with _blaming(source):
            raise AesopError(
                f"it holds {len(readings)} actors ({listing([reading.motion.name for reading in readings])}): "
                "read them all with aesop.read_actors, or pick one with --actor (in Python, actor=0)"
            )
    return readings[0]


def inspect_actors(
    *sources: MotionLike | Sequence[str | os.PathLike[str]], names: Sequence[str] = (), **options: Unpack[ReadOptions]
) -> list[MotionReading]:
    """`read_actors`, with what was found in the files and what was made of it."""
    flat = [each for source in sources for each in (source if _is_list_of_paths(source) else [source])]  # type: ignore[union-attr]
    if not 0 < len(flat) <= MOST_ACTORS:
        raise AesopError(f"give from 1 to {MOST_ACTORS} motion files, not {len(flat)}")
    readings = _read(cast(list[MotionLike], flat), CheckedOptions.of(options))
    actors = named([reading.motion for reading in readings], names)
    return [replace(reading, motion=actor) for reading, actor in zip(readings, actors, strict=True)]


def _is_list_of_paths(source: object) -> bool:
    return isinstance(source, list | tuple) and all(isinstance(each, str | os.PathLike) for each in source)


def _path(source: MotionLike) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def _open(source: MotionLike, clip: str | None) -> list[Recording]:
    if isinstance(source, Recording):
        return [source]
    return open_file(Path(source), clip) if isinstance(source, str | os.PathLike) else open_array(source, clip)


def _title(source: MotionLike) -> str:
    return source.name if isinstance(source, Recording) else str(_path(source) or _ARRAY)


@contextmanager
def _blaming(source: MotionLike) -> Iterator[None]:
    """Errors start with the source's name."""
    try:
        with np.errstate(all="ignore"):  # damaged numbers overflow on their way to the check that names them
            yield
    except (AesopError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise AesopError(" ".join(f"{_title(source)}: {cause}".splitlines())) from error


def _read(sources: Sequence[MotionLike], options: CheckedOptions) -> list[MotionReading]:
    files, rosters, odds = [], [], []
    for source in sources:
        with _blaming(source):
            actors, roster = find_actors(_open(source, options.clip), options, must_pick=len(sources) == 1)
            choices.stature_of(actors)
            files.append(actors)
            rosters.append(roster)
            odds.append(np.zeros(len(AXES)) if options.up else choices.up_odds(actors))
    if (count := sum(map(len, files))) > MOST_ACTORS:
        raise AesopError(f"the files hold {count} actors, and the limit is {MOST_ACTORS}")
    readings = []
    for source, actors, roster, own_odds in zip(sources, files, rosters, odds, strict=True):
        with _blaming(source):
            rate = choices.choose_rate(actors[0].recording, options.fps)
            up = choices.choose_up(own_odds, np.sum(odds, axis=0), actors[0].recording.up, options.up)
            axes, shared = _axes(up, files), (rate, up, choices.choose_unit(actors, files, options.unit))
            present = np.any([actor.present for actor in actors], axis=0)
            kept = timeline.window(present, float(rate.value), options.start, options.end)
            name = path.name if (path := _path(source)) else ""
            for actor in actors:
                readings.append(
                    _reading(actor, name, axes, kept, (*shared, *choices.other_choices(actor, roster, options)))
                )
    return _on_one_floor(readings)


def _axes(up: ReadingChoice, files: Sequence[Sequence[RawActor]]) -> Array:
    """Estimates with Y down are in the axes of a camera, which may not have been level."""
    axes, actors = AXES[str(up.value)], [actor for file in files for actor in file]
    if (up.value, up.origin) != ("-y", "guessed") or not all(actor.is_estimate for actor in actors):
        return axes
    tilt = camera_tilt(np.concatenate([actor.poses for actor in actors]) @ axes.T)
    return axes if tilt is None else tilt @ axes


def _reading(
    actor: RawActor, file_name: str, axes: Array, kept: slice, chosen: tuple[ReadingChoice, ...]
) -> MotionReading:
    """`chosen` starts with the rate, the up axis and the unit."""
    recording, (rate, up, length, *own) = actor.recording, chosen
    fps, unit = float(rate.value), UNITS.get(str(length.value)) or float(length.value)
    positions = (actor.positions.reshape(-1, 3) @ (unit * axes.T)).reshape(actor.positions.shape)
    repaired = repair(actor, positions, None if actor.gaze is None else actor.gaze @ axes.T, fps, kept)
    source = Source(file_name, unit, axes.copy(), recording.start + kept.start / fps)
    if recording.format == "FBX":
        source = replace(source, stated_unit=recording.unit or UNITS["cm"], stated_z_up=recording.up == "z")
    gaze = None if repaired.gaze is None else repaired.gaze[kept]
    floor = estimate_floor(repaired.positions[actor.present] if not actor.seen.all() else repaired.positions)
    motion = Motion(repaired.positions[kept], fps, floor, source, actor.name, gaze)

    where = file_name or recording.name or _ARRAY
    who = "".join(f", actor {choice.value}" for choice in own if choice.option == "actor")
    tilt = np.degrees(np.arccos(min(axes[1] @ AXES[str(up.value)][1], 1)))
    levelled = f"its camera was tilted by about {tilt:.0f}°, so it is levelled; --up=-y leaves it" if tilt else ""
    notes = [f"{where}: {note}" for note in (*recording.notes, rate.remark, up.remark, levelled, length.remark) if note]
    notes += [f"{where}{who}: {note}" for note in (*(choice.remark for choice in own), *repaired.notes) if note]
    return MotionReading(motion, recording, actor.mapping, chosen, tuple(notes), repaired.calibration_frames)


def _on_one_floor(readings: list[MotionReading]) -> list[MotionReading]:
    """Actors from one source keep their heights, as one may be on a stair. Others are moved to the first's floor."""
    first = readings[0]

    def has_own_floor(reading: MotionReading) -> bool:
        is_far = abs(reading.motion.floor - first.motion.floor) > _SAME_FLOOR
        is_foreign = reading.recording.format != first.recording.format
        return reading is not first and (reading.recording.has_own_floor or (is_foreign and is_far))

    floor = min(reading.motion.floor for reading in readings if not has_own_floor(reading))
    return [_lifted(each, floor - each.motion.floor if has_own_floor(each) else 0, floor) for each in readings]


def _lifted(reading: MotionReading, rise: float, floor: float) -> MotionReading:
    motion, notes = reading.motion, reading.notes
    if abs(rise) > _SAME_FLOOR:
        notes += (f"{motion.source.name or _ARRAY}: an actor's height is changed by {rise:+.2f} m, to share the floor",)
    positions = motion.positions + np.array([0, rise, 0]) if rise else motion.positions
    return replace(reading, motion=replace(motion, positions=positions, floor=floor), notes=notes)
