"""A shot's coordinates in the space that a file is written in."""

from dataclasses import replace

import numpy as np

from aesop.geometry.body.motion import Source
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import Z_UP


def file_space(shot: Footage, space: str) -> Source:
    """How the coordinates and times of a file in `space` relate to the shot's."""
    return shot.actor.source if space == "source" else Source()


def on_import(source: Source) -> Source:
    """What an application does to the numbers in the motion's file: a camera must ask for the same to line up."""
    return Source(unit=source.stated_unit, axes=Z_UP if source.stated_z_up else np.eye(3))


def to_space(shot: Footage, space: Source) -> Footage:
    """The shot with its camera and joints in the units and axes of `space`."""
    camera = shot.camera
    return replace(
        shot,
        camera=Camera(camera.position @ space.axes / space.unit, space.axes.T @ camera.matrix, camera.fov_y),
        actor=replace(shot.actor, positions=shot.actor.positions @ space.axes / space.unit),
    )


def from_space(shot: Footage, space: Source) -> Footage:
    return to_space(shot, Source(unit=1 / space.unit, axes=space.axes.T))
