"""Time every output format on a 10 s shot: python benchmarks/exporting.py MOTION"""

import argparse
import subprocess
import sys
import time
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from aesop.arrays import smooth, turn_about_y
from aesop.body import skeleton as sk
from aesop.body.motion import Motion
from aesop.camera.track import Camera
from aesop.exports.formats import FORMATS
from aesop.readers import read_motion
from aesop.shot import Shot


def orbit(motion: Motion, joint: int, distance: float) -> Shot:
    """A quarter turn about a joint with a slight roll, so that no frame can reuse the floor of the one before."""
    yaw = np.linspace(0, np.pi / 2, len(motion))
    position = smooth(motion.positions[:, joint], motion.fps / 10) + turn_about_y(np.array([0, 0, distance]), yaw)
    return Shot(Camera.from_angles(position, yaw, 0 * yaw, 0.02 * yaw, 0.6 + 0 * yaw), motion, 16 / 9)


def report(label: str, shot: Shot, path: Path) -> None:
    shot.spread(1).save(path)  # imports the writer
    wall, cpu = time.perf_counter(), time.process_time()
    shot.save(path)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:24} {cpu:7.2f} {wall:7.2f} {path.stat().st_size / 1e6:7.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motion", type=Path, help="played to and fro until it is long enough")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    motion = read_motion(args.motion).resampled(30)
    frames = np.resize(np.r_[: len(motion), len(motion) - 2 : 0 : -1], round(30 * args.seconds))
    motion = replace(motion, positions=motion.positions[frames])
    full = orbit(motion, sk.PELVIS, 3.5)

    print(f"{motion.seconds:g} s at 30 fps".ljust(24), "  CPU s  wall s      MB")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for ending, found in FORMATS.items():
            if not found.needs or find_spec(found.needs[0]):
                report(ending, full, folder / f"shot{ending}")
        report(".mp4, close-up", orbit(motion, sk.HEAD, 0.7), folder / "close.mp4")
        report(".mp4, from 120 fps", full.resampled(120), folder / "fast.mp4")
        start = time.perf_counter()
        command = [sys.executable, "-m", "aesop", "convert", "shot.json", "-o", "cold.glb"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        print(f"{'convert to .glb, cold':32} {time.perf_counter() - start:7.2f}")


if __name__ == "__main__":
    main()
