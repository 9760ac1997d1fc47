"""The paper's 14 camera features: Z-up, with OpenCV's camera axes.

They keep the world's axes, or with `turned` take those in which the actor's first heading is zero.
"""

import numpy as np

from aesop.generation.human_features import Y_UP_TO_Z_UP, heading
from aesop.geometry.arrays import Array, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import TO_OPENCV

FOV_Y, FOV_X, RELATIVE, ROTATION, STEP = 0, 1, slice(2, 5), slice(5, 11), slice(11, 14)
WIDTH = 14
_FOV_RANGE = np.radians([1, 150])


def camera_to_features(camera: Camera, positions: Array, aspect: float, turned: bool = False) -> Array:
    """A camera over the actor's (T, 22, 3) positions to (T, 14) features."""
    axes = _feature_axes(positions, turned)
    features = np.zeros((len(camera), WIDTH))
    features[:, FOV_Y] = camera.fov_y
    features[:, FOV_X] = 2 * np.arctan(aspect * np.tan(camera.fov_y / 2))
    features[:, RELATIVE] = (camera.position - positions[:, sk.PELVIS]) @ axes.T
    features[:, ROTATION] = (axes @ camera.matrix @ TO_OPENCV)[:, :, :2].swapaxes(1, 2).reshape(-1, 6)
    features[1:, STEP] = np.diff(camera.position, axis=0) @ axes.T
    return features


def features_to_camera(features: Array, positions: Array, turned: bool = False) -> Camera:
    """The inverse. Only the first relative vector places the camera; the steps carry it from there."""
    axes = _feature_axes(positions, turned)
    path = features[0, RELATIVE] + np.cumsum(features[:, STEP], axis=0) - features[0, STEP]
    right, down = features[:, ROTATION].reshape(-1, 2, 3).swapaxes(0, 1)
    right, forward = unit(right), unit(np.cross(right, down))
    matrix = axes.T @ np.stack([right, np.cross(forward, right), forward], axis=-1) @ TO_OPENCV
    return Camera(positions[0, sk.PELVIS] + path @ axes, matrix, np.clip(features[:, FOV_Y], *_FOV_RANGE))


def aspect_of(features: Array) -> float:
    """The width over the height of the frame that the two fields of view span."""
    up, across = np.tan(np.clip(features[:, [FOV_Y, FOV_X]], *_FOV_RANGE) / 2).T
    return float(np.median(across / up))


def _feature_axes(positions: Array, turned: bool) -> Array:
    return Y_UP_TO_Z_UP @ turn_about_y(np.eye(3), heading(positions[:1])[0]) if turned else Y_UP_TO_Z_UP
