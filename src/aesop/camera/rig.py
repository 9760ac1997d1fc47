"""A camera as an operator thinks of it: camera = follow + move, in coordinates about the actor.

Each move of the vocabulary is one channel, and the actor stays framed when a channel is a little off. Any camera has
a rig, whatever the traits, and `rig_to_camera` gives it back.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from aesop.arrays import Array, azimuth, interpolate, smooth, turn_about_y, wrap
from aesop.camera.stage import Stage
from aesop.camera.track import Camera

# Radians about the pivot from the stage's heading; log metres from it, over the ground; metres above it;
# radians left of and above the aim point; radians anticlockwise; log of the focal length over half the frame's height.
AZIMUTH, LOG_DISTANCE, HEIGHT, PAN, TILT, ROLL, LOG_FOCAL = range(7)
CHANNELS = 7

SHAKEN = [AZIMUTH, HEIGHT, PAN, TILT, ROLL]
_SHAKE_SMOOTHING = 0.35  # seconds; what is faster is shake
_NEAREST = 1e-3  # metres


@dataclass(frozen=True)
class Traits:
    """What holds for a whole shot. The model predicts these beside the channels, and the finish respects them."""

    follows: bool = False  # the pivot travels along the actor's path
    swivels: bool = False  # the aim stays on the subject as it moves about the pivot
    level: float = 0.5  # the subject: 0 the feet, 0.5 the pelvis, 1 the head
    hands: bool = False  # the subject is the hands
    shift: float = 0.0  # metres to the camera's right of the subject at which it looks
    reveals: bool = False  # the shot runs along the body, so the head may be out of view
    locked: bool = False  # the camera was asked to stand still
    shakes: bool = False


@dataclass(frozen=True, eq=False)
class Rig:
    """`channels` is (T, 7), the steady camera; `shake` is (T, 5), added to the channels `SHAKEN`."""

    channels: Array
    shake: Array
    traits: Traits = field(default_factory=Traits)

    @classmethod
    def steady(cls, channels: Array, traits: Traits) -> Self:
        return cls(channels, np.zeros((len(channels), len(SHAKEN))), traits)

    @property
    def middle(self) -> Array:
        """(7,) the channels halfway through."""
        return interpolate(self.channels, np.array([(len(self.channels) - 1) / 2]))[0]

    def scaled(self, intensity: Array | float) -> Self:
        """The move made `intensity` times as large (per frame, if an array) about the same middle; −1 reverses it."""
        steps = np.diff(self.channels, axis=0, prepend=self.channels[:1]) * np.reshape(intensity, (-1, 1))
        moved = replace(self, channels=np.cumsum(steps, axis=0))
        return replace(self, channels=moved.channels - moved.middle + self.middle)

    def stretched(self, frames: int, speed: float) -> Self:
        """The move spread over `frames`. The shake advances `speed` of its own frames a frame, back and forth."""
        last = len(self.channels) - 1
        bounce = last - np.abs((np.arange(frames) * speed) % max(2 * last, 1) - last)
        at = np.linspace(0, last, frames)
        return replace(self, channels=_resample(self.channels, at), shake=_resample(self.shake, bounce))


def rig_to_camera(rig: Rig, stage: Stage) -> Camera:
    channels = rig.channels.copy()
    channels[:, SHAKEN] += rig.shake
    pivot, aim = _pivot_and_aim(rig.traits, stage)
    around = channels[:, AZIMUTH] + stage.heading
    arm = np.stack([np.zeros(len(around)), channels[:, HEIGHT], np.exp(channels[:, LOG_DISTANCE])], axis=1)
    yaw, pitch = _look_at(pivot + turn_about_y(arm, around), aim)
    arm[:, 0] = rig.traits.shift
    fov_y = 2 * np.arctan(np.exp(-channels[:, LOG_FOCAL]))
    position = pivot + turn_about_y(arm, around)
    return Camera.from_angles(position, yaw + channels[:, PAN], pitch + channels[:, TILT], channels[:, ROLL], fov_y)


def camera_to_rig(camera: Camera, stage: Stage, traits: Traits) -> Rig:
    pivot, aim = _pivot_and_aim(traits, stage)
    arm = camera.position - pivot
    distance = np.sqrt(np.maximum(arm[:, 0] ** 2 + arm[:, 2] ** 2 - traits.shift**2, _NEAREST**2))
    around = azimuth(arm) - np.arctan2(traits.shift, distance)
    aim_yaw, aim_pitch = _look_at(camera.position - turn_about_y(np.array([traits.shift, 0, 0]), around), aim)
    yaw, pitch, roll = camera.angles
    turns = np.unwrap(wrap(np.array([around - stage.heading, yaw - aim_yaw])))
    focal = -np.log(np.tan(camera.fov_y / 2))
    channels = np.stack([turns[0], np.log(distance), arm[:, 1], turns[1], pitch - aim_pitch, roll, focal], axis=1)
    if not traits.shakes:
        return Rig.steady(channels, traits)
    shake = channels[:, SHAKEN] - smooth(channels[:, SHAKEN], _SHAKE_SMOOTHING * stage.fps)
    channels[:, SHAKEN] -= shake
    return Rig(channels, shake, traits)


def _resample(series: Array, at: Array) -> Array:
    """Sample a cubic B-spline, since the corners of straight lines would be jerk at a high frame rate."""
    padded = np.pad(series, ((1, 2), (0, 0)), "reflect", reflect_type="odd")
    before = at.astype(int)
    x = (at - before)[:, None]
    weights = ((1 - x) ** 3, 4 - 6 * x**2 + 3 * x**3, 1 + 3 * (x + x**2 - x**3), x**3)
    return np.sum([weight * padded[before + n] for n, weight in enumerate(weights)], axis=0) / 6


def _pivot_and_aim(traits: Traits, stage: Stage) -> tuple[Array, Array]:
    subject = stage.subject(traits.level, traits.hands)
    carried = stage.path - stage.centre if traits.follows else np.zeros_like(subject)
    pivot = carried + subject.mean(axis=0)
    return pivot, subject if traits.swivels else pivot


def _look_at(position: Array, aim: Array) -> tuple[Array, Array]:
    """The yaw and pitch that face `aim`."""
    back = position - aim
    return azimuth(back), -np.arctan2(back[:, 1], np.hypot(back[:, 0], back[:, 2]))
