"""Actors from the bones of a running application, which has posed them itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.reading import MotionReading, inspect_actors
from aesop.io.readers.recording import Recording, pose_from


@dataclass(frozen=True, eq=False)
class PosedSkeleton:
    """Any skeleton. `poses` (T, J, 4, 4) and `rest` (J, 4, 4) take each joint's own axes to the world's."""

    names: Sequence[str]
    parents: Sequence[int]  # −1 for a root
    poses: Array
    rest: Array
    name: str = ""  # the actor's


def inspect_skeletons(
    skeletons: Sequence[PosedSkeleton], *, fps: float, up: str | None = None, stated_unit: float = 1.0
) -> list[MotionReading]:
    """`inspect_actors` for skeletons: their joints are found, and their motion read, as a file's would be.

    `stated_unit` is the metres in one unit according to the application. It gives way if no person could be that size.
    """
    return inspect_actors(*(_recording(skeleton, fps, stated_unit) for skeleton in skeletons), up=up)


def _recording(skeleton: PosedSkeleton, fps: float, unit: float) -> Recording:
    names, parents, joints = skeleton.names, skeleton.parents, len(skeleton.names)
    poses, rest = np.asarray(skeleton.poses), np.asarray(skeleton.rest)
    is_tree = len(parents) == joints and all(-1 <= parent < joints for parent in parents)
    if not (is_tree and poses.shape[1:] == rest.shape == (joints, 4, 4)):
        raise AesopError(f"{skeleton.name or 'a skeleton'}: each name needs a parent or -1, and a 4×4 matrix a frame")

    def of(matrices: Array) -> Recording:
        def turn(frames: Array, joint: int) -> Array:
            return matrices[frames, joint, :3, :3].astype(float)

        pose = pose_from(matrices[..., :3, 3])
        return Recording("skeleton", names, parents, len(matrices), pose, fps, unit=unit, turn=turn, name=skeleton.name)

    return replace(of(poses), at_rest=of(rest[None]))
