import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_motion
from aesop.io.readers.rates import rate_of_keys

from . import rigs
from .rigs import Gltf, human

RIG = human(rigs.tips, frames=8, fps=24)


def test_text_binary_and_a_buffer_beside_the_file(saved):
    gltf = Gltf(RIG, start=1 / 24).bake()
    saved(gltf.binary, "key frames.bin")
    for path in (
        saved(gltf.glb(), "a.glb"),
        saved(gltf.text(), "a.gltf"),
        saved(gltf.text("key%20frames.bin"), "b.gltf"),
    ):
        motion = read_motion(path)
        np.testing.assert_allclose(motion.positions, RIG.truth(), atol=1e-4)
        assert (motion.fps, motion.source.start) == (24, pytest.approx(1 / 24))


def test_a_parent_matrix_turns_and_scales_the_rig(saved):
    gltf = Gltf(RIG, unit=0.01, up="z").bake()
    gltf.document["nodes"].append(
        {"children": [0], "matrix": [0.01, 0, 0, 0, 0, 0, -0.01, 0, 0, 0.01, 0, 0, 2, 0, 0, 1]}
    )
    motion = read_motion(saved(gltf.glb(), "a.glb"))
    np.testing.assert_allclose(motion.positions, RIG.truth() + np.array([2, 0, 0]), atol=1e-4)
    assert motion.source.unit == 1


def test_a_stated_unit_and_axis_that_are_wrong_give_way(saved):
    motion = read_motion(saved(Gltf(RIG, unit=0.01, up="z").bake().glb(), "a.glb"))
    np.testing.assert_allclose(motion.positions, RIG.truth(), atol=1e-4)


def test_the_first_clip_with_a_moving_body_is_read_unless_another_is_asked_for(saved, refused):
    gltf = Gltf(RIG).bake("TPose", slice(1))
    gltf.clip("Camera", [(3, "translation", [0, 1], gltf.accessor(np.eye(3)[:2]), "LINEAR")])
    path = saved(gltf.bake("Rig|Walk").bake("Rig|Step", slice(3)).glb(), "a.glb")
    assert [len(read_motion(path, clip=clip)) for clip in (None, "TPose", 3, "3", "step")] == [8, 1, 3, 3, 3]
    refused(path, "several of its clips: 0 'TPose', 1 'Camera'", clip="Rig")


@pytest.mark.parametrize(
    ("interpolation", "values", "curve"),
    [
        ("LINEAR", [0, 1], lambda t: t),
        ("STEP", [0, 0.03], lambda t: 0.03 * (t == 1)),
        ("CUBICSPLINE", [9, 0, 0, 3, 1, 9], lambda t: t**3),
    ],
)
def test_sparse_keys_are_interpolated(saved, interpolation, values, curve):
    gltf = Gltf(RIG)
    gltf.clip("", [(0, "translation", [0, 1], gltf.accessor([(x, 0.9, 0) for x in values]), interpolation)])
    pelvis = read_motion(saved(gltf.glb(), "a.glb")).positions[:, sk.PELVIS]
    np.testing.assert_allclose(pelvis[:, 0], curve(np.arange(31) / 30), atol=1e-6)


def test_quantised_rotations_turn_evenly_and_the_short_way(saved):
    gltf = Gltf(RIG)
    keys = np.rint(32767 * Rotation.from_euler("y", [[0], [150]], degrees=True).as_quat() * [[1], [-1]])
    gltf.clip("", [(0, "rotation", [0, 1], gltf.accessor(keys, "<i2", 5122, normalized=True), "LINEAR")])
    wrist = read_motion(saved(gltf.glb(), "a.glb")).positions[:, sk.LEFT_WRIST]
    np.testing.assert_allclose(np.degrees(np.arctan2(-wrist[:, 2], wrist[:, 0])), np.arange(31) * 5, atol=0.02)


def test_a_sparse_accessor(saved):
    gltf = Gltf(RIG)
    indices, values = gltf.accessor([1], "<u4", 5125), gltf.accessor([(0.5, 0, 0)])
    sparse = {"count": 1, "indices": {"bufferView": indices, "componentType": 5125}, "values": {"bufferView": values}}
    gltf.document["accessors"].append({"componentType": 5126, "count": 2, "type": "VEC3", "sparse": sparse})
    gltf.clip("", [(0, "translation", [0, 1], 2, "LINEAR")])
    assert read_motion(saved(gltf.glb(), "a.glb")).positions[-1, sk.PELVIS].tolist() == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("times", "fps"),
    [
        (np.arange(709) / 118, 118),
        (np.arange(300) * 1001 / 30000, 30000 / 1001),
        (np.round(np.arange(50) / 30, 3), 30),
        (np.array([1, 6, 13, 25]) / 24, 24),
        (np.array([0, 0.5, 2]), 30),
        (np.array([0.7]), 30),
        (np.arange(200) / 60 + np.random.default_rng(0).uniform(0, 0.005, 200), 60),
    ],
)
def test_the_rate_of_keys(times, fps):
    assert rate_of_keys(times.astype(np.float32).astype(float)) == fps


def test_a_vrm_bone_map_is_followed(saved):
    gltf = Gltf(RIG).bake()
    crown = [node["name"] for node in gltf.document["nodes"]].index("crown")
    gltf.document["extensions"] = {"VRMC_vrm_animation": {"humanoid": {"humanBones": {"head": {"node": crown}}}}}
    assert inspect_motion(saved(gltf.glb(), "a.vrma")).mapping.joints[sk.HEAD] == crown


@pytest.mark.parametrize(
    "uri", ["../keys.bin", "%2e%2e/keys.bin", "..\\keys.bin", "{outside}", "file://{outside}", "link.bin"]
)
def test_a_buffer_outside_the_folder_is_not_read(tmp_path, refused, uri):
    gltf, outside, folder = Gltf(RIG).bake(), tmp_path / "keys.bin", tmp_path / "model"
    outside.write_bytes(gltf.binary)
    folder.mkdir()
    (folder / "link.bin").symlink_to(outside)
    (folder / "a.gltf").write_text(gltf.text(uri.format(outside=outside)))
    refused(folder / "a.gltf", "outside the file's folder")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda document: document["nodes"][5]["children"].append(0), "cyclic"),
        (lambda document: document["nodes"][5]["children"].append(1), "two parents"),
        (lambda document: document["nodes"][5]["children"].append(-1), "refers to node -1"),
        (lambda document: document["nodes"][5].update(scale=[1, float("nan"), 1]), "3 finite numbers"),
        (lambda document: document["accessors"][0].update(count=10**9), "limit"),
        (lambda document: document["accessors"][0].update(count=9), "outside its buffer"),
        (lambda document: document["accessors"][0].update(count=7), "8 times for 7 values"),
        (lambda document: document["bufferViews"][0].update(extensions={"EXT_meshopt_compression": {}}), "meshopt"),
        (lambda document: document.pop("animations"), "no animation"),
        (lambda document: document.pop("accessors"), "'accessors' is missing"),
        (lambda document: document["asset"].update(version="1.0"), "version 2"),
    ],
)
def test_a_bad_document_gets_its_cause(saved, refused, damage, cause):
    gltf = Gltf(RIG).bake()
    damage(gltf.document)
    refused(saved(gltf.glb(), "a.glb"), cause)


def test_cut_files_and_endless_clips_are_refused(saved, refused):
    gltf = Gltf(RIG).bake()
    refused(saved(gltf.glb()[:-40], "a.glb"), "cut short")
    refused(saved(gltf.text()[:-40], "a.gltf"), "not valid glTF")
    refused(saved(gltf.text("absent.bin"), "a.gltf"), "'absent.bin' is missing")
    gltf.clip("endless", [(0, "translation", [0, 1e8], gltf.accessor(np.eye(3)[:2]), "LINEAR")])
    refused(saved(gltf.glb(), "a.glb"), "limit", clip="endless")


def test_a_cameras_keys_do_not_set_the_rate(saved):
    gltf = rigs.Gltf(rigs.human()).bake()
    gltf.document["nodes"].extend([{"name": "camera", "children": [23]}, {"name": "focus"}])
    times = np.sort([*gltf.times, 0.199, 0.399])
    gltf.clip("", [(22, "translation", times, gltf.accessor(np.outer(times, [1, 0, 0])), "LINEAR")])
    body, camera = gltf.document["animations"][0], gltf.document["animations"].pop()
    for node in (22, 23):
        body["channels"].append({"sampler": len(body["samplers"]), "target": {"node": node, "path": "translation"}})
    body["samplers"] += camera["samplers"]
    motion = read_motion(saved(gltf.glb(), "a.glb"))
    assert (motion.fps, len(motion)) == (30, 20)
