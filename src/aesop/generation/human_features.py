"""The paper's 199 human features. They are Z-up, and do not change when a motion is moved or turned."""

import numpy as np

from aesop.geometry.arrays import Array, turn_about_y, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS
from aesop.geometry.body.pose import positions_to_rotations, world_to_local
from aesop.geometry.rotations import Z_UP

LONGEST_CLIP = 12 * FPS  # frames that a model learns from at once
HEIGHT, STEP, YAW_STEP, ROTATIONS, JOINTS = slice(0, 1), slice(1, 3), slice(3, 4), slice(4, 136), slice(136, 199)
WIDTH = 199
Y_UP_TO_Z_UP = Z_UP.T


def heading(positions: Array) -> Array:
    """(T,) radians about the vertical: the Z angle of the root's ZYX decomposition, which is that of the hip line."""
    across = positions[:, sk.LEFT_HIP] - positions[:, sk.RIGHT_HIP]
    return np.arctan2(-across[:, 2], across[:, 0])


def positions_to_features(positions: Array) -> Array:
    """(T, 22, 3) Y-up positions over a floor at zero to (T, 199) features."""
    yaw, pelvis = heading(positions), positions[:, sk.PELVIS]
    upright = turn_about_y(positions - pelvis[:, None], -yaw[:, None])
    rotations = world_to_local(positions_to_rotations(upright))
    rotations[:, sk.PELVIS] = Y_UP_TO_Z_UP @ rotations[:, sk.PELVIS]
    features = np.zeros((len(positions), WIDTH))
    features[:, HEIGHT] = pelvis[:, 1:2]
    features[:-1, STEP] = (turn_about_y(np.diff(pelvis, axis=0), -yaw[:-1]) @ Y_UP_TO_Z_UP.T)[:, :2]
    features[:-1, YAW_STEP] = wrap(np.diff(yaw))[:, None]
    if len(positions) > 1:
        features[-1, STEP], features[-1, YAW_STEP] = features[-2, STEP], features[-2, YAW_STEP]
    features[:, ROTATIONS] = rotations[:, :, :2].reshape(len(positions), -1)
    features[:, JOINTS] = (upright[:, 1:] @ Y_UP_TO_Z_UP.T).reshape(len(positions), -1)
    return features


def features_to_positions(features: Array) -> Array:
    """(T, 199) features to (T, 22, 3) Y-up positions that start over the origin, facing +Z."""
    yaw = _sum_of_earlier(features[:, YAW_STEP])
    steps = np.pad(features[:, STEP], ((0, 0), (0, 1))) @ Y_UP_TO_Z_UP
    pelvis = _sum_of_earlier(turn_about_y(steps, yaw[:, 0]))
    pelvis[:, 1:2] = features[:, HEIGHT]
    joints = np.pad(features[:, JOINTS].reshape(-1, 21, 3), ((0, 0), (1, 0), (0, 0))) @ Y_UP_TO_Z_UP
    return turn_about_y(joints, yaw) + pelvis[:, None]


def with_heading(features: Array, positions: Array) -> Array:
    """The features of `positions` as PulpMotion keeps them: each yaw step leads to its frame, the first from zero."""
    headed = features.copy()
    headed[0, YAW_STEP], headed[1:, YAW_STEP] = heading(positions[:1]), features[:-1, YAW_STEP]
    return headed


def headed_features_to_positions(headed: Array) -> Array:
    """As `features_to_positions`, for features `with_heading`: the actor faces as they did."""
    features = headed.copy()
    features[:-1, YAW_STEP] = headed[1:, YAW_STEP]
    return turn_about_y(features_to_positions(features), headed[0, YAW_STEP.start])


def physical_units() -> Array:
    """(199,) a size for each feature such that an error of that size is about equally visible in all of them."""
    units = np.empty(WIDTH)
    units[HEIGHT], units[STEP], units[YAW_STEP], units[ROTATIONS], units[JOINTS] = 0.06, 0.01, 0.018, 2.0, 0.15
    return units


def _sum_of_earlier(steps: Array) -> Array:
    return np.cumsum(steps, axis=0, dtype=float) - steps
