"""Making two cameras that meet at a frame into one, with no jump in pose or speed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, ON_THE_ACTOR, Mount
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera

_USUAL_SHARE, _USUAL_SECONDS = 0.42, 2.5  # of a beat; under half, so that most of it has the framing that it asked for
_ACCELERATION = 8.0  # m/s², past which a glide takes longer if it can
_PEAK_OF_A_GAP, _PEAK_OF_A_RATE = 5.8, 3.9  # second derivatives of the two curves in `fading`
_LEAST_MOVE = 0.05  # in any channel
_NO_GAP = 1e-7


@dataclass(frozen=True, eq=False)
class Side:
    """The beat on one side of a join."""

    frames: int
    room: int  # frames next to the join that may be changed
    move: Array  # (7,) its net amount in each channel
    locked: bool = False


def join(camera: Camera, track: ActorTrack, joins: Sequence[tuple[int, Side, Side]]) -> None:
    """Close the gap before each of the frames, in place, by a glide about the actor on the side that loses least."""
    mount = Mount.of(ON_THE_ACTOR, track)
    for at, before, after in joins:
        span = slice(at - before.frames, at + after.frames)
        channels = mount[span].channels(camera[span])
        earlier, later = channels[: before.frames], channels[before.frames :]
        glides = [
            _Glide(earlier, later, after, 1, track.fps),
            _Glide(later[::-1], earlier[::-1], before, -1, track.fps),
        ]
        best = min(glides, key=lambda glide: glide.cost)
        if best.frames and np.abs([best.gap, best.rate]).max() > _NO_GAP:
            steps = np.arange(best.frames)
            frames = at + steps if best is glides[0] else at - 1 - steps
            change = fading(best.gap, best.rate, steps, best.frames)
            camera.overwrite(frames, mount[frames].camera(channels[frames - span.start] + change))


def fading(gap: Array, rate: Array, steps: Array, frames: float) -> Array:
    """(N, D) at `steps`: a curve that leaves `gap` at `rate` a frame, and rests at zero after `frames`."""
    x = np.minimum(steps / frames, 1)[:, None]
    return np.asarray((1 - x) ** 3 * (gap * (1 + 3 * x + 6 * x**2) + rate * frames * x * (1 + 3 * x)))


def glide_seconds(gap: Array, rate: Array, log_distance: float, fps: float) -> float:
    """The time in which `fading` closes a (7,) gap in channels, and one in their change a frame, without a lurch."""
    arms = [np.exp(log_distance)] * 2 + [1]
    metres, step = (float(np.linalg.norm(each[[AZIMUTH, LOG_DISTANCE, HEIGHT]] * arms)) for each in (gap, rate))
    return max((_PEAK_OF_A_GAP * metres / _ACCELERATION) ** 0.5, _PEAK_OF_A_RATE * (step * fps) / _ACCELERATION)


class _Glide:
    """The change to the channels `own` that lets them carry on from `other`. `way` is −1 if time runs backwards."""

    def __init__(self, other: Array, own: Array, side: Side, way: int, fps: float) -> None:
        arriving = other[-1] - other[-2:][0]
        self.gap, self.rate = other[-1] + arriving - own[0], arriving - (own[:2][-1] - own[0])
        needed = fps * glide_seconds(self.gap, self.rate, max(other[-1, LOG_DISTANCE], own[0, LOG_DISTANCE]), fps)
        self.frames = min(round(max(needed, min(_USUAL_SHARE * side.frames, _USUAL_SECONDS * fps))), side.room)
        undone = (way * self.gap * side.move > 0.4 * side.move**2) & (np.abs(side.move) > _LEAST_MOVE)
        lurch = max(needed / self.frames - 1, 0) if self.frames else np.inf
        self.cost = undone.sum() + 2 * side.locked + lurch
