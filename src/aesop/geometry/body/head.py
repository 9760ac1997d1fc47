"""The eyes, the crown and the gaze, which framing is measured by."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion

EYES, CROWN = 0.07, 0.17  # metres beyond the head joint, along spine3 → head, for an actor of the rest stature
OWN_EYES = 0.3  # metres; a lens this near an actor's eyes takes their point of view, and their head is not drawn


def beyond_head(positions: Array, metres: Array | float) -> Array:
    """(..., 3) points that far past the head joint of (..., 22, 3) positions."""
    head = positions[..., sk.HEAD, :]
    return head + metres * unit(head - positions[..., sk.SPINE3, :])


def eyes(motion: Motion) -> Array:
    return beyond_head(motion.positions, EYES * motion.stature / sk.REST_STATURE)


def crown(motion: Motion) -> Array:
    return beyond_head(motion.positions, CROWN * motion.stature / sk.REST_STATURE)


def gaze(motion: Motion) -> Array:
    """(T, 3) unit vectors along which the face points: the source's own, or else square to the shoulders and neck."""
    if motion.gaze is not None:
        return motion.gaze
    joints = motion.positions
    across = joints[:, sk.LEFT_SHOULDER] - joints[:, sk.RIGHT_SHOULDER]
    return unit(np.cross(across, joints[:, sk.HEAD] - joints[:, sk.SPINE3]))
