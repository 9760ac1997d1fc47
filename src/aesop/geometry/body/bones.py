"""Bone lengths of joint positions: measuring them and imposing them."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import rest_offsets


def bone_lengths(positions: Array) -> Array:
    """(22,) median distance of each joint of (T, 22, 3) `positions` from its parent; zero for the pelvis."""
    return np.linalg.norm(rest_offsets(positions), axis=-1)


def with_bone_lengths(positions: Array, lengths: Array) -> Array:
    """The same pelvis path and bone directions, with exactly the (22,) `lengths`."""
    bones = unit(positions - positions[:, sk.PARENTS]) * lengths[:, None]
    rebuilt = positions.astype(float)
    for joint in range(1, 22):
        rebuilt[:, joint] = rebuilt[:, sk.PARENTS[joint]] + bones[:, joint]
    return rebuilt
