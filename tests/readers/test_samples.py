"""Files from other people's exporters."""

from importlib.util import find_spec

import numpy as np
import pytest

from aesop.geometry.arrays import unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import facing
from aesop.io.readers import inspect_motion, read_motion

# The up axis, the rate, the frames, and the names of the left wrist and the head.
SAMPLES = {
    "bvh_cmu_walk.bvh": ("y", 120, 524, "LeftHand", "Head"),
    "bvh_daz.bvh": ("y", 120, 592, "lHand", "head"),
    "bvh_fair_dab.bvh": ("z", 30, 339, "LeftHand", "Head"),
    "bvh_mdm_converted.bvh": ("y", 24, 120, "L_Elbow (end)", "Neck (end)"),
    "bvh_mixamo.bvh": ("y", 60, 250, "mixamorig:LeftHand", "mixamorig:Head"),
    "bvh_perception_neuron.bvh": ("y", 125, 2156, "LeftHand", "Head"),
    "bvh_physics_metres.bvh": ("y", 60, 182, "lWrist", "torso_head"),
    "bvh_rokoko.bvh": ("y", 100, 1007, "LeftHand", "Head"),
    "bvh_xsens_style.bvh": ("y", 120, 61, "LeftWrist", "Head"),
    "fbx_blender_cmu.fbx": ("y", 30, 110, "lHand", "head"),
    "fbx_ozz_jog.fbx": ("y", 30, 25, "Lefthand", "Head"),
    "glb_mesh2motion.glb": ("y", 24, 30, "DEF-hand.L", "DEF-head"),
    "gltf_cesium_man.gltf": ("y", 24, 49, "", ""),
    "npy_humanml3d_263.npy": ("y", 20, 170, "left_wrist", "head"),
    "npy_humanml3d_joints.npy": ("y", 20, 170, "left_wrist", "head"),
    "npy_mdm_results_PICKLED.npy": ("y", 20, 196, "left_wrist", "head"),
    "npz_kimodo_soma.npz": ("y", 30, 150, "LeftHand", "Head"),
    "vrma_original_01.vrma": ("y", 118, 709, "J_Bip_L_Hand", "J_Bip_C_Head"),
}


@pytest.fixture
def folder(shared_data):
    return shared_data / "motion-files"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_human_file_needs_no_options(folder, name):
    if name.endswith(".fbx") and find_spec("pufbx") is None:
        pytest.skip("the fbx extra is not installed")
    reading = inspect_motion(folder / name)
    motion, positions = reading.motion, reading.motion.positions
    wrist, head = (reading.recording.names[reading.mapping.joints[joint]] for joint in (sk.LEFT_WRIST, sk.HEAD))
    assert (reading.up, motion.fps, len(motion), wrist, head) == SAMPLES[name]
    assert 1.3 < motion.stature < 1.9 and abs(motion.floor) < 0.1
    assert np.linalg.norm(positions - positions[:, sk.PARENTS], axis=-1)[:, 1:].min() > 0.01
    ankles, feet = positions[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]], positions[:, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]
    planted_toes = unit(feet - ankles)[np.arange(len(motion)), ankles[:, :, 1].argmin(axis=1)]
    assert (planted_toes * facing(positions)).sum(axis=1).mean() > 0.3  # with the sides swapped it would face backwards
    assert np.linalg.norm(positions[1] - positions[0], axis=-1).mean() * motion.fps < 4  # no jump from a T-pose


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".bvh")])
def test_the_mapping_survives_the_loss_of_every_name(folder, saved, name):
    lines = (folder / name).read_text().splitlines()
    text = "\n".join("JOINT x" if line.split()[:1] == ["JOINT"] else line for line in lines)
    assert inspect_motion(saved(text)).mapping.joints == inspect_motion(folder / name).mapping.joints


def test_humanml3d_features_decode_to_the_published_joints(folder):
    decoded = read_motion(folder / "npy_humanml3d_263.npy").positions
    np.testing.assert_allclose(decoded, np.load(folder / "npy_humanml3d_joints.npy"), atol=1e-4)


def test_a_fox_and_a_hand_are_refused_with_the_cause(folder, refused):
    for clip in (None, "Sit", "Howl"):
        refused(folder / "nonhuman_fox.glb", "four-legged", clip=clip)
    refused(folder / "nonhuman_hand_only.bvh", "legs and arms")
