"""What a format hands to the mapper: a skeleton of any shape, in the file's own units and axes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

MAX_FILE_BYTES = 1 << 30
MAX_FRAMES = 1_000_000
MAX_JOINTS = 4096

# (F,) frame numbers and K joint numbers to (F, K, 3) positions, so that unused fingers and faces are never posed.
Pose = Callable[[Array, Sequence[int]], Array]


@dataclass(frozen=True, eq=False)
class Recording:
    """One clip of a file."""

    format: str
    names: Sequence[str]  # empty strings where the file has none
    parents: Sequence[int] | None  # −1 for a root; None where the file holds only points
    frames: int
    pose: Pose
    fps: float
    fps_is_stated: bool = True
    up: str | None = None  # what the format or the file states; either may be wrong
    unit: float | None = None
    rest: Array | None = None  # (J, 3) positions with every rotation at zero
    roles: Mapping[int, int] = field(default_factory=dict)  # the file's own map from the 22 joints to its joints
    start: float = 0.0  # seconds on the clip's timeline at which frame 0 lies
    clips: Sequence[str] = ()
    clip: int = 0

    def __post_init__(self) -> None:
        check_size(self.frames, len(self.names))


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
