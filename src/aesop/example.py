"""A small motion of the project's own making, to try things on."""

import numpy as np

from aesop.geometry.arrays import ease
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.pose import rest_offsets, rotations_to_positions
from aesop.geometry.rotations import about

_STRIDES_PER_SECOND = 0.9


def example_motion(seconds: float = 5.0, fps: float = 30.0, walking: float = 1.0) -> Motion:
    """A procedural figure who walks along +Z for the share `walking` of the time, and then stands."""
    time = np.arange(max(1, round(seconds * fps))) / fps
    vigour = 1 - ease((time - walking * seconds + 0.8) / 0.8) if walking < 1 else np.ones_like(time)
    phase = 2 * np.pi * _STRIDES_PER_SECOND * time
    world = np.tile(np.eye(3), (len(time), 22, 1, 1))
    limbs = [
        (1, sk.LEFT_HIP, sk.LEFT_KNEE, sk.LEFT_SHOULDER, sk.LEFT_ELBOW),
        (-1, sk.RIGHT_HIP, sk.RIGHT_KNEE, sk.RIGHT_SHOULDER, sk.RIGHT_ELBOW),
    ]
    for side, hip, knee, shoulder, elbow in limbs:
        swing = side * vigour * np.sin(phase)
        bend = 0.08 + vigour * np.maximum(side * np.cos(phase + 0.5), 0) ** 2
        thigh = -0.38 * swing - 0.1 * vigour - 0.04
        world[:, hip], world[:, knee] = about(0, thigh), about(0, thigh + bend)
        hanging = about(2, np.full_like(time, -1.42 * side))
        world[:, shoulder] = about(0, 0.35 * swing) @ hanging
        world[:, elbow] = about(0, 0.45 * swing - 0.35) @ hanging
    positions = rotations_to_positions(np.zeros((len(time), 3)), world, rest_offsets())

    # The body goes wherever keeps the lower foot where it is.
    feet = positions[:, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]
    planted = (np.cos(phase[1:]) > 0).astype(int)
    positions[1:, :, 2] -= np.cumsum(np.diff(feet[:, :, 2], axis=0)[np.arange(len(planted)), planted])[:, None]
    positions[:, :, 1] += sk.REST_POSE[sk.LEFT_FOOT, 1] - feet[:, :, 1].min(axis=1, keepdims=True)
    return Motion(positions, fps)
