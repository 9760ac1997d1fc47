"""Have Blender judge the exports: through the imported camera, each joint must lie where aesop projects it.

For each motion file, a camera that orbits, rises, rolls and zooms is written as GLB, USD and FBX, and Blender imports
each. A BVH or FBX motion is also imported by Blender itself, under the same camera written with `--space source`.

Blender's module needs its own Python 3.11 environment, with bpy==5.0.1 and numpy<2; give its interpreter as --python.
This script needs the usd and fbx extras.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial import KDTree

from aesop.geometry.arrays import Array, smooth, turn_about_y
from aesop.geometry.body.skeleton import JOINT_NAMES, PELVIS
from aesop.geometry.camera import Camera
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import mannequin
from aesop.io.readers import MotionReading, inspect_motion
from aesop.shot import Shot

TOLERANCE = 1.0  # pixels
SUFFIXES = (".glb", ".usdc", ".fbx")
_SAME_JOINT = 1e-6  # metres


@dataclass(frozen=True)
class Case:
    label: str
    shot: Shot
    files: list[Path]
    frames: Array  # since the files' time zero, for each frame of the shot
    joints: dict[str, int]  # Blender's bones that stand for our joints
    first: int = 0  # earlier frames are a calibration pose, which the reader replaces


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motions", nargs="+", type=Path, metavar="MOTION")
    parser.add_argument("--python", required=True, help="a Python that can import bpy")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--start", type=float, help="seconds into each motion")
    parser.add_argument("--end", type=float, help="seconds into each motion")
    args = parser.parse_args()

    passed = True
    for motion in args.motions:
        reading = inspect_motion(motion, start=args.start, end=args.end)
        with TemporaryDirectory() as folder:
            cases = list(write_cases(motion, reading, args.size[0] / args.size[1], Path(folder)))
            for case, found in zip(cases, ask_blender(args.python, cases, args.size, Path(folder)), strict=True):
                passed &= report(f"{motion.name} {case.label}", case, found, args.size)
    return 0 if passed else 1


def searching_shot(reading: MotionReading, aspect: float) -> Shot:
    """A whole orbit, so that every yaw is met, with all other channels moving too."""
    motion = reading.motion
    progress = np.linspace(0, 1, len(motion))
    yaw, pitch = 0.4 + 2 * np.pi * progress, -0.1 - 0.7 * progress
    offset = turn_about_y(np.stack([0 * pitch, -np.sin(pitch), np.cos(pitch)], axis=-1), yaw)
    position = smooth(motion.positions[:, PELVIS], motion.fps / 4) + (3 + 2 * progress[:, None]) * offset
    camera = Camera.from_angles(position, yaw, pitch, 0.3 * np.sin(7 * progress), np.radians(55 - 32 * progress))
    return Shot(camera, motion, aspect)


def write_cases(motion: Path, reading: MotionReading, aspect: float, folder: Path) -> Iterator[Case]:
    shot = searching_shot(reading, aspect)
    frames = np.arange(len(shot.actor), dtype=float)
    for suffix in SUFFIXES:
        shot.save(path := folder / f"shot{suffix}")
        yield Case(suffix, shot, [path], frames, {name: joint for joint, name in enumerate(JOINT_NAMES)})
    if motion.suffix.lower() not in (".bvh", ".fbx"):
        return
    frames = frames + np.round(shot.actor.source.start * shot.fps, 3)
    for suffix in SUFFIXES:
        shot.save(path := folder / f"source{suffix}", space="source", camera_only=True)
        files = [motion.absolute(), path]
        yield Case(f"+ source {suffix}", shot, files, frames, source_joints(reading), reading.calibration_frames)


def source_joints(reading: MotionReading) -> dict[str, int]:
    """The file's own joints that were taken over as they are; others of the 22 are placed between its joints."""
    recording, motion = reading.recording, reading.motion
    last = round((motion.source.start - recording.start) * motion.fps) + len(motion) - 1
    pose = recording.pose(np.array([last]), list(range(len(recording.names))))[0]
    distances, joints = KDTree(motion.positions[-1]).query(motion.source.unit * pose @ motion.source.axes.T)
    return {recording.names[used]: joints[used] for used in reading.mapping.used if distances[used] < _SAME_JOINT}


def ask_blender(python: str, cases: list[Case], size: tuple[int, int], folder: Path) -> list[dict[str, Array]]:
    jobs = [
        {
            "files": [str(path) for path in case.files],
            "fps": case.shot.fps,
            "size": size,
            "frames": case.frames.tolist(),
            "result": str(folder / f"{index}.npz"),
        }
        for index, case in enumerate(cases)
    ]
    (folder / "jobs.json").write_text(json.dumps(jobs))
    command = [python, str(Path(__file__).with_name("blender_project.py")), str(folder / "jobs.json")]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"Blender failed:\n{done.stderr}")
    return [dict(np.load(folder / f"{index}.npz")) for index in range(len(cases))]


def report(label: str, case: Case, found: dict[str, Array], size: tuple[int, int]) -> bool:
    def pixels(camera: Camera, points: Array) -> Array:
        return (camera.project(points, case.shot.aspect)[0] + 1) / 2 * size

    bones = {bone: case.joints[name] for bone, name in enumerate(found["names"].tolist()) if name in case.joints}
    expected = pixels(case.shot.camera, case.shot.actor.positions[:, list(bones.values())])
    errors = np.linalg.norm(found["joints"][:, list(bones)] - expected, axis=-1)[case.first :]
    worst, good_frames = errors.max(), (errors <= TOLERANCE).all(axis=1).sum()
    line = f"{len(bones)} joints, {good_frames} of {len(errors)} frames, worst {worst:.4f} px"
    if len(case.files) == 1:
        rig = Armature.fit(case.shot.actor)
        mesh = mannequin(rig)
        points = np.column_stack([mesh.vertices, np.ones(len(mesh.vertices))])
        posed = np.einsum("vj,jab,vb->va", mesh.weights, rig.skinning(-1), points, optimize=True)
        skin = KDTree(found["skin"]).query(pixels(case.shot.camera[-1:], posed[None])[0])[0].max()
        worst, line = np.max([worst, skin]), f"{line}; skin {skin:.4f} px"
    print("ok  " if worst <= TOLERANCE else "FAIL", f"{label}: {line}", flush=True)
    return bool(worst <= TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
