"""What an operator sees of the actor: where they go, where they face, and what there is to aim at."""

from functools import cached_property

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS
from aesop.geometry.body.pose import facing

PATH_SMOOTHING = 0.6  # seconds; a lazy follow that ignores the gait
_AIM_SMOOTHING, _CLOSE_SMOOTHING = 0.45, 0.15  # seconds
_TRAVELLING = 1.0  # metres between the first and last position, from which the actor has a direction of travel
_SKULL = 0.17  # metres from the head joint to the crown
_LANDMARKS = [(sk.LEFT_ANKLE, sk.RIGHT_ANKLE), (sk.PELVIS,) * 2, (sk.HEAD,) * 2, (sk.LEFT_WRIST, sk.RIGHT_WRIST)]


class ActorTrack:
    """An actor of ordinary stature over a floor at zero. `positions` is (T, 22, 3)."""

    def __init__(self, positions: Array, fps: float = FPS) -> None:
        self.positions, self.fps = np.asarray(positions, dtype=float), fps

    def __len__(self) -> int:
        return len(self.positions)

    def part(self, span: slice) -> "ActorTrack":
        positions = self.positions[span]
        return self if len(positions) == len(self) else ActorTrack(positions, self.fps)

    @cached_property
    def path(self) -> Array:
        """(T, 3) the smoothed ground path, along which a following camera is carried."""
        return smooth(self.positions[:, sk.PELVIS] * GROUND, PATH_SMOOTHING * self.fps)

    @cached_property
    def centre(self) -> Array:
        return self.path.mean(axis=0)

    @cached_property
    def travel(self) -> Array:
        return self.path[-1] - self.path[0]

    @property
    def travels(self) -> bool:
        return bool(np.linalg.norm(self.travel) > _TRAVELLING)

    @cached_property
    def reach(self) -> float:
        """Metres from the centre to the farthest point of the path."""
        return float(np.linalg.norm(self.path - self.centre, axis=1).max())

    @cached_property
    def facing(self) -> Array:
        return facing(self.positions)

    @cached_property
    def mean_facing(self) -> Array:
        # The first frame decides for an actor who spins evenly.
        return self.facing.mean(axis=0) + 0.05 * self.facing[0]

    @cached_property
    def heading(self) -> float:
        """The azimuth that a rig counts from: the direction of travel, or else the mean facing."""
        return azimuth(self.travel if self.travels else self.mean_facing).item()

    @cached_property
    def crown(self) -> Array:
        """(T, 3) the top of the head."""
        head = self.positions[:, sk.HEAD]
        return head + _SKULL * unit(head - self.positions[:, sk.SPINE3])

    @cached_property
    def landmarks(self) -> Array:
        """(T, 4, 3) smoothed feet, pelvis, head and hands."""
        return self._smoothed_landmarks(_AIM_SMOOTHING)

    @cached_property
    def close_landmarks(self) -> Array:
        """The same, smoothed so little that a close-up can hold them."""
        return self._smoothed_landmarks(_CLOSE_SMOOTHING)

    def subject(self, level: float, hands: bool, closely: bool = False) -> Array:
        """(T, 3) the point to aim at: the hands, or else `level` from the feet (0) by the pelvis to the head (1)."""
        return _landmark_weights(level, hands) @ (self.close_landmarks if closely else self.landmarks)

    def to_local(self, vectors: Array) -> Array:
        """World vectors in axes whose +Z is the heading."""
        return turn_about_y(vectors, -self.heading)

    def _smoothed_landmarks(self, seconds: float) -> Array:
        points = self.positions[:, _LANDMARKS].mean(axis=2)
        # Smoothing about the path keeps a runner centred at the ends, where a bob must not count as a drift.
        return self.path[:, None] + smooth(points - self.path[:, None], seconds * self.fps, keep_ends=False)


def _landmark_weights(level: float, hands: bool) -> Array:
    low, high = max(0.0, 1 - 2 * level), max(0.0, 2 * level - 1)
    return np.array([0, 0, 0, 1.0] if hands else [low, 1 - low - high, high, 0])
