"""Where a body meets the floor. Positions are (T, 22, 3), in metres and Y-up."""

import numpy as np

from aesop.geometry.arrays import Array, smooth
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.spans import around

HIPS = [sk.LEFT_HIP, sk.RIGHT_HIP]
KNEES = [sk.LEFT_KNEE, sk.RIGHT_KNEE]
ANKLES = [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]
BALLS = [sk.LEFT_FOOT, sk.RIGHT_FOOT]
GROUND_AXES = [0, 2]
LONGEST_FLIGHT = 0.9  # s; whoever stays up longer is standing on something or hanging from it

_GROUNDED_PERCENTILE = 20  # even a runner or a hopper is on the floor for this share of the time

# The height of each joint when the flesh around it touches the floor.
_FLESH = np.full(22, 0.07)
_FLESH[[sk.LEFT_KNEE, sk.RIGHT_KNEE, sk.LEFT_ELBOW, sk.RIGHT_ELBOW]] = 0.04
_FLESH[[sk.LEFT_WRIST, sk.RIGHT_WRIST]] = 0.03
_FLESH[ANKLES + BALLS] = sk.REST_POSE[ANKLES + BALLS, 1]


def clearances(positions: Array) -> Array:
    """(T, 22) gap between y = 0 and the flesh around each joint."""
    return positions[..., 1] - _FLESH


def ground_speeds(points: Array, fps: float) -> Array:
    """(T − 1, ...) horizontal speed in m/s of (T, ..., 3) points, from each frame to the next."""
    return np.linalg.norm(np.diff(points[..., GROUND_AXES], axis=0), axis=-1) * fps


def local_floor(positions: Array, fps: float) -> Array:
    """(T,) slowly varying height of the floor that the body seems to be on, which a jump does not disturb."""
    nearby = np.sort(around(clearances(positions).min(axis=1), LONGEST_FLIGHT * fps), axis=-1)
    return smooth(nearby[:, nearby.shape[1] * _GROUNDED_PERCENTILE // 100], LONGEST_FLIGHT * fps / 2, keep_ends=False)
