"""Handles: frames before and after a shot of an edit, in which its camera carries on, so that a cut can be moved."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.camera import Camera
from aesop.geometry.footage import FOV_RANGE, Footage, ShotRange
from aesop.geometry.rotations import matrix_to_xyzw, xyzw_to_matrix

_FADE_SECONDS = (1.0, 0.5, 0.25, 0.12, 0.06)  # in which the speed falls to 1/e; the longest with room is taken
_CLEARANCES = np.array([0.15, 0.3, 0.15])  # metres from the floor, from a joint and from the set


def with_handles(shot: Footage, part: ShotRange, handles: int) -> tuple[int, Camera]:
    """The first frame, and the camera of `part` with up to `handles` more at each end, as far as the actors go."""
    first, last = part.start, part.stop - 1
    before = np.arange(first - 1, max(first - handles, 0) - 1, -1)
    after = np.arange(last + 1, min(last + 1 + handles, len(shot.actor)))
    head = _carried_on(shot, first, min(first + 1, last), before)
    tail = _carried_on(shot, last, max(last - 1, first), after)
    return first - len(before), Camera.joined([head[::-1], shot.camera[first : last + 1], tail])


def _carried_on(shot: Footage, edge: int, inner: int, frames: Array) -> Camera:
    """The camera at `frames`, repeating its step from `inner` to `edge` and slowing down."""
    camera, steps = shot.camera, np.zeros(len(frames))
    start, stride = camera.position[edge], camera.position[edge] - camera.position[inner]
    for seconds in _FADE_SECONDS if len(frames) else ():
        fading = np.cumsum(np.exp(-np.abs(frames - edge) / (shot.fps * seconds)))
        if _has_room(shot, edge, frames, start + fading[:, None] * stride):
            steps = fading
            break
    *axis, cosine = matrix_to_xyzw((camera.matrix[edge] @ camera.matrix[inner].T)[None])[0]
    halves = steps * np.arctan2(np.linalg.norm(axis), cosine)
    turns = xyzw_to_matrix(np.column_stack([np.outer(np.sin(halves), unit(np.array(axis))), np.cos(halves)]))
    inner_height, height = np.tan(camera.fov_y[[inner, edge]] / 2)
    fov_y = np.clip(2 * np.arctan(height * (height / inner_height) ** steps), *FOV_RANGE)
    return Camera(start + steps[:, None] * stride, turns @ camera.matrix[edge], fov_y)


def _has_room(shot: Footage, edge: int, frames: Array, positions: Array) -> bool:
    """Whether the handle keeps its distance from everything, or comes no nearer than the shot's own edge is."""
    path, at = np.vstack([shot.camera.position[edge], positions]), np.append(edge, frames)
    if shot.set and np.isfinite(shot.set.first_hit(path[0], path[-1])):
        return False
    joints = np.concatenate([actor.positions[at] for actor in shot.actors], axis=1)
    distances = np.column_stack(
        [
            path[:, 1] - shot.actor.floor,
            np.linalg.norm(joints - path[:, None], axis=-1).min(axis=1),
            shot.set.nearest(path)[0] if shot.set else np.full(len(path), np.inf),
        ]
    )
    return bool((distances >= np.minimum(_CLEARANCES, distances[0] - 1e-3)).all())
