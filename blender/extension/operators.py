"""The two commands: a camera from a prompt, and coverage of a scene."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import FloatProperty, IntProperty, StringProperty

from .selection import selected_armatures

if TYPE_CHECKING:
    import aesop

_COMMAND_LINE_HINT = re.compile(r"[;.] [^;.]*--[a-z][^;.]*")  # a clause that names an option, which Blender lacks
_last_read: dict[tuple[str, ...], Any] = {}  # what the redo panel reuses, since playing a heavy scene through is slow


@cache
def _model() -> "aesop.Model":
    import aesop

    return aesop.load()


class _Filming:
    """Reads the scene, makes every take, and only then adds anything, so that a failure changes nothing."""

    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    set_name: StringProperty(
        name="Set", description="A collection of walls and furniture for the camera to keep out of"
    )
    intensity: FloatProperty(name="Intensity", description="How far the camera goes", default=1, min=0, max=2)
    seed: IntProperty(name="Seed", description="Another seed gives another take", min=0)
    takes: IntProperty(name="Takes", description="How many to make, from this seed upwards", default=1, min=1, max=32)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select one or more armatures, in Object or Pose Mode")
        return context.mode in ("OBJECT", "POSE") and bool(selected_armatures(context))

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, width=520)

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in type(self).__annotations__:
            self.layout.prop(self, name)
        self.layout.prop_search(self, "set_name", bpy.data, "collections")
        for name in ("intensity", "seed", "takes"):
            self.layout.prop(self, name)

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            notes = self._film(context)
        except Exception as error:  # Blender would show a traceback
            self.report({"ERROR"}, _COMMAND_LINE_HINT.sub("", _in_words(error)))
            return {"CANCELLED"}
        for note in notes:
            self.report({"WARNING"}, _COMMAND_LINE_HINT.sub("", note))
        return {"FINISHED"}

    def _film(self, context: bpy.types.Context) -> list[str]:
        from . import cameras, reading

        armatures, render = selected_armatures(context), context.scene.render
        key = (self.set_name, *(armature.name for armature in armatures))
        if not (self.options.is_repeat and key in _last_read):
            _last_read.clear()
            actors, notes = reading.read_actors(context, armatures)
            geometry = reading.read_set(context, self.set_name, armatures, actors[0]) if self.set_name else None
            _last_read[key] = actors, geometry, notes
        actors, geometry, notes = _last_read[key]
        aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
        shots = self.shots(actors, set=geometry, aspect=aspect, sensor=cameras.SENSOR, intensity=self.intensity)
        for number, shot in enumerate(shots, 1):
            notes = notes + [f"Take {number}: {note}" if self.takes > 1 else note for note in shot.notes]
        return notes + cameras.add_takes(context.scene, shots)


def _in_words(error: Exception) -> str:
    if isinstance(error, ImportError):
        return f"aesop's libraries do not load ({error}); install the zip that was built for this Blender and system"
    import aesop

    return str(error) if isinstance(error, aesop.AesopError) else f"aesop failed ({type(error).__name__}: {error})"


class AESOP_OT_camera(_Filming, bpy.types.Operator):
    """Make a keyed camera for the selected armatures, from a sentence"""

    bl_idname, bl_label = "aesop.camera", "Camera from Prompt"

    prompt: StringProperty(name="Prompt", description="What the camera does", default="full shot, slow orbit left")

    def shots(self, actors: list["aesop.Motion"], **options: Any) -> list["aesop.Shot"]:
        return _model().takes(actors, self.prompt, self.takes, seed=self.seed, **options)


class AESOP_OT_cover(_Filming, bpy.types.Operator):
    """Film the selected armatures as an edit, with a camera and a marker for each shot"""

    bl_idname, bl_label = "aesop.cover", "Cover Scene"

    prompt: StringProperty(name="Manner", description='Words for every shot, such as "handheld"; may be empty')
    pace: FloatProperty(
        name="Pace", description="A typical shot's length in seconds", default=3, min=1, max=120, soft_max=10
    )

    def shots(self, actors: list["aesop.Motion"], **options: Any) -> list["aesop.Shot"]:
        seeds = range(self.seed, self.seed + self.takes)
        return [_model().cover(actors, self.prompt, pace=self.pace, seed=seed, **options) for seed in seeds]
