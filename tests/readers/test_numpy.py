import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_motion
from aesop.io.readers.formats.skeleton_layouts import SKELETON_LAYOUTS

from . import rigs
from .rigs import LIMBS, human

WALK = human().truth()


def npy(value):
    file = io.BytesIO()
    np.save(file, value)
    return file.getvalue()


def npz(**fields):
    file = io.BytesIO()
    np.savez_compressed(file, **fields)
    return file.getvalue()


@pytest.mark.parametrize(
    "array", [WALK, WALK[None], WALK.transpose(1, 2, 0)[None], WALK.tolist(), np.asfortranarray(WALK)]
)
def test_joint_arrays_come_through_unchanged(saved, array):
    for motion in (
        read_motion(array),
        read_motion(saved(npy(array), "a.npy")),
        read_motion(saved(npz(arr_0=array), "a.npz")),
    ):
        np.testing.assert_array_equal(motion.positions, WALK)
        assert motion.fps == 20


def test_the_callers_array_is_left_alone():
    array = np.concatenate([[sk.REST_POSE], WALK])
    read_motion(array)
    np.testing.assert_array_equal(array[0], sk.REST_POSE)


def test_22_joints_in_another_order_are_not_taken_for_smpl():
    order = [sk.JOINT_NAMES.index(name) for name in rigs.ordered(human().parents)]
    np.testing.assert_array_equal(read_motion(WALK[:, order]).positions[:, LIMBS], WALK[:, LIMBS])


def test_left_handed_joints_get_their_sides_from_the_body():
    np.testing.assert_array_equal(read_motion(WALK * (-1, 1, 1)).positions, WALK[:, sk.MIRRORED] * (-1, 1, 1))


def test_kimodos_full_skeleton(saved):
    ours = {
        "Hips": "pelvis",
        "Spine1": "spine1",
        "Spine2": "spine2",
        "Chest": "spine3",
        "Neck1": "neck",
        "Head": "head",
    }
    parts = {"Shoulder": "collar", "Arm": "shoulder", "ForeArm": "elbow", "Hand": "wrist", "Leg": "hip", "Shin": "knee"}
    for side in ("Left", "Right"):
        ours |= {side + a: f"{side.lower()}_{b}" for a, b in (parts | {"Foot": "ankle", "ToeBase": "foot"}).items()}
    joints = []
    for name, parent in SKELETON_LAYOUTS[77]:
        joints.append(WALK[:, sk.JOINT_NAMES.index(ours[name])] if name in ours else joints[parent] + (0, 0.02, 0))
    assert [name for name, _ in SKELETON_LAYOUTS[77]].index("LeftLeg") == 67
    motion = read_motion(saved(npz(posed_joints=np.stack(joints, axis=1)), "a.npz"))
    np.testing.assert_array_equal(motion.positions[:, [*LIMBS, sk.HEAD]], WALK[:, [*LIMBS, sk.HEAD]])
    assert motion.fps == 30


def smpl_fields(root, joints):
    """Four frames of a body that raises its left arm straight up."""
    poses = np.zeros((4, joints, 3))
    poses[:, 0], poses[:, sk.LEFT_SHOULDER] = root.as_rotvec(), (0, 0, np.pi / 2)
    return poses.reshape(4, -1), root.apply([0, 0.93, 0]) + np.array([0, 0.23, 0]) + np.arange(4)[:, None] * (
        0.02,
        0,
        0,
    )


def amass():
    poses, trans = smpl_fields(Rotation.from_euler("x", 90, degrees=True), 52)
    return {"poses": poses, "trans": trans, "mocap_framerate": 120.0, "gender": np.array("female", dtype=object)}


def amass_smpl_x():
    poses, trans = smpl_fields(Rotation.from_euler("x", 90, degrees=True), 55)
    return {"root_orient": poses[:, :3], "pose_body": poses[:, 3:66], "trans": trans, "mocap_frame_rate": 60}


def hy_motion():
    poses, trans = smpl_fields(Rotation.identity(), 52)
    return {"poses": poses, "trans": trans, "Rh": poses[:, :3]}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [(amass, ("AMASS", "z", 120)), (amass_smpl_x, ("AMASS", "z", 60)), (hy_motion, ("HY-Motion", "y", 30))],
)
def test_smpl_rotations(saved, fields, expected):
    reading = inspect_motion(saved(npz(**fields()), "a.npz"))
    motion, pose = reading.motion, reading.motion.positions[0]
    assert (reading.recording.format, reading.up, motion.fps) == expected
    assert pose[sk.LEFT_WRIST, 1] > pose[sk.HEAD, 1] > pose[sk.RIGHT_WRIST, 1]
    assert pose[sk.LEFT_HIP, 0] > pose[sk.RIGHT_HIP, 0] and pose[sk.LEFT_FOOT, 2] > pose[sk.LEFT_ANKLE, 2]
    assert (motion.floor, motion.stature) == (pytest.approx(0, abs=0.03), pytest.approx(1.75, abs=0.1))
    np.testing.assert_allclose(motion.positions[3] - pose, np.tile([0.06, 0, 0], (22, 1)), atol=1e-9)


def mdm_results():
    batch = np.stack([WALK, WALK + np.eye(3)[0]]).transpose(0, 2, 3, 1).astype(np.float32)
    return {"motion": batch, "text": ["a man walks", "a woman strolls"], "lengths": np.array([20, 9]), "num_samples": 2}


def test_mdm_results_hold_a_clip_for_each_sample(saved):
    path = saved(npy(mdm_results()), "results.npy")
    np.testing.assert_allclose(read_motion(path).positions, WALK, atol=1e-6)
    np.testing.assert_allclose(read_motion(path, clip="woman").positions, WALK[:9] + np.eye(3)[0], atol=1e-6)


def test_a_pickle_is_never_run(tmp_path, saved, refused):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    assert len(read_motion(saved(npy(mdm_results() | {"hint": Trap()}), "a.npy"))) == 20
    refused(saved(npy({"motion": Trap()}), "a.npy"), "holds no motion")
    refused(saved(npy(np.array([Trap()])), "a.npy"), "never run")
    refused(saved(pickle.dumps(Trap()), "a.npy"), "never run")
    refused(saved(pickle.dumps({"poses": Trap()}), "a.pkl"), "holds no motion")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy(WALK)[:-8], "cut short"),
        (npy(WALK).replace(b"(20, 22, 3), }        ", b"(1000000000, 22, 3), }"), "cut short"),
        (npy(np.ones((2, 900, 3))), "limit without a hierarchy"),
        (npy(WALK[:0]), "no frames"),
        (npy(WALK[:, :, :2]), "its shape is"),
        (npy(np.where(np.arange(20)[:, None, None] == 7, np.inf, WALK)), "frame 8 has a joint position that is out"),
        (npy(WALK.astype(str)), "not an array of real numbers"),
        (npy(np.zeros((5, 22, 3))), "joints are all missing"),
        (npy(np.ones((5, 22, 3))), "not a human's"),
        (npy(np.random.default_rng(0).normal(size=(50, 22, 3))), "not a human's"),
        (npy(np.random.default_rng(0).normal(size=(50, 263))), "standardised"),
        (npy(mdm_results())[:-60], "cut or damaged"),
        (npz(**amass())[:-60], "cut or damaged"),
        (npz(**amass() | {"trans": np.zeros((3, 3))}), "4 poses but 3 translations"),
        (npz(poses=np.zeros((4, 48))), "not SMPL's"),
        (npz(weights=np.zeros(3)), r"among its keys \(weights\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(saved, refused, content, cause):
    refused(saved(content, "a.npz" if content.startswith(b"PK") else "a.npy"), cause)
