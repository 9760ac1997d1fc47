"""Which objects are the actors."""

import bpy


def selected_armatures(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The armatures that are selected, or whose meshes are: the active one first, then by name."""
    first = context.active_object and armature_of(context.active_object)
    armatures = {armature_of(item) for item in context.selected_objects} - {None}
    return sorted(armatures, key=lambda armature: (armature != first, armature.name))


def armature_of(item: bpy.types.Object) -> bpy.types.Object | None:
    return item if item.type == "ARMATURE" else item.find_armature()
