"""The last check on a camera that was bent through pins and joins: smooth, local corrections where it went wrong."""

import numpy as np

from aesop.generation.rig import look_at
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, Array, ease, smooth, unit, wrap
from aesop.geometry.camera import Camera
from aesop.solving.framing import CLEARANCE, LOWEST, off_centre

_EDGE, _INSIDE = 0.98, 0.85  # half frames: a point past the first is brought back to the second
_SMOOTHINGS = (0.6, 0.6, 0.45, 0.45, 0.3, 0.3, 0.2, 0.2, 0.1, 0.1)  # seconds, for each try
_OVERSHOOT = 1.5  # smoothing spreads a correction thin
_HELD_NEAR = 1.0  # seconds about a held frame, over which corrections fade out
_MARGIN = 0.1  # metres


def guard(camera: Camera, track: ActorTrack, points: Array, held: Array, aspect: float) -> bool:
    """Keep the camera off the floor and the actor, and the (T, 3) `points` in view, in place. True if it changed.

    `held` is (2, T): the frames whose position, and those whose rotation, must stay as they are.
    """
    changed, freedom = False, np.array([_freedom(each, track.fps) for each in held])[[0, 0, 0, 1, 1]].T
    for seconds in _SMOOTHINGS:
        wanted = np.hstack([_shove(camera, track), _turn(camera, points, aspect)]) * (freedom > 0)
        if not wanted.any():
            break
        change = _OVERSHOOT * freedom * smooth(wanted, seconds * track.fps, keep_ends=False)
        (yaw, pitch, roll), touched = camera.angles, np.flatnonzero(change.any(axis=1))
        position = camera.position + change[:, :3]
        moved = Camera.from_angles(position, yaw + change[:, 3], pitch + change[:, 4], roll, camera.fov_y)
        camera.overwrite(touched, moved[touched])
        changed = True
    return changed


def _freedom(held: Array, fps: float) -> Array:
    """(T,) zero at held frames, rising smoothly to one away from them."""
    frames, marks = np.arange(len(held)), np.array([-np.inf, *np.flatnonzero(held), np.inf])
    after = np.searchsorted(marks, frames)
    return np.asarray(ease(np.abs(marks[[after - 1, after]] - frames) / (_HELD_NEAR * fps)).prod(axis=0))


def _shove(camera: Camera, track: ActorTrack) -> Array:
    """(T, 3) metres by which to move."""
    nearest = np.linalg.norm(track.positions - camera.position[:, None], axis=-1).min(axis=1)
    shove = unit((camera.position - track.path) * GROUND) * _shortfall(nearest, CLEARANCE)[:, None]
    shove[:, 1] = _shortfall(camera.position[:, 1], LOWEST)
    return shove


def _shortfall(values: Array, least: float) -> Array:
    return np.where(values < least - _MARGIN / 2, least + _MARGIN - values, 0)


def _turn(camera: Camera, points: Array, aspect: float) -> Array:
    """(T, 2) radians of yaw and pitch by which to turn."""
    away = np.maximum(off_centre(camera, points[:, None], aspect), 1e-9)
    towards = wrap(np.array(look_at(camera.position, points)) - camera.angles[:2]).T
    return np.asarray(towards * (1 - _INSIDE / away) * (away > _EDGE))
