"""SMPL rotations as research tools save them, in every container."""

import io
import pickle
import subprocess
import sys
from collections import defaultdict

import joblib
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_actors, inspect_motion, read_actors, read_motion

from .test_fuzz import EDITS, check, edited
from .test_numpy import npy, npz

FRAMES = 40
CAMERA = Rotation.from_euler("yx", [30, 165], degrees=True)


def walker(yaw=0.0, start=(0, 0, 0)):
    """(T, 72) rotation vectors and (T, 3) translations of a walk in a Y-up world, with the head turned 0.5 rad left."""
    swing, poses = 0.4 * np.sin(np.arange(FRAMES) / 4), np.zeros((FRAMES, 24, 3))
    poses[:, sk.LEFT_HIP, 0], poses[:, sk.RIGHT_HIP, 0], poses[:, 0, 1], poses[:, sk.HEAD, 1] = swing, -swing, yaw, 0.5
    poses[:, sk.LEFT_SHOULDER, 2], poses[:, sk.RIGHT_SHOULDER, 2] = -1.2, 1.2
    path = Rotation.from_euler("y", yaw).apply(np.arange(FRAMES)[:, None] * (0, 0, 0.04))
    return poses.reshape(FRAMES, 72), path + start + (0, 1.17, 0)


def turned(poses, trans, rotation, shift=0):
    """The root turns about the pelvis, which is not the model's origin."""
    root, pelvis = (rotation * Rotation.from_rotvec(poses[:, :3])).as_rotvec(), np.array([0, -0.23, 0.03])
    return np.hstack([root, poses[:, 3:]]), rotation.apply(trans + pelvis) - pelvis + shift


POSES, TRANS = walker()
MATRICES = Rotation.from_rotvec(POSES.reshape(-1, 3)).as_matrix().reshape(FRAMES, 24, 3, 3)


def wham(poses=POSES, trans=TRANS, seen=None, first=0):
    in_camera = turned(*(seen or (poses, trans)), CAMERA, (0, 1, 5))
    fields = {"pose": in_camera[0], "trans": in_camera[1], "pose_world": poses, "trans_world": trans}
    return fields | {"verts": np.zeros((FRAMES, 50, 3), np.float32), "frame_ids": first + np.arange(FRAMES)}


def dumped(value, dump=pickle.dump, **options):
    file = io.BytesIO()
    dump(value, file, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def truth(saved):
    return read_motion(saved(npz(poses=POSES, trans=TRANS), "truth.npz")).positions


def assert_same_walk(motion, truth, atol=1e-4):
    """The tools disagree on the height of the origin."""
    np.testing.assert_allclose(motion.positions - motion.positions[0, 0], truth - truth[0, 0], atol=atol)
    np.testing.assert_allclose(motion.gaze, np.tile([np.sin(0.5), 0, np.cos(0.5)], (FRAMES, 1)), atol=0.03)


@pytest.mark.parametrize("compress", [0, 3, ("gzip", 1), ("bz2", 1), ("xz", 1), ("lzma", 1)])
def test_wham_in_any_of_joblibs_compressions(saved, truth, compress):
    person = wham(first=15) | {"labels": np.array(["a", None]), "names": np.array(["x"]), "f": np.ones((3, 2)).T}
    content = dumped(defaultdict(dict, {np.int64(3): person}), joblib.dump, compress=compress)
    reading = inspect_motion(saved(content, "wham_output.pkl"))
    assert_same_walk(reading.motion, truth)
    assert (reading.recording.format, reading.motion.source.start) == ("WHAM", 0.5)
    assert "no frame rate" in reading.notes[0]


def test_wham_saved_again_as_npz_keeps_its_world(saved, truth):
    assert_same_walk(read_motion(saved(npz(**wham()), "a.npz")), truth)
    assert_same_walk(read_motion(saved(npz(**{"0": wham(), "K": np.eye(3)}), "a.npz")), truth)


def test_whams_people_are_put_where_the_camera_saw_them(saved, truth):
    """Each starts at the origin of a world of their own, and the second comes ten frames late."""
    second = walker(yaw=2.0, start=(1.5, 0, 2))
    people = {0: wham(), 4: wham(POSES, TRANS - (0, 0.4, 0), seen=second, first=10)}
    first, late = read_actors(saved(dumped(people, joblib.dump), "a.pkl"))
    expected = read_motion(saved(npz(poses=second[0], trans=second[1]), "b.npz"))
    assert len(first) == len(late) == FRAMES + 10 and first.floor == late.floor
    np.testing.assert_allclose(first.positions[:FRAMES], truth, atol=1e-4)
    np.testing.assert_allclose(late.positions[10:], expected.positions, atol=0.01)
    np.testing.assert_allclose(late.gaze[10:], expected.gaze, atol=1e-3)


@pytest.mark.parametrize("protocol", [0, 2, 3, 4, 5])
def test_aist_in_any_pickle_protocol(saved, truth, protocol):
    fields = {"smpl_poses": np.asfortranarray(POSES), "smpl_scaling": np.array([93.0]), "smpl_trans": 93 * TRANS}
    motion = read_motion(saved(dumped(fields | {"smpl_loss": 1.5}, protocol=protocol), "a.pkl"))
    assert_same_walk(motion, truth)
    assert motion.fps == 60


def test_edge_is_z_up_and_its_translation_is_the_pelvis(saved, truth):
    z_up, raised = Rotation.from_euler("x", 90, degrees=True), truth + np.array([0, 1, 0])
    joints = z_up.apply(raised[:, [*range(22), 20, 21]].reshape(-1, 3)).reshape(FRAMES, 24, 3)
    fields = {"smpl_poses": turned(POSES, TRANS, z_up)[0], "smpl_trans": joints[:, 0], "full_pose": joints}
    motion = read_motion(saved(dumped(fields), "a.pkl"))
    np.testing.assert_allclose(motion.positions, raised, atol=1e-6)
    assert motion.fps == 30


def test_motion_x_rows(saved, truth):
    rows = np.ones((FRAMES, 322))
    rows[:, :66], rows[:, 309:312] = POSES[:, :66], TRANS
    assert_same_walk(read_motion(saved(npy(rows), "a.npy")), truth)


@pytest.mark.parametrize(
    "fields",
    [
        {"poses": MATRICES, "trans": TRANS},
        {"pose": MATRICES.reshape(FRAMES, -1), "transl": TRANS.tolist()},
        {"global_orient": MATRICES[:, :1], "body_pose": MATRICES[:, 1:], "transl": TRANS[:, None]},
        {"global_orient": MATRICES[:, 0], "body_pose": POSES[:, 3:66], "transl": TRANS},
        {"poses_root_world": MATRICES[:, 0], "poses_body": list(MATRICES[:, 1:]), "trans_world": TRANS},
        {"root_orient": POSES[None, :, :3], "pose_body": POSES[None, :, 3:66], "trans": TRANS[None]},
        {"fps": 30, "result": {"smpl": {"poses": POSES.reshape(FRAMES, 24, 3), "trans": TRANS}}},
    ],
    ids=["matrices", "flat", "apart", "mixed", "early WHAM", "batch of one", "nested"],
)
def test_rotations_in_any_grouping(saved, truth, fields):
    assert_same_walk(read_motion(saved(npy(fields), "a.npy")), truth)


def test_a_cameras_axes_are_stood_up(saved):
    poses, trans = turned(POSES, TRANS, Rotation.from_euler("x", 175, degrees=True), (0, 1.5, 4))
    assert inspect_motion(saved(npz(poses=poses, trans=trans), "a.npz")).up == "-y"


def test_a_tilted_camera_is_levelled(saved, truth):
    poses, trans = turned(POSES, TRANS, Rotation.from_euler("x", 160, degrees=True), (0, 1.5, 4))
    path = saved(npz(poses=poses, trans=trans), "a.npz")
    reading = inspect_motion(path)
    positions = reading.motion.positions
    np.testing.assert_allclose(positions - positions[0, 0], truth - truth[0, 0], atol=0.07)
    assert "tilted by about" in reading.notes[1]
    assert np.ptp(read_motion(path, up="-y").positions[:, sk.PELVIS, 1]) > 0.5


def test_people_along_an_axis_or_under_keys(saved):
    people = [{"poses": poses, "trans": trans} for poses, trans in (walker(), walker(start=(2, 0, 0)))]
    stacked = {key: np.stack([person[key] for person in people]) for key in people[0]}
    for held in (stacked, people, {"person1": people[0], "person2": people[1], "mocap_framerate": 59.94}):
        first, second = read_actors(saved(dumped(held), "a.pkl"))
        np.testing.assert_allclose(second.positions - first.positions, np.tile([2, 0, 0], (FRAMES, 22, 1)), atol=1e-9)
    assert first.fps == 59.94
    (reading,) = inspect_actors(saved(dumped({"walk": people[0], "stroll": people[1]}), "a.pkl"))
    assert reading.choice("clip").alternatives == ("walk", "stroll") and "2 clips" in reading.notes[0]


def gvhmr(torch, dtype):
    """Its tensors are views of larger ones, and the camera's come first."""
    row = torch.tensor(np.hstack([np.ones((FRAMES, 5)), POSES, TRANS]), dtype=dtype)
    world = {"body_pose": row[None][0, :, 8:71], "global_orient": row[:, 5:8].T.contiguous().T, "transl": row[:, 77:]}
    world["betas"] = torch.nn.Parameter(torch.zeros(10)).expand(FRAMES, 10)
    camera = {key: value * 0 for key, value in world.items()}
    extra = {"K_fullimg": torch.eye(3), "net_outputs": {"pred_smpl_params_incam": camera, "mask": row > 0}}
    return {"smpl_params_incam": camera, "smpl_params_global": world} | extra


def test_gvhmr_in_any_type_and_container(saved, truth):
    torch = pytest.importorskip("torch")
    for dtype, atol in ((torch.float32, 1e-4), (torch.float64, 1e-4), (torch.float16, 3e-3), (torch.bfloat16, 0.02)):
        held = gvhmr(torch, dtype)
        old_format = dumped(held, torch.save, _use_new_zipfile_serialization=False)
        for content in (dumped(held, torch.save), old_format, dumped(held), dumped(held, joblib.dump)):
            reading = inspect_motion(saved(content, "hmr4d_results.pt"))
            assert_same_walk(reading.motion, truth, atol)
            assert reading.recording.format == "GVHMR"
    script = "import sys, aesop; aesop.read_motion(sys.argv[1]); assert not {'torch', 'joblib'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script, saved(dumped(held, torch.save), "a.pt")], check=True)


def test_a_pickle_that_unfolds_without_end_is_refused(saved, refused):
    rows = [0.5] * 3
    for _ in range(8):
        rows = [rows] * 50
    refused(saved(dumped({"joints": rows}), "a.pkl"), "more than the limit")
    loop = {}
    loop["again"] = loop
    refused(saved(dumped(loop), "a.pkl"), "holds no motion")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dumped(wham(), joblib.dump)[:-900], "cut or damaged"),
        (dumped(wham(), joblib.dump, compress=3)[:-90], "cut short"),
        (b'\x04"M\x18 and so on', "LZ4"),
        (dumped({"poses": MATRICES[..., :2].reshape(FRAMES, 144)}), "not rotation vectors or matrices"),
        (dumped({"smpl_poses": POSES, "smpl_trans": TRANS, "smpl_scaling": 0}), "not a positive number"),
        (dumped({"body_pose": POSES[:, 3:]}), "no root rotation"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_result_gets_its_cause(saved, refused, content, cause):
    refused(saved(content, "a.pkl"), cause)


@pytest.mark.filterwarnings("error")
@given(edits=EDITS)
def test_a_damaged_dump_gives_a_motion_or_one_line(saved, edits):
    person = {key: value[:3].astype(np.float16) for key, value in wham().items() if key != "verts"}
    content = dumped({0: person}, joblib.dump)
    check(saved(edited(content, [(place, len(added), added) for place, _, added in edits]), "a.pkl"))
