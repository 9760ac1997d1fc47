"""A camera's course, in polar coordinates about what it films.

In these, a change of one channel leaves the subject framed, and a blend of two poses goes round the subject.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, azimuth, interpolate, wrap
from aesop.geometry.camera import Camera

# Radians about the pivot; metres from it over the ground, and above it; radians left of it and above it; the log of
# the focal length over half the frame's height; radians anticlockwise.
BEARING, DISTANCE, HEIGHT, PAN, TILT, ZOOM, ROLL = range(7)
PLACE, AIM, ANGLES = [BEARING, DISTANCE, HEIGHT], [PAN, TILT], [BEARING, PAN, ROLL]
NEAREST = 1e-3  # metres over the ground, which leaves a camera right above its pivot a bearing


@dataclass(frozen=True, eq=False)
class Course:
    """`pivot` is (T, 3) and `channels` (..., T, 7)."""

    pivot: Array
    channels: Array

    def __len__(self) -> int:
        return len(self.pivot)

    def __getitem__(self, frames: slice | Array | list[int]) -> Self:
        return type(self)(self.pivot[frames], self.channels[..., frames, :])

    @classmethod
    def of(cls, camera: Camera, pivot: Array) -> Self:
        return cls.at(pivot, camera.position, camera.angles, np.tan(camera.fov_y / 2))

    @classmethod
    def at(cls, pivot: Array, position: Array, angles: Array, half_frame: Array) -> Self:
        """From a camera's (T, 3) position, its (3, T) yaw, pitch and roll, and its (T,) half frame."""
        arm, (yaw, pitch, roll) = position - pivot, angles
        distance = np.hypot(arm[:, 0], arm[:, 2])
        bearing = np.unwrap(np.where(distance < NEAREST, yaw, azimuth(arm)))
        pan = yaw - bearing
        pan -= 2 * np.pi * np.round(pan[np.abs(wrap(pan)).argmin()] / (2 * np.pi))
        bearing += 2 * np.pi * np.round((yaw - pan - bearing)[0] / (2 * np.pi))  # whole turns stay with the bearing
        distance = np.maximum(distance, NEAREST)
        tilt = pitch + np.arctan2(arm[:, 1], distance)
        return cls(pivot, np.stack([bearing, distance, arm[:, 1], pan, tilt, -np.log(half_frame), roll], axis=1))

    @classmethod
    def joined(cls, courses: Sequence["Course"]) -> Self:
        return cls(np.concatenate([c.pivot for c in courses]), np.concatenate([c.channels for c in courses]))

    def sampled(self, frames: Array) -> Self:
        return type(self)(interpolate(self.pivot, frames), interpolate(self.channels, frames))

    def about(self, pivot: Array) -> Self:
        """The same camera about another pivot."""
        return (
            self if np.array_equal(pivot, self.pivot) else self.at(pivot, self.position, self.angles, self.half_frame)
        )

    def plus(self, change: Array) -> Self:
        return type(self)(self.pivot, self.channels + change)

    @property
    def position(self) -> Array:
        bearing, distance = self.channels[..., BEARING], np.maximum(self.channels[..., DISTANCE], NEAREST)
        arm = np.stack([distance * np.sin(bearing), self.channels[..., HEIGHT], distance * np.cos(bearing)], axis=-1)
        return self.pivot + arm

    @property
    def half_frame(self) -> Array:
        """The tangent of half the vertical field of view."""
        return np.exp(-self.channels[..., ZOOM])

    @property
    def size(self) -> Array:
        """Metres that the frame covers at the pivot."""
        return 2 * np.hypot(self.channels[..., DISTANCE], self.channels[..., HEIGHT]) * self.half_frame

    @property
    def angles(self) -> Array:
        """(3, ..., T) yaw, pitch and roll."""
        bearing, distance, height, pan, tilt, _, roll = (self.channels[..., channel] for channel in range(7))
        return np.array([bearing + pan, tilt - np.arctan2(height, np.maximum(distance, NEAREST)), roll])

    @property
    def camera(self) -> Camera:
        """With the frames of several courses end to end."""
        (yaw, pitch, roll), fov_y = self.angles.reshape(3, -1), 2 * np.arctan(self.half_frame.ravel())
        return Camera.from_angles(self.position.reshape(-1, 3), yaw, pitch, roll, fov_y)
