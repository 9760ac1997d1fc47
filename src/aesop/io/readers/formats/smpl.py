"""SMPL-family joint rotations, as AMASS and HY-Motion store them, posed on one average body.

The body models are licensed, so `betas` and `gender` are not used, and limbs may be some centimetres off.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import rotations_to_positions
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.io.readers.clips import find_clip
from aesop.io.readers.formats.fields import first_field, stated_rate
from aesop.io.readers.recording import Recording

_POSE_KEYS = ("poses", "pose", "smpl_poses")
_BODY_KEYS = ("pose_body", "body_pose")
_ROOT_KEYS = ("root_orient", "global_orient", "Rh")
_TRANSLATION_KEYS = ("trans", "transl", "smpl_trans", "Th")
_CUSTOMARY_RATE = 30.0

# Each joint from its parent with every rotation at zero, in whole centimetres; the right side mirrors the left.
_OFFSETS_CM = {
    "spine1": (0, 11, -3), "spine2": (0, 14, 1), "spine3": (0, 5, 2), "neck": (0, 21, -4), "head": (0, 8, 5),
    "hip": (7, -9, 0), "knee": (3, -38, 0), "ankle": (-1, -40, -4), "foot": (3, -6, 12), "pelvis": (0, 0, 0),
    "collar": (8, 12, -3), "shoulder": (10, 3, -1), "elbow": (26, -1, -3), "wrist": (25, 1, 0),
}  # fmt: skip
_OFFSETS = np.array([_OFFSETS_CM[name.rpartition("_")[2]] for name in sk.JOINT_NAMES]) / 100
_OFFSETS[[name.startswith("right") for name in sk.JOINT_NAMES], 0] *= -1
# The translation moves the model's origin, which is in the chest. The root turns about the pelvis, not about it.
_PELVIS, _SMPL_X_PELVIS = np.array([0, -0.23, 0.03]), np.array([0, -0.35, 0.01])
_SMPL_X_JOINTS = 55


def holds_poses(fields: Mapping[str, Any]) -> bool:
    return any(key in fields for key in _POSE_KEYS + _BODY_KEYS)


def record(fields: Mapping[str, Any], clip: str | None) -> Recording:
    if clip is not None:
        find_clip([""], clip)
    rotations = _rotations(fields)
    translation = first_field(fields, _TRANSLATION_KEYS)
    translation = np.zeros((len(rotations), 3)) if translation is None else _per_frame(translation, "translation")
    if translation.shape not in ((len(rotations), 3), (len(rotations), 1, 3)):
        raise AesopError(f"it has {len(rotations):,} poses but {translation.size // 3:,} translations")
    is_smpl_x = rotations.shape[1] == _SMPL_X_JOINTS or "pose_jaw" in fields
    pelvis = translation.reshape(-1, 3) + (_SMPL_X_PELVIS if is_smpl_x else _PELVIS)
    is_amass = "mocap_framerate" in fields or "mocap_frame_rate" in fields
    format, up = ("HY-Motion", "y") if "Rh" in fields else ("AMASS", "z") if is_amass else ("SMPL", None)
    fps = stated_rate(fields)
    return Recording(
        format,
        names=sk.JOINT_NAMES,
        parents=sk.PARENTS,
        frames=len(rotations),
        pose=partial(_pose, pelvis, rotations),
        fps=_CUSTOMARY_RATE if fps is None else fps,
        fps_is_stated=fps is not None,
        up=up,
        unit=1.0,
        roles={joint: joint for joint in range(22)},
    )


def _rotations(fields: Mapping[str, Any]) -> Array:
    """(T, 22 or more, 3) rotation vectors, each relative to the joint's parent."""
    poses, body, root = (first_field(fields, keys) for keys in (_POSE_KEYS, _BODY_KEYS, _ROOT_KEYS))
    if poses is not None:
        poses = _per_frame(poses, "poses")
        body, root = poses[:, 1:], poses[:, :1] if root is None else root
    if body is None or root is None:
        raise AesopError(f"it has body poses but no root rotation ({' or '.join(_ROOT_KEYS)})")
    body, root = _per_frame(body, "poses"), _per_frame(root, "root rotation")
    if body.shape[1] < 21 or root.shape != (len(body), 1, 3):
        raise AesopError(
            f"its poses are not SMPL's: it has {len(body):,} frames of {body.shape[1]} body joints and "
            f"{root.size // 3:,} root rotations, where each frame needs at least 21 and one"
        )
    return np.concatenate([root, body], axis=1)


def _per_frame(array: Array, what: str) -> Array:
    """(T, 3N) or (T, N, 3) to (T, N, 3)."""
    if not array.size or array.ndim not in (2, 3) or array.shape[-1] % 3 or array.shape[2:] not in ((), (3,)):
        raise AesopError(f"the shape of its {what} is {array.shape}, not a row of 3-vectors for each frame")
    return array.reshape(len(array), -1, 3).astype(float, copy=False)


def _pose(pelvis: Array, rotations: Array, frames: Array, joints: Sequence[int]) -> Array:
    vectors = rotations[frames, :22]
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
    world = xyzw_to_matrix(np.concatenate([vectors * np.sinc(angles / (2 * np.pi)) / 2, np.cos(angles / 2)], axis=-1))
    for joint in range(1, 22):
        world[:, joint] = world[:, sk.PARENTS[joint]] @ world[:, joint]
    return rotations_to_positions(pelvis[frames], world, _OFFSETS)[:, list(joints)]
