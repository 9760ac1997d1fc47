"""The actors in their set, or in a lit studio, seen from anywhere."""

from functools import cached_property, lru_cache

import numpy as np

from aesop.geometry.arrays import GROUND, Array, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.set import Set
from aesop.render.backdrop import PALETTE, backdrop_tones
from aesop.render.canvas import looked_up, mixed
from aesop.render.cutaway import cut_away, cut_height
from aesop.render.figure import Figure, far_to_near, figures_of
from aesop.render.lines import draw_lines, polyline
from aesop.render.scenery import Scenery
from aesop.render.shadow import Shadow
from aesop.render.viewport import Viewport

_SUN_FROM = unit(np.array([0.75, 1.25, 0.65]))  # right of, above and behind a camera that looks along −Z
_MIN_VISIBILITY = 14.0  # metres
_SET_VISIBILITY = 3.0  # times the floor's
_DOME_RADIUS = 30.0  # metres beyond everything that moves
_DOME_COLOUR = (255, 255, 255)
_CUT_COLOUR = (70, 68, 72)
_KEPT = 8  # shadows and backgrounds, enough for the frames that are drawn at once


class Studio:
    """Holds what every frame of a shot shares. Mannequins are as fine as a picture `fineness` times as large needs.

    Takes with the same actors may share their `figures`.
    """

    def __init__(self, shot: Footage, fineness: float = 1.0, figures: list[Figure] | None = None) -> None:
        self._shot, self._fineness = shot, fineness
        self.figures, self.floor = figures or figures_of(shot.actors), shot.actor.floor
        self.sun = turn_about_y(_SUN_FROM, float(np.median(shot.camera.angles[0])))
        pelvis = shot.actor.positions[:, sk.PELVIS]
        self._visibility = max(_MIN_VISIBILITY, 3 * np.linalg.norm(shot.camera.position - pelvis, axis=1).max())
        centre = np.array([pelvis[:, 0].mean(), self.floor, pelvis[:, 2].mean()])
        reach = np.linalg.norm(np.concatenate([pelvis, shot.camera.position]) - centre, axis=1).max()
        self._dome = centre + (reach + _DOME_RADIUS) * _unit_dome()
        poses = np.column_stack([shot.camera.position, shot.camera.forward, shot.camera.fov_y])
        self._is_still = np.append(False, (poses[1:] == poses[:-1]).all(axis=1))
        # Both views of a frame share its shadows, and a camera that stands still keeps its background.
        self._shadows, self._background = lru_cache(_KEPT)(self._cast_shadows), lru_cache(_KEPT)(self._draw_background)

    def picture(self, view: Viewport, frame: int) -> Array:
        """What a lens sees."""
        if self._is_still[frame]:
            canvas, inverse_depth = map(np.copy, self._background(view, False))
        else:
            canvas, inverse_depth = self._draw_background(view, False)
        self._shade(canvas, inverse_depth, view, frame)
        self._paint_actors(canvas, inverse_depth, view, frame)
        return canvas

    def ground(self, view: Viewport, frame: int) -> tuple[Array, Array]:
        """A canvas with the floor, the set cut away and the actors' shadows, and the set's inverse depth."""
        background, inverse_depth = self._background(view, True)
        canvas = background.copy()
        self._shade(canvas, inverse_depth, view, frame)
        return canvas, inverse_depth

    def show_actors(self, canvas: Array, set_inverse_depth: Array, view: Viewport, frame: int) -> None:
        """Draw the actors on a `ground`, faintly where the set hides them."""
        inverse_depth, before = view.zeros(np.float32), canvas.copy() if self._shot.set else None
        self._paint_actors(canvas, inverse_depth, view, frame)
        if before is not None:
            hidden = (inverse_depth > 0) & (inverse_depth < set_inverse_depth)
            canvas[hidden] = mixed(canvas[hidden], before[hidden])

    def on_floor(self, points: Array) -> Array:
        return points * GROUND + (0, self.floor, 0)

    def _paint_actors(self, canvas: Array, inverse_depth: Array, view: Viewport, frame: int) -> None:
        for index in far_to_near(self.figures, view, frame):
            self.figures[index].paint(canvas, inverse_depth, view, frame, self.sun, self._fineness)

    def _shade(self, canvas: Array, set_inverse_depth: Array, view: Viewport, frame: int) -> None:
        for shadow in self._shadows(frame):
            shadow.darken(canvas, set_inverse_depth, view)

    def _cast_shadows(self, frame: int) -> list[Shadow]:
        return [Shadow(figure.armature, frame, self.floor, self.sun) for figure in self.figures]

    def _draw_background(self, view: Viewport, is_cut_away: bool) -> tuple[Array, Array]:
        scenery, outline = self._cutaway if is_cut_away else (self._scenery, np.empty((0, 2, 3)))
        pen, covered = max(1.0, view.height / 720), scenery.cover(view) if scenery else None
        inverse_depth = covered[1] if covered else view.zeros(np.float32)
        if covered and inverse_depth.min() > 0:
            canvas = view.zeros(np.uint32)
        else:
            canvas = looked_up(backdrop_tones(view, self.floor, self._visibility), PALETTE)
            if not is_cut_away:
                draw_lines(canvas, view, self._dome, _DOME_COLOUR, pen, opacity=0.2)
        if scenery and covered:
            scenery.paint(canvas, view, *covered)
        draw_lines(canvas, view, outline, _CUT_COLOUR, 1.4 * pen, 0.85)
        return canvas, inverse_depth

    @cached_property
    def _scenery(self) -> Scenery | None:
        return self._clay(self._shot.set) if self._shot.set else None

    @cached_property
    def _cutaway(self) -> tuple[Scenery | None, Array]:
        if not self._shot.set:
            return None, np.empty((0, 2, 3))
        kept, outline = cut_away(self._shot.set, cut_height(self._shot))
        return self._clay(kept) if kept else None, outline

    def _clay(self, geometry: Set) -> Scenery:
        return Scenery(geometry, self.floor, self.sun, _SET_VISIBILITY * self._visibility)


def _unit_dome() -> Array:
    """(N, 2, 3) faint lines overhead, which show a pan, tilt or zoom when no floor is in view."""
    azimuth, elevation = np.radians(np.arange(0, 361, 10)), np.radians(np.arange(0, 81, 10))[:, None]
    points = turn_about_y(np.stack([0 * elevation, np.sin(elevation), np.cos(elevation)], axis=-1), azimuth)
    return np.concatenate([polyline(points[1:]), polyline(points[:, 1:].swapaxes(0, 1))])
