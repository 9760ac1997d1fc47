"""The actor in a lit studio, seen from anywhere."""

from functools import lru_cache, partial

import numpy as np

from aesop.geometry.arrays import GROUND, Array, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.render.backdrop import PALETTE, backdrop_tones
from aesop.render.canvas import looked_up
from aesop.render.figure import Figure
from aesop.render.lines import draw_lines, polyline
from aesop.render.shadow import Shadow
from aesop.render.viewport import Viewport

_SUN_FROM = unit(np.array([0.75, 1.25, 0.65]))  # right of, above and behind a camera that looks along −Z
_MIN_VISIBILITY = 14.0  # metres
_DOME_RADIUS = 30.0  # metres beyond everything that moves
_DOME_COLOUR = (255, 255, 255)
_KEPT = 8  # shadows and backdrops, enough for the frames that are drawn at once


class Studio:
    """Holds what every frame of a shot shares. `height` is that of the camera's pictures, in pixels.

    Shots of one actor may share their `figure`.
    """

    def __init__(self, shot: Footage, height: int, figure: Figure | None = None) -> None:
        self.figure = figure or Figure(shot.actor)
        self.rig, self.solid = self.figure.rig, self.figure.seen_by(shot.camera, height)
        self.floor = shot.actor.floor
        self.sun = turn_about_y(_SUN_FROM, float(np.median(shot.camera.angles[0])))
        pelvis = self.rig.positions[:, sk.PELVIS]
        visibility = max(_MIN_VISIBILITY, 3 * np.linalg.norm(shot.camera.position - pelvis, axis=1).max())
        centre = np.array([pelvis[:, 0].mean(), self.floor, pelvis[:, 2].mean()])
        reach = np.linalg.norm(np.concatenate([pelvis, shot.camera.position]) - centre, axis=1).max()
        self._dome = centre + (reach + _DOME_RADIUS) * _unit_dome()
        # Both views of a frame share its shadow, and a camera that stands still keeps its backdrop.
        self._shadow = lru_cache(_KEPT)(partial(Shadow, self.rig, floor=self.floor, sun=self.sun))
        self._backdrop = lru_cache(_KEPT)(partial(backdrop_tones, floor=self.floor, visibility=visibility))

    def picture(self, view: Viewport, frame: int) -> Array:
        canvas = self.ground(view, frame)
        draw_lines(canvas, view, self._dome, _DOME_COLOUR, max(1.0, view.height / 720), opacity=0.2)
        self.solid.paint(canvas, view, self.rig.skinning(frame), self.sun)
        return canvas

    def ground(self, view: Viewport, frame: int) -> Array:
        """A canvas with the floor, the sky and the actor's shadow."""
        tones = self._backdrop(view).copy()
        self._shadow(frame).darken(tones, view)
        return looked_up(tones, PALETTE)

    def on_floor(self, points: Array) -> Array:
        return points * GROUND + (0, self.floor, 0)


def _unit_dome() -> Array:
    """(N, 2, 3) faint lines overhead, which show a pan, tilt or zoom when no floor is in view."""
    azimuth, elevation = np.radians(np.arange(0, 361, 10)), np.radians(np.arange(0, 81, 10))[:, None]
    points = turn_about_y(np.stack([0 * elevation, np.sin(elevation), np.cos(elevation)], axis=-1), azimuth)
    return np.concatenate([polyline(points[1:]), polyline(points[:, 1:].swapaxes(0, 1))])
