"""The shot seen from outside: the actor, the camera, its path and its frustum."""

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about
from aesop.render.lines import draw_lines, polyline
from aesop.render.props import camera_prop
from aesop.render.solid import Solid
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

ACCENT = (0, 132, 214)
GUIDE = (44, 54, 72)
_CAMERA_COLOURS = ((66, 70, 82), ACCENT)
_FOV_Y = np.radians(38)
_PITCH = np.radians(-27)
_OBLIQUE = np.radians(48)  # from the line of sight
_FILL = 0.8  # share of the picture that the action may span
_MAX_RETREAT = 1.9  # how much farther a fixed view may stand than one that travels with the action
_FOLLOW_SECONDS = 1.0
_FIT_FRAMES = 40
_PATH_POINTS = 240
_PROP_SIZE = 0.075  # of the distance from the viewer, so that the camera is as easy to see in any shot
_RECTANGLE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


class OutsideView:
    def __init__(self, shot: Footage, studio: Studio, size: tuple[int, int], *, may_travel: bool = True) -> None:
        self._shot, self._studio, self._size = shot, studio, size
        self._observer, distance = _observer(shot, size[0] / size[1], may_travel)
        self._figure = studio.figure.seen_by(self._observer, size[1])
        self._prop = Solid(camera_prop(_PROP_SIZE * distance), _CAMERA_COLOURS)
        self._path, self._path_frames = camera_path(shot)
        self._floor_path = studio.on_floor(self._path)
        self._walk = polyline(studio.on_floor(shot.actor.positions[evenly(len(shot.actor), _PATH_POINTS), sk.PELVIS]))

    def picture(self, frame: int) -> Array:
        shot, studio, view = self._shot, self._studio, Viewport.of(self._observer, frame, self._size)
        position, pelvis = shot.camera.position[frame], shot.actor.positions[frame, sk.PELVIS]
        canvas = studio.ground(view, frame)
        pen = max(1.0, view.height / 720)

        drop = np.array([[position, studio.on_floor(position)]])
        draw_lines(canvas, view, self._walk, GUIDE, 1.5 * pen, 0.35)
        draw_lines(canvas, view, np.concatenate([self._floor_path, drop]), ACCENT, pen, 0.4)

        starts, ends = self._path_frames.T
        done, ahead = self._path[starts < frame], self._path[ends > frame]
        if len(done) + len(ahead) > len(self._path):  # the camera is part of the way along a segment
            done[-1, 1] = ahead[0, 0] = position
        strokes = (
            (self._frustum(frame), GUIDE, 1.2 * pen, 0.7),
            (ahead, ACCENT, 1.8 * pen, 0.55),
            (done, ACCENT, 3 * pen, 1.0),
        )
        actor_depth = view.homogeneous(pelvis)[2]
        for is_in_front in (False, True):
            if is_in_front:
                self._figure.paint(canvas, view, studio.rig.skinning(frame), studio.sun)
            for segments, colour, width, opacity in strokes:
                layer = (view.homogeneous(segments.mean(axis=1))[:, 2] < actor_depth) == is_in_front
                draw_lines(canvas, view, segments[layer], colour, width, opacity)
            if (view.homogeneous(position)[2] < actor_depth) == is_in_front:
                self._prop.paint(canvas, view, np.column_stack([shot.camera.matrix[frame], position])[None], studio.sun)
        return canvas

    def _frustum(self, frame: int) -> Array:
        """Segments from the lens to the frame that it cuts out at the actor."""
        camera = self._shot.camera[frame : frame + 1]
        corners = _frame_corners(camera, self._shot.actor.positions[frame : frame + 1], self._shot.aspect)[0]
        rays = np.stack([np.broadcast_to(camera.position, (4, 3)), corners[:4]], axis=1)
        return np.concatenate([rays, polyline(corners)])


def camera_path(shot: Footage) -> tuple[Array, Array]:
    """The camera's path as (N, 2, 3) segments, none across a cut, and the (N, 2) frames at their ends."""
    cuts = np.array(shot.cuts, int)
    frames = np.unique(np.concatenate([evenly(len(shot.actor), _PATH_POINTS), cuts - 1, cuts]))
    pairs = np.column_stack([frames[:-1], frames[1:]])[~np.isin(frames[1:], cuts)]
    return shot.camera.position[pairs], pairs


def _frame_corners(camera: Camera, joints: Array, aspect: float) -> Array:
    """(T, 5, 3) the closed outline of the picture, at the depth of the joint nearest to the line of sight."""
    seen = camera.to_view(joints)
    off_axis = np.linalg.norm(seen[..., :2], axis=-1)
    weights = 1 / (off_axis + 0.2) ** 4
    depth = np.maximum(-(seen[..., 2] * weights).sum(axis=1) / weights.sum(axis=1), 0.3)
    half = np.tan(camera.fov_y / 2)[:, None, None] * (aspect, 1) * _RECTANGLE
    local = np.concatenate([half, np.full((len(camera), 5, 1), -1.0)], axis=-1) * depth[:, None, None]
    return camera.position[:, None] + local @ camera.matrix.swapaxes(1, 2)


def _observer(shot: Footage, aspect: float, may_travel: bool) -> tuple[Camera, float]:
    """A view that holds the actor and the camera, and its distance. It stands still unless they travel far."""
    joints, lens = shot.actor.positions, shot.camera.position[:, None]
    headroom = (0, 0.15 * shot.actor.stature, 0)
    points = np.concatenate([joints, joints[:, [sk.HEAD]] + headroom, lens + headroom, lens], axis=1)
    points = np.concatenate([points, points[:, [sk.PELVIS, -1]] * GROUND + (0, shot.actor.floor, 0)], axis=1)

    # Looking obliquely across the line of sight shows both a dolly and a truck, and the same side of the actor.
    towards_camera = unit((lens[:, 0] - joints[:, sk.PELVIS]) * GROUND).sum(axis=0)
    yaw = azimuth(towards_camera)
    sampled = evenly(len(joints), _FIT_FRAMES)
    everything = points[sampled].reshape(-1, 3)
    sides = [about(1, yaw + turn) @ about(0, _PITCH) for turn in (_OBLIQUE, -_OBLIQUE)]
    matrix = min(sides, key=lambda side: fitted(everything, side, _FOV_Y, aspect)[1])

    middle = (joints[:, sk.PELVIS] + lens[:, 0]) / 2 * GROUND
    follow = smooth(middle, min(_FOLLOW_SECONDS * shot.fps, len(middle)))
    position, distance = fitted(everything, matrix, _FOV_Y, aspect)
    offset, following_distance = fitted((points - follow[:, None])[sampled].reshape(-1, 3), matrix, _FOV_Y, aspect)
    positions = np.broadcast_to(position, follow.shape)
    if may_travel and distance > _MAX_RETREAT * following_distance:
        positions, distance = follow + offset, following_distance
    return Camera(positions, np.broadcast_to(matrix, (len(follow), 3, 3)), np.full(len(follow), _FOV_Y)), distance


def fitted(points: Array, matrix: Array, fov_y: float, aspect: float) -> tuple[Array, float]:
    """The nearest position from which a view turned by `matrix` holds (N, 3) points, and its distance from them."""
    local = points @ matrix
    slopes = _FILL * np.tan(fov_y / 2) * np.array([aspect, 1])
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    back = ((high - low) / (2 * slopes)).max()
    return matrix @ np.append((high + low) / 2, back), float(max(back - local[:, 2].mean(), 0.1))


def evenly(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
