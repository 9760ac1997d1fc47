"""Shots as keyed cameras and markers in the scene."""

import bpy
import numpy as np
from mathutils import Euler, Matrix

import aesop

SENSOR = 36.0  # millimetres across the longer side of the frame, which is how Blender's automatic fit lays it
_CLIP_RANGE = (0.02, 1000.0)  # metres
_OURS = "aesop_seed"  # the custom property that marks a camera as made here
_LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value


def add_takes(scene: bpy.types.Scene, shots: list[aesop.Shot]) -> list[str]:
    """Add a collection of cameras for each take, and make the scene show the first. Returns any warning."""
    first, *_ = [_add_take(scene, shot) for shot in shots]
    scene.camera = first[scene.frame_start]
    bound = [marker for marker in scene.timeline_markers if marker.camera]
    in_range = [marker for marker in bound if scene.frame_start <= marker.frame <= scene.frame_end]
    theirs = [marker.name for marker in in_range if _OURS not in marker.camera]
    needs_markers = len(first) > 1 or len(bound) > len(in_range) - len(theirs)  # any marker overrides `scene.camera`
    for marker in in_range:
        if _OURS in marker.camera:
            scene.timeline_markers.remove(marker)
    for frame, camera in first.items() if needs_markers else ():
        scene.timeline_markers.new(camera.name, frame=frame).camera = camera
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return [f"Your markers {', '.join(theirs)} still switch to other cameras"] if theirs else []


def _add_take(scene: bpy.types.Scene, shot: aesop.Shot) -> dict[int, bpy.types.Object]:
    """A camera for each shot of the take, by the frame on which it starts."""
    collection = bpy.data.collections.new(f"aesop seed {shot.seed}")
    scene.collection.children.link(collection)
    cameras = {}
    for part in shot.ranges:
        name = "aesop camera" if not shot.cuts else f"Shot {part.name}" if part.name.isdecimal() else part.name
        frames = slice(part.start, part.stop)
        cameras[scene.frame_start + part.start] = camera = _camera(name, shot, frames, scene.frame_start + part.start)
        camera[_OURS], camera["aesop_words"] = shot.seed, part.words
        collection.objects.link(camera)
    return cameras


def _camera(name: str, shot: aesop.Shot, frames: slice, start: int) -> bpy.types.Object:
    keys, source = shot.camera[frames], shot.actor.source
    lens = bpy.data.cameras.new(name)
    lens.sensor_width = SENSOR
    lens.clip_start, lens.clip_end = (metres / source.unit for metres in _CLIP_RANGE)
    lens.display_size = 0.4 / source.unit
    _key(lens, "lens", start, SENSOR / max(shot.aspect, 1) / (2 * np.tan(keys.fov_y / 2)))
    _key(lens, "dof.focus_distance", start, shot.focus[frames] / source.unit)

    angles = [Euler((np.pi / 2, 0, 0))]
    for matrix in (source.axes.T @ keys.matrix).tolist():
        angles.append(Matrix(matrix).to_euler("XYZ", angles[-1]))
    camera = bpy.data.objects.new(name, lens)
    _key(camera, "location", start, keys.position @ source.axes / source.unit)
    _key(camera, "rotation_euler", start, np.array(angles[1:]))
    return camera


def _key(owner: bpy.types.ID, path: str, start: int, values: np.ndarray) -> None:
    """Key a property with (T,) numbers or (T, 3) vectors, one on each frame from `start`."""
    animation = owner.animation_data_create()
    action = animation.action = animation.action or bpy.data.actions.new(owner.name)
    for index, column in enumerate(values.reshape(len(values), -1).T):
        if bpy.app.version >= (4, 4):
            curve = action.fcurve_ensure_for_datablock(owner, path, index=index)
        else:
            curve = action.fcurves.new(path, index=index)
        curve.keyframe_points.add(len(column))
        points = np.column_stack([start + np.arange(len(column)), column])
        curve.keyframe_points.foreach_set("co", points.astype(np.float32).ravel())
        curve.keyframe_points.foreach_set("interpolation", [_LINEAR] * len(column))
        curve.update()
