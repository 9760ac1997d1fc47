"""aesop in Blender. The library itself is imported on first use, so that it does not slow Blender's start."""

import bpy

from .operators import AESOP_OT_camera, AESOP_OT_cover
from .panel import AESOP_PT_sidebar

register, unregister = bpy.utils.register_classes_factory((AESOP_OT_camera, AESOP_OT_cover, AESOP_PT_sidebar))
