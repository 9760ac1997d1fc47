"""A shot under consideration for a pair, and the tally of the checks that it is put through."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from aesop.generation.rig import AXIS_CHANNELS, CHANNELS, HEIGHT, LOG_DISTANCE, Rig, camera_to_rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, midrange
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.measures import move_path
from aesop.research.corpus.dataset import ShotSetup

# The camera after autoencoding, and the mean square error of its features.
Reconstruct = Callable[[ShotSetup, Camera], tuple[Camera, float]]
Checks = Iterable[tuple[str, bool | np.bool_]]


@dataclass(frozen=True, eq=False)
class Candidate:
    setup: ShotSetup
    camera: Camera
    track: ActorTrack
    on_rig: bool
    tags: Array | None = None  # (T − 1,) movement classes, where they stand in for labels

    def with_camera(self, camera: Camera) -> Self:
        return replace(self, camera=camera)

    def with_positions(self, positions: Array) -> Self:
        return self.with_camera(replace(self.camera, position=positions))

    def with_move_scaled(self, intensity: float) -> Self:
        return self.with_camera(rig_to_camera(self.rig.scaled(np.where(self.moving, intensity, 1)), self.track))

    @cached_property
    def moving(self) -> Array:
        """(7,) the rig's channels that the asked moves change. The others only keep the actor framed."""
        axes = np.flatnonzero(np.any(self.setup.labels.directions(), axis=0))
        return np.isin(np.arange(CHANNELS), [channel for axis in axes for channel in AXIS_CHANNELS[axis]])

    @cached_property
    def rig(self) -> Rig:
        return camera_to_rig(self.camera, self.track, self.setup.traits)

    @cached_property
    def path(self) -> Array:
        """(T, 3) the camera's positions; on the rig, without the follow and the shake."""
        if not self.on_rig:
            return self.camera.position
        traits = self.setup.traits
        steady = rig_to_camera(Rig.steady(self.rig.channels, traits), self.track) if traits.shakes else self.camera
        return move_path(steady, self.track, traits.follows)

    @cached_property
    def sweep(self) -> Array:
        """(T, D) what intensity scales, in metres: the path or, on the rig, the asked moves at the actor's distance."""
        if not self.on_rig:
            return self.path
        reach = np.exp(midrange(self.rig.channels[:, LOG_DISTANCE]))
        return np.asarray(self.rig.channels * self.moving * np.where(np.arange(CHANNELS) == HEIGHT, 1, reach))

    @cached_property
    def from_pelvis(self) -> Array:
        return self.camera.position - self.track.positions[:, sk.PELVIS]

    @cached_property
    def distance(self) -> Array:
        return np.linalg.norm(self.from_pelvis, axis=1)

    @cached_property
    def seen(self) -> Array:
        """(T,) the share of the joints in view."""
        return self.camera.sees(self.track.positions, self.setup.aspect).mean(axis=1)


class Funnel:
    """Counts, for each check in turn, the candidates that it kept."""

    def __init__(self) -> None:
        self.kept: Counter[str] = Counter()

    def passes(self, checks: Checks) -> bool:
        """Run the checks up to the first that fails."""
        for name, passed in checks:
            self.kept[name] += bool(passed)
            if not passed:
                return False
        return True
