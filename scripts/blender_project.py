"""Runs under Blender's Python for check_blender.py: imports files, and notes where the camera sees each bone.

Usage: python blender_project.py JOBS.json. A job names its files (the actor's first, the camera's last), the rate, the
resolution, the frames to look at, and the .npz to write. Every importer runs with its default settings.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view

TIME_ZERO = {".bvh": 1, ".fbx": 1, ".glb": 0, ".usdc": 0}  # the frame on which each importer puts it, by default
ROUNDS_THE_RATE = (".fbx", ".glb")  # these importers lay out the keys of a 29.97 fps file at 30


def import_file(path: str) -> None:
    match Path(path).suffix.lower():
        case ".bvh":
            bpy.ops.import_anim.bvh(filepath=path)
        case ".fbx":
            bpy.ops.import_scene.fbx(filepath=path)
        case ".glb":
            bpy.ops.import_scene.gltf(filepath=path)
        case _:
            bpy.ops.wm.usd_import(filepath=path)


def run(job: dict[str, Any]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = round(job["fps"])
    for path in job["files"]:
        import_file(path)
    width, height = scene.render.resolution_x, scene.render.resolution_y = job["size"]
    (camera,) = (item for item in scene.objects if item.type == "CAMERA")
    armature = max((item for item in scene.objects if item.type == "ARMATURE"), key=lambda item: len(item.pose.bones))

    def go_to(frame: float, path: str) -> None:
        suffix = Path(path).suffix.lower()
        if suffix in ROUNDS_THE_RATE:
            frame *= round(job["fps"]) / job["fps"]
        scene.frame_set(int(frame // 1) + TIME_ZERO[suffix], subframe=frame % 1)

    def pixels(points: list[Any], frame: float) -> np.ndarray:
        go_to(frame, job["files"][-1])
        seen = np.array([world_to_camera_view(scene, camera, point) for point in points])
        return np.where(seen[:, 2:] > 0, seen[:, :2] * (width, height), np.nan)

    joints = []
    for frame in job["frames"]:
        go_to(frame, job["files"][0])
        joints.append(pixels([armature.matrix_world @ bone.head for bone in armature.pose.bones], frame))
    skin = np.empty((0, 2))
    if "Mannequin" in scene.objects:
        posed = scene.objects["Mannequin"].evaluated_get(bpy.context.evaluated_depsgraph_get())
        skin = pixels([posed.matrix_world @ vertex.co for vertex in posed.data.vertices], job["frames"][-1])
    np.savez(job["result"], names=[bone.name for bone in armature.pose.bones], joints=joints, skin=skin)


if __name__ == "__main__":
    for each in json.loads(Path(sys.argv[-1]).read_bytes()):
        run(each)
