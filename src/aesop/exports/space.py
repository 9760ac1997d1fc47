"""A shot's coordinates in the space that a file is written in."""

from dataclasses import replace

import numpy as np

from aesop.body.motion import Source
from aesop.camera.track import Camera
from aesop.shot import Shot

Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
_FBX_UNITS = (0.001, 0.01, 0.1, 1.0, 0.0254, 0.3048)  # metres
_FBX_DEFAULT_UNIT = 0.01


def file_space(shot: Shot, space: str) -> Source:
    """How the coordinates and times of a file in `space` relate to the shot's."""
    return shot.actor.source if space == "source" else Source()


def on_import(source: Source) -> Source:
    """What an application does to the numbers in the motion's file: a camera must ask for the same to line up.

    FBX states its unit and up axis, and importers obey. BVH and arrays state nothing and are taken as they are, which
    is also what metres and Y-up, as in glTF, come to.
    """
    if not source.name.lower().endswith(".fbx"):
        return Source()
    return Source(
        unit=source.unit if np.isclose(source.unit, _FBX_UNITS, rtol=1e-6).any() else _FBX_DEFAULT_UNIT,
        axes=Z_UP if np.allclose(source.axes, Z_UP) else np.eye(3),
    )


def to_space(shot: Shot, space: Source) -> Shot:
    """The shot with its camera and joints in the units and axes of `space`."""
    camera = shot.camera
    return replace(
        shot,
        camera=Camera(camera.position @ space.axes / space.unit, space.axes.T @ camera.matrix, camera.fov_y),
        actor=replace(shot.actor, positions=shot.actor.positions @ space.axes / space.unit),
    )


def from_space(shot: Shot, space: Source) -> Shot:
    return to_space(shot, Source(unit=1 / space.unit, axes=space.axes.T))
