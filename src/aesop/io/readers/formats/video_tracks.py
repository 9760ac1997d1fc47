"""Puts the people whom a tracker followed through one video, as SMPL rotations, on one clock and in one world."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import GROUND, Array
from aesop.geometry.rotations import about
from aesop.io.readers.formats import smpl
from aesop.io.readers.formats.fields import Fields, first_field, first_key
from aesop.io.readers.formats.smpl import SmplMotion
from aesop.io.readers.recording import Recording, check_size, on_frames

_MOST_TRACKS = 1000
_SAME_START = 0.3  # metres


def record(people: Sequence[Fields]) -> list[Recording]:
    if len(people) > _MOST_TRACKS:
        raise AesopError(f"it holds {len(people):,} people, and the limit is {_MOST_TRACKS:,}")
    motions = [SmplMotion.of(person) for person in people]
    numbers = [_frame_numbers(person, len(motion.root)) for person, motion in zip(people, motions, strict=True)]
    first = min(each[0] for each in numbers)
    frames = max(each[-1] for each in numbers) - first + 1
    check_size(frames, 22)
    is_apart = _have_own_worlds(people, motions)
    if is_apart:
        motions = _in_one_world(motions, [_in_camera(person) for person in people], numbers)
    recordings = [smpl.record(person, motion) for person, motion in zip(people, motions, strict=True)]
    return [
        replace(
            on_frames(recording, own - first, frames), start=first and first / recording.fps, has_own_floor=is_apart
        )
        for recording, own in zip(recordings, numbers, strict=True)
    ]


def _frame_numbers(person: Fields, count: int) -> Array:
    """The frames of the video in which the person was seen."""
    numbers = first_field(person, ("frame_ids", "frame_id"))
    if numbers is None or numbers.shape != (count,) or not (np.diff(numbers.astype(float), prepend=-1) >= 1).all():
        return np.arange(count)
    check_size(float(numbers[-1]) + 1, 22)
    return numbers.astype(int)


def _have_own_worlds(people: Sequence[Fields], motions: Sequence[SmplMotion]) -> bool:
    """WHAM starts every person at the origin of a world of their own. Only the camera sees them together."""
    starts = np.array([motion.pelvis[0] * GROUND for motion in motions])
    has_both = all(first_key(person, [key]) for person in people for key in ("pose_world", "pose", "trans"))
    return len(people) > 1 and has_both and np.ptp(starts, axis=0).max() < _SAME_START


def _in_camera(person: Fields) -> SmplMotion:
    motion = SmplMotion.of({"pose": person["pose"], "trans": person["trans"]})
    if len(motion.root) != len(person["pose_world"]):
        raise AesopError("its 'pose' and 'pose_world' differ in length")
    return motion


def _in_one_world(worlds: list[SmplMotion], cameras: list[SmplMotion], numbers: list[Array]) -> list[SmplMotion]:
    """Each track turned and moved over the ground to where the camera saw it, beside the longest track."""
    lead = int(np.argmax([len(each) for each in numbers]))
    camera_to_world = [world.root @ camera.root.swapaxes(1, 2) for world, camera in zip(worlds, cameras, strict=True)]
    placed = []
    for world, camera, to_world, own in zip(worlds, cameras, camera_to_world, numbers, strict=True):
        beside = np.searchsorted(numbers[lead], own).clip(max=len(numbers[lead]) - 1)
        apart = np.abs(numbers[lead][beside] - own)
        rows = np.flatnonzero(apart == apart.min())  # the frames that they share, or else the nearest
        beside = beside[rows]
        turn = np.nansum(camera_to_world[lead][beside] @ to_world[rows].swapaxes(1, 2), axis=0)
        yaw = about(1, np.arctan2(turn[0, 2] - turn[2, 0], turn[0, 0] + turn[2, 2]))
        offsets = camera_to_world[lead][beside] @ (camera.pelvis[rows] - cameras[lead].pelvis[beside])[..., None]
        pelvis = world.pelvis @ yaw.T
        shifts = worlds[lead].pelvis[beside] + offsets[..., 0] - pelvis[rows]
        if np.isnan(shifts).any(axis=1).all():
            raise AesopError("its people cannot be placed beside each other: their camera-space poses are NaN")
        shift = np.nanmean(shifts, axis=0)
        placed.append(SmplMotion(pelvis + shift * GROUND, yaw @ world.root, world.body))
    return placed
