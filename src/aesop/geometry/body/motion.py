"""An actor's motion."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, interpolate, unit
from aesop.geometry.body import skeleton as sk

FPS = 25  # the rate of the networks, and of every data set


@dataclass(frozen=True, eq=False)
class Source:
    """How a motion's world relates to the file that it came from: world = `unit` · `axes` @ source."""

    name: str = ""  # the file's name, without its folder
    unit: float = 1.0  # metres in one source unit
    axes: Array = field(default_factory=lambda: np.eye(3))  # a rotation
    start: float = 0.0  # seconds into the source's clip at which frame 0 lies
    # What an application obeys as it imports the file, right or wrong. Only FBX states anything but these.
    stated_unit: float = 1.0
    stated_z_up: bool = False


@dataclass(frozen=True, eq=False)
class Motion:
    """`positions` is (T, 22, 3) in metres, right-handed and Y-up; `floor` is the height of the ground."""

    positions: Array
    fps: float
    floor: float = 0.0
    source: Source = field(default_factory=Source)
    name: str = ""  # what a prompt may call the actor, beside their letter
    gaze: Array | None = None  # (T, 3) unit vectors along which the face points, if the source has head rotation

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def seconds(self) -> float:
        return len(self) / self.fps

    @property
    def stature(self) -> float:
        """Standing height in metres, from bone lengths, so that it holds in any pose."""
        return sk.REST_STATURE * _ankle_to_head(self.positions) / _ankle_to_head(sk.REST_POSE[None])

    def standardised(self) -> "Motion":
        """The same motion by an actor of the rest stature, on a floor at zero."""
        return Motion(World.of(self).to_standard(self.positions), self.fps)

    def resampled(self, fps: float) -> Self:
        """The same motion at another rate, from the same first frame."""
        if fps == self.fps:
            return self
        frames = np.arange(max(1, round(self.seconds * fps))) * self.fps / fps
        return self.sampled(frames, fps)

    def sampled(self, frames: Array, fps: float) -> Self:
        """The motion at these fractional frames, to be played at `fps`."""
        gaze = None if self.gaze is None else unit(interpolate(self.gaze, frames))
        return replace(self, positions=interpolate(self.positions, frames), fps=fps, gaze=gaze)


@dataclass(frozen=True)
class World:
    """How a motion's world lies about standard space, where an actor has the rest stature and the floor is at zero."""

    scale: float
    floor: float

    @classmethod
    def of(cls, motion: Motion) -> Self:
        return cls(motion.stature / sk.REST_STATURE, motion.floor)

    def to_standard(self, points: Array) -> Array:
        return (points - np.array([0, self.floor, 0])) / self.scale

    def from_standard(self, points: Array) -> Array:
        return points * self.scale + np.array([0, self.floor, 0])


def _ankle_to_head(positions: Array) -> float:
    """Length of the legs and the spine. It starts between the hips, because rigs disagree on where a pelvis is."""
    hips = positions[:, [sk.LEFT_HIP, sk.RIGHT_HIP]]
    knees = positions[:, [sk.LEFT_KNEE, sk.RIGHT_KNEE]]
    ankles = positions[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]]
    legs = (np.linalg.norm(hips - knees, axis=-1) + np.linalg.norm(knees - ankles, axis=-1)).mean(axis=1)
    spine = np.concatenate([hips.mean(axis=1, keepdims=True), positions[:, [sk.SPINE2, sk.NECK, sk.HEAD]]], axis=1)
    return float(np.median(legs + np.linalg.norm(np.diff(spine, axis=1), axis=-1).sum(axis=1)))
