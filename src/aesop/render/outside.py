"""The shot seen from outside: the actors, the set, the camera, its path and its frustum."""

from functools import cache

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.render.canvas import paste
from aesop.render.lettering import ACCENT, tag
from aesop.render.lines import draw_lines, polyline
from aesop.render.observer import evenly, observer
from aesop.render.props import camera_prop
from aesop.render.solid import Solid
from aesop.render.studio import Studio
from aesop.render.viewport import NEAR, Viewport

GUIDE = (44, 54, 72)
_CAMERA_COLOURS = ((66, 70, 82), ACCENT)
_PATH_POINTS = 240
_PROP_SIZE = 0.075  # of the distance from the viewer, so that the camera is as easy to see in any shot
_TAG_HEIGHT, _TAG_LIFT = 1 / 32, 0.3  # of the picture's height; metres above the head joint
_LEAST_TAG = 14  # pixels
_RECTANGLE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


class OutsideView:
    """It shows the paths of the present shot alone, since those of a whole edit would be a tangle."""

    def __init__(self, shot: Footage, studio: Studio, size: tuple[int, int], *, may_travel: bool = True) -> None:
        self._shot, self._studio, self._size, self._names = shot, studio, size, shot.actor_names
        self._observer, self._distances = observer(shot, size[0] / size[1], may_travel)
        self._prop = cache(lambda distance: Solid(camera_prop(_PROP_SIZE * distance), _CAMERA_COLOURS))
        self._bounds = np.array([0, *shot.cuts, len(shot.actor)])

    def picture(self, frame: int) -> Array:
        shot, studio, view = self._shot, self._studio, Viewport.of(self._observer, frame, self._size)
        canvas, set_inverse_depth = studio.ground(view, frame)
        position, pen = shot.camera.position[frame], max(1.0, view.height / 720)
        start, stop = self._bounds[np.searchsorted(self._bounds, frame, "right") - 1 :][:2]
        frames = start + evenly(stop - start, _PATH_POINTS)
        done = polyline(shot.camera.position[np.append(frames[frames < frame], frame)])
        ahead = polyline(shot.camera.position[np.append(frame, frames[frames > frame])])

        draw_walks(canvas, view, studio, frames, 1.5 * pen)
        drop = np.array([[position, studio.on_floor(position)]])
        draw_lines(
            canvas, view, np.concatenate([studio.on_floor(done), studio.on_floor(ahead), drop]), ACCENT, pen, 0.4
        )
        strokes = (
            (self._frustum(frame), GUIDE, 1.2 * pen, 0.7),
            (ahead, ACCENT, 1.8 * pen, 0.55),
            (done, ACCENT, 3 * pen, 1.0),
        )
        actor_depth = view.homogeneous(np.mean([actor.positions[frame, sk.PELVIS] for actor in shot.actors], axis=0))[2]
        for is_in_front in (False, True):
            if is_in_front:
                studio.show_actors(canvas, set_inverse_depth, view, frame)
            for segments, colour, width, opacity in strokes:
                layer = (view.homogeneous(segments.mean(axis=1))[:, 2] < actor_depth) == is_in_front
                draw_lines(canvas, view, segments[layer], colour, width, opacity)
            if (view.homogeneous(position)[2] < actor_depth) == is_in_front:
                pose = np.column_stack([shot.camera.matrix[frame], position])[None]
                self._prop(self._distances[frame]).paint(canvas, view.zeros(np.float32), view, pose, studio.sun)
        if shot.others:
            self._name_actors(canvas, view, frame)
        return canvas

    def _frustum(self, frame: int) -> Array:
        """Segments from the lens to the frame that it cuts out at the subject."""
        shot, camera = self._shot, self._shot.camera[frame : frame + 1]
        joints = np.concatenate([actor.positions[frame] for actor in shot.actors])
        depth = _depth_of_nearest_to_axis(camera, joints) if shot.focus is None else shot.focus[frame]
        local = np.column_stack([np.tan(camera.fov_y / 2) * (shot.aspect, 1) * _RECTANGLE, np.full(5, -1.0)])
        corners = camera.position + max(depth, 0.3) * local @ camera.matrix[0].T
        rays = np.stack([np.broadcast_to(camera.position, (4, 3)), corners[:4]], axis=1)
        return np.concatenate([rays, polyline(corners)])

    def _name_actors(self, canvas: Array, view: Viewport, frame: int) -> None:
        height = max(_LEAST_TAG, round(_TAG_HEIGHT * view.height))
        for name, figure in zip(self._names, self._studio.figures, strict=True):
            above = figure.armature.positions[frame, sk.HEAD] + _TAG_LIFT * figure.armature.scale * view.matrix[:, 1]
            x, y, depth = view.homogeneous(above)
            if depth > NEAR:
                patch = tag(name, figure.shirt, height, 5 * height)
                paste(canvas, patch, round(x / depth - patch.shape[1] / 2), round(y / depth - height))


def draw_walks(canvas: Array, view: Viewport, studio: Studio, frames: Array, width: float) -> None:
    """Each actor's way over the floor through `frames`; several are told apart by the colours of their shirts."""
    for figure in studio.figures:
        walk = polyline(studio.on_floor(figure.armature.positions[frames, sk.PELVIS]))
        colour, opacity = (figure.shirt, 0.7) if len(studio.figures) > 1 else (GUIDE, 0.4)
        draw_lines(canvas, view, walk, colour, width, opacity)


def _depth_of_nearest_to_axis(camera: Camera, joints: Array) -> float:
    """The depth of those of (N, 3) joints that lie near one frame's line of sight, and in front of its lens."""
    seen = camera.to_view(joints[None])[0]
    weights = np.where(seen[:, 2] < 0, 1, 1e-6) / (np.linalg.norm(seen[:, :2], axis=-1) + 0.2) ** 4
    return float(-np.average(seen[:, 2], weights=weights))
