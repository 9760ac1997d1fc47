"""Rotations as files store them. Time is axis 0, and each curve is continuous along it.

SciPy has the conversions but not the continuity, and importing it would take longer than writing a GLB.
"""

import numpy as np

from aesop.geometry.arrays import Array, cross, unit, wrap

ROTATION_TOLERANCE = 1e-3
Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # stands a Z-up world on +Y, as Blender and glTF agree
TO_OPENCV = np.diag([1.0, -1.0, -1.0])  # a camera's axes with +Y down, looking along +Z
_GIMBAL_LOCK = 1e-6  # cosine of the middle Euler angle under which the outer two cannot be told apart


def is_rotation(matrices: Array) -> bool:
    """Whether all (..., 3, 3) matrices are orthonormal and right-handed."""
    orthonormal = np.allclose(matrices @ matrices.swapaxes(-1, -2), np.eye(3), atol=ROTATION_TOLERANCE)
    return orthonormal and bool((np.linalg.det(matrices) > 0).all())


def matrix_to_xyzw(matrices: Array) -> Array:
    """(T, ..., 3, 3) rotations to (T, ..., 4) unit quaternions whose signs never flip between frames.

    Any finite matrix gives a unit quaternion, so the frame of a zero-length bone still becomes some rotation.
    """
    m = np.asarray(matrices, dtype=float)
    trace = np.trace(m, axis1=-2, axis2=-1)
    outer = np.empty((*m.shape[:-2], 4, 4))  # 4 q qᵀ, whose row with the largest diagonal is the most exact
    outer[..., :3, :3] = m + m.swapaxes(-1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    outer[..., 3, :3] = outer[..., :3, 3] = m[..., [2, 0, 1], [1, 2, 0]] - m[..., [1, 2, 0], [2, 0, 1]]
    outer[..., 3, 3] = 1 + trace
    best = np.diagonal(outer, axis1=-2, axis2=-1).argmax(axis=-1)
    xyzw = unit(np.take_along_axis(outer, best[..., None, None], axis=-2)[..., 0, :])
    agreement = np.concatenate([xyzw[:1, ..., 3], (xyzw[1:] * xyzw[:-1]).sum(axis=-1)])
    return xyzw * np.cumprod(np.where(agreement < 0, -1.0, 1.0), axis=0)[..., None]


def xyzw_to_matrix(xyzw: Array) -> Array:
    """(..., 4) unit quaternions to (..., 3, 3) rotations."""
    skew = cross(np.eye(3), xyzw[..., None, :3])
    return np.eye(3) + 2 * xyzw[..., 3, None, None] * skew + 2 * skew @ skew


def about(axis: int, radians: Array | float) -> Array:
    """(..., 3, 3) rotations about the X, Y or Z axis (0, 1 or 2)."""
    half = np.asarray(radians)[..., None] / 2
    return xyzw_to_matrix(np.sin(half) * np.eye(4)[axis] + np.cos(half) * np.eye(4)[3])


def matrix_to_euler(matrices: Array, order: str) -> Array:
    """(T, ..., 3, 3) rotations to (T, ..., 3) degrees about X, Y and Z, applied about fixed axes in `order`.

    "ZXY" means R = Ry Rx Rz. Angles run on past a full turn and through the poles, so that they interpolate.
    """
    axes = ["XYZ".index(letter) for letter in order]
    m = matrices[..., axes, :][..., axes]
    handedness = 1 if order in "XYZXY" else -1
    cos_middle = np.hypot(m[..., 2, 1], m[..., 2, 2])
    middle = np.arctan2(-m[..., 2, 0], cos_middle)
    first = np.arctan2(m[..., 2, 1], m[..., 2, 2])

    # In gimbal lock the first angle is free, so it keeps the value that it last had.
    frame = np.arange(len(m)).reshape(-1, *[1] * (first.ndim - 1))
    is_free = cos_middle < _GIMBAL_LOCK
    first = np.take_along_axis(np.where(is_free, 0, first), np.maximum.accumulate(frame * ~is_free, axis=0), axis=0)
    cos, sin = np.cos(first), np.sin(first)
    last = np.arctan2(sin * m[..., 0, 2] - cos * m[..., 0, 1], cos * m[..., 1, 1] - sin * m[..., 1, 2])

    # Each rotation has two sets of angles; change over wherever the other set lies nearer to the frame before.
    angles = np.stack([first, middle, last], axis=-1)
    other = np.pi + angles * [1, -1, 1]
    before = np.concatenate([np.zeros_like(angles[:1]), angles[:-1]])
    changes = np.abs(wrap(other - before)).sum(axis=-1) < np.abs(wrap(angles - before)).sum(axis=-1)
    angles = np.where(np.cumsum(changes, axis=0)[..., None] % 2, wrap(other), angles)
    return np.degrees(handedness * np.unwrap(angles, axis=0))[..., np.argsort(axes)]


def swing(start: Array, end: Array) -> Array:
    """(..., 3, 3) shortest rotations from the directions `start` to `end`; the identity where either is zero."""
    start, end = unit(start), unit(end)
    axis, scalar = cross(start, end), 1 + (start * end).sum(axis=-1, keepdims=True)
    any_perpendicular = cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
    axis = np.where(scalar < 1e-12, any_perpendicular, axis)
    return xyzw_to_matrix(unit(np.concatenate([axis, scalar], axis=-1)))
