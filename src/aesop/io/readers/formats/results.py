"""Finds the motion in what a research tool saved: an array, a dictionary of arrays, or one of those for each person."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.clips import choose_clip, other_clips
from aesop.io.readers.formats import joint_arrays, smpl, video_tracks
from aesop.io.readers.formats.fields import RATE_KEYS, Fields, as_numbers, first_field, first_key, stated_rate, texts
from aesop.io.readers.keypoint_layouts import best_layout
from aesop.io.readers.recording import MAX_CLIPS, Recording

_POSITION_KEYS = (
    "posed_joints", "motion", "joints", "positions", "joint_positions", "keypoints3d_optim", "keypoints3d",
    "keypoints_3d", "joints3d", "joints_3d", "reconstruction", "world_landmarks", "landmarks", "keypoints",
)  # fmt: skip
_CONFIDENCE_KEYS = ("keypoint_scores", "confidence", "visibility", "scores")
_NAME_KEYS = ("joint_names", "keypoint_names", "marker_names")
_PERSON = re.compile(r"(person|actor|subject|track|id|p)?[_ -]?\d{1,4}", re.IGNORECASE)
_WORLD = re.compile("world|global", re.IGNORECASE)
_DEEPEST = 3
_KIMODO_RATE, _AIST_RATE = 30.0, 60.0


def record(held: Any, clip: str | None) -> list[Recording]:
    """A recording for each person."""
    if isinstance(held, list) and held and all(isinstance(part, Mapping) for part in held):
        held = {str(number): part for number, part in enumerate(held)}
    if isinstance(held, Mapping):
        return _from_dictionary(held, clip)
    if held is None or (isinstance(held, list) and held and held[0] is None):
        raise AesopError("it holds pickled objects, which are never run, and no arrays")
    array = as_numbers(held, "it")
    if array.ndim == 2 and array.size and array.shape[1] % 3 == 0:
        unflattened = array.reshape(len(array), -1, 3)
        array = unflattened if best_layout(unflattened) else array
    fields = smpl.unpacked(array)
    return joint_arrays.record(array, clip) if fields is None else _from_dictionary(fields, clip)


def _from_dictionary(fields: Fields, clip: str | None) -> list[Recording]:
    inner = _inner_motions(fields, _DEEPEST)
    worlds = [key for key in inner if _WORLD.search(key)]
    if worlds or (inner and not holds_motion(fields)):
        rate = {key: fields[key] for key in RATE_KEYS if key in fields}
        if not worlds and all(map(_PERSON.fullmatch, inner)):
            choose_clip([""], clip)
            return _from_people([rate | dict(person) for person in inner.values()])
        keys = worlds[:1] or list(inner)
        chosen = choose_clip(keys if len(keys) > 1 else [""], clip)
        found = _from_dictionary(rate | dict(inner[keys[chosen]]), None)
        if keys[chosen] == "smpl_params_global":
            return [smpl.as_gvhmr(recording) for recording in found]
        if len(keys) > 1:
            return [replace(each, clips=keys, clip=chosen, notes=other_clips(keys, clip)) for each in found]
        return found
    if _holds_rotations(fields):
        choose_clip([""], clip)
        return _from_people(smpl.people_in(fields))
    return _from_positions(fields, clip)


def _from_people(people: list[Fields]) -> list[Recording]:
    if all(map(_holds_rotations, people)):
        return video_tracks.record(people)
    return [recording for person in people for recording in _from_dictionary(person, None)]


def _inner_motions(fields: Fields, depth: int, seen: dict[int, bool] | None = None) -> dict[str, Fields]:
    """The dictionaries within `fields` that hold a motion, however deep. `seen` spares those that a pickle shares."""
    seen = {} if seen is None else seen
    inner = {key: value for key, value in fields.items() if depth and isinstance(value, Mapping)}
    if len(inner) > MAX_CLIPS:
        raise AesopError(f"it holds {len(inner):,} dictionaries, and the limit is {MAX_CLIPS:,}")
    for value in inner.values():
        if id(value) not in seen:
            seen[id(value)] = holds_motion(value) or bool(_inner_motions(value, depth - 1, seen))
    return {key: value for key, value in inner.items() if seen[id(value)]}


def holds_motion(fields: Fields) -> bool:
    return bool(first_key(fields, (*smpl.ROTATION_KEYS, *_POSITION_KEYS)))


def _holds_rotations(fields: Fields) -> bool:
    """Some tools call joint positions "poses" too."""
    poses = first_field(fields, smpl.ROTATION_KEYS)
    if poses is None or "posed_joints" in fields:
        return False
    return smpl.has_root(fields) or not (_is_points(poses) and best_layout(poses[..., :3]))


def _is_points(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 3 and value.shape[2] in (3, 4) and value.shape[1] > 11


def _from_positions(fields: Fields, clip: str | None) -> list[Recording]:
    unnamed = [key for key, value in fields.items() if _is_points(value)]
    key = first_key(fields, _POSITION_KEYS) or (unnamed[0] if len(unnamed) == 1 else None)
    if key is None:
        raise AesopError(
            f"it holds no motion: among its keys ({', '.join(fields) or 'none':.100}) there is no array "
            "called poses, body_pose, joints, positions or keypoints3d"
        )
    points, lengths = as_numbers(fields[key], f"its {key!r}"), first_field(fields, ("lengths",))
    confidence = fields.get(first_key(fields, _CONFIDENCE_KEYS) or "")
    if isinstance(confidence, np.ndarray) and (*confidence.shape, 3) == points.shape:
        points = np.concatenate([points, as_numbers(confidence, "its confidence")[..., None]], axis=-1)
    is_mdm = key == "motion" and lengths is not None
    found = joint_arrays.record(points, clip, texts(fields.get("text")), lengths)
    stated: dict[str, Any] = {}
    if key == "posed_joints":
        stated = {"format": "Kimodo", "fps": _KIMODO_RATE, "up": "y", "is_estimate": False}
        rotations = first_field(fields, ("global_rot_mats",))
        if rotations is not None and rotations.shape == (*points.shape, 3) and points.ndim == 3:
            stated["turn"] = _turn_from(rotations)
    elif key == "keypoints3d_optim":
        stated = {"format": "AIST++ keypoints", "fps": _AIST_RATE, "up": "y", "is_estimate": False}
    elif is_mdm:
        stated = {"format": "MDM results", "up": "y"}
    if (fps := stated_rate(fields)) is not None:
        stated |= {"fps": fps, "fps_is_stated": True}
    if len(names := texts(fields.get(first_key(fields, _NAME_KEYS) or ""))) == len(found[0].names):
        stated |= {"names": names, "parents": None, "is_bare": False}
    return [replace(recording, **stated) for recording in found]


def _turn_from(rotations: Array) -> Any:
    return lambda frames, joint: rotations[frames, joint].astype(float)
