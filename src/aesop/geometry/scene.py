"""What a camera has to film and to avoid: actors on one clock, a floor and perhaps a set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from aesop.geometry.actor_track import PATH_SMOOTHING
from aesop.geometry.arrays import GROUND, Array, interpolate, smooth
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.pose import facing
from aesop.geometry.set import Set

TARGETS = ("face", "hands", "feet")
HEAD_RADIUS, TRUNK_RADIUS = 0.13, 0.2  # metres, for an actor of the rest stature
_OVER_A_RUG = 0.1  # metres above the ankles
_TRUNK = [sk.PELVIS, sk.SPINE2, sk.SPINE3]


@dataclass(frozen=True, eq=False)
class Scene:
    """`joints` is (T, N, 22, 3) for N actors, in their own world. `scales` is (N,), statures over the rest stature."""

    joints: Array
    gaze: Array  # (T, N, 3)
    scales: Array
    fps: float
    floor: float
    set: Set | None = None

    @classmethod
    def of(cls, actors: Sequence[Motion], set: Set | None = None) -> Self:
        return cls(
            np.stack([actor.positions for actor in actors], axis=1, dtype=float),
            np.stack([head.gaze(actor) for actor in actors], axis=1),
            np.array([actor.stature for actor in actors]) / sk.REST_STATURE,
            actors[0].fps,
            min(actor.floor for actor in actors),
            set,
        )

    def __len__(self) -> int:
        return len(self.joints)

    def __getitem__(self, span: slice) -> Self:
        joints = self.joints[span]
        return self if len(joints) == len(self) else replace(self, joints=joints, gaze=self.gaze[span])

    def sampled(self, frames: Array) -> Self:
        """The scene at evenly spaced fractional frames."""
        fps = self.fps / max(frames[1] - frames[0], 1e-3) if len(frames) > 1 else self.fps
        return replace(self, joints=interpolate(self.joints, frames), gaze=interpolate(self.gaze, frames), fps=fps)

    @cached_property
    def eyes(self) -> Array:
        """(T, N, 3)."""
        return head.beyond_head(self.joints, head.EYES * self.scales[:, None])

    @cached_property
    def crowns(self) -> Array:
        """(T, N, 3)."""
        return head.beyond_head(self.joints, head.CROWN * self.scales[:, None])

    @cached_property
    def targets(self) -> Array:
        """(T, N, 3, 3) the point of each of `TARGETS`."""
        pairs = self.joints[:, :, [[sk.LEFT_WRIST, sk.RIGHT_WRIST], [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]]].mean(axis=3)
        return np.concatenate([self.eyes[:, :, None], pairs], axis=2)

    def points(self, actors: Sequence[int], target: str, span: slice = slice(None)) -> Array:
        """(frames, actors, 3) the same target on each of these actors."""
        return self.targets[span, actors, TARGETS.index(target)]

    @cached_property
    def paths(self) -> Array:
        """(T, N, 3) the smoothed ground paths, along which a following camera is carried."""
        return smooth(self.joints[:, :, sk.PELVIS] * GROUND, PATH_SMOOTHING * self.fps)

    @cached_property
    def facing(self) -> Array:
        """(T, N, 3) the ground direction of the hips and shoulders."""
        return facing(self.joints.reshape(-1, 22, 3)).reshape(len(self), -1, 3)

    def apart(self, one: int, other: int, span: slice = slice(None)) -> float:
        """The mean metres between two actors' paths."""
        return float(np.linalg.norm(self.paths[span, one] - self.paths[span, other], axis=1).mean())

    def nearest(self, actor: int, among: Sequence[int] = (), span: slice = slice(None)) -> int:
        """Whoever keeps nearest to `actor`, of all the others unless some are given."""
        others = among or [other for other in range(len(self.scales)) if other != actor]
        return min(others, key=lambda other: self.apart(actor, other, span))

    @cached_property
    def leading_pair(self) -> tuple[int, int] | None:
        """The two actors who are nearest to one another, whose line no cut may cross."""
        return min(combinations(range(len(self.scales)), 2), key=lambda pair: self.apart(*pair), default=None)

    def hidden_by_actors(self, lens: Array, points: Array, others: Sequence[int], margin: float = 0.0) -> Array:
        """(..., T) whether the head or trunk of one of `others` lies between (..., T, 3) `lens` and (T, 3) `points`."""
        hidden = np.zeros(lens.shape[:-1], dtype=bool)
        if not len(others):
            return hidden
        line = lens - points
        length = np.sqrt(np.einsum("...i,...i", line, line))[..., None] + 1e-9
        for other in others:
            centres = np.concatenate([self.eyes[:, [other]], self.joints[:, other, _TRUNK]], axis=1) - points[:, None]
            radii = np.array([HEAD_RADIUS, *[TRUNK_RADIUS] * len(_TRUNK)]) * self.scales[other] + margin
            along = np.einsum("...ti,tki->...tk", line, centres, optimize=line.ndim > 2) / length
            nearest = np.clip(along, 0, length)
            squared = np.square(centres).sum(axis=-1) - nearest * (2 * along - nearest)
            hidden |= ((squared < radii**2) & (along > 0)).any(axis=-1)
        return hidden

    def hidden(self, lens: Array, points: Array, others: Sequence[int], margin: float = 0.0) -> Array:
        """As `hidden_by_actors`, or by the set."""
        hidden = self.hidden_by_actors(lens, points, others, margin)
        return hidden if self.set is None else hidden | np.isfinite(self.set.first_hit(lens, points))

    def legs_hidden(self, lens: Array, actors: Sequence[int]) -> Array:
        """(..., T) the share of these actors whose ankles the set hides from (..., T, 3) `lens`."""
        if self.set is None or not len(actors):
            return np.zeros(lens.shape[:-1])
        ankles = self.targets[:, actors, TARGETS.index("feet")] + np.array([0, _OVER_A_RUG, 0])
        return np.asarray(np.isfinite(self.set.first_hit(lens[..., None, :], ankles)).mean(axis=-1))
