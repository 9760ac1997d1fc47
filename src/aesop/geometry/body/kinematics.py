"""Per-frame measures of a motion that do not depend on the actor's size, place or heading."""

from functools import cached_property

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, HIPS, KNEES, clearances
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.pose import facing
from aesop.geometry.body.spans import around

SHOULDERS = [sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]
WRISTS = [sk.LEFT_WRIST, sk.RIGHT_WRIST]

_STEP_SECONDS = 0.2  # smoothing that takes the sway of each step out of the path and the heading


def headings(positions: Array) -> Array:
    """(T,) unwrapped angle from +Z towards +X in which the actor faces, so that a left turn raises it."""
    return np.unwrap(azimuth(facing(positions)))


class Kinematics:
    """A motion of two frames or more, scaled to the rest stature and set on y = 0; metres, seconds and radians.

    "Own axes" have +X to the actor's left, +Y up and +Z ahead. A pair is ordered left, right.
    """

    def __init__(self, motion: Motion) -> None:
        self.fps = motion.fps
        self.joints: Array = motion.standardised().positions
        self.heights: Array = self.joints[..., 1]
        self.pelvis_height: Array = self.heights[:, sk.PELVIS]

    def rate(self, series: Array) -> Array:
        """The change of a (T, ...) series in a second."""
        return np.asarray(np.gradient(series, axis=0)) * self.fps

    def near(self, series: Array, seconds: float) -> Array:
        """(T, ..., W) values of a series within `seconds` of each frame."""
        return around(series, seconds * self.fps)

    def average(self, series: Array, seconds: float) -> Array:
        return smooth(series * 1.0, seconds * self.fps, keep_ends=False)

    @cached_property
    def heading(self) -> Array:
        return smooth(headings(self.joints), _STEP_SECONDS * self.fps)

    @cached_property
    def pose(self) -> Array:
        """(T, 22, 3) joints from the pelvis, in own axes."""
        return turn_about_y(self.joints - self.joints[:, :1], -self.heading[:, None])

    @cached_property
    def velocity(self) -> Array:
        """(T, 3) ground velocity in own axes."""
        path = smooth(self.joints[:, sk.PELVIS] * GROUND, _STEP_SECONDS * self.fps)
        return turn_about_y(self.rate(path), -self.heading)

    @cached_property
    def speed(self) -> Array:
        return np.linalg.norm(self.velocity, axis=-1)

    @cached_property
    def joint_speeds(self) -> Array:
        """(T, 22) speed of each joint relative to the pelvis."""
        return np.linalg.norm(self.rate(self.joints - self.joints[:, :1]), axis=-1)

    @cached_property
    def flight(self) -> Array:
        """Height of the body's lowest point."""
        return clearances(self.joints).min(axis=1)

    @cached_property
    def lean(self) -> Array:
        """Angle of the trunk from the vertical."""
        return np.arccos(unit(self.pose[:, sk.NECK] - self.pose[:, HIPS].mean(axis=1))[:, 1].clip(-1, 1))

    @cached_property
    def thigh_angle(self) -> Array:
        """Angle from hanging straight down of the thigh that is raised less."""
        return np.arccos(unit(self.pose[:, HIPS] - self.pose[:, KNEES])[..., 1].max(axis=1).clip(-1, 1))

    @cached_property
    def arms(self) -> Array:
        """(T, 2, 3) shoulder to wrist, in own axes."""
        return self.pose[:, WRISTS] - self.pose[:, SHOULDERS]

    @cached_property
    def legs(self) -> Array:
        """(T, 2, 3) hip to ankle, in own axes."""
        return self.pose[:, ANKLES] - self.pose[:, HIPS]
