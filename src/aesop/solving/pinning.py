"""Bending a rig so that it passes through given poses."""

from dataclasses import dataclass, replace

import numpy as np

from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, PAN, ROLL, TILT, Mount, Rig
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, wrap
from aesop.geometry.camera import Camera

_TURNS = [AZIMUTH, PAN, ROLL]
_FASTEST_ORBIT = np.radians(75)  # a second, on average


@dataclass(frozen=True, eq=False)
class Pins:
    """`poses` at the rising `frames`. A pose's rotation counts only where `aimed`, and its lens never does."""

    frames: Array
    poses: Camera
    aimed: Array
    orbits: bool = False  # the way round the actor was asked for, and is not simply the shortest

    def met_by(self, rig: Rig, track: ActorTrack) -> Rig:
        mount = Mount.of(rig.traits, track)[self.frames]
        if (np.linalg.norm((self.poses.position - mount.pivot)[:, ::2], axis=1) < 2 * abs(mount.shift)).any():
            # An off-centre rig cannot reach a pose right above the actor.
            rig, mount = replace(rig, traits=replace(rig.traits, shift=0.0)), replace(mount, shift=0.0)
        gaps = mount.channels(self.poses) - rig.shaken()[self.frames]
        gaps[:, _TURNS] = np.unwrap(wrap(gaps[:, _TURNS]), axis=0)
        if self.orbits:
            gaps[1:, AZIMUTH] += self._long_ways_round(rig, gaps[:, AZIMUTH], track.fps)
        channels = rig.channels.copy()
        for chosen, used in (([AZIMUTH, LOG_DISTANCE, HEIGHT], slice(None)), ([PAN, TILT, ROLL], self.aimed)):
            channels[:, chosen] += through(self.frames[used], gaps[used][:, chosen], len(channels))
        return replace(rig, channels=channels)

    def lens_for(self, rig: Rig, track: ActorTrack) -> Rig:
        """`rig` on the lens that will keep its size of shot once it is moved to the pins."""
        ranges = [
            np.hypot(np.exp(each.channels[:, LOG_DISTANCE]), each.channels[:, HEIGHT])
            for each in (rig, self.met_by(rig, track))
        ]
        channels = rig.channels.copy()
        channels[:, LOG_FOCAL] += max(np.median(np.log(ranges[1] / ranges[0])), -channels[:, LOG_FOCAL].min())
        return replace(rig, channels=channels)

    def _long_ways_round(self, rig: Rig, gaps: Array, fps: float) -> Array:
        """Full turns to add at each pin after the first, so that an orbit keeps its direction if there is time."""
        way = np.sign(np.diff(rig.channels[self.frames, AZIMUTH]))
        along = way * np.diff(rig.channels[self.frames, AZIMUTH] + gaps)
        longer = (along < 0) & (along + 2 * np.pi < _FASTEST_ORBIT * np.diff(self.frames) / fps)
        return np.cumsum(2 * np.pi * way * longer)


def through(frames: Array, values: Array, length: int) -> Array:
    """A smooth (length, D) curve through `values` at `frames`, without overshoot, and level beyond the outer two."""
    if len(frames) < 2:
        return np.tile(values.sum(axis=0), (length, 1))
    from scipy.interpolate import PchipInterpolator  # slow to import

    return np.asarray(PchipInterpolator([-1, *frames, length], values[[0, *range(len(frames)), -1]])(np.arange(length)))
