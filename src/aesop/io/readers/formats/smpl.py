"""SMPL-family joint rotations, posed on one average body.

The body models are licensed, so `betas` and `gender` are not used, and limbs may be some centimetres off.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import rotations_to_positions
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.io.readers.formats.fields import Fields, first_field, first_key, stated_rate
from aesop.io.readers.recording import Recording, check_size, lineage

# In each, the keys of the world come before those of the camera.
_POSE_KEYS = ("pose_world", "poses", "pose", "smpl_poses", "pose_aa", "pred_rotmat", "rotmat")
_BODY_KEYS = ("pose_body", "body_pose", "poses_body", "smpl_body_pose")
_ROOT_KEYS = ("poses_root_world", "root_orient", "global_orient", "Rh", "smpl_global_orient")
_TRANSLATION_KEYS = ("trans_world", "trans", "transl", "smpl_trans", "Th", "translation", "trans_orig", "pred_trans")
ROTATION_KEYS = _POSE_KEYS + _BODY_KEYS

_CUSTOMARY_RATE, _AIST_RATE = 30.0, 60.0
_MOTION_X_WIDTH, _MOTION_X_TRANSLATION = 322, slice(309, 312)
_BODY_COUNTS = (21, 23)  # of rotations without the root's
_SIX_NUMBER_COUNTS = (42, 44, 46, 48, 104, 110)  # of 3-vectors, where each rotation is two of them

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


@dataclass(frozen=True, eq=False)
class SmplMotion:
    pelvis: Array  # (T, 3)
    root: Array  # (T, 3, 3)
    body: Array  # (T, 21, 3) rotation vectors or (T, 21, 3, 3) matrices, each relative to the joint's parent

    @classmethod
    def of(cls, fields: Fields) -> Self:
        root, body = _rotations(fields)
        translation = first_field(fields, _TRANSLATION_KEYS)
        translation = np.zeros((len(root), 3)) if translation is None else translation.astype(float)
        if translation.size != 3 * len(root) or translation.shape[-1] != 3:
            raise AesopError(f"it has {len(root):,} poses but {translation.size // 3:,} translations")
        if (scale := first_field(fields, ("smpl_scaling",))) is not None:
            if not (scale.size and scale.flat[0] > 0):
                raise AesopError("its 'smpl_scaling' is not a positive number")
            translation = translation / scale.flat[0]
        is_smpl_x = body.shape[1] + 1 == _SMPL_X_JOINTS or first_key(fields, ("pose_jaw", "jaw_pose"))
        offset = 0 if _is_edge(fields) else _SMPL_X_PELVIS if is_smpl_x else _PELVIS
        return cls(translation.reshape(-1, 3) + offset, _matrices(root[:, 0]), body[:, :21])

    def pose(self, frames: Array, joints: Sequence[int]) -> Array:
        world = np.concatenate([self.root[frames, None], _matrices(self.body[frames])], axis=1)
        for joint in range(1, 22):
            world[:, joint] = world[:, sk.PARENTS[joint]] @ world[:, joint]
        return rotations_to_positions(self.pelvis[frames], world, _OFFSETS)[:, list(joints)]

    def turn(self, frames: Array, joint: int) -> Array:
        world = self.root[frames]
        for link in lineage(sk.PARENTS, [joint])[1:]:
            world = world @ _matrices(self.body[frames, link - 1 : link])[:, 0]
        return world


def record(fields: Fields, motion: SmplMotion) -> Recording:
    """`motion`, with what its `fields` say of the tool that saved it."""
    fps = stated_rate(fields)
    recording = _recording(motion, _CUSTOMARY_RATE if fps is None else fps)
    rest = _recording(SmplMotion(np.zeros((1, 3)), np.eye(3)[None], np.zeros((1, 21, 3))), _CUSTOMARY_RATE)
    tool: dict[str, Any] = {"is_estimate": True}
    if first_key(fields, ("pose_world", "poses_root_world")):
        tool |= {"format": "WHAM", "up": "y"}
    elif _is_edge(fields):
        tool = {"format": "EDGE", "up": "z"}
    elif "smpl_scaling" in fields:
        tool = {"format": "AIST++", "up": "y"} | ({"fps": _AIST_RATE} if fps is None else {})
    elif "Rh" in fields:
        tool = {"format": "HY-Motion", "up": "y"}
    elif first_key(fields, ("mocap_framerate", "mocap_frame_rate")):
        tool = {"format": "AMASS", "up": "z"}
    elif "motion_x" in fields:
        tool |= {"format": "Motion-X"}
    return replace(recording, at_rest=rest, fps_is_stated=fps is not None, **tool)


def as_gvhmr(recording: Recording) -> Recording:
    """GVHMR's body is SMPL-X, which only the name of its dictionary tells."""

    def pose(frames: Array, joints: Sequence[int]) -> Array:
        return recording.pose(frames, joints) + _SMPL_X_PELVIS - _PELVIS

    return replace(recording, format="GVHMR", up="y", pose=pose)


def unpacked(array: Array) -> Fields | None:
    """The named parts of a bare array of rotations: Motion-X's rows, or matrices."""
    if array.ndim == 2 and array.shape[1] == _MOTION_X_WIDTH:
        parts = {"poses": slice(66), "pose_jaw": slice(156, 159), "trans": _MOTION_X_TRANSLATION}
        return {key: array[:, columns] for key, columns in parts.items()} | {"motion_x": True, "fps": _CUSTOMARY_RATE}
    is_matrices = array.ndim == 4 and array.shape[1] >= 22 and array.shape[2:] == (3, 3) and _are_rotations(array)
    return {"poses": array} if is_matrices else None


def has_root(fields: Fields) -> bool:
    return bool(first_key(fields, (*_ROOT_KEYS, *_TRANSLATION_KEYS, "betas")))


def people_in(fields: Fields) -> list[Fields]:
    """The fields of each person, where the arrays have an axis of people beside that of the frames."""
    arrays = {key: first_field(fields, [key]) for key in ROTATION_KEYS + _ROOT_KEYS + _TRANSLATION_KEYS}
    translation, poses = first_field(fields, _TRANSLATION_KEYS), first_field(fields, ROTATION_KEYS)
    if translation is not None and translation.ndim == 3:
        lead = translation.shape[:2]
    elif poses is not None and poses.ndim == 3 and poses.shape[2] >= 3 * min(_BODY_COUNTS):
        lead = poses.shape[:2]
    else:
        return [fields]
    axis = int(lead[1] <= lead[0])
    split = {key: array for key, array in arrays.items() if array is not None and array.shape[:2] == lead}
    return [
        {**fields, **{key: array.take(person, axis) for key, array in split.items()}} for person in range(lead[axis])
    ] or [fields]


def _is_edge(fields: Fields) -> bool:
    """EDGE saves joint positions beside its rotations, and its translation is the pelvis itself."""
    return "smpl_trans" in fields and getattr(fields.get("full_pose"), "shape", ())[-2:] == (24, 3)


def _recording(motion: SmplMotion, fps: float) -> Recording:
    roles = {joint: joint for joint in range(22)}
    frames = len(motion.root)
    return Recording(
        "SMPL", sk.JOINT_NAMES, sk.PARENTS, frames, motion.pose, fps, turn=motion.turn, unit=1, roles=roles
    )


def _rotations(fields: Fields) -> tuple[Array, Array]:
    """The root's (T, 1, …) and the other joints' (T, 21 or more, …), as vectors or as matrices."""
    poses, body, root = (first_field(fields, keys) for keys in (_POSE_KEYS, _BODY_KEYS, _ROOT_KEYS))
    if root is not None:
        root = _per_joint(root[:, None] if root.shape[1:] == (3, 3) else root, "root rotation")
    if poses is not None and (body is None or root is None or "pose_world" in fields):
        body = _per_joint(poses, "poses")
        if body.shape[1] not in _BODY_COUNTS:
            root, body = body[:, :1] if root is None or "pose_world" in fields else root, body[:, 1:]
    elif body is not None:
        body = _per_joint(body, "poses")
    if body is None or root is None:
        raise AesopError("it has body poses but no root rotation (global_orient or root_orient)")
    if body.shape[1] < 21 or root.shape[:2] != (len(body), 1):
        raise AesopError(
            f"its poses are not SMPL's: it has {len(body):,} frames of {body.shape[1]} body joints and "
            f"{len(root) * root.shape[1]:,} root rotations, where each frame needs at least 21 and one"
        )
    return root, body


def _per_joint(array: Array, what: str) -> Array:
    """(T, N, 3) rotation vectors or (T, N, 3, 3) matrices, however each frame's numbers are grouped."""
    if array.size and array.ndim > 1 and array.shape[-1] % 3 == 0:
        check_size(len(array), array[0].size // 9)
        rows = array.reshape(len(array), -1)
        if rows.shape[1] % 9 == 0:
            matrices = rows.reshape(len(rows), -1, 3, 3)
            if _are_rotations(matrices):
                return matrices
        if array.shape[1:] != (rows.shape[1] // 9, 3, 3) and rows.shape[1] // 3 not in _SIX_NUMBER_COUNTS:
            return rows.reshape(len(rows), -1, 3)
    raise AesopError(f"its {what}, of shape {array.shape}, are not rotation vectors or matrices for each frame")


def _are_rotations(matrices: Array) -> bool:
    """Loosely, since half precision and smoothing leave them a little off, and a lost frame may be NaN or zero."""
    sample = matrices[:: len(matrices) // 32 + 1].astype(float)
    errors = np.abs(sample @ sample.swapaxes(-1, -2) - np.eye(3)).max(axis=(-1, -2))
    return bool((errors < 0.15).mean() > 0.5)


def _matrices(rotations: Array, /) -> Array:
    """(T, 3) or (T, N, 3) rotation vectors as matrices, unless they are matrices already."""
    rotations = rotations.astype(float)
    if rotations.shape[-2:] == (3, 3) and rotations.ndim > 2:
        return rotations
    angles = np.linalg.norm(rotations, axis=-1, keepdims=True)
    return xyzw_to_matrix(np.concatenate([rotations * np.sinc(angles / (2 * np.pi)) / 2, np.cos(angles / 2)], axis=-1))
