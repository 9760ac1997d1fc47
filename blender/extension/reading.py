"""The scene's characters and set, as Blender evaluates them."""

import bpy
import numpy as np

import aesop

from .selection import armature_of


def read_actors(context: bpy.types.Context, armatures: list[bpy.types.Object]) -> tuple[list[aesop.Motion], list[str]]:
    """The actors, and notes on them. Plays the frame range, so that constraints, drivers and the NLA count."""
    scene = context.scene
    frames, now = range(scene.frame_start, scene.frame_end + 1), (scene.frame_current, scene.frame_subframe)
    bones = [_body_bones(armature) for armature in armatures]
    poses = [np.empty((len(frames), len(own), 4, 4), np.float32) for own in bones]
    try:
        for row, frame in enumerate(frames):
            scene.frame_set(frame)
            for armature, own, matrices in zip(armatures, bones, poses, strict=True):
                posed = armature.evaluated_get(context.evaluated_depsgraph_get())
                matrices[row] = np.array(posed.matrix_world) @ _matrices(posed.pose.bones, "matrix")[own]
    finally:
        scene.frame_set(now[0], subframe=now[1])
    skeletons = [_skeleton(*each) for each in zip(armatures, bones, poses, strict=True)]
    fps = scene.render.fps / scene.render.fps_base
    readings = aesop.inspect_skeletons(skeletons, fps=fps, up="z", stated_unit=scene.unit_settings.scale_length)
    return [reading.motion for reading in readings], [note for reading in readings for note in reading.notes]


def _body_bones(armature: bpy.types.Object) -> list[int]:
    """The numbers of the pose bones that deform, which leaves out a rig's controls; or of all, if none does."""
    bones = armature.pose.bones
    return [index for index, bone in enumerate(bones) if bone.bone.use_deform] or list(range(len(bones)))


def _matrices(items: bpy.types.bpy_prop_collection, name: str) -> np.ndarray:
    columns = np.empty((len(items), 4, 4), np.float32)
    items.foreach_get(name, columns.ravel())
    return columns.swapaxes(1, 2)


def _skeleton(armature: bpy.types.Object, numbers: list[int], poses: np.ndarray) -> aesop.PosedSkeleton:
    """A joint at the head of each bone, and one at the tail of each bone that ends a chain."""
    bones = [armature.pose.bones[number].bone for number in numbers]
    places = {bone.name: place for place, bone in enumerate(bones)}
    parents = [next((places[up.name] for up in bone.parent_recursive if up.name in places), -1) for bone in bones]
    ends = sorted(set(places.values()) - set(parents))
    to_tails = np.tile(np.eye(4, dtype=np.float32), (len(ends), 1, 1))
    to_tails[:, 1, 3] = [bones[end].length for end in ends]
    rest = np.array([armature.matrix_world @ bone.matrix_local for bone in bones]).reshape(-1, 4, 4)
    poses, rest = (np.concatenate([each, each[..., ends, :, :] @ to_tails], axis=-3) for each in (poses, rest))
    names = [*places, *(f"{bones[end].name}_end" for end in ends)]
    return aesop.PosedSkeleton(names, parents + ends, poses, rest, armature.name)


def read_set(
    context: bpy.types.Context, name: str, armatures: list[bpy.types.Object], actor: aesop.Motion
) -> aesop.Set:
    """The visible surfaces of a collection at the present frame, in `actor`'s world, but for the actors' own."""
    if name not in bpy.data.collections:
        raise aesop.AesopError(f'there is no collection "{name}" to use as the set')
    members = {item for item in bpy.data.collections[name].all_objects if not _moves_with(item, armatures)}
    vertices, triangles, count = [], [], 0
    for instance in context.evaluated_depsgraph_get().object_instances:
        owner = instance.parent if instance.is_instance else instance.object
        if instance.object.type != "MESH" or owner.original not in members or not instance.show_self:
            continue
        mesh, matrix = instance.object.data, np.array(instance.matrix_world)
        points, corners = (
            np.empty((len(mesh.vertices), 3), np.float32),
            np.empty((len(mesh.loop_triangles), 3), np.int32),
        )
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.loop_triangles.foreach_get("vertices", corners.ravel())
        vertices.append(points @ matrix[:3, :3].T + matrix[:3, 3])
        triangles.append(corners + count)
        count += len(points)
    if not any(map(len, triangles)):
        raise aesop.AesopError(f'the collection "{name}" has no visible surfaces to use as the set')
    source = actor.source
    return aesop.Set(source.unit * np.concatenate(vertices) @ source.axes.T, np.concatenate(triangles), name)


def _moves_with(item: bpy.types.Object | None, armatures: list[bpy.types.Object]) -> bool:
    return item is not None and (armature_of(item) in armatures or _moves_with(item.parent, armatures))
