"""Install a built extension into Blender's Python module, in a profile of its own, and use it.

Usage: python blender/check.py ZIP [unittest's arguments], with a Python that has bpy and nothing else, so that a wheel
that the zip lacks is missed here too.
"""

import os
import sys
import unittest
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

PROFILE = TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = os.environ["HF_HOME"] = os.environ["HF_HUB_CACHE"] = PROFILE.name

import bpy  # noqa: E402
import numpy as np  # noqa: E402
from bpy_extras.object_utils import world_to_camera_view  # noqa: E402

MODULE = "bl_ext.user_default.aesop_camera"
SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "data" / "motion-files"
JOINTS = {"left_knee": 4, "right_ankle": 8, "left_elbow": 18, "right_wrist": 21}  # by their places among the 22


def write_characters():
    """The example motion as BVH, and as FBX with a skin."""
    import aesop

    shot = aesop.load().camera(aesop.example_motion(8), "static")
    for name in ("Ann.bvh", "Ann.fbx"):
        shot.save(Path(PROFILE.name, name))


class InScene(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene.frame_start, self.scene.frame_end = 11, 70

    @property
    def scene(self):
        return bpy.context.scene

    def character(self, path, name="Ann"):
        """Import a character as Blender does by default, and leave every armature selected."""
        path, before = Path(PROFILE.name, path), set(self.scene.objects)
        if not path.exists():
            self.skipTest("the third-party data in ../shared/data is absent")
        (bpy.ops.import_anim.bvh if path.suffix == ".bvh" else bpy.ops.import_scene.fbx)(filepath=str(path))
        (armature,) = (item for item in set(self.scene.objects) - before if item.type == "ARMATURE")
        armature.name = name
        for item in self.scene.objects:
            item.select_set(item.type == "ARMATURE")
        return armature

    def film(self, operator=None, **options):
        """Run an operator as a button does, and return the shots that the library gave it."""
        cameras = import_module(f"{MODULE}.cameras")
        with mock.patch.object(cameras, "add_takes", wraps=cameras.add_takes) as add_takes:
            self.assertEqual((operator or bpy.ops.aesop.camera)("EXEC_DEFAULT", True, **options), {"FINISHED"})
        return add_takes.call_args.args[1]

    def assert_seen_as_projected(self, shot, armature, bones=JOINTS, actor=0):
        """Through the scene's camera, on every frame, each bone is within 1 px of aesop's own projection."""
        size, seen = np.array([self.scene.render.resolution_x, self.scene.render.resolution_y]), []
        for frame in range(self.scene.frame_start, self.scene.frame_end + 1):
            self.scene.frame_set(frame)
            heads = [armature.matrix_world @ armature.pose.bones[name].head for name in bones]
            seen.append([world_to_camera_view(self.scene, self.scene.camera, head) for head in heads])
        screen, depth = shot.camera.project(shot.actors[actor].positions[:, list(bones.values())], size[0] / size[1])
        in_view = (depth > 0) & (np.abs(screen) < 1).all(axis=-1)
        worst = np.linalg.norm((np.array(seen)[..., :2] - (screen + 1) / 2) * size, axis=-1)[in_view].max()
        print(f"{self.id()}: the worst of {in_view.sum()} joints is {worst:.4f} px off", file=sys.stderr)
        self.assertLess(worst, 1)

    def everything(self):
        kinds = (
            bpy.data.objects,
            bpy.data.cameras,
            bpy.data.actions,
            bpy.data.collections,
            self.scene.timeline_markers,
        )
        return [sorted(item.name for item in kind) for kind in kinds], self.scene.camera and self.scene.camera.name


class Filming(InScene):
    def test_a_bvh_character_at_29_97_fps(self):
        armature = self.character("Ann.bvh")
        self.scene.render.fps, self.scene.render.fps_base, self.scene.frame_current = 30, 1.001, 33
        (shot,) = self.film(prompt="full shot, orbit left and zoom in")
        self.assertEqual((len(shot.actor), round(shot.fps, 2), self.scene.frame_current), (60, 29.97, 33))
        self.assert_seen_as_projected(shot, armature)
        self.assertAlmostEqual(self.scene.camera.data.dof.focus_distance, shot.focus[-1], 4)

    def test_nothing_is_downloaded(self):
        """Every test runs with online access off and an empty model cache. Nor could the zip fetch a model."""
        self.character("Ann.bvh")
        self.film()
        self.assertFalse(bpy.app.online_access)
        self.assertIsNone(find_spec("huggingface_hub"))

    def test_an_fbx_character_selected_by_its_mesh_in_an_upright_frame(self):
        armature = self.character("Ann.fbx")
        self.scene.render.resolution_x, self.scene.render.resolution_y = 1080, 1920
        armature.select_set(False)
        self.scene.objects["Mannequin"].select_set(True)
        (shot,) = self.film(prompt="full shot, 50mm, crane up")
        self.assert_seen_as_projected(shot, armature)
        self.assertAlmostEqual(self.scene.camera.data.lens, 50, delta=0.5)

    def test_a_real_bvh_character_in_units_of_its_own(self):
        armature = self.character(SAMPLES / "bvh_cmu_walk.bvh")
        bones = dict(zip(("LeftLeg", "RightFoot", "LeftForeArm", "RightHand"), JOINTS.values(), strict=True))
        self.assert_seen_as_projected(self.film(prompt="full shot, orbit right")[0], armature, bones)

    def test_a_real_fbx_character(self):
        armature = self.character(SAMPLES / "fbx_blender_cmu.fbx")
        bones = dict(zip(("lShin", "rFoot", "lForeArm", "rHand"), JOINTS.values(), strict=True))
        self.assert_seen_as_projected(self.film(prompt="full shot, push in")[0], armature, bones)

    def test_constraints_the_nla_and_the_scenes_unit_count(self):
        armature = self.character("Ann.bvh")
        animation, carrier = armature.animation_data, bpy.data.objects.new("Carrier", None)
        animation.nla_tracks.new().strips.new("walk", -30, animation.action)
        animation.action, armature.scale, self.scene.unit_settings.scale_length = None, (100, 100, 100), 0.01
        self.scene.collection.objects.link(carrier)
        for frame in (11, 70):
            carrier.location.x = 3 * frame
            carrier.keyframe_insert("location", frame=frame)
        armature.constraints.new("COPY_LOCATION").target = carrier
        (shot,) = self.film(prompt="full shot, static")
        self.assertAlmostEqual(shot.actor.source.unit, 0.01)
        self.assert_seen_as_projected(shot, armature)

    def test_the_camera_keeps_inside_an_instanced_room(self):
        armature = self.character("Ann.fbx")
        bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1.49), scale=(3.5, 3.5, 1.5))
        room, stage, instance = (
            bpy.context.object,
            bpy.data.collections.new("Stage"),
            bpy.data.objects.new("Room", None),
        )
        self.scene.collection.objects.unlink(room)
        instance.instance_type, instance.instance_collection = "COLLECTION", bpy.data.collections.new("Walls")
        instance.instance_collection.objects.link(room)
        self.scene.collection.children.link(stage)
        for item in (instance, self.scene.objects["Mannequin"]):
            stage.objects.link(item)
        armature.select_set(True)
        (shot,) = self.film(prompt="wide shot, orbit left", set_name="Stage")
        self.assertEqual(len(shot.set.triangles), 12, "the actor's own mesh is no part of the set")
        for frame in range(11, 71):
            self.scene.frame_set(frame)
            self.assertTrue((np.abs(self.scene.camera.location - room.location) < (3.36, 3.36, 1.36)).all())

    def test_coverage_of_two_binds_a_camera_at_each_cut_and_a_second_run_takes_over(self):
        ann, ben = self.character("Ann.bvh"), self.character("Ann.bvh", "Ben")
        ben.location.x, self.scene.frame_end, bpy.context.view_layer.objects.active = 1.5, 190, ben
        (edit,) = self.film(bpy.ops.aesop.cover, pace=2)
        self.assertEqual(edit.actor_names, ["Ben", "Ann"])
        self.assertTrue(edit.cuts)
        self.assertEqual(sorted(marker.frame - 11 for marker in self.scene.timeline_markers), [0, *edit.cuts])
        self.assert_seen_as_projected(edit, ben)
        self.assert_seen_as_projected(self.film(prompt="full shot of Ann")[0], ann, actor=1)

    def test_one_undo_removes_every_take(self):
        self.character("Ann.bvh")
        self.scene.frame_end = 190
        for operator in (bpy.ops.aesop.camera, bpy.ops.aesop.cover):
            bpy.ops.ed.undo_push(message="before")
            before = self.everything()
            self.assertEqual([shot.seed for shot in self.film(operator, takes=3, seed=4, intensity=1.5)], [4, 5, 6])
            self.assertEqual(len(bpy.data.collections), 3)
            bpy.ops.ed.undo()
            self.assertEqual(self.everything(), before)

    def test_the_redo_panel_replaces_the_take_and_reads_the_scene_no_more(self):
        self.character("Ann.bvh")
        bpy.ops.ed.undo_push(message="before")
        self.film()
        window, settings = bpy.context.window_manager.windows[0], bpy.context.window_manager.operators[-1].properties
        settings.seed, settings.takes = 7, 2
        area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
        in_viewport = bpy.context.temp_override(window=window, area=area, region=area.regions[-1])
        with in_viewport, mock.patch(f"{MODULE}.reading.read_actors", side_effect=AssertionError):
            bpy.ops.ed.undo_redo()
        self.assertEqual(bpy.data.collections.keys(), ["aesop seed 7", "aesop seed 8"])

    def test_an_error_is_one_line_and_changes_nothing(self):
        with self.assertRaisesRegex(RuntimeError, "Select one or more armatures"):
            bpy.ops.aesop.camera()
        self.character("Ann.bvh")
        bpy.data.collections.new("Bare")
        for options, cause in (
            ({"prompt": ""}, "empty"),
            ({"set_name": "Absent"}, "no collection"),
            ({"set_name": "Bare"}, "no visible surfaces"),
            ({}, "Armature.*not a human"),
        ):
            if not options:
                bpy.ops.object.armature_add()
            before = self.everything()
            with self.assertRaisesRegex(RuntimeError, rf"\AError: .*{cause}.*\n\Z"):
                bpy.ops.aesop.camera(**options)
            self.assertEqual(self.everything(), before)


if __name__ == "__main__":
    bpy.context.preferences.system.use_online_access = False
    bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
    write_characters()
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], warnings="ignore")
