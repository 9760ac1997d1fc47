"""Falling, lying down and getting up, which the mocap lacks: a recorded stride joined to a way to the floor."""

import numpy as np

from aesop.geometry.arrays import GROUND, Array, ease, interpolate, smooth, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.bones import bone_lengths, with_bone_lengths
from aesop.geometry.body.contact import ANKLES, clearances
from aesop.geometry.body.motion import FPS

_LANDING_HEAD = 0.52  # m; from this height of the head on, a way to the floor is a landing
_TOPPLE_SECONDS, _LANDING_SECONDS = 0.65, 0.35
_STOOP_SECONDS, _LOWERING_SECONDS = 0.9, 1.9
_SKID_SECONDS = 0.35  # in which a runner's speed falls to a third
_REST_SECONDS = 1.0


def fall(lead: Array, way: Array) -> tuple[Array, int, int]:
    """(T, 22, 3) positions that follow `lead` and topple onto the end of `way`, and the frames of the fall."""
    landing = way[np.flatnonzero(way[:, sk.HEAD, 1] > _LANDING_HEAD)[-1] :]
    return _joined(lead, landing, np.linspace(0, 1, round(_TOPPLE_SECONDS * FPS)) ** 1.8, _LANDING_SECONDS)


def lie_down(lead: Array, way: Array) -> tuple[Array, int, int]:
    """The same, but the actor sinks into the crouch with which `way` begins, and goes all the way."""
    return _joined(lead, way, ease(np.linspace(0, 1, round(_STOOP_SECONDS * FPS))), _LOWERING_SECONDS)


def is_face_down(pose: Array) -> bool:
    across, along = pose[sk.LEFT_HIP] - pose[sk.RIGHT_HIP], pose[sk.NECK] - pose[sk.PELVIS]
    return bool(np.cross(across, along)[1] < 0)


def _joined(lead: Array, way: Array, progress: Array, seconds: float) -> tuple[Array, int, int]:
    """`lead`, then a blend to the first pose of `way` by the given `progress`, then `way` in `seconds`."""
    lead, way = _placed(lead, -1), _placed(way, 0)
    blend = lead[-1] + progress[1:, None, None] * (way[0] - lead[-1])
    rest = interpolate(way, np.linspace(0, len(way) - 1, round(seconds * FPS))[1:])
    after = with_bone_lengths(
        np.concatenate([blend, rest, rest[[-1] * round(_REST_SECONDS * FPS)]]), bone_lengths(lead)
    )
    after[..., 1] -= clearances(after).min(axis=1, keepdims=True)
    velocity = (lead[-1, sk.PELVIS] - lead[-2, sk.PELVIS]) * GROUND * FPS
    skid = _SKID_SECONDS * (1 - np.exp(-np.arange(1, len(after) + 1) / (_SKID_SECONDS * FPS)))
    joined = smooth(np.concatenate([lead, after + skid[:, None, None] * velocity]), 1.0)
    return joined, len(lead), len(lead) + len(blend) + len(rest)


def _placed(positions: Array, frame: int) -> Array:
    """Moved so that in that frame the feet are over the origin and the actor faces +Z."""
    across = positions[frame, sk.LEFT_HIP] - positions[frame, sk.RIGHT_HIP]
    feet = positions[frame, ANKLES].mean(axis=0) * GROUND
    return turn_about_y(positions - feet, -np.arctan2(-across[2], across[0]))
