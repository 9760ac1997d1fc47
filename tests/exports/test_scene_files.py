"""GLB, USD and FBX, each read back by code that shares nothing with its writer."""

import json
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest
from pygltflib import GLTF2
from scipy.spatial.transform import Rotation

from aesop.geometry.body.motion import Source
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS

from .samples import AWKWARD_TEXT, Z_UP, edit_of_two, expected_in, forward_kinematics, standing_shot, wandering_shot

SHOT = wandering_shot(stretch=0.1)
spaces = pytest.mark.parametrize("space", ["shot", "source"])


def gltf_array(gltf, index):
    accessor = gltf.accessors[index]
    view = gltf.bufferViews[accessor.bufferView]
    data = gltf.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]
    return (
        np.frombuffer(data, {5126: "<f4", 5123: "<u2", 5125: "<u4"}[accessor.componentType])
        .reshape(accessor.count, -1)
        .copy()
    )


def gltf_curves(gltf, end="output"):
    (animation,) = gltf.animations
    samplers = {(c.target.node, c.target.path): animation.samplers[c.sampler] for c in animation.channels}
    return {target: gltf_array(gltf, getattr(sampler, end)) for target, sampler in samplers.items()}


@spaces
def test_glb_holds_the_joints_the_camera_and_the_zoom(tmp_path, space):
    SHOT.save(tmp_path / "shot.glb", space=space)
    gltf, (joints, position, matrix, times) = GLTF2.load(tmp_path / "shot.glb"), expected_in(SHOT, space)
    (animation,) = gltf.animations
    curves = gltf_curves(gltf)
    nodes = gltf.skins[0].joints
    assert tuple(gltf.nodes[node].name for node in nodes) == JOINT_NAMES
    parents = [next((i for i, other in enumerate(nodes) if node in gltf.nodes[other].children), -1) for node in nodes]
    translations = [curves[node, "translation"] for node in nodes]
    found = forward_kinematics(translations, [Rotation.from_quat(curves[node, "rotation"]) for node in nodes], parents)
    np.testing.assert_allclose(found, joints, atol=1e-6 * np.abs(joints).max())

    camera = next(index for index, node in enumerate(gltf.nodes) if node.camera == 0)
    np.testing.assert_allclose(curves[camera, "translation"], position, rtol=1e-6)
    np.testing.assert_allclose(Rotation.from_quat(curves[camera, "rotation"]).as_matrix(), matrix, atol=1e-6)
    np.testing.assert_allclose(curves[None, "pointer"][:, 0], SHOT.camera.fov_y, rtol=1e-6)
    np.testing.assert_allclose(gltf_array(gltf, animation.samplers[0].input)[:, 0], times, rtol=1e-6)
    assert (gltf.extensionsUsed, gltf.extensionsRequired) == (["KHR_animation_pointer"], [])
    assert gltf.asset.extras["request"]["prompt"] == AWKWARD_TEXT
    for primitive in gltf.meshes[0].primitives:
        np.testing.assert_allclose(gltf_array(gltf, primitive.attributes.WEIGHTS_0).sum(axis=1), 1, atol=1e-6)


def test_a_camera_only_glb_with_a_fixed_lens_needs_no_mesh_and_no_extension(tmp_path):
    standing_shot((0, 1, 4), frames=3).save(tmp_path / "shot.glb", camera_only=True)
    gltf = GLTF2.load(tmp_path / "shot.glb")
    assert ([node.name for node in gltf.nodes], gltf.meshes, gltf.extensionsUsed) == (
        ["Camera", "Camera_Focus"],
        [],
        [],
    )
    assert gltf.cameras[0].perspective.yfov == pytest.approx(0.7)


@pytest.mark.parametrize(("space", "suffix"), [("shot", ".usda"), ("source", ".usdc")])
def test_usd_holds_the_joints_the_camera_and_the_zoom(tmp_path, space, suffix):
    pytest.importorskip("pxr", reason="needs the usd extra")
    from pxr import Gf, Usd, UsdGeom, UsdSkel

    SHOT.save(path := tmp_path / f"shot{suffix}", space=space)
    stage, (joints, position, matrix, times) = Usd.Stage.Open(str(path)), expected_in(SHOT, space, 100)
    skeleton = UsdSkel.Cache().GetSkelQuery(UsdSkel.Skeleton(stage.GetPrimAtPath("/Shot/Actor/Skeleton")))
    codes = times * stage.GetTimeCodesPerSecond()
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == pytest.approx((codes[0], codes[-1]))
    for frame, code in enumerate(codes):
        found = np.array(skeleton.ComputeJointSkelTransforms(code))[:, 3, :3]
        np.testing.assert_allclose(found, joints[frame], atol=1e-3)
        camera = UsdGeom.Camera(stage.GetPrimAtPath("/Shot/Camera")).GetCamera(code)
        np.testing.assert_allclose(np.array(camera.transform)[:, :3], [*matrix[frame].T, position[frame]], atol=1e-6)
        assert np.radians(camera.GetFieldOfView(Gf.Camera.FOVVertical)) == pytest.approx(SHOT.camera.fov_y[frame])
        assert camera.aspectRatio == pytest.approx(SHOT.aspect)
    assert json.loads(stage.GetRootLayer().customLayerData["aesop"])["request"]["prompt"] == AWKWARD_TEXT


def fbx_records(data, at):
    """(name, values, children) for each record from byte `at`."""
    while (head := struct.unpack_from("<IIIB", data, at))[0]:
        end, count, _, length = head
        name, at, values = data[at + 13 : at + 13 + length].decode(), at + 13 + length, []
        for _ in range(count):
            code, at = chr(data[at]), at + 1
            if code in "CILD":
                layout = {"C": "<?", "I": "<i", "L": "<q", "D": "<d"}[code]
                value, size = struct.unpack_from(layout, data, at)[0], struct.calcsize(layout)
            elif code in "SR":
                size = 4 + struct.unpack_from("<I", data, at)[0]
                value = data[at + 4 : at + size].decode(errors="replace")
            else:
                size = 12 + struct.unpack_from("<I", data, at + 8)[0]
                value = np.frombuffer(zlib.decompress(data[at + 12 : at + size]), {"l": "<i8"}.get(code, code)).copy()
            values.append(value)
            at += size
        yield name, values, list(fbx_records(data, at)) if at < end else []
        at = end


class Fbx:
    """Objects go by "name class"; of several with one name, the last counts."""

    def __init__(self, path):
        top = {name: children for name, _, children in fbx_records(path.read_bytes(), 27)}
        self.ids = {values[1].replace("\0\1", " "): values[0] for _, values, _ in top["Objects"]}
        self.objects = {values[0]: {child[0]: child for child in children} for _, values, children in top["Objects"]}
        self.links = {(values[2], values[3]): values[1] for _, values, _ in top["Connections"] if values[0] == "OP"}

    def keys(self, owner, name, channels="XYZ", field="KeyValueFloat"):
        node = self.links[self.ids[owner], name]
        return np.transpose([self.objects[self.links[node, f"d|{channel}"]][field][1][0] for channel in channels])

    def settings(self, owner):
        return {values[0]: values[4] for _, values, _ in self.objects[self.ids[owner]]["Properties70"][2]}

    def joints(self):
        bones = [f"{name} Model" for name in JOINT_NAMES]
        turns = [Rotation.from_euler("xyz", self.keys(bone, "Lcl Rotation"), degrees=True) for bone in bones]
        return forward_kinematics([self.keys(bone, "Lcl Translation") for bone in bones], turns)


@spaces
@pytest.mark.parametrize("aspect", [2.39, 9 / 16])
def test_fbx_holds_the_joints_the_camera_and_the_zoom(tmp_path, space, aspect):
    wandering_shot(stretch=0.1, aspect=aspect).save(path := tmp_path / "shot.fbx", space=space, sensor=24.89)
    (joints, position, matrix, times), fbx = expected_in(SHOT, space, 100), Fbx(path)
    keys, settings = fbx.keys, fbx.settings
    np.testing.assert_allclose(fbx.joints(), joints, atol=1e-3)

    assert settings("Camera Model")["RotationOrder"] == 1
    turn = Rotation.from_euler("xzy", keys("Camera Model", "Lcl Rotation", "XZY"), degrees=True)
    np.testing.assert_allclose(turn.apply([1, 0, 0]), -matrix[:, :, 2], atol=1e-5)
    np.testing.assert_allclose(turn.apply([0, 1, 0]), matrix[:, :, 1], atol=1e-5)
    np.testing.assert_allclose(keys("Camera Model", "Lcl Translation"), position, rtol=1e-6)
    np.testing.assert_allclose(keys("Camera Model", "Lcl Translation", "X", "KeyTime")[:, 0] / 46_186_158_000, times)
    film, focal = settings("Camera NodeAttribute"), keys("Camera NodeAttribute", "FocalLength", ["FocalLength"])[:, 0]
    assert 25.4 * film["FilmWidth"] == pytest.approx(24.89)
    np.testing.assert_allclose(2 * np.arctan(25.4 * film["FilmHeight"] / 2 / focal), SHOT.camera.fov_y, rtol=1e-6)
    assert json.loads(settings("Camera Model")["aesop"])["request"]["prompt"] == AWKWARD_TEXT


@pytest.mark.parametrize(
    ("source", "centimetres", "up_axis"),
    [
        (Source("take.fbx", 0.0254, Z_UP, stated_unit=0.0254, stated_z_up=True), 2.54, 2),
        (Source("take.fbx", 1.0, Z_UP, stated_unit=0.01), 1, 1),
        (Source("take.bvh", 0.01, Z_UP), 100, 1),
    ],
)
def test_a_source_space_camera_is_scaled_and_turned_on_import_as_its_source_is(tmp_path, source, centimetres, up_axis):
    shot = replace(SHOT, actor=replace(SHOT.actor, source=source))
    for name in ("shot.fbx", "shot.glb"):
        shot.save(tmp_path / name, space="source", camera_only=True)
    top = {name: children for name, _, children in fbx_records((tmp_path / "shot.fbx").read_bytes(), 27)}
    stated = {values[0]: values[4] for _, values, _ in top["GlobalSettings"][1][2]}
    assert (stated["UnitScaleFactor"], stated["UpAxis"]) == (pytest.approx(centimetres), up_axis)
    x, y, z = expected_in(shot, "source")[1][0] * centimetres / 100
    found = GLTF2.load(tmp_path / "shot.glb").nodes[0].translation
    np.testing.assert_allclose(found, (x, z, -y) if up_axis == 2 else (x, y, z))


CUT = replace(SHOT, cuts=(1, 2, 5))
SHOWN = [0, 1, 2.5, 3.5, 4, 5.5, 6.5]  # the frame whose camera is seen half way from each frame to the next


def test_a_glb_camera_does_not_sweep_through_a_cut(tmp_path):
    CUT.save(tmp_path / "shot.glb")
    gltf = GLTF2.load(tmp_path / "shot.glb")
    samplers = gltf.animations[0].samplers
    for sampler, wanted in ((samplers[0], CUT.camera.position[:, 0]), (samplers[2], CUT.camera.fov_y)):
        times, keys = (gltf_array(gltf, index)[:, 0] for index in (sampler.input, sampler.output))
        played = np.interp(np.arange(0, 7.1, 0.5) / CUT.fps, times, keys)
        np.testing.assert_allclose(played[::2], wanted, atol=1e-4)
        np.testing.assert_allclose(played[1::2], np.interp(SHOWN, range(8), wanted), atol=1e-4)
    assert gltf.accessors[samplers[-1].input].count == 8, "the actor has no cuts"


def test_a_usd_camera_does_not_sweep_through_a_cut(tmp_path):
    usd = pytest.importorskip("pxr.Usd", reason="needs the usd extra")
    CUT.save(tmp_path / "shot.usda", camera_only=True)
    stage = usd.Stage.Open(str(tmp_path / "shot.usda"))
    played = [stage.GetAttributeAtPath("/Shot/Camera.xformOp:translate").Get(frame + 0.5)[0] for frame in range(7)]
    np.testing.assert_allclose(played, np.interp(SHOWN, range(8), 100 * CUT.camera.position[:, 0]))


def test_an_fbx_camera_has_a_constant_key_before_each_cut(tmp_path):
    CUT.save(tmp_path / "shot.fbx", camera_only=True)
    top = {name: children for name, _, children in fbx_records((tmp_path / "shot.fbx").read_bytes(), 27)}
    curves = [{c[0]: c[1][0] for c in children} for name, _, children in top["Objects"] if name == "AnimationCurve"]
    constant = [np.flatnonzero(np.repeat(c["KeyAttrFlags"], c["KeyAttrRefCount"]) & 2).tolist() for c in curves]
    assert constant == [[0, 1, 4]] * 11


EDIT = edit_of_two()


def in_file(points, space, units_per_metre=1.0):
    return points @ Z_UP / 0.0254 if space == "source" else points * units_per_metre


@spaces
def test_glb_holds_each_actor_the_set_and_the_focus(tmp_path, space):
    EDIT.save(tmp_path / "shot.glb", space=space)
    gltf = GLTF2.load(tmp_path / "shot.glb")
    curves, nodes = gltf_curves(gltf), {node.name: index for index, node in enumerate(gltf.nodes)}
    for skin, actor in zip(gltf.skins, EDIT.actors, strict=True):
        turns = [Rotation.from_quat(curves[node, "rotation"]) for node in skin.joints]
        found = forward_kinematics([curves[node, "translation"] for node in skin.joints], turns, PARENTS)
        np.testing.assert_allclose(found, in_file(actor.positions, space), atol=1e-3)
        assert skin.name == actor.name
    colours = {material.name: material.pbrMetallicRoughness.baseColorFactor for material in gltf.materials}
    assert colours["Ann_shirt"] != colours["Ben Öz_shirt"]
    (wall,) = gltf.meshes[gltf.nodes[nodes["Set"]].mesh].primitives
    corners = gltf_array(gltf, wall.attributes.POSITION)[gltf_array(gltf, wall.indices).reshape(-1, 3)]
    np.testing.assert_allclose(corners, in_file(EDIT.set.vertices[EDIT.set.triangles], space), atol=1e-4)
    focus = -np.unique(curves[nodes["Camera_Focus"], "translation"][:, 2])[::-1]
    np.testing.assert_allclose(focus, EDIT.focus / (0.0254 if space == "source" else 1), rtol=1e-6)
    assert gltf.asset.extras["cuts"] == [10, 20]


@spaces
def test_usd_holds_each_actor_the_set_and_the_focus(tmp_path, space):
    pytest.importorskip("pxr", reason="needs the usd extra")
    from pxr import Usd, UsdSkel

    EDIT.save(path := tmp_path / "shot.usdc", space=space)
    stage = Usd.Stage.Open(str(path))
    last = stage.GetEndTimeCode()
    for name, actor in zip(("Ann", "Ben_Öz"), EDIT.actors, strict=True):
        query = UsdSkel.Cache().GetSkelQuery(UsdSkel.Skeleton(stage.GetPrimAtPath(f"/Shot/{name}/{name}_Skeleton")))
        found = np.array(query.ComputeJointSkelTransforms(last))[:, 3, :3]
        np.testing.assert_allclose(found, in_file(actor.positions[-1], space, 100), atol=1e-3)
    points = stage.GetAttributeAtPath("/Shot/Set.points").Get()
    np.testing.assert_allclose(points, in_file(EDIT.set.vertices, space, 100), atol=1e-4)
    focus = stage.GetAttributeAtPath("/Shot/Camera.focusDistance").Get(last)
    assert focus == pytest.approx(5 / (0.0254 if space == "source" else 0.01))


def test_fbx_holds_each_actor_the_set_and_the_focus(tmp_path):
    EDIT.save(tmp_path / "shot.fbx")
    fbx = Fbx(tmp_path / "shot.fbx")
    assert {"Ann Model", "Ben Öz Model", "Ann_shirt Material", "Ben Öz_shirt Material"} <= set(fbx.ids)
    np.testing.assert_allclose(fbx.joints(), 100 * EDIT.others[0].positions, atol=1e-3)
    np.testing.assert_allclose(fbx.objects[fbx.ids["Set Geometry"]]["Vertices"][1][0], 100 * EDIT.set.vertices.ravel())
    seen = EDIT.camera.to_view(fbx.keys("Camera_Focus Model", "Lcl Translation")[:, None] / 100)[:, 0]
    np.testing.assert_allclose(seen, np.outer(EDIT.focus, (0, 0, -1)), atol=1e-5)
    assert fbx.settings("Camera NodeAttribute")["FocusDistance"] == pytest.approx(300)


def test_a_shot_without_a_focus_is_focused_on_the_eyes(tmp_path):
    standing_shot((0, 1, 4)).save(tmp_path / "shot.glb")
    assert GLTF2.load(tmp_path / "shot.glb").cameras[0].extras["focus_distance"] == pytest.approx(4, abs=0.1)


SHOT_CAMERAS = {
    "1A": (0, 9, 0, 12),
    "Ann": (10, 19, 7, 22),
    "Shot 3": (20, 29, 17, 29),
}  # first and last frame, and key


def test_glb_and_fbx_have_a_named_camera_with_handles_for_each_shot(tmp_path):
    for name in ("shot.glb", "shot.fbx"):
        EDIT.save(tmp_path / name, handles=3, camera_only=True)
    gltf, fbx = GLTF2.load(tmp_path / "shot.glb"), Fbx(tmp_path / "shot.fbx")
    assert ([camera.name for camera in gltf.cameras], gltf.meshes) == (list(SHOT_CAMERAS), [])
    for name, (first, last, first_key, last_key) in SHOT_CAMERAS.items():
        node, model = [node.name for node in gltf.nodes].index(name), f"{name} Model"
        ticks = fbx.keys(model, "Lcl Translation", "X", "KeyTime")
        for marks, seconds, positions in (
            (gltf.nodes[node].extras, *(gltf_curves(gltf, end)[node, "translation"] for end in ("input", "output"))),
            (fbx.settings(model), ticks / 46_186_158_000, fbx.keys(model, "Lcl Translation") / 100),
        ):
            assert (marks["first_frame"], marks["last_frame"]) == (first, last)
            np.testing.assert_allclose(seconds[:, 0] * EDIT.fps, range(first_key, last_key + 1), atol=1e-4)
            own = positions[first - first_key : last + 1 - first_key]
            np.testing.assert_allclose(own, EDIT.camera.position[first : last + 1], atol=1e-5)


def test_usd_has_a_named_camera_with_handles_for_each_shot(tmp_path):
    usd = pytest.importorskip("pxr.Usd", reason="needs the usd extra")
    EDIT.save(tmp_path / "shot.usdc", shot_cameras=True, handles=3)
    stage = usd.Stage.Open(str(tmp_path / "shot.usdc"))
    cameras = [prim for prim in stage.Traverse() if prim.GetTypeName() == "Camera"]
    assert [prim.GetName() for prim in cameras] == ["_1A", "Ann_2", "Shot_3"], "the actor Ann keeps her name"
    for prim, (name, wanted) in zip(cameras, SHOT_CAMERAS.items(), strict=True):
        marks, times = prim.GetCustomData(), prim.GetAttribute("xformOp:translate").GetTimeSamples()
        assert (marks["name"], marks["first_frame"], marks["last_frame"], times[0], times[-1]) == (name, *wanted)
