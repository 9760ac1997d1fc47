"""An actor as the networks and the finish know one: of ordinary stature, on a floor at zero."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from aesop.arrays import Array
from aesop.body import skeleton as sk
from aesop.body.features import FPS
from aesop.body.motion import Motion
from aesop.camera.stage import Stage
from aesop.camera.track import Camera


@dataclass(frozen=True)
class World:
    """How the shot's world lies about the stage's: world = `scale` · stage, lifted by `floor`."""

    scale: float
    floor: float

    @classmethod
    def of(cls, motion: Motion) -> "World":
        return cls(motion.stature / sk.REST_STATURE, motion.floor)

    def to_stage(self, points: Array) -> Array:
        return (points - np.array([0, self.floor, 0])) / self.scale

    def from_stage(self, camera: Camera) -> Camera:
        return replace(camera, position=camera.position * self.scale + np.array([0, self.floor, 0]))


class Subject:
    """`stage` is at the shot's rate, and `seen` at the networks'. The stature is kept unless it `resizes`."""

    def __init__(self, actor: Motion, resizes: bool = True) -> None:
        self.actor, self.world = actor, World.of(actor) if resizes else World(1.0, actor.floor)
        self.stage = Stage(self.world.to_stage(actor.positions), actor.fps)

    @cached_property
    def seen(self) -> Stage:
        usual = Motion(self.stage.positions, self.stage.fps)
        return self.stage if usual.fps == FPS else Stage(usual.resampled(FPS).positions)

    def seen_span(self, span: slice) -> slice:
        """Frames of the shot as frames of `seen`; at least one."""
        start, stop = (round(frame * FPS / self.actor.fps) for frame in (span.start, span.stop))
        start = min(start, len(self.seen) - 1)
        return slice(start, min(max(stop, start + 1), len(self.seen)))
