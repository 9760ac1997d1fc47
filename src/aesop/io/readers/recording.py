"""What a format hands to the mapper: a skeleton of any shape, in the file's own units and axes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

MAX_FILE_BYTES = 1 << 30
MAX_FRAMES = 1_000_000
MAX_JOINTS = 4096
MAX_CLIPS = 100_000

# (F,) frame numbers and K joint numbers to (F, K, 3) positions, so that unused fingers and faces are never posed.
# A joint that was not seen is NaN.
Pose = Callable[[Array, Sequence[int]], Array]
# Frame numbers and one joint to its (F, 3, 3) axes in the world, which may be scaled.
Turn = Callable[[Array, int], Array]

_BLOCK_FRAMES = 4096  # posed at a time, so that the working arrays stay in the cache
LARGEST_COORDINATE = 1e12


@dataclass(frozen=True, eq=False)
class Recording:
    """One clip of a file: of one person where the format tells them apart, else of all its skeletons."""

    format: str
    names: Sequence[str]  # empty strings where the file has none
    parents: Sequence[int] | None  # −1 for a root; None where the file holds only points
    frames: int
    pose: Pose
    fps: float
    fps_is_stated: bool = True
    up: str | None = None  # what the format or the file states; either may be wrong
    unit: float | None = None
    turn: Turn | None = None
    at_rest: "Recording | None" = None  # one frame, with nothing animated
    roles: Mapping[int, int] = field(default_factory=dict)  # the file's own map from the 22 joints to its joints
    start: float = 0.0  # seconds on the clip's timeline at which frame 0 lies
    clips: Sequence[str] = ()
    clip: int = 0
    name: str = ""  # the person's
    is_bare: bool = False  # an array, whose joints are known only by their order
    is_estimate: bool = False  # of a kind that comes from video: of any rate, and often in the camera's axes
    has_own_floor: bool = False  # unrelated to that of the file's other people
    confidence: Array | None = None  # (T, J), from 0 to 1
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_size(self.frames, len(self.names))

    def positions(self, joints: Sequence[int], frames: Array | None = None) -> Array:
        """(F, K, 3) positions in these frames, or in all."""
        frames = np.arange(self.frames) if frames is None else frames
        positions = np.empty((len(frames), len(joints), 3))
        for start in range(0, len(frames), _BLOCK_FRAMES):
            positions[start : start + _BLOCK_FRAMES] = self.pose(frames[start : start + _BLOCK_FRAMES], joints)
        if (
            max(np.fmax.reduce(positions, None, initial=0), -np.fmin.reduce(positions, None, initial=0))
            > LARGEST_COORDINATE
        ):
            frame = frames[np.argmax((np.abs(positions) > LARGEST_COORDINATE).any(axis=(1, 2)))]
            raise AesopError(f"frame {frame + 1:,} has a joint position that is out of all range")
        return positions


def pose_from(points: Array) -> Pose:
    """Of (T, J, 3) positions."""
    return lambda frames, joints: points[frames].take(list(joints), axis=1).astype(float, copy=False)


def on_frames(recording: Recording, numbers: Array, frames: int) -> Recording:
    """`recording` spread over a clip of `frames`, in which its own have these `numbers` and the rest are missing."""
    if len(numbers) == frames:
        return recording

    def rows(wanted: Array) -> Array:
        return np.searchsorted(numbers, wanted).clip(max=len(numbers) - 1)

    def pose(wanted: Array, joints: Sequence[int]) -> Array:
        is_own = numbers[rows(wanted)] == wanted
        return np.where(is_own[:, None, None], recording.pose(rows(wanted), joints), np.nan)

    own_turn = recording.turn
    turn = None if own_turn is None else lambda wanted, joint: own_turn(rows(wanted), joint)
    return replace(recording, frames=frames, pose=pose, turn=turn)


def check_size(frames: float, joints: int) -> None:
    if not frames >= 1:
        raise AesopError("it holds no frames")
    if frames > MAX_FRAMES:
        raise AesopError(f"it claims {frames:,.0f} frames, and the limit is {MAX_FRAMES:,}")
    if joints > MAX_JOINTS:
        raise AesopError(f"it has {joints:,} joints, and the limit is {MAX_JOINTS:,}")


def lineage(parents: Sequence[int], joints: Sequence[int]) -> list[int]:
    """`joints` and all their ancestors, each after its parent."""
    ordered: dict[int, None] = {}
    for joint in joints:
        climbed: dict[int, None] = {}
        while joint >= 0 and joint not in ordered:
            if joint in climbed:
                raise AesopError(f"its hierarchy is cyclic: node {joint} is its own ancestor")
            climbed[joint] = None
            joint = parents[joint]
        ordered.update(dict.fromkeys(reversed(climbed)))
    return list(ordered)
