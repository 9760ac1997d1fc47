"""The shot seen from straight above, with the world's +X to the right, so that takes and shots can be compared."""

from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about
from aesop.render.lettering import ACCENT
from aesop.render.lines import draw_lines, polyline
from aesop.render.observer import evenly, fitted
from aesop.render.outside import GUIDE, draw_walks
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

_DOWN = about(0, -np.pi / 2)
_FOV_Y = np.radians(16)
_WEDGE_PIXELS = 22
_PATH_POINTS = 120
_SURROUNDINGS = 0.7  # metres about the action that are shown of a set


def plan_picture(shot: Footage, studio: Studio, frames: Sequence[int], size: tuple[int, int]) -> Array:
    """The paths from the first of `frames` to the last, and a wedge as wide as the lens at each.

    The actors and the bold wedge are the last's.
    """
    span = frames[0] + evenly(frames[-1] - frames[0] + 1, _PATH_POINTS)
    path = studio.on_floor(camera_path(shot, span))
    joints = [actor.positions[span].reshape(-1, 3) for actor in shot.actors]
    held = np.concatenate([*joints, path.reshape(-1, 3), studio.on_floor(shot.camera.position[frames])])
    if shot.set:
        held = held[:, None] + _SURROUNDINGS * np.array([(1, 0, 1), (-1, 0, -1)])
    view = Viewport(fitted(held, _DOWN, _FOV_Y, size[0] / size[1])[0], _DOWN, _FOV_Y, *size)
    canvas, set_inverse_depth = studio.ground(view, frames[-1])
    draw_walks(canvas, view, studio, span, 1.5)
    studio.show_actors(canvas, set_inverse_depth, view, frames[-1])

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


def camera_path(shot: Footage, frames: Array) -> Array:
    """The camera's path through rising `frames`, as (N, 2, 3) segments that run up to each cut and never across."""
    cuts = np.array([cut for cut in shot.cuts if frames[0] < cut <= frames[-1]], int)
    frames = np.unique(np.concatenate([frames, cuts - 1, cuts]))
    return polyline(shot.camera.position[frames])[~np.isin(frames[1:], cuts)]
