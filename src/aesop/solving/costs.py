"""The rules of framing. Each is one cost: a measure of the camera, the bounds that it belongs in, and a weight.

Within its bounds a measure costs nothing, and beyond them the square of the excess, for each second. The weights put
the rules in order: clear of the set, floor and actors; the subject in view; the view and the size; composition.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aesop.geometry.arrays import Array, smooth, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.scene import Scene
from aesop.solving.course import BEARING, ZOOM, Course
from aesop.solving.goals import Goals
from aesop.solving.setups import LEAD_ROOM, WIDEST_LENS, half_frame_of

FLOOR_CLEARANCE, BODY_CLEARANCE, SET_CLEARANCE = 0.12, 0.35, 0.15  # metres from the lens
_CLEARANCE_MARGIN = 0.07  # metres more, since a cost gives a little
_SAFE_AREA = np.array([(-0.86, -0.8), (0.86, 0.84)])  # half frames, across and up
_FRAME_EDGE = np.array([(-0.92, -0.92), (0.92, 0.92)])
# For each height of frame, the half frames above the middle between which the eyes belong.
_EYE_LINE = ([0.28, 0.34, 1.3, 1.9, 2.4], [-0.15, 0.2, 0.2, 0.2, -0.5], [0.5, 0.6, 0.62, 0.8, 0.9])
_OTHER_TARGETS = (-0.5, 0.35)  # likewise for the hands or the feet
_HEADROOM_FROM = (0.62, 0.8)  # metres of frame over which the crown comes to need room
_LEAD_SMOOTHING = 0.8  # seconds
_WEIGHTS = {
    "clearance": 6000.0, "in view": 1500.0, "whole": 900.0, "eye line": 220.0, "view": 300.0, "foreground": 400.0,
    "headroom": 60.0, "size": 120.0, "placement": 30.0, "hands": 3.0,
}  # fmt: skip
_FEET = [sk.LEFT_FOOT, sk.RIGHT_FOOT, sk.LEFT_ANKLE, sk.RIGHT_ANKLE]
_HANDS = [sk.LEFT_WRIST, sk.RIGHT_WRIST]
_FOOT_ROOM = 0.03  # half frames


class Poses:
    """Several courses over the same S samples, with what the costs measure of them."""

    def __init__(self, course: Course, aspect: float) -> None:
        """`course.channels` is (B, S, 7)."""
        self.course, self.aspect = course, aspect

    @cached_property
    def camera(self) -> Camera:
        return self.course.camera

    @cached_property
    def position(self) -> Array:
        return self.camera.position.reshape(*self.course.channels.shape[:-1], 3)

    def project(self, points: Array) -> Array:
        """(S, K, 3) points to (B, S, K, 2) half frames. One that is beside or behind the lens stays in reach."""
        view = (points - self.position[:, :, None]) @ self.camera.matrix.reshape(*self.position.shape, 3)
        depth = np.maximum(-view[..., 2], 0.25 * (np.abs(view[..., 0]) + np.abs(view[..., 1])) + 1e-3)
        return view[..., :2] / (depth * self.course.half_frame[..., None])[..., None] / [self.aspect, 1]


@dataclass(frozen=True, eq=False)
class Cost:
    """`measure` gives (B, S, R) values, and the rest are (S, R)."""

    measure: Callable[[Poses], Array]
    least: Array
    most: Array
    weight: Array

    def excess(self, values: Array) -> Array:
        return values - np.clip(values, self.least, self.most)

    def __call__(self, poses: Poses) -> Array:
        """(B, S) the cost of each sample, for a second."""
        return np.asarray((self.weight * self.excess(self.measure(poses)) ** 2).sum(axis=-1))


def framing_costs(scene: Scene, course: Course, goals: Goals, aspect: float) -> list[Cost]:
    """All that does not depend on where the solver has got to. The three arguments have the same frames."""
    return [
        cost
        for cost in (_on_screen(scene, course, goals), _size(course, goals), _lens(course, aspect), _view(goals))
        if cost.weight.any()
    ]


def clearance(scene: Scene, goals: Goals, position: Array) -> Cost:
    """Stay on this side of the nearest point of the floor, of each actor and of the set, from (S, 3) `position`."""
    scale, count = min(float(scene.scales.min()), 1), len(position)
    arms = position[:, None, None] - scene.joints
    nearest = np.einsum("snjx,snjx->snj", arms, arms).argmin(axis=-1)
    points = np.take_along_axis(scene.joints, nearest[..., None, None], axis=2)[:, :, 0]
    margins = [np.where(goals.viewer.any(axis=1, keepdims=True), -np.inf, BODY_CLEARANCE * scene.scales)]
    if scene.set is not None:
        points = np.concatenate([points, scene.set.nearest(position)[1][:, None]], axis=1)
        margins.append(np.full((count, 1), SET_CLEARANCE + _CLEARANCE_MARGIN / 2))
    normals = np.concatenate([unit(position[:, None] - points), np.tile([0.0, 1, 0], (count, 1, 1))], axis=1)
    offsets = np.column_stack([np.einsum("skx,skx->sk", normals[:, :-1], points), np.full(count, scene.floor)])
    least = np.hstack([*margins, np.full((count, 1), FLOOR_CLEARANCE * scale)]) + _CLEARANCE_MARGIN * scale
    return Cost(
        lambda poses: np.einsum("bsx,skx->bsk", poses.position, normals) - offsets,
        least,
        np.array(np.inf),
        np.full(least.shape, _WEIGHTS["clearance"] / scale**2),
    )


def tether(anchors: Array, weight: Array) -> Cost:
    """Stay at the (S, 3) `anchors`, as much as the (S,) `weight` says."""
    return Cost(lambda poses: poses.position - anchors, np.zeros(3), np.zeros(3), np.repeat(weight[:, None], 3, axis=1))


def _on_screen(scene: Scene, course: Course, goals: Goals) -> Cost:
    """Every rule that keeps a point within a box of the frame, as one cost, so that they are projected together."""
    count, rows = len(scene), np.arange(len(scene))
    targets = scene.targets[rows, :, goals.target]  # (S, N, 3)
    watched, on_face = goals.watched, (goals.target == 0)[:, None]
    share = watched / np.maximum(watched.sum(axis=1, keepdims=True), 1)
    sizes = course.size / (share @ scene.scales + ~watched.any(axis=1))
    boxes: list[tuple[Array, Array, Array, Array]] = []

    def box(points: Array, bounds: Array, weight: Array) -> None:
        """(S, K, 3) points, with least and most bounds and weights that each broadcast to (S, K, 2)."""
        used = weight.any(axis=(0, 2)) & np.ones(points.shape[1], dtype=bool)
        shape = (*points.shape[:2], 2)
        boxes.append((points[:, used], *(np.broadcast_to(each, shape)[:, used] for each in (*bounds, weight))))  # type: ignore[arg-type]

    def limbs(joints: list[int], weight: Array, room: float = 0.0) -> None:
        weights = np.repeat(weight, len(joints), axis=1)[..., None]
        box(scene.joints[:, :, joints].reshape(count, -1, 3), _FRAME_EDGE + np.array([[room], [0]]), weights)

    box(targets, _SAFE_AREA, _WEIGHTS["in view"] * watched[..., None])
    box(scene.eyes, _FRAME_EDGE, _WEIGHTS["foreground"] * goals.foreground[..., None])
    whole = watched * goals.whole[:, None]
    headroom = watched * on_face * (goals.composed[:, 1] * np.interp(sizes, _HEADROOM_FROM, (0, 1)))[:, None]
    box(scene.crowns, _FRAME_EDGE, (_WEIGHTS["whole"] * whole + _WEIGHTS["headroom"] * headroom)[..., None])
    limbs(_FEET, _WEIGHTS["whole"] * whole + _WEIGHTS["headroom"] * watched * (goals.target == 2)[:, None], _FOOT_ROOM)
    limbs(_HANDS, watched * (_WEIGHTS["hands"] * (whole > 0.5) + _WEIGHTS["placement"] * (goals.target == 1)[:, None]))

    # Composition: the middle of the subjects goes to its side of the frame, and the highest eyes on the eye line.
    middle = np.einsum("sn,snx->sx", share, targets)
    middle[:, 1] = np.where(watched, targets[..., 1], -np.inf).max(axis=1, initial=-1e6)
    gaze = np.einsum("sn,snx->sx", share, scene.gaze)
    looks = smooth(turn_about_y(gaze, -course.channels[:, BEARING])[:, 0], _LEAD_SMOOTHING * scene.fps, keep_ends=False)
    # The side in front of the face keeps its room; behind the head the subject may come as near to the edge as ever.
    lead = goals.leads * (sizes < 1.9) * LEAD_ROOM * np.clip(1.4 * looks, -1, 1)
    left, right = goals.side.T + np.array([np.maximum(-lead, 0), np.minimum(-lead, 0)])
    low, high = (
        np.where(on_face[:, 0], np.interp(sizes, _EYE_LINE[0], _EYE_LINE[k]), _OTHER_TARGETS[k - 1]) for k in (1, 2)
    )
    weight = goals.composed * watched.any(axis=1, keepdims=True) * [_WEIGHTS["placement"], _WEIGHTS["eye line"]]
    weight[:, 0] *= np.where(right - left < 0.3, 3, 1)
    box(middle[:, None], np.array([[left, low], [right, high]]).swapaxes(1, 2)[:, :, None], weight[:, None])

    points, least, most, weights = (np.concatenate(each, axis=1) for each in zip(*boxes, strict=True))
    return Cost(
        lambda poses: poses.project(points).reshape(-1, count, 2 * points.shape[1]),
        *(each.reshape(count, -1) for each in (least, most, weights)),
    )


def _size(course: Course, goals: Goals) -> Cost:
    planned = np.log(course.size)
    weight = np.full((len(course), 1), _WEIGHTS["size"])
    return Cost(
        lambda poses: (np.log(poses.course.size) - planned)[..., None], goals.size[:, :1], goals.size[:, 1:], weight
    )


def _lens(course: Course, aspect: float) -> Cost:
    least = np.minimum(course.channels[:, [ZOOM]], -np.log(half_frame_of(WIDEST_LENS, aspect)))
    weight = np.full(least.shape, _WEIGHTS["clearance"])
    return Cost(lambda poses: poses.course.channels[..., [ZOOM]], least, np.array(np.inf), weight)


def _view(goals: Goals) -> Cost:
    least, most, weight = goals.view.T[..., None]
    return Cost(lambda poses: poses.course.channels[..., [BEARING]], least, most, _WEIGHTS["view"] * weight)
