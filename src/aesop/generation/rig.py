"""A camera as an operator thinks of it: camera = follow + move, in coordinates about the actor.

Each move of the vocabulary is one channel, and the actor stays framed when a channel is a little off. Any camera has
a rig, whatever the traits, and `rig_to_camera` gives it back.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, azimuth, back_and_forth, midrange, resample, smooth, turn_about_y, wrap
from aesop.geometry.camera import Camera

# Radians about the pivot from the track's heading; log metres from it, over the ground; metres above it;
# radians left of and above the aim point; radians anticlockwise; log of the focal length over half the frame's height.
AZIMUTH, LOG_DISTANCE, HEIGHT, PAN, TILT, ROLL, LOG_FOCAL = range(7)
CHANNELS = 7
# What a move along each of `measures.AXES` changes: its own channel first, and then those that keep the aim.
AXIS_CHANNELS = [[LOG_DISTANCE], [AZIMUTH, PAN], [HEIGHT], [PAN], [TILT], [ROLL], [LOG_FOCAL], [AZIMUTH]]
CLOSELY = 2  # of `Traits.swivels`

SHAKEN = [AZIMUTH, HEIGHT, PAN, TILT, ROLL]
_SHAKE_SMOOTHING = 0.35  # seconds; what is faster is shake
_NEAREST = 1e-3  # metres


@dataclass(frozen=True)
class Traits:
    """What holds for a whole shot. The model predicts these beside the channels."""

    follows: bool = False  # the pivot travels along the actor's path
    swivels: int = 0  # the aim stays on the subject as it moves about the pivot: 1 lazily, or `CLOSELY`
    level: float = 0.5  # the subject: 0 the feet, 0.5 the pelvis, 1 the head
    hands: bool = False  # the subject is the hands
    shift: float = 0.0  # metres to the camera's right of the subject at which it looks
    reveals: bool = False  # nothing reads these two, for which stored models and data sets have a place
    locked: bool = False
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

    def scaled(self, factors: Array | float) -> Self:
        """Each channel's move made so many times as large, about the same middle; −1 reverses it."""
        middle = midrange(self.channels)
        return replace(self, channels=middle + factors * (self.channels - middle))

    def on_lens(self, fov_y: float) -> Self:
        """The same sizes and places in the frame on one fixed lens, from nearer or farther."""
        channels = self.channels.copy()
        longer = log_focal(fov_y) - channels[:, LOG_FOCAL].mean()
        channels[:, LOG_DISTANCE] += longer
        channels[:, [HEIGHT, PAN, TILT]] *= np.exp([longer, -longer, -longer])
        channels[:, LOG_FOCAL] = log_focal(fov_y)
        return replace(self, channels=channels)

    def shake_at(self, frames: Array) -> Array:
        """The shake at any fractional frames, played back and forth."""
        return resample(self.shake, back_and_forth(frames, len(self.shake)), "even")

    def shaken(self) -> Array:
        """(T, 7) the channels with the shake added."""
        channels = self.channels.copy()
        channels[:, SHAKEN] += self.shake
        return channels


@dataclass(frozen=True, eq=False)
class Mount:
    """What channels are measured from: (T, 3) `pivot` and `aim`, the azimuth of zero, and the sideways `shift`."""

    pivot: Array
    aim: Array
    heading: float = 0.0
    shift: float = 0.0

    @classmethod
    def of(cls, traits: Traits, track: ActorTrack) -> Self:
        subject = track.subject(traits.level, traits.hands)
        carried = track.path - track.centre if traits.follows else np.zeros_like(subject)
        pivot = carried + subject.mean(axis=0)
        aim = track.subject(traits.level, traits.hands, traits.swivels == CLOSELY) if traits.swivels else pivot
        return cls(pivot, aim, track.heading, traits.shift)

    def __getitem__(self, frames: slice | Array | list[int]) -> Self:
        return replace(self, pivot=self.pivot[frames], aim=self.aim[frames])

    def place(self, channels: Array) -> tuple[Array, Array, Array]:
        """The camera's position, and the yaw and pitch from which its pan and tilt count."""
        around, distance = channels[:, AZIMUTH] + self.heading, np.exp(channels[:, LOG_DISTANCE])
        sin, cos = np.sin(around), np.cos(around)
        on_line = self.pivot + np.array([distance * sin, channels[:, HEIGHT], distance * cos]).T
        return on_line + self.shift * np.array([cos, 0 * cos, -sin]).T, *look_at(on_line, self.aim)

    def camera(self, channels: Array) -> Camera:
        (position, yaw, pitch), fov_y = self.place(channels), 2 * np.arctan(np.exp(-channels[:, LOG_FOCAL]))
        return Camera.from_angles(position, yaw + channels[:, PAN], pitch + channels[:, TILT], channels[:, ROLL], fov_y)

    def channels(self, camera: Camera) -> Array:
        arm = camera.position - self.pivot
        distance = np.sqrt(np.maximum(arm[:, 0] ** 2 + arm[:, 2] ** 2 - self.shift**2, _NEAREST**2))
        around = azimuth(arm) - np.arctan2(self.shift, distance)
        unshifted = np.stack([np.zeros(len(arm)), arm[:, 1], distance], axis=1)
        aim_yaw, aim_pitch = look_at(self.pivot + turn_about_y(unshifted, around), self.aim)
        yaw, pitch, roll = camera.angles
        turns = np.unwrap(wrap(np.array([around - self.heading, yaw - aim_yaw])))
        focal = log_focal(camera.fov_y)
        return np.stack([turns[0], np.log(distance), arm[:, 1], turns[1], pitch - aim_pitch, roll, focal], axis=1)


def rig_to_camera(rig: Rig, track: ActorTrack) -> Camera:
    return Mount.of(rig.traits, track).camera(rig.shaken())


def camera_to_rig(camera: Camera, track: ActorTrack, traits: Traits) -> Rig:
    channels = Mount.of(traits, track).channels(camera)
    if not traits.shakes:
        return Rig.steady(channels, traits)
    shake = channels[:, SHAKEN] - smooth(channels[:, SHAKEN], _SHAKE_SMOOTHING * track.fps)
    channels[:, SHAKEN] -= shake
    return Rig(channels, shake, traits)


def log_focal(fov_y: Array | float) -> Array:
    return np.asarray(-np.log(np.tan(fov_y / 2)))


def look_at(position: Array, aim: Array) -> tuple[Array, Array]:
    """The yaw and pitch that face `aim`."""
    back = position - aim
    return azimuth(back), -np.arctan2(back[:, 1], np.hypot(back[:, 0], back[:, 2]))
