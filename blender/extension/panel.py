"""The aesop tab in the sidebar of the 3D viewport."""

from string import ascii_uppercase

import bpy

from .operators import AESOP_OT_camera, AESOP_OT_cover
from .selection import selected_armatures


class AESOP_PT_sidebar(bpy.types.Panel):
    bl_label = bl_category = "aesop"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: bpy.types.Context) -> None:
        names = [
            f"{letter}: {item.name}" for letter, item in zip(ascii_uppercase, selected_armatures(context), strict=False)
        ]
        actors = self.layout.box().column(align=True)
        for line in names or ["Select one or more armatures"]:
            actors.label(text=line, icon="ARMATURE_DATA", translate=False)
        self.layout.operator(AESOP_OT_camera.bl_idname, icon="CAMERA_DATA")
        self.layout.operator(AESOP_OT_cover.bl_idname, icon="SEQUENCE")
