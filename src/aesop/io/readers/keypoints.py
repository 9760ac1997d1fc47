"""Makes the 22 joints from named points that share no rigid skeleton: an estimator's keypoints, or markers."""

from collections.abc import Mapping, Sequence

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.gaps import is_seen, without_gaps
from aesop.io.readers import gaze
from aesop.io.readers.mapper import sides
from aesop.io.readers.mapper.completion import complete
from aesop.io.readers.mapper.joint_groups import ARMS, FEET, LEGS, LIMB_JOINTS
from aesop.io.readers.mapper.mapping import JointMap
from aesop.io.readers.marker_names import WAIST_TIER, tiers_of
from aesop.io.readers.raw_actor import RawActor, spread_over
from aesop.io.readers.recording import Recording

_Points = Mapping[str, Array]  # the (T, 3) path of each part that was found

_DOUBTFUL = 0.15  # a confidence under which a point is taken to be missing
_LEAST_SEEN = 0.3  # share of the frames, for a point to be used where another would do
_WAIST_TO_HIP = 0.15  # of the trunk's length
_HEAD_SHARE_OF_EARS = 0.7  # the base of the skull lies this far along the way from the shoulders to the ears
_HEAD_RISE = 0.105  # from the shoulders, as a share of the leg's and the trunk's length together


def missing_limbs(names: Sequence[str], given: Mapping[int, int]) -> list[str]:
    tiers = tiers_of(names)
    return [sk.JOINT_NAMES[role] for role in LIMB_JOINTS if role not in given and not any(tiers[sk.JOINT_NAMES[role]])]


def from_keypoints(recording: Recording, given: Mapping[int, int], wanted_sides: str | None) -> RawActor:
    """The recording's names, or else `given`, must cover the limbs."""
    tiers, is_settled = _with_given(tiers_of(recording.names), given)
    columns = sorted({point for sets in tiers.values() for points in sets for point in points})
    pelvis = [columns.index(point) for point in tiers["pelvis"][0]]
    points = _with_gaps_marked(recording, columns, pelvis)
    seen = is_seen(points)
    chosen = _chosen(tiers, dict(zip(columns, seen.sum(axis=0) / max(seen.any(axis=1).sum(), 1), strict=True)))
    points = without_gaps(points)
    parts = {part: points[:, [columns.index(point) for point in each]].mean(axis=1) for part, each in chosen.items()}
    joints = {role: parts[name] for role, name in enumerate(sk.JOINT_NAMES) if name in parts}
    if not any(chosen["left_hip"][0] in each for each in tiers["left_hip"][:WAIST_TIER]):
        drop = _WAIST_TO_HIP * (_middle(parts, "hip") - _middle(parts, "shoulder"))
        joints |= {hip: joints[hip] + drop for hip, _, _ in LEGS}
    sources = {role: chosen[sk.JOINT_NAMES[role]][0] for role in joints}
    if sk.HEAD not in joints and (head := _head(parts)) is not None:
        joints[sk.HEAD] = head

    seen = seen[:, [columns.index(point) for point in sources.values()]]
    sampled = spread_over(np.flatnonzero(seen.any(axis=1)))
    order, choice = _sides(joints, parts, sampled, "named" if is_settled else wanted_sides)
    joints = {order[role]: path for role, path in joints.items()}
    positions = complete(
        JointMap({role: role for role in joints}, ()), np.stack([joints[j] for j in sorted(joints)], 1)
    )
    mapping = JointMap({order[role]: point for role, point in sources.items()}, (), choice)
    return RawActor(recording, mapping, positions, seen, gaze.from_face(parts, positions), is_keypoints=True)


def _with_given(tiers: dict[str, list[list[int]]], given: Mapping[int, int]) -> tuple[dict[str, list[list[int]]], bool]:
    """The tiers as the user's map corrects them, and whether it settles the sides."""
    limbs = {sk.JOINT_NAMES[role]: point for role, point in given.items() if role in LIMB_JOINTS}
    if any(point in points for part, point in limbs.items() for points in tiers[_twin(part)]):
        tiers = {_twin(part): sets for part, sets in tiers.items()}
    return tiers | {sk.JOINT_NAMES[role]: [[point]] for role, point in given.items()}, bool(limbs)


def _twin(part: str) -> str:
    return part.replace("left", "right") if part.startswith("left") else part.replace("right", "left")


def _with_gaps_marked(recording: Recording, columns: list[int], pelvis: list[int]) -> Array:
    """Estimators mark a lost point with zeros or a low confidence. A pelvis may truly start, or stay, at zero."""
    points = recording.positions(columns)
    lost: Array = np.count_nonzero(points, axis=-1) == 0
    is_origin = (np.arange(len(lost)) == 0) | (lost[:, pelvis].sum() > len(lost) / 2)
    lost[:, pelvis] &= (~is_origin | (lost.sum(axis=1) > len(columns) / 2))[:, None]
    if recording.confidence is not None:
        confidence = recording.confidence[:, columns]
        # A point that is hidden for most of the clip is still placed better than filling would place it.
        lost |= confidence <= np.where((confidence < _DOUBTFUL).mean(axis=0) < 0.5, _DOUBTFUL, 0)
    points[lost] = np.nan
    return points


def _chosen(tiers: Mapping[str, list[list[int]]], shares: Mapping[int, float]) -> dict[str, list[int]]:
    """The points of each part's best tier that is seen often enough. A limb takes whatever was seen at all."""
    limbs, chosen = [sk.JOINT_NAMES[role] for role in LIMB_JOINTS], {}
    for part, sets in tiers.items():
        limits = (_LEAST_SEEN, 0) if part in limbs else (_LEAST_SEEN,)
        usable = ([point for point in points if shares[point] > least] for least in limits for points in sets)
        if points := next(filter(None, usable), None):
            chosen[part] = points
    if unseen := [part for part in limbs if part not in chosen]:
        raise AesopError(f"no frame shows the actor's {', '.join(unseen)}")
    return chosen


def _middle(parts: _Points, part: str) -> Array:
    return (parts[f"left_{part}"] + parts[f"right_{part}"]) / 2


def _head(parts: _Points) -> Array | None:
    """The base of the skull, which lies on the way from the shoulders to whatever marks the head."""
    shoulders, hips = _middle(parts, "shoulder"), _middle(parts, "hip")
    if {"left_ear", "right_ear"} <= parts.keys():
        return shoulders + _HEAD_SHARE_OF_EARS * (_middle(parts, "ear") - shoulders)
    band = [
        parts[name] for side in ("left", "right") for part in ("brow", "nape") if (name := f"{side}_{part}") in parts
    ]
    if "crown" in parts or len(band) == 4:
        rise = (np.mean(band, axis=0) if len(band) == 4 else parts["crown"]) - shoulders
    elif "nose" in parts:  # which is well ahead of the neck
        rise = (parts["nose"] - shoulders) / 2
        rise += np.linalg.norm(rise, axis=1, keepdims=True) * unit(shoulders - hips)
    else:
        return None
    bones = (hips - shoulders, parts["left_knee"] - parts["left_hip"], parts["left_ankle"] - parts["left_knee"], rise)
    *body, length = (np.median(np.linalg.norm(bone, axis=1)) for bone in bones)
    return shoulders + min(_HEAD_RISE * sum(body) / max(length, 1e-12), 1) * rise


def _sides(
    joints: Mapping[int, Array], parts: _Points, frames: Array, wanted: str | None
) -> tuple[list[int], sides.SideChoice]:
    """The joint that each of the 22 turns out to be. Some layouts come with the legs, or everything, mirrored."""
    legs, arms = (np.array([[joints[role][frames] for role in limb] for limb in pair]) for pair in (LEGS, ARMS))
    is_crossed = wanted is None and (unit(legs[0, 0] - legs[1, 0]) * unit(arms[0, 0] - arms[1, 0])).sum() < 0
    toes = [joints[foot][frames] if foot in joints else None for foot in FEET]
    if is_crossed:
        legs, toes = legs[::-1], toes[::-1]
    behind = _middle(parts, "ear") if {"left_ear", "right_ear"} <= parts.keys() else parts.get("crown")
    face = (parts["nose"] - behind)[frames] if "nose" in parts and behind is not None else None
    choice = sides.choose(sides.leftness(legs, arms, toes, face), 1, True, wanted)
    in_legs = {*LEGS[0], *LEGS[1], *FEET}
    is_swapped = [choice.first_is_left == (is_crossed and role in in_legs) for role in range(22)]
    return [sk.MIRRORED[role] if swapped else role for role, swapped in enumerate(is_swapped)], choice
