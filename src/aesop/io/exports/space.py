"""A shot's coordinates in the space that a file is written in."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import Source
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import Z_UP


def file_space(shot: Footage, space: str) -> Source:
    """How the coordinates and times of a file in `space` relate to the shot's. The first actor's source serves all."""
    return shot.actor.source if space == "source" else Source()


def on_import(source: Source) -> Source:
    """What an application does to the numbers in the motion's file: a camera must ask for the same to line up."""
    return Source(unit=source.stated_unit, axes=Z_UP if source.stated_z_up else np.eye(3))


def inverse(space: Source) -> Source:
    """The space that takes a file's coordinates back to the shot's."""
    return Source(unit=1 / space.unit, axes=space.axes.T)


def points_in(space: Source, points: Array) -> Array:
    return points @ space.axes / space.unit


def camera_in(space: Source, camera: Camera) -> Camera:
    return Camera(points_in(space, camera.position), space.axes.T @ camera.matrix, camera.fov_y)
