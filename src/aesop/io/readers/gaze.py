"""The direction of the face, from a head's rotation or from points on it. Each gives None unless it can be trusted."""

from collections.abc import Mapping

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk

_UNEVEN_REST = 0.02  # share of the body's height by which a neutral pose may differ from its mirror image
_STRAIGHT = 0.95  # cosine between the legs and the trunk in such a pose
_NEAR_AXIS, _NEAR_REST = np.cos(np.radians([32, 65]))  # how far the chest's usual direction may be from the face's
_BEHIND, _MOST_BEHIND = -0.2, 0.1  # a cosine with the chest's direction that no neck allows, and its share of frames
_STEADY = 0.8  # the median cosine between one frame's direction and the next's
_SAMPLED_FRAMES = 256


def from_rotation(axes: Array, positions: Array, rest_axes: Array | None, rest: Array | None) -> Array | None:
    """(T, 3) from the head's (T, 3, 3) axes. No file says which of them is the face's.

    A neutral `rest` pose shows it. Failing that, it is the one that usually points the way that the chest does.
    """
    step = len(positions) // _SAMPLED_FRAMES + 1
    usual = unit(np.median(_in_axes(axes[::step], _chest(positions[::step])), axis=0))
    face, least = np.sign(usual) * (np.arange(3) == np.abs(usual).argmax()), _NEAR_AXIS
    if rest is not None and rest_axes is not None and _is_neutral(rest):
        across = rest[sk.LEFT_SHOULDER] - rest[sk.RIGHT_SHOULDER]
        ahead = np.cross(across, rest[sk.NECK] - rest[[sk.LEFT_ANKLE, sk.RIGHT_ANKLE]].mean(axis=0))
        face, least = unit(_in_axes(rest_axes, ahead)), _NEAR_REST
    return _believed(unit(axes @ face), positions) if usual @ face > least else None


def from_face(parts: Mapping[str, Array], positions: Array) -> Array | None:
    """(T, 3) from the (T, 3) paths of the ears and the nose, or of markers round the head."""

    def middle(part: str) -> Array | None:
        left, right = parts.get(f"left_{part}"), parts.get(f"right_{part}")
        return None if left is None or right is None else (left + right) / 2

    front, back, eyes = parts.get("nose"), middle("ear"), middle("eye")
    if front is None or back is None:
        front, back = middle("brow"), middle("nape")
    elif eyes is not None:  # they are as far above the ears as the nose is below
        front = (front + eyes) / 2
    return None if front is None or back is None else _believed(unit(front - back), positions)


def _believed(gaze: Array, positions: Array) -> Array | None:
    step = len(positions) // _SAMPLED_FRAMES + 1
    is_behind = (gaze[::step] * _chest(positions[::step])).sum(axis=1) < _BEHIND
    is_steady = len(gaze) < 2 or np.median((gaze[1:] * gaze[:-1]).sum(axis=1)) > _STEADY
    is_whole = (np.abs(np.linalg.norm(gaze, axis=1) - 1) < 1e-3).all()
    return gaze if is_whole and is_steady and is_behind.mean() < _MOST_BEHIND else None


def _chest(positions: Array) -> Array:
    across = positions[:, sk.LEFT_SHOULDER] - positions[:, sk.RIGHT_SHOULDER]
    return unit(np.cross(across, positions[:, sk.NECK] - positions[:, sk.PELVIS]))


def _in_axes(axes: Array, vectors: Array) -> Array:
    return (unit(axes.swapaxes(-1, -2)) @ vectors[..., None])[..., 0]


def _is_neutral(rest: Array) -> bool:
    """Whether (22, 3) joints stand straight and are their own mirror image, as in a T-pose or an A-pose."""
    across = unit(rest[sk.LEFT_HIP] - rest[sk.RIGHT_HIP])
    hips, ankles = rest[[[sk.LEFT_HIP, sk.RIGHT_HIP], [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]], :].mean(axis=1)
    mirrored = rest - 2 * np.outer((rest - hips) @ across, across)
    unevenness = np.linalg.norm(mirrored - rest[list(sk.MIRRORED)], axis=1).mean() / np.linalg.norm(
        rest[sk.HEAD] - ankles
    )
    return bool(unevenness < _UNEVEN_REST and unit(hips - ankles) @ unit(rest[sk.NECK] - hips) > _STRAIGHT)
