"""The frames of a scene that is still arriving, and a forecast of those to come."""

import numpy as np
from numpy.typing import ArrayLike

from aesop.errors import AesopError
from aesop.geometry.arrays import GROUND, Array
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.footage import MAX_REACH
from aesop.geometry.scene import Scene
from aesop.geometry.set import Set
from aesop.io.readers.world import estimate_floor
from aesop.solving.window import hop_frames

LEAD_IN = 2  # frames before the present at which a window may begin, which give a new plan its speed
_PAST_SECONDS = 2.0  # to which the line of the path is fitted
_MEMORY_SECONDS = 0.7  # in which the weight of a place falls by e
_PACE_SECONDS = 0.6  # of the latest frames, which give the speed of a forecast
_WEIGHT_SHIFT = 0.12  # metres by which an actor may sway before their path moves
_STATURES = (0.3, 6.0)  # metres; anything else is in another unit


class ArrivingScene:
    """Frames are counted from the first that was added. What is seen from a frame is only the `delay` after it."""

    def __init__(self, actors: int, fps: float, delay: int, floor: float | None, set: Set | None) -> None:
        self.fps, self.count, self._delay, self._floor, self._set = fps, 0, delay, floor, set
        self._behind, self._ahead = max(2, round(_PAST_SECONDS * fps)), max(delay - hop_frames(fps) + 1, 0)
        self._joints = np.empty((0, actors, 22, 3))
        self._places = np.empty((0, actors, 3))  # each pelvis over the ground, without its sway
        self._scales = np.empty(0)  # until the first frames have come
        # The path at a frame is a line through the places about it, which neither lags nor follows the gait.
        times = np.arange(-self._behind, self._ahead + 1)
        line = np.vander(times, 2)
        weighted = line.T * np.hanning(len(times) + 2)[1:-1] ** 1.5 * np.exp(times / (_MEMORY_SECONDS * fps))
        self._kernel = np.linalg.solve(weighted @ line, weighted)[1]

    def add(self, frames: Array) -> None:
        joints = np.concatenate([self._joints, frames])
        if not len(self._scales) and len(joints) > self._delay:
            joints = self._begun(joints)
        self._joints, self.count = joints, self.count + len(frames)

    def end(self) -> None:
        if not len(self._scales):
            self._joints = self._begun(self._joints)

    def window(self, now: int, frames: int) -> tuple[Scene, Array]:
        """The scene from `now` on, and the (LEAD_IN + frames, actors, 3) paths from just before it."""
        spare = now - self.count + len(self._joints) - self._behind - LEAD_IN
        self._steady(min(spare + self._behind + LEAD_IN + self._delay + 1, len(self._joints)))
        self._joints, self._places = self._joints[spare:], self._places[spare:]
        first, known = self._behind + LEAD_IN, len(self._places)
        pace = self._places[-max(2, round(_PACE_SECONDS * self.fps)) :]
        steps = np.arange(1, max(first + frames + self._ahead - known, 0) + 1)
        onwards = steps[:, None, None] * (pace[-1] - pace[0]) / (len(pace) - 1)
        places = np.concatenate([self._places, pace[-1] + onwards])[: first + frames + self._ahead]
        paths = np.lib.stride_tricks.sliding_window_view(places, len(self._kernel), axis=0) @ self._kernel
        joints = np.concatenate([self._joints[first:known], self._joints[known - 1] + onwards[:, :, None]])[:frames]
        gaze = head.gaze(Motion(joints.reshape(-1, 22, 3), self.fps)).reshape(frames, -1, 3)
        return Scene(joints, gaze, self._scales, self.fps, self._floor or 0.0, self._set), paths

    def _begun(self, joints: Array) -> Array:
        """`joints` behind a made-up past that goes on as they do. Only the first look-ahead decides anything."""
        first = joints[: self._delay + 1]
        statures = np.array([Motion(actor, self.fps).stature for actor in first.swapaxes(0, 1)])
        for stature in statures[(statures <= _STATURES[0]) | (statures >= _STATURES[1])]:
            raise AesopError(f"an actor is {stature:.3g} tall; a stream takes positions in metres")
        self._scales = statures / sk.REST_STATURE
        if self._floor is None:
            self._floor = min(estimate_floor(actor) for actor in first.swapaxes(0, 1))
        ground = first[:, :, sk.PELVIS] * GROUND
        way = ground[-1] - ground[0]
        length = np.linalg.norm(way, axis=1, keepdims=True)
        way *= length > _WEIGHT_SHIFT * self._scales[:, None]
        lag = _WEIGHT_SHIFT * self._scales[:, None] * way / np.maximum(length, 1e-12)
        past = np.arange(-self._behind - LEAD_IN, 0)[:, None, None]
        self._places = ground[0] - lag + past * way / max(len(first) - 1, 1)
        return np.concatenate([np.repeat(joints[:1], len(past), axis=0), joints])

    def _steady(self, known: int) -> None:
        """A place is dragged along only when its pelvis is more than a sway from it."""
        place, places, sway = self._places[-1], [self._places], _WEIGHT_SHIFT * self._scales[:, None]
        for pelvis in self._joints[len(self._places) : known, :, sk.PELVIS] * GROUND:
            way = pelvis - place
            place = place + way * np.maximum(0, 1 - sway / np.sqrt((way * way).sum(axis=1, keepdims=True) + 1e-24))
            places.append(place[None])
        self._places = np.concatenate(places)


def checked_frames(positions: ArrayLike, actors: int) -> Array:
    """(N, actors, 22, 3) from one frame or several."""
    shape = (22, 3) if actors == 1 else (actors, 22, 3)
    try:
        frames = np.array(positions, dtype=float, ndmin=len(shape) + 1)
    except (TypeError, ValueError):
        raise AesopError(f"a stream takes arrays of joint positions, not a {type(positions).__name__}") from None
    if frames.shape[1:] != shape:
        raise AesopError(f"this stream takes frames of shape {shape}, one or several, not {np.shape(positions)}")
    if not (np.abs(frames) <= MAX_REACH).all():
        raise AesopError(f"a frame holds a position that is not a number within {MAX_REACH:g} m of the origin")
    return frames.reshape(-1, actors, 22, 3)
