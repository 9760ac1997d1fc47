"""The frames of a motion that is still arriving, and a forecast of those to come."""

import numpy as np
from numpy.typing import ArrayLike

from aesop.errors import AesopError
from aesop.geometry.arrays import GROUND, Array, ease
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import MAX_REACH

LEAD_IN = 2  # frames before the present that a window may begin at, which give a new plan its speed
_PAST_SECONDS = 2.0  # to which the line of the path is fitted
_PACE_SECONDS = 0.6  # of the latest frames, which give the speed of a forecast
_WEIGHT_SHIFT = 0.07  # the share of their stature by which an actor may sway before their path moves


class ArrivingMotion:
    """Frames are counted from the first that was added. Those before the fitted past are forgotten."""

    def __init__(self, fps: float, ahead: int) -> None:
        """The path at a frame depends on the `ahead` frames after it."""
        self.fps, self.ahead, self.behind = fps, ahead, max(2, round(_PAST_SECONDS * fps))
        self.count = 0
        self._joints = np.empty((0, 22, 3))
        self._places = np.empty((0, 3))  # the pelvis over the ground, without its sway
        self._sway = 0.0
        times = np.arange(-self.behind, ahead + 1)
        weights = ease(1 - np.abs(times) / np.where(times < 0, self.behind + 1, ahead + 1))
        line = np.vander(times, 2)
        self._kernel = np.linalg.solve(line.T @ (line * weights[:, None]), (line * weights[:, None]).T)[1]

    def add(self, frames: Array) -> None:
        self._joints, self.count = np.concatenate([self._joints, frames]), self.count + len(frames)

    def first_frames(self, count: int) -> Array:
        return self._joints[:count]

    def begin(self, stature: float, known: int) -> None:
        """Make up a past from the first `known` frames, which goes on as they do."""
        self._sway, ground = _WEIGHT_SHIFT * stature, self._joints[:known, sk.PELVIS] * GROUND
        way = ground[-1] - ground[0]
        velocity = way / max(known - 1, 1) * (np.linalg.norm(way) > self._sway)
        lag = self._sway * velocity / max(np.linalg.norm(velocity), 1e-12)
        self._places = ground[0] - lag + np.arange(-self.behind - LEAD_IN, 0)[:, None] * velocity
        self._joints = np.concatenate([np.repeat(self._joints[:1], self.behind + LEAD_IN, axis=0), self._joints])

    def window(self, start: int, frames: int, known: int) -> tuple[Array, Array]:
        """The (frames, 22, 3) joints and (frames, 3) path from `start`, forecast from the frame `known` on."""
        offset = len(self._joints) - self.count
        start, known = start + offset, min(known, self.count) + offset
        self._steady(known)
        pace = self._places[max(known - max(2, round(_PACE_SECONDS * self.fps)), 0) : known]
        steps = (
            np.arange(1, max(start + frames + self.ahead - known, 0) + 1)[:, None]
            * (pace[-1] - pace[0])
            / (len(pace) - 1)
        )
        places = np.concatenate([self._places[:known], pace[-1] + steps])[
            start - self.behind : start + frames + self.ahead
        ]
        path = np.array([np.correlate(column, self._kernel) for column in places.T]).T
        joints = np.concatenate([self._joints[:known], self._joints[known - 1] + steps[:, None]])
        return joints[start : start + frames], path

    def forget(self, before: int) -> None:
        spare = max(before + len(self._joints) - self.count - self.behind - LEAD_IN, 0)
        spare = min(spare, len(self._places) - self.behind - LEAD_IN)
        self._joints, self._places = self._joints[spare:].copy(), self._places[spare:]

    def _steady(self, known: int) -> None:
        """The place is dragged along only when the pelvis is more than a sway from it."""
        place, places = self._places[-1], [self._places]
        for pelvis in self._joints[len(self._places) : known, sk.PELVIS] * GROUND:
            way = pelvis - place
            place = place + way * max(0, 1 - self._sway / max(float(np.sqrt(way @ way)), 1e-12))
            places.append(place[None])
        self._places = np.concatenate(places)


def checked_frames(positions: ArrayLike) -> Array:
    try:
        frames = np.array(positions, dtype=float, ndmin=3)
    except (TypeError, ValueError):
        raise AesopError(f"a stream takes arrays of joint positions, not a {type(positions).__name__}") from None
    if frames.shape[1:] != (22, 3):
        raise AesopError(f"a stream takes frames of shape (22, 3) or (N, 22, 3), not {np.shape(positions)}")
    if not (np.abs(frames) <= MAX_REACH).all():
        raise AesopError(f"a frame holds a position that is not a number within {MAX_REACH:g} m of the origin")
    return frames
