"""One actor as a file holds them, before the unit and the up axis are settled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.gaps import is_seen, without_gaps
from aesop.io.readers.mapper.mapping import JointMap
from aesop.io.readers.recording import Recording

_SAMPLED_POSES = 48  # on which the skeleton, the unit and the up axis are judged
_FEWEST_SEEN = 3  # points, in a frame that counts as showing the actor


@dataclass(frozen=True, eq=False)
class RawActor:
    """Lengths and directions are the file's."""

    recording: Recording
    mapping: JointMap
    positions: Array  # (T, 22, 3), with no gap
    seen: Array  # (T, K): which of the points that they were made from the file holds
    gaze: Array | None = None  # (T, 3)
    rest: Array | None = None  # (22, 3)
    name: str = ""
    number: int = 0  # among the file's actors
    layout: str | None = None
    is_keypoints: bool = False  # tracked points, not the joints of a rigid skeleton

    @property
    def is_estimate(self) -> bool:
        return self.is_keypoints or self.recording.is_estimate

    @property
    def present(self) -> Array:
        """(T,) the frames that show the actor."""
        return self.seen.sum(axis=1) >= _FEWEST_SEEN

    @property
    def poses(self) -> Array:
        """A sample of them."""
        return self.positions[spread_over(np.flatnonzero(self.present))]


def spread_over(frames: Array) -> Array:
    """Some of `frames`. The first is left out where there are others, as it may be a calibration pose."""
    return frames[np.unique(np.linspace(min(1, len(frames) - 1), len(frames) - 1, _SAMPLED_POSES).astype(int))]


def sampled_poses(recording: Recording, joints: Sequence[int]) -> Array:
    """(S, K, 3) poses from frames that show the actor, with NaN only for a joint that none of them has."""
    poses = recording.positions(joints, spread_over(np.arange(recording.frames)))
    if is_seen(poses).all():
        return poses
    poses = recording.positions(joints)
    counts = is_seen(poses).sum(axis=1)
    if counts.max() < _FEWEST_SEEN:
        raise AesopError("no frame shows an actor: the joints are all missing")
    return without_gaps(poses[spread_over(np.flatnonzero(counts >= np.median(counts[counts >= _FEWEST_SEEN])))])
