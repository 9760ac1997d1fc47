"""Builds the 22 joints from a source's, filling in those that it lacks with the rest pose's proportions."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.io.readers.mapper.joint_groups import COLLARS, FEET, LEGS, SPINE_SHARES, shares_along
from aesop.io.readers.mapper.mapping import JointMap

_HIPS, _SHOULDERS = [sk.LEFT_HIP, sk.RIGHT_HIP], [sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]
_HIP_HEIGHT, _SHOULDER_HEIGHT = sk.REST_POSE[[sk.LEFT_HIP, sk.LEFT_SHOULDER], 1]
_COLLAR_SHARE = 0.3  # of the way from the base of the neck to the shoulder


def complete(mapping: JointMap, used: Array) -> Array:
    """(T, K, 3) positions of `mapping.used` to (T, 22, 3)."""
    column = {joint: index for index, joint in enumerate(mapping.used)}
    body = used.take([column[mapping.joints[role]] if role in mapping.joints else 0 for role in range(22)], axis=1)
    missing = set(range(22)) - set(mapping.joints)
    hips, shoulders = ((body[:, a] + body[:, b]) / 2 for a, b in (_HIPS, _SHOULDERS))
    if sk.PELVIS in missing:
        body[:, sk.PELVIS] = _level(sk.PELVIS, hips, _HIP_HEIGHT, shoulders, _SHOULDER_HEIGHT)
    if sk.HEAD in missing:
        body[:, sk.HEAD] = _level(sk.HEAD, hips, _HIP_HEIGHT, shoulders, _SHOULDER_HEIGHT)
        if sk.NECK not in missing:
            body[:, sk.HEAD] += body[:, sk.NECK] - _level(sk.NECK, hips, _HIP_HEIGHT, shoulders, _SHOULDER_HEIGHT)
    if sk.NECK in missing:
        body[:, sk.NECK] = _level(sk.NECK, shoulders, _SHOULDER_HEIGHT, body[:, sk.HEAD], sk.REST_POSE[sk.HEAD, 1])
    if missing & set(SPINE_SHARES):
        line = [body[:, sk.PELVIS], *(used[:, column[joint]] for joint in mapping.spine), body[:, sk.NECK]]
        shares = shares_along(np.stack([point[:: len(point) // 64 + 1] for point in line], axis=1))
        for role in missing & set(SPINE_SHARES):
            index, part = divmod(float(np.interp(SPINE_SHARES[role], shares, range(len(line)))), 1)
            body[:, role] = (1 - part) * line[int(index)] + part * line[min(int(index) + 1, len(line) - 1)]
    for collar, shoulder, foot, leg in zip(COLLARS, _SHOULDERS, FEET, LEGS, strict=True):
        if collar in missing:
            base = (shoulders + body[:, sk.NECK]) / 2
            body[:, collar] = base + _COLLAR_SHARE * (body[:, shoulder] - base)
        if foot in missing:
            body[:, foot] = _foot(body, leg, foot)
    return body


def _level(role: int, low: Array, low_height: float, high: Array, high_height: float) -> Array:
    """The point on the line through two others that is at the height of `role` when they are at their rest heights."""
    return low + (high - low) * (sk.REST_POSE[role, 1] - low_height) / (high_height - low_height)


def _foot(body: Array, leg: tuple[int, int, int], foot: int) -> Array:
    """A foot at the rest pose's angle to the shin, pointing the way that the pelvis does."""
    _, knee, ankle = leg
    shin = body[:, ankle] - body[:, knee]
    forward = unit(np.cross(shin, body[:, sk.LEFT_HIP] - body[:, sk.RIGHT_HIP]))
    _, rise, reach = (sk.REST_POSE[foot] - sk.REST_POSE[ankle]) / (sk.REST_POSE[knee, 1] - sk.REST_POSE[ankle, 1])
    return body[:, ankle] - rise * shin + reach * np.linalg.norm(shin, axis=1, keepdims=True) * forward
