"""The whole scene's depth as greys: the actors, the floor, and the set or else a few landmarks."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.io.exports.mannequin import REACH
from aesop.render.chunks import chunked
from aesop.render.compiled import compiled
from aesop.render.figure import figures_of
from aesop.render.landmarks import landmarks
from aesop.render.observer import evenly
from aesop.render.surfaces import nearest_surfaces
from aesop.render.viewport import NEAR, Viewport, frame_size

FARTHEST_GREY = 48  # at the far end of the range; greys then fall to black at the horizon
_NEAREST_SHARE = 0.5  # of the nearest joint's depth, at the least, so that one near pass does not darken a whole shot
_SURVEY_FRAMES, _SURVEY_HEIGHT = 16, 36
_STRAY_SHARE = 0.02  # of the set's pixels, which may lie beyond the far end of the range


class DepthPass:
    """One `range`, the metres shown as white and as `FARTHEST_GREY`, serves the shot, so that it cannot flicker."""

    def __init__(self, shot: Footage) -> None:
        self._shot, self._figures, self._set = shot, figures_of(shot.actors), chunked(shot.set or landmarks(shot))
        self.range = self._survey()

    def picture(self, view: Viewport, frame: int) -> Array:
        _, inverse_depth = nearest_surfaces(view, frame, self._figures, self._set)
        canvas, (near, far) = view.zeros(np.uint32), self.range
        _to_greys(canvas, inverse_depth, self._floor_plane(view), np.float32(1 / near), np.float32(1 / far))
        return canvas

    def _floor_plane(self, view: Viewport) -> Array:
        """From a pixel's (x, y, 1) to the floor's inverse depth, which is negative in the sky."""
        return (-view.rays[1] / max(view.position[1] - self._shot.actor.floor, NEAR)).astype(np.float32)

    def _survey(self) -> tuple[float, float]:
        shot, camera, size = self._shot, self._shot.camera, frame_size(self._shot.aspect, _SURVEY_HEIGHT)
        joints = np.concatenate([actor.positions for actor in shot.actors], axis=1)
        depths, seen = -camera.to_view(joints)[..., 2], camera.sees(joints, shot.aspect)
        is_viewer = np.column_stack([figure.own_views(camera.position) for figure in self._figures])
        seen &= ~np.repeat(is_viewer, len(sk.JOINT_NAMES), axis=1)
        depths = np.maximum(depths[seen] if seen.any() else np.abs(depths).max(keepdims=True), NEAR)
        margin = REACH * max(figure.armature.scale for figure in self._figures)
        nearest, farthest = [], [depths.max() + margin]
        for frame in evenly(len(camera), _SURVEY_FRAMES):
            view = Viewport.of(camera, frame, size)
            inverse_depth = nearest_surfaces(view, frame, (), self._set)[1]
            nearest.append(max(inverse_depth.max(), self._floor_plane(view) @ (size[0] / 2, size[1] - 1, 1)))
            if inverse_depth.any():
                farthest.append(1 / np.quantile(inverse_depth[inverse_depth > 0], _STRAY_SHARE))
        near = min(depths.min() - margin, 1 / max(np.median(nearest), 1e-9))
        return float(max(near, _NEAREST_SHARE * depths.min())), float(max(farthest))


@compiled
def _to_greys(canvas: Array, inverse_depth: Array, floor: Array, nearest: float, farthest: float) -> None:
    height, width = canvas.shape
    slope, tail = np.float32((255 - FARTHEST_GREY) / (nearest - farthest)), np.float32(FARTHEST_GREY / farthest)
    per_column = floor[0]
    for row in range(height):
        at_left = floor[1] * np.float32(row) + floor[2]
        for column in range(width):
            solid, ground = inverse_depth[row, column], at_left + per_column * np.float32(np.int32(column))
            nearness = min(solid if solid > 0 else max(ground, np.float32(0)), nearest)
            beyond = min(nearness, farthest)
            canvas[row, column] = np.int32(tail * beyond + slope * (nearness - beyond) + np.float32(0.5)) * 0x10101
