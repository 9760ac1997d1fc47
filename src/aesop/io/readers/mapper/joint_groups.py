"""The 22 joints in the groups that the mapper works with, left before right."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk

LEGS = ((sk.LEFT_HIP, sk.LEFT_KNEE, sk.LEFT_ANKLE), (sk.RIGHT_HIP, sk.RIGHT_KNEE, sk.RIGHT_ANKLE))
ARMS = ((sk.LEFT_SHOULDER, sk.LEFT_ELBOW, sk.LEFT_WRIST), (sk.RIGHT_SHOULDER, sk.RIGHT_ELBOW, sk.RIGHT_WRIST))
LIMB_JOINTS = tuple(joint for limb in LEGS + ARMS for joint in limb)
FEET = (sk.LEFT_FOOT, sk.RIGHT_FOOT)
COLLARS = (sk.LEFT_COLLAR, sk.RIGHT_COLLAR)
# Where each spine joint lies along the way from the pelvis to the neck.
SPINE_SHARES = {
    joint: float(
        (sk.REST_POSE[joint, 1] - sk.REST_POSE[sk.PELVIS, 1]) / (sk.REST_POSE[sk.NECK, 1] - sk.REST_POSE[sk.PELVIS, 1])
    )
    for joint in (sk.SPINE1, sk.SPINE2, sk.SPINE3)
}


def shares_along(line: Array) -> Array:
    """(N,) how far each point of a (T, N, 3) polyline lies along it, from 0 to 1."""
    lengths = np.cumsum(np.linalg.norm(np.diff(line, axis=1), axis=-1).mean(axis=0))
    return np.concatenate([[0], lengths / max(lengths[-1], 1e-12)])
