import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from aesop.io.readers import read_motion

from . import rigs
from .rigs import bvh_text, human


def assert_follows_the_head(motion, rig):
    assert (motion.gaze * rig.world()[1]["head"].apply([0, 0, 1])).sum(axis=1).min() > 0.999


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_head_that_looks_aside_throughout(saved, monkeypatch, up):
    monkeypatch.setitem(rigs.WALK, "head", ((10, 50, 0), (6, 10, 2)))
    rig = human(rigs.tips)
    assert_follows_the_head(read_motion(saved(bvh_text(rig, up=up))), rig)
    assert_follows_the_head(read_motion(saved(rigs.Gltf(rig, up=up).bake().glb(), "a.glb")), rig)
    assert read_motion(saved(bvh_text(rig)), start=0.2).gaze.shape == (14, 3)


def without_rest_pose(rig, head_axes):
    """A glTF file whose nodes hold only their animation, and whose head has its own axes."""
    gltf = rigs.Gltf(rig)
    for index, (name, *rest, turns) in enumerate(gltf.joints):
        gltf.document["nodes"][index]["translation"] = [0, 0.1, 0]
        gltf.joints[index] = (name, *rest, turns * head_axes if name == "head" else turns)
    return gltf.bake().glb()


def test_without_a_rest_pose_the_nearest_of_the_heads_axes_is_taken_or_none(saved):
    rig = human()
    assert_follows_the_head(
        read_motion(saved(without_rest_pose(rig, Rotation.from_euler("yx", [90, 90], degrees=True)), "a.glb")), rig
    )
    assert read_motion(saved(without_rest_pose(rig, Rotation.from_euler("y", 45, degrees=True)), "a.glb")).gaze is None


def test_a_head_that_spins_is_not_believed(saved, monkeypatch):
    monkeypatch.setitem(rigs.WALK, "head", ((0, 0, 0), (0, 170, 0)))
    assert read_motion(saved(rigs.Gltf(human(rigs.tips, frames=32)).bake().glb(), "a.glb")).gaze is None


def test_positions_alone_give_none():
    assert read_motion(np.array(human().truth())).gaze is None
