"""Times `read_motion` on BVH files of 10 to 100 MB against `numpy.loadtxt` on their rows.

python benchmarks/reading.py [--megabytes 10 100]

Times are CPU seconds, the least of several runs. It exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from aesop.body import skeleton as sk
from aesop.body.pose import rest_offsets
from aesop.readers import read_motion

_MOST_TIMES_LOADTXT = 3.0
_MOST_GROWTH = 1.5  # of the time or the memory for each megabyte, from the smallest file to the largest
# Fingers and decimals. The bare body is the hard case: every joint must be posed, and its rows parse quickly.
_RIGS = {"52 joints, 6 decimals": (5, 6), "22 joints, 2 decimals": (0, 2)}
_CYCLE_FRAMES = 240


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


def write_bvh(path: Path, megabytes: float, fingers: int, decimals: int) -> int:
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


def cpu_seconds(*calls: Callable[[], object], runs: int) -> list[float]:
    """The calls take turns, so that a busy spell slows them alike."""
    times = np.empty((runs, len(calls)))
    for run, index in np.ndindex(times.shape):
        start = time.process_time()
        calls[index]()
        times[run, index] = time.process_time() - start
    return list(times.min(axis=0))


def peak_megabytes(call: Callable[[], object]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[10, 100])
    sizes, met = sorted(parser.parse_args().megabytes), True
    print(f"{'rig':22} {'MB':>5} {'read s':>8} {'loadtxt s':>10} {'ratio':>6} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "motion.bvh"
        for rig, (fingers, decimals) in _RIGS.items():
            costs = []
            for size in sizes:
                skipped = write_bvh(path, size, fingers, decimals)
                read, baseline = partial(read_motion, path), partial(np.loadtxt, path, skiprows=skipped)
                ours, theirs = cpu_seconds(read, baseline, runs=5 if size == sizes[0] else 2)
                peak = peak_megabytes(read)
                print(f"{rig:22} {size:5g} {ours:8.3f} {theirs:10.3f} {ours / theirs:6.2f} {peak:8.0f}")
                costs.append(np.array([ours, peak]) / size)
                met &= ours <= _MOST_TIMES_LOADTXT * theirs
            met &= bool((costs[-1] <= _MOST_GROWTH * costs[0]).all())
    print("targets met" if met else "a target is missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
