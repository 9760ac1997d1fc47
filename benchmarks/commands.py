"""The commands that make and convert shots, each in a fresh process."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from aesop.geometry.arrays import back_and_forth
from benchmarks.bench import ACTION, Bench
from benchmarks.tables import Row, duration

# A child's peak memory starts from its parent's, so a small process stands between the bench and the command.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(bench: Bench) -> Iterator[Row]:
    yield bench.header("Command")
    commands: dict[str, Callable[[int], tuple[object, ...]]] = {
        "`camera`, BVH to GLB": lambda s: ("camera", bench.file(s, ".bvh"), "slow push in", "-o", "shot.glb"),
        "`generate`, to GLB": lambda s: ("generate", ACTION, "orbit left", "--seconds", s, "-o", "shot.glb"),
        "`inspect`, BVH": lambda s: ("inspect", bench.file(s, ".bvh")),
        "`convert`, JSON to GLB": lambda s: ("convert", bench.file(s, ".json"), "-o", "shot.glb"),
    }
    for name, words in commands.items():
        yield name, *bench.by_length(lambda seconds, words=words: partial(bench.aesop, *words(seconds)))

    if sys.platform != "win32":  # which has no `resource`
        seconds, joints, printed = 20 if bench.quick else 600, bench.motion(bench.lengths[-1]).positions, []
        np.savez(bench.folder / "long.npz", joints=joints[back_and_forth(30 * seconds, len(joints))], fps=30)
        command = "-c", _PEAK, "-m", "aesop", "camera", "long.npz", "orbit left", "-o", "shot.glb"
        (time,) = bench.medians(lambda: printed.append(bench.python(*command)))
        megabytes = int(printed[-1].split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)
        yield (f"`camera`, a {seconds} s take to GLB: {duration(time)}, and {megabytes:.0f} MB at its peak",)
