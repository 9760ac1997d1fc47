"""`read_motion` on each kind of file, and `read_shot`."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import aesop
from aesop.geometry.arrays import GROUND
from aesop.io.exports.armature import Armature
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield benchmark.header("File")
    for ending in (".bvh", ".glb", *([".fbx"] if find_spec("pufbx") else [])):
        yield (
            f"`{ending}`",
            *benchmark.by_length(lambda s, ending=ending: partial(aesop.read_motion, benchmark.file(s, ending))),
        )

    def reader(name: str, save: Callable[[Path, aesop.Motion], None], seconds: int) -> Callable[[], object]:
        save(benchmark.folder / name, benchmark.motion(seconds))
        return partial(aesop.read_motion, benchmark.folder / name)

    for label, name, save in (
        ("`.npz`, AMASS", "motion.npz", _amass),
        ("`.npz`, Kimodo", "motion.npz", lambda path, motion: np.savez(path, posed_joints=motion.positions)),
        ("`.npy`, joints", "motion.npy", lambda path, motion: np.save(path, motion.positions)),
        ("`.npy`, HumanML3D", "motion.npy", _humanml3d),
        ("`.npy`, MDM's results", "motion.npy", _mdm),
    ):
        yield label, *benchmark.by_length(partial(reader, name, save))
    yield "`.json`, a shot", *benchmark.by_length(lambda s: partial(aesop.read_shot, benchmark.file(s, ".json")))


def _amass(path: Path, motion: aesop.Motion) -> None:
    vectors = Rotation.from_matrix(Armature.fit(motion).local_rotations.reshape(-1, 3, 3)).as_rotvec()
    poses = np.pad(vectors.reshape(len(motion), -1), ((0, 0), (0, 90)))  # the fingers are at rest
    np.savez(path, poses=poses, trans=motion.positions[:, 0], mocap_framerate=motion.fps)


def _humanml3d(path: Path, motion: aesop.Motion) -> None:
    """The root's steps and height and the joints about it, in axes that never turn. The rest is not read."""
    joints, features = motion.positions, np.zeros((len(motion), 263), np.float32)
    features[:-1, 1:3], features[:, 3] = np.diff(joints[:, 0, ::2], axis=0), joints[:, 0, 1]
    features[:, 4:67] = (joints[:, 1:] - joints[:, :1] * GROUND).reshape(len(motion), -1)
    np.save(path, features)


def _mdm(path: Path, motion: aesop.Motion) -> None:
    np.save(path, np.array({"motion": motion.positions.transpose(1, 2, 0)[None], "lengths": np.array([len(motion)])}))
