"""From a file or an array to a `Motion`, with a record of what was guessed on the way."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, Unpack, cast

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import Motion, Source
from aesop.io.readers import timeline, world
from aesop.io.readers.joint_map_file import JointMapLike, load_joint_map, resolve_joint_map
from aesop.io.readers.mapper.completion import complete
from aesop.io.readers.mapper.mapping import JointMap, map_joints
from aesop.io.readers.mapper.parts import LIMB_JOINTS
from aesop.io.readers.recording import Recording
from aesop.io.readers.sources import open_array, open_file

MotionLike = str | os.PathLike[str] | Array

_SAMPLED_POSES = 48  # on which the skeleton, the unit and the up axis are judged
_BLOCK_FRAMES = 4096  # posed at a time, so that the working arrays stay in the cache
_RATES = (0.5, 10_000)
_LARGEST_COORDINATE = 1e12


class Options(TypedDict, total=False):
    up: str | None
    unit: str | float | None
    source_fps: float | None
    clip: str | int | None
    start: float | None
    end: float | None
    joint_map: JointMapLike | None


@dataclass(frozen=True, eq=False)
class Reading:
    motion: Motion
    recording: Recording
    mapping: JointMap
    up: str
    calibration_frames: int  # leading frames that were replaced by the pose after them


def read_motion(
    source: MotionLike,
    *,
    up: str | None = None,
    unit: str | float | None = None,
    source_fps: float | None = None,
    clip: str | int | None = None,
    start: float | None = None,
    end: float | None = None,
    joint_map: JointMapLike | None = None,
) -> Motion:
    """Read a motion file, or an array of joint positions, as 22 joints in Y-up metres.

    Each option overrides what the file states or what is guessed: `up` is an axis such as "z" or "-y", `unit` a name
    such as "cm" or a length in metres, `clip` a name or a number from 0, `start` and `end` are seconds from the
    clip's first frame, and `joint_map` is a JSON file or a dictionary such as {"left_wrist": "LeftHand"}.
    """
    options = Options(up=up, unit=unit, source_fps=source_fps, clip=clip, start=start, end=end, joint_map=joint_map)
    return inspect_motion(source, **options).motion


def read_actors(*sources: MotionLike, names: Sequence[str] = (), **options: Unpack[Options]) -> list[Motion]:
    """Every actor in these files or arrays, in one world."""
    first = inspect_motion(sources[0], **options)
    shared: Options = {**options, "up": first.up, "unit": first.motion.source.unit}
    actors = [first.motion, *(inspect_motion(source, **shared).motion for source in sources[1:])]
    return [replace(actor, name=name) for actor, name in zip(actors, names, strict=False)] + actors[len(names) :]


def inspect_motion(source: MotionLike, **options: Unpack[Options]) -> Reading:
    """`read_motion`, with what was found in the file and what was made of it."""
    up, unit = _parse_up(options.get("up")), _parse_unit(options.get("unit"))
    joint_map, clip = options.get("joint_map"), options.get("clip")
    chosen = {} if joint_map is None else load_joint_map(joint_map)
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    try:
        # Damaged numbers overflow on their way to the check that names them.
        with np.errstate(all="ignore"):
            wanted = None if clip is None else str(clip)
            recording = open_file(path, wanted) if path else open_array(cast(Array, source), wanted)
            given = resolve_joint_map(chosen, recording.names)
            return _interpret(recording, path.name if path else "", given, up, unit, options)
    except (AesopError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise AesopError(" ".join(f"{path or 'the motion array'}: {cause}".splitlines())) from error


def _interpret(
    recording: Recording, name: str, given: dict[int, int], up: str | None, unit: float | None, options: Options
) -> Reading:
    fps = _rate(recording, options.get("source_fps"))
    kept = timeline.window(recording.frames, fps, options.get("start"), options.get("end"))
    # Frame 0 is left out where there are others, as it may be a calibration pose.
    sampled = np.unique(np.linspace(min(1, recording.frames - 1), recording.frames - 1, _SAMPLED_POSES).astype(int))
    if len(recording.names) < len(LIMB_JOINTS):
        raise AesopError(f"the skeleton is not a human's: it has only {len(recording.names)} joints")
    poses = _finite_pose(recording, sampled, list(range(len(recording.names))))
    mapping = map_joints(recording.names, recording.parents, poses, {**recording.roles, **given})

    positions = complete(mapping, _finite_pose(recording, np.arange(recording.frames), mapping.used))
    stature = Motion(positions[sampled], fps).stature
    if not stature > 1 / _LARGEST_COORDINATE:
        raise AesopError("the skeleton has no size: its joints all lie at one point")
    unit = unit or world.guess_unit(stature, recording.unit)
    rest = None if recording.rest is None else complete(mapping, recording.rest[None, mapping.used])[0]
    up = up or world.guess_up(positions[sampled] * unit, rest, recording.up)
    positions = (positions.reshape(-1, 3) @ (unit * world.AXES[up].T)).reshape(positions.shape)

    calibration = timeline.calibration_frames(positions, fps)
    positions[:calibration] = positions[calibration]
    source = Source(name, unit, world.AXES[up].copy(), recording.start + kept.start / fps)
    if recording.format == "FBX":
        source = replace(source, stated_unit=recording.unit or world.UNITS["cm"], stated_z_up=recording.up == "z")
    motion = Motion(positions[kept], fps, world.estimate_floor(positions), source)
    return Reading(motion, recording, mapping, up, calibration)


def _finite_pose(recording: Recording, frames: Array, joints: list[int]) -> Array:
    positions = np.empty((len(frames), len(joints), 3))
    for start in range(0, len(frames), _BLOCK_FRAMES):
        positions[start : start + _BLOCK_FRAMES] = recording.pose(frames[start : start + _BLOCK_FRAMES], joints)
    if not -_LARGEST_COORDINATE < positions.min(initial=0) <= positions.max(initial=0) < _LARGEST_COORDINATE:
        frame = frames[np.argmin((np.abs(positions) < _LARGEST_COORDINATE).all(axis=(1, 2)))]
        raise AesopError(f"frame {frame + 1:,} has a joint position that is NaN or out of all range")
    return positions


def _rate(recording: Recording, given: float | None) -> float:
    if given is not None and not _RATES[0] <= given <= _RATES[1]:
        raise AesopError(f"--source-fps must be between {_RATES[0]} and {_RATES[1]:,}, not {given:g}")
    if given is None and not _RATES[0] <= recording.fps <= _RATES[1]:
        raise AesopError("its frame rate is not a believable one: give the true rate with --source-fps")
    return float(given or recording.fps)


def _parse_up(up: str | None) -> str | None:
    axis = None if up is None else str(up).strip().lower().removeprefix("+")
    if axis is not None and axis not in world.AXES:
        raise AesopError(f"--up must be one of {', '.join(world.AXES)}, not {up!r}")
    return axis


def _parse_unit(unit: str | float | None) -> float | None:
    if unit is None:
        return None
    try:
        metres = world.UNITS.get(str(unit).strip().lower()) or float(unit)
    except ValueError:
        metres = math.nan
    if not 1 / _LARGEST_COORDINATE < metres < _LARGEST_COORDINATE:
        raise AesopError(f"--unit must be one of {', '.join(world.UNITS)} or a length in metres, not {unit!r}")
    return metres
