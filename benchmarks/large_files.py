"""`read_motion` on large BVH files, against `numpy.loadtxt` on their rows alone."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import rest_offsets
from aesop.io.readers import read_motion
from aesop.research.markdown import MISSED
from benchmarks.benchmark import Benchmark
from benchmarks.tables import Row

_MOST_TIMES_LOADTXT = 3
_MOST_GROWTH = 1.5  # of the time or the memory for each megabyte, from the smallest file to the largest
# Fingers and decimals. The bare body is the hard case: every joint must be posed, and its rows parse quickly.
_RIGS = {"52 joints, 6 decimals": (5, 6), "22 joints, 2 decimals": (0, 2)}
_CYCLE_FRAMES = 240


def measure(benchmark: Benchmark) -> Iterator[Row]:
    yield "BVH file", "`read_motion`", "`numpy.loadtxt`", f"Ratio (target ≤{_MOST_TIMES_LOADTXT})", "Peak allocated"
    path = benchmark.folder / "large.bvh"
    for rig, (fingers, decimals) in _RIGS.items():
        costs = []
        for megabytes in (1,) if benchmark.quick else (5, 50):
            skipped = _write_bvh(path, megabytes, fingers, decimals)
            ours, theirs = benchmark.medians(
                partial(read_motion, path), partial(np.loadtxt, path, skiprows=skipped), patience=1
            )
            tracemalloc.start()
            read_motion(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            verdict = "" if benchmark.quick or ours <= _MOST_TIMES_LOADTXT * theirs else f", {MISSED}"
            yield f"{rig}, {megabytes} MB", ours, theirs, f"{ours / theirs:.1f}{verdict}", f"{peak / 1e6:.0f} MB"
            costs.append(np.array([ours, peak]) / megabytes)
        time, memory = costs[-1] / costs[0]
        verdict = "" if max(time, memory) <= _MOST_GROWTH else f", {MISSED}"
        yield (f"{rig}: {time:.2f}× the time and {memory:.2f}× the memory a MB (target ≤{_MOST_GROWTH}){verdict}",)


def _joint_lines(joint: int, fingers: int) -> list[str]:
    channels = "3" if joint else "6 Xposition Yposition Zposition"
    inside = [line for child in range(22) if sk.PARENTS[child] == joint for line in _joint_lines(child, fingers)]
    if joint in (sk.LEFT_WRIST, sk.RIGHT_WRIST):
        outward = np.sign(sk.REST_POSE[joint, 0])
        for finger in range(fingers):
            inside += 3 * _opening("JOINT finger", np.array([3 * outward, 0, finger - 2]), "3") + 3 * ["}"]
    title = f"{'JOINT' if joint else 'ROOT'} {sk.JOINT_NAMES[joint]}"
    return [*_opening(title, 100 * rest_offsets()[joint], channels), *inside, "}"]


def _opening(title: str, offset: np.ndarray, channels: str) -> list[str]:
    return [title, "{", "OFFSET {:f} {:f} {:f}".format(*offset), f"CHANNELS {channels} Zrotation Xrotation Yrotation"]


def _write_bvh(path: Path, megabytes: float, fingers: int, decimals: int) -> int:
    """Write a swaying figure, and return how many lines come before its rows."""
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, 3 + 3 * (22 + 6 * fingers))
    cycle = 15 * np.sin(np.linspace(0, 2 * np.pi, _CYCLE_FRAMES, endpoint=False)[:, None] + phases)
    cycle[:, 1] = 90
    rows = "".join(" ".join(f"{value:.{decimals}f}" for value in row) + "\n" for row in cycle)
    cycles = max(1, round(megabytes * 1e6 / len(rows)))
    header = [
        "HIERARCHY",
        *_joint_lines(0, fingers),
        "MOTION",
        f"Frames: {cycles * len(cycle)}",
        "Frame Time: 0.008333",
    ]
    path.write_text("\n".join([*header, rows * cycles]))
    return len(header)
