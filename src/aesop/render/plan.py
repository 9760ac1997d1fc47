"""The shot seen from straight above, with the world's +X to the right, so that takes can be compared."""

from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about
from aesop.render.lines import draw_lines, polyline
from aesop.render.outside import ACCENT, GUIDE, camera_path, evenly, fitted
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

_DOWN = about(0, -np.pi / 2)
_FOV_Y = np.radians(30)
_WEDGE_PIXELS = 22
_ACTOR_POINTS = 60


def plan_picture(shot: Footage, studio: Studio, frames: Sequence[int], size: tuple[int, int]) -> Array:
    """Both paths, and a wedge as wide as the lens at each of `frames`. The actor and the bold wedge are the last's."""
    joints, path = shot.actor.positions[evenly(len(shot.actor), _ACTOR_POINTS)], studio.on_floor(camera_path(shot)[0])
    held = np.concatenate([joints.reshape(-1, 3), path.reshape(-1, 3), studio.on_floor(shot.camera.position[frames])])
    view = Viewport(fitted(held, _DOWN, _FOV_Y, size[0] / size[1])[0], _DOWN, _FOV_Y, *size)
    canvas = studio.ground(view, frames[-1])
    draw_lines(canvas, view, polyline(studio.on_floor(joints[:, sk.PELVIS])), GUIDE, 1.5, 0.5)
    studio.solid.paint(canvas, view, studio.rig.skinning(frames[-1]), studio.sun)

    camera = shot.camera[np.array(frames)]
    half_angle = np.arctan(np.tan(camera.fov_y / 2) * shot.aspect)
    headings = camera.angles[0][:, None] + half_angle[:, None] * (-1, 1)
    reach = _WEDGE_PIXELS * 2 * np.tan(_FOV_Y / 2) * (view.position[1] - studio.floor) / view.height
    tips = studio.on_floor(camera.position)[:, None]
    corners = tips - reach * np.stack([np.sin(headings), 0 * headings, np.cos(headings)], axis=-1)
    wedges = np.concatenate([tips, corners, tips], axis=1)
    draw_lines(canvas, view, polyline(wedges[:-1]), GUIDE, 1.0, 0.45)
    draw_lines(canvas, view, path, ACCENT, 3.0)
    draw_lines(canvas, view, polyline(wedges[-1]), GUIDE, 1.8)
    return canvas
