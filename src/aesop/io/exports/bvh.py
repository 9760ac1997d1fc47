"""The actors as BVH, a root for each, with position channels on the roots alone, which every importer takes.

Where the skeleton forks, one rotation cannot aim all three bones. So each side branch turns on a pivot of its own, a
joint of no length, as in the CMU skeleton. Joints are then exact whenever the motion's bone lengths are constant.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import matrix_to_euler, swing
from aesop.io.exports.armature import Armature
from aesop.io.exports.options import Options
from aesop.io.exports.scene import armature_in
from aesop.io.exports.space import file_space

_PIVOTED = (sk.LEFT_HIP, sk.RIGHT_HIP, sk.SPINE1, sk.LEFT_COLLAR, sk.RIGHT_COLLAR)
_END_SITES = {  # metres, at the rest stature
    sk.HEAD: (0, 0.19, 0),
    sk.LEFT_WRIST: (0.17, 0, 0),
    sk.RIGHT_WRIST: (-0.17, 0, 0),
    sk.LEFT_FOOT: (0, 0, 0.055),
    sk.RIGHT_FOOT: (0, 0, 0.055),
}
_ROTATION_CHANNELS = "Zrotation Xrotation Yrotation"


def write(shot: Footage, path: Path, options: Options) -> None:
    space, hierarchy, columns = file_space(shot, options.space), [], []
    for actor, name in zip(shot.actors, shot.actor_names, strict=True):
        lines, values = _skeleton(armature_in(space, actor), f"{name.replace(' ', '_')}:" if shot.others else "")
        hierarchy += lines
        columns.append(values)
    header = ["HIERARCHY", *hierarchy, "MOTION", f"Frames: {len(shot.actor)}", f"Frame Time: {1 / shot.fps:.9f}"]
    np.savetxt(path, np.hstack(columns), fmt="%.6f", header="\n".join(header), comments="", encoding="utf-8")


def _skeleton(armature: Armature, namespace: str) -> tuple[list[str], Array]:
    """The lines of one root's hierarchy, and its (T, C) channels."""
    translations, local = armature.local_translations, armature.local_rotations
    offsets = unit(armature.bind_offsets) * np.median(np.linalg.norm(translations, axis=-1), axis=0)[:, None]
    channels: list[Array] = []  # (T, 3, 3) rotations, in the order of the hierarchy

    def block(name: str, offset: Array, rotations: Array, inside: Iterator[str]) -> Iterator[str]:
        is_root = not channels
        channels.append(rotations)
        yield f"{'ROOT' if is_root else 'JOINT'} {namespace}{name}"
        yield "{"
        yield f"\t{_offset(offset)}"
        yield f"\tCHANNELS {'6 Xposition Yposition Zposition' if is_root else '3'} {_ROTATION_CHANNELS}"
        yield from (f"\t{line}" for line in inside)
        yield "}"

    def children(parent: int) -> Iterator[str]:
        if parent in _END_SITES:
            yield from ("End Site", "{", f"\t{_offset(armature.scale * np.array(_END_SITES[parent]))}", "}")
        for joint in (joint for joint in range(22) if sk.PARENTS[joint] == parent):
            name = sk.JOINT_NAMES[joint]
            if joint in _PIVOTED:
                pivot = swing(offsets[joint], translations[:, joint])
                limb = block(name, offsets[joint], pivot.swapaxes(1, 2) @ local[:, joint], children(joint))
                yield from block(f"{name}_pivot", np.zeros(3), pivot, limb)
            else:
                yield from block(name, offsets[joint], local[:, joint], children(joint))

    hierarchy = list(block(sk.JOINT_NAMES[sk.PELVIS], np.zeros(3), local[:, sk.PELVIS], children(sk.PELVIS)))
    # The last channel listed is the first applied.
    angles = matrix_to_euler(np.stack(channels, axis=1), "YXZ")[..., [2, 0, 1]]
    return hierarchy, np.concatenate([translations[:, sk.PELVIS], angles.reshape(len(angles), -1)], axis=1)


def _offset(offset: Array) -> str:
    return "OFFSET {:.6f} {:.6f} {:.6f}".format(*offset)
