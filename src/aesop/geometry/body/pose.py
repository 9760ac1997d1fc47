"""Joint rotations from joint positions, and back.

Positions do not say how a bone is twisted, so each twist is taken from the neighbouring joints: a knee or an elbow
bends about its hinge, and the spine shares the turn between the hips and the shoulders.
"""

import numpy as np

from aesop.geometry.arrays import Array, cross, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.rotations import swing

_CHILD = {parent: child for child, parent in reversed(list(enumerate(sk.PARENTS)))} | {sk.PELVIS: sk.SPINE1}
_SHOULDER_SHARE = {sk.SPINE1: 1 / 3, sk.SPINE2: 2 / 3, sk.SPINE3: 1.0}
# The axis, in the rest pose, about which the next joint down the limb bends.
_HINGE = {sk.LEFT_HIP: (1, 0, 0), sk.RIGHT_HIP: (1, 0, 0), sk.LEFT_SHOULDER: (0, -1, 0), sk.RIGHT_SHOULDER: (0, 1, 0)}
_STRAIGHT_LIMB = 0.25  # sine of the bend under which a limb's hinge is taken mostly from its parent


def rest_offsets(positions: Array | None = None) -> Array:
    """(22, 3) offsets of each joint from its parent at rest, with the bone lengths of (T, 22, 3) `positions`."""
    offsets = sk.REST_POSE - sk.REST_POSE[list(sk.PARENTS)]
    if positions is not None:
        lengths = np.median(np.linalg.norm(positions - positions[:, sk.PARENTS], axis=-1), axis=0)
        offsets = unit(offsets) * lengths[:, None]
    offsets[sk.PELVIS] = 0
    return offsets


def positions_to_rotations(positions: Array) -> Array:
    """(T, 22, 3) positions to (T, 22, 3, 3) world rotations that are the identity in the rest pose."""
    rest = unit(rest_offsets())
    bones = unit(positions - positions[:, sk.PARENTS])
    hips = unit(positions[:, sk.LEFT_HIP] - positions[:, sk.RIGHT_HIP])
    shoulders = unit(positions[:, sk.LEFT_SHOULDER] - positions[:, sk.RIGHT_SHOULDER])
    world = np.empty((len(positions), 22, 3, 3))
    x_axis, y_axis = np.eye(3)[:2]
    for joint, parent in enumerate(sk.PARENTS):
        child = _CHILD.get(joint)
        if child is None:
            world[:, joint] = world[:, parent]
        elif joint == sk.PELVIS:
            world[:, joint] = _frame(hips, bones[:, child])
        elif joint in _SHOULDER_SHARE:
            across = hips + _SHOULDER_SHARE[joint] * (shoulders - hips)
            world[:, joint] = _frame(bones[:, child], across) @ _frame(y_axis, x_axis).T
        else:
            carried = world[:, parent] @ rest[child]
            world[:, joint] = swing(carried, bones[:, child]) @ world[:, parent]
            if joint in _HINGE:
                rest_hinge = np.array(_HINGE[joint], dtype=float)
                bend = cross(bones[:, child], bones[:, _CHILD[child]])
                trust = np.minimum(np.linalg.norm(bend, axis=-1, keepdims=True) / _STRAIGHT_LIMB, 1) ** 4
                hinge = trust * unit(bend) + (1 - trust) * (world[:, joint] @ rest_hinge)
                world[:, joint] = _frame(bones[:, child], hinge) @ _frame(rest[child], rest_hinge).T
    return world


def world_to_local(world: Array) -> Array:
    """(T, 22, 3, 3) world rotations to rotations relative to each joint's parent."""
    local = world[:, sk.PARENTS].swapaxes(-1, -2) @ world
    local[:, sk.PELVIS] = world[:, sk.PELVIS]
    return local


def rotations_to_positions(pelvis: Array, world: Array, offsets: Array) -> Array:
    """Forward kinematics: a (T, 3) pelvis path, world rotations and (22, 3) rest offsets to (T, 22, 3) positions."""
    positions = np.empty((len(pelvis), 22, 3))
    positions[:, sk.PELVIS] = pelvis
    for joint in range(1, 22):
        parent = sk.PARENTS[joint]
        positions[:, joint] = positions[:, parent] + world[:, parent] @ offsets[joint]
    return positions


def facing(positions: Array) -> Array:
    """(T, 3) ground direction in which the hips and shoulders face; shorter than one when the actor lies on a side."""
    left, right = [sk.LEFT_HIP, sk.LEFT_SHOULDER], [sk.RIGHT_HIP, sk.RIGHT_SHOULDER]
    across = unit(unit(positions[:, left] - positions[:, right]).sum(axis=1))
    return cross(across, np.array([0.0, 1.0, 0.0]))


def _frame(first: Array, second: Array) -> Array:
    """The rotation whose first column is the unit vector `first` and whose second leans towards `second`."""
    third = unit(cross(first, second))
    return np.stack([first, cross(third, first), third], axis=-1)
