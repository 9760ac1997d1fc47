"""Playing a rig against an actor who is known only a moment ahead, one frame at a time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aesop.generation.rig import AZIMUTH, LOG_DISTANCE, LOG_FOCAL, PAN, SHAKEN, TILT, Mount, Rig, Traits, look_at
from aesop.geometry.actor_track import ActorTrack, subject_weights
from aesop.geometry.arrays import GROUND, Array, back_and_forth, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.solving.framing import seen_joints
from aesop.solving.joins import fading, glide_seconds

LOOK_AHEAD, MEMORY = 0.5, 2.5  # seconds
_STOPPING, _GLIDE = 0.7, 1.8  # seconds, at the least, to come to rest and to reach a new framing
_EASY_EDGE, _HARD_EDGE = 0.78, 0.97  # half frames: the aim eases after a subject past the first, and never allows more
_REACTION, _RELAXING = 0.13, 2.5  # seconds
_WARNING, _TOO_NEAR = 1.5, 0.7  # seconds and metres: a standing camera gives way to an actor who will come this near


class LiveCamera:
    """`see` takes the (`behind` + 1 + `ahead`, 22, 3) frames about the present one, and `shoot` gives its camera."""

    def __init__(self, fps: float, aspect: float) -> None:
        self.fps, self.aspect = fps, aspect
        self.behind, self.ahead = max(2, round(MEMORY * fps)), int(LOOK_AHEAD * fps)
        self.times = times = np.arange(-self.behind, self.ahead + 1)
        near = np.cos(np.pi / 2 * times / np.where(times < 0, self.behind + 1, self.ahead + 1)) ** 2
        # A straight line fitted about the present ignores the gait, and does not trail a steady walker.
        self._line = np.linalg.pinv(np.vander(times, 2, increasing=True) * near[:, None] ** 0.5) * near**0.5
        even = np.where(times < -self.ahead, 0, near[self.behind + np.minimum(np.abs(times), self.ahead)])
        self._even = even / even.sum()
        self.shown: list[Camera] = []  # the last two frames
        self._paths: list[Array] = []
        self.clock = 0  # frames since `begin`

    def see(self, frames: Array) -> None:
        self.frames = frames
        self.path, self.velocity = self._line @ frames[:, sk.PELVIS] * GROUND
        self._paths = [*self._paths[-2:], self.path]

    def begin(self, rig: Rig, forecast: ActorTrack, orbits: bool) -> None:
        """Glide into `rig`, which was made for a `forecast` from the present frame on. An orbit never ends."""
        self.rig, self.orbits, self.clock = rig, orbits, 0
        self._anchor, self._seen = _anchor(rig.traits, forecast), seen_joints(rig.traits)
        self._shake = rig.shake_at(np.arange(len(rig.shake)))
        self._turns = np.zeros((3, 2))  # of the aim: what is wanted, then twice smoothed
        self._glide = 0.0  # frames
        if self.shown:
            pose, rate = self._running_on(rig.traits, self._anchor)
            self._gap, self._rate = pose - rig.channels[0], rate - (rig.channels[:2][-1] - rig.channels[0])
            self._gap[[AZIMUTH, PAN]] = wrap(self._gap[[AZIMUTH, PAN]])
            farther = max(pose[LOG_DISTANCE], rig.channels[0, LOG_DISTANCE])
            needed = glide_seconds(self._gap, self._rate, farther, self.fps)
            stops = rig.traits.locked and np.allclose(self._gap, -self._rate * _STOPPING * self.fps / 2, atol=0.02)
            self._glide = self.fps * max(needed, _STOPPING if stops else _GLIDE)

    def start_for(self, traits: Traits, forecast: ActorTrack) -> Array:
        """The (7,) channels at which the camera now is or, for a locked rig, at which it can come to rest."""
        pose, rate = self._running_on(traits, _anchor(traits, forecast))
        return np.asarray(pose + rate * _STOPPING * self.fps / 2 * traits.locked)

    def in_the_way(self) -> bool:
        if self.rig.traits.follows or not self.shown:
            return False
        apart = self.shown[-1].position[0] * GROUND - self.path
        when = np.clip(apart @ self.velocity / max(self.velocity @ self.velocity, 1e-12), 0, _WARNING * self.fps)
        head = self.frames[self.behind, sk.HEAD, 1]
        return bool(
            np.linalg.norm(apart - when * self.velocity) < _TOO_NEAR
            and self.shown[-1].position[0, 1] < head + _TOO_NEAR
        )

    def shoot(self) -> Camera:
        rig, now = self.rig, np.array([self.clock])
        last = len(rig.channels) - 1
        channels = rig.channels[np.minimum(now, last)]
        if self.orbits and self.clock > last:
            channels[:, AZIMUTH] += (self.clock - last) * np.diff(rig.channels[-2:, AZIMUTH])
        if self.clock < self._glide:
            channels += fading(self._gap, self._rate, now, self._glide)
        if rig.traits.shakes:
            channels[:, SHAKEN] += self._shake[back_and_forth(now, len(self._shake))]
        mount = self._mounted(rig.traits, self._anchor, [0])
        channels[:, [PAN, TILT]] += self._turn(mount, channels)
        camera = mount.camera(channels)
        self.shown, self.clock = [*self.shown[-1:], camera], self.clock + 1
        return camera

    def _running_on(self, traits: Traits, anchor: Mount) -> tuple[Array, Array]:
        """The present channels and their change a frame, if the frames last shown ran on."""
        channels = self._mounted(traits, anchor, range(len(self.shown), 0, -1)).channels(Camera.joined(self.shown))
        rate = channels[-1] - channels[0]
        return channels[-1] + rate, rate

    def _mounted(self, traits: Traits, anchor: Mount, ago: Sequence[int]) -> Mount:
        """The mount as it was these many frames ago, up to two."""
        pivot = anchor.pivot + np.array([self._paths[-1 - frames] for frames in ago]) * traits.follows
        if not traits.swivels:
            return replace(anchor, pivot=pivot, aim=pivot)
        subject = subject_weights(traits.level, traits.hands) @ self.frames
        return replace(anchor, pivot=pivot, aim=np.array([self._even[n:] @ subject[: len(subject) - n] for n in ago]))

    def _turn(self, mount: Mount, channels: Array) -> Array:
        """Radians of yaw and pitch that keep the subject in view, begun early enough to be smooth."""
        traits, turns, (position, *aim) = self.rig.traits, self._turns, mount.place(channels)
        coming = self.frames[self.behind :, self._seen].mean(axis=1)
        coming -= self.times[self.behind :, None] * self.velocity * (traits.follows or traits.swivels)
        facing = np.ravel(aim) + channels[0, [PAN, TILT]] + turns[2]
        away = turns[2] + wrap(np.transpose(look_at(position, coming)) - facing)
        half_frame = np.exp(-channels[0, LOG_FOCAL]) * np.array([self.aspect, 1])
        easy, hard = np.arctan(np.outer([_EASY_EDGE, _HARD_EDGE], half_frame))
        least, most = away.max(axis=0) - easy, away.min(axis=0) + easy
        resting = turns[0] * (1 if traits.locked else np.exp(-1 / (_RELAXING * self.fps)))
        turns[0] = np.where(least < most, np.minimum(np.maximum(resting, least), most), (least + most) / 2)
        for track in (1, 2):
            turns[track] += (turns[track - 1] - turns[track]) * (1 - np.exp(-1 / (_REACTION * self.fps)))
        if not self.shown:
            turns[1:] = turns[0]
        turns[2] = np.minimum(np.maximum(turns[2], away[0] - hard), away[0] + hard)
        return np.asarray(turns[2])


def _anchor(traits: Traits, forecast: ActorTrack) -> Mount:
    """The mount at a forecast's first frame, with a following pivot measured from the actor's path."""
    mount = Mount.of(traits, forecast)[[0]]
    return replace(mount, pivot=mount.pivot - forecast.path[0] * traits.follows)
