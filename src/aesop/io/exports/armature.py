"""A skeleton with rotations, fitted to joint positions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.pose import positions_to_rotations, rest_offsets, rotations_to_positions, world_to_local
from aesop.geometry.rotations import about, matrix_to_xyzw, swing, xyzw_to_matrix

SOLE = 0.016  # metres from the ball of the foot down to the sole, at the rest stature
_MIN_STATURE = 0.05  # metres; keeps the mannequin of a collapsed skeleton from vanishing
_NECK_LEAN_RANGE = np.radians([-20, 35])  # forward lean that is put down to the rig and not to the acting
_NECK_TILT = np.radians(12)  # the same, to either side
_SPINE_BEND = np.radians(30)  # the most by which a bone of the spine is taken to slope from the trunk at rest
_FOOT_SLOPE_RANGE = np.radians([5, 45])  # of the bone from the ankle to the ball, when the sole is flat
_PLANTED_SHARE = 0.3  # of frames, those with the lowest ankle, in which a foot is taken to be flat


@dataclass(frozen=True, eq=False)
class Armature:
    """`positions` (T, 22, 3) and `rotations` (T, 22, 3, 3) are in world axes.

    `bind` (22, 3) is the actor's own T-pose, standing at the origin and facing +Z, in which every rotation is the
    identity. `scale` is the actor's stature over the rest pose's.
    """

    positions: Array
    rotations: Array
    bind: Array
    scale: float

    @classmethod
    def fit(cls, motion: Motion) -> Self:
        positions = np.asarray(motion.positions, dtype=float)
        bones = positions - positions[:, sk.PARENTS]
        rotations = xyzw_to_matrix(matrix_to_xyzw(_with_rest_shape(positions_to_rotations(positions), positions)))
        if motion.gaze is not None:
            left, up, forward = _in_axes(rotations[:, sk.HEAD], motion.gaze).T
            turn, nod = np.arctan2(left, forward), np.arctan2(-up, np.hypot(left, forward))
            rotations[:, sk.HEAD] @= about(1, turn) @ about(0, nod)
        offsets = np.median(_in_axes(rotations[:, sk.PARENTS], bones), axis=0)
        bind = rotations_to_positions(np.zeros((1, 3)), np.tile(np.eye(3), (1, 22, 1, 1)), offsets)[0]
        scale = max(motion.stature, _MIN_STATURE) / sk.REST_STATURE
        bind[:, 1] += SOLE * scale - bind[[sk.LEFT_FOOT, sk.RIGHT_FOOT], 1].mean()
        return cls(positions, rotations, bind, scale)

    @property
    def bind_offsets(self) -> Array:
        """(22, 3) each joint from its parent in the bind pose, and the pelvis from the origin."""
        offsets = self.bind - self.bind[list(sk.PARENTS)]
        offsets[sk.PELVIS] = self.bind[sk.PELVIS]
        return offsets

    @property
    def local_rotations(self) -> Array:
        return world_to_local(self.rotations)

    @property
    def local_translations(self) -> Array:
        """(T, 22, 3) each joint in its parent's axes. They vary, so that joints land exactly on `positions`."""
        translations = _in_axes(self.rotations[:, sk.PARENTS], self.positions - self.positions[:, sk.PARENTS])
        translations[:, sk.PELVIS] = self.positions[:, sk.PELVIS]
        return translations

    def skinning(self, frame: int) -> Array:
        """(22, 3, 4) transforms that carry points from the bind pose to a frame."""
        rotations = self.rotations[frame]
        return np.concatenate([rotations, self.positions[frame, :, :, None] - rotations @ self.bind[..., None]], axis=2)


def _with_rest_shape(rotations: Array, positions: Array) -> Array:
    """Take what is only the build of the source's skeleton out of the rotations of the spine, collars, neck and feet.

    Skeletons differ in how these bones slope at rest. Left in, a slope would fold the belly, bow the head or stand a
    foot on its toe.
    """
    bones = unit(positions - positions[:, sk.PARENTS])
    trunk = positions[:, sk.NECK] - positions[:, [sk.LEFT_HIP, sk.RIGHT_HIP]].mean(axis=1)
    for joint in (sk.PELVIS, sk.SPINE1, sk.SPINE2, sk.SPINE3):
        _, up, forward = np.median(_in_axes(rotations[:, joint], trunk), axis=0)
        rotations[:, joint] @= about(0, np.clip(np.arctan2(forward, up), -_SPINE_BEND, _SPINE_BEND))

    chest = rotations[:, sk.SPINE3]
    for collar, shoulder in ((sk.LEFT_COLLAR, sk.LEFT_SHOULDER), (sk.RIGHT_COLLAR, sk.RIGHT_SHOULDER)):
        usual = np.median(_in_axes(chest, bones[:, shoulder]), axis=0)
        rotations[:, collar] = swing(chest @ usual, bones[:, shoulder]) @ chest

    left, up, forward = np.median(_in_axes(chest, bones[:, sk.HEAD]), axis=0)
    lean, tilt = np.clip(np.arctan2(forward, up), *_NECK_LEAN_RANGE), np.arctan2(left, np.hypot(up, forward))
    rotations[:, [sk.NECK, sk.HEAD]] @= about(2, np.clip(tilt, -_NECK_TILT, _NECK_TILT)) @ about(0, -lean)

    rest_slope = np.arcsin(-unit(rest_offsets()[sk.LEFT_FOOT])[1])
    for ankle, foot in ((sk.LEFT_ANKLE, sk.LEFT_FOOT), (sk.RIGHT_ANKLE, sk.RIGHT_FOOT)):
        height = positions[:, ankle, 1]
        planted = height <= np.quantile(height, _PLANTED_SHARE)
        slope = np.arcsin(np.clip(np.median(-bones[planted, foot, 1]), *np.sin(_FOOT_SLOPE_RANGE)))
        rotations[:, [ankle, foot]] @= about(0, rest_slope - slope)
    return rotations


def _in_axes(rotations: Array, vectors: Array) -> Array:
    return np.einsum("...ij,...i->...j", rotations, vectors)
