"""Keypoints as pose estimators write them, and markers in TRC files."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.geometry.arrays import unit
from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_actors, read_motion

from .rigs import LIMBS, human
from .test_fuzz import EDITS, check, edited
from .test_numpy import npz


def face(rig):
    rig.add("nose", "head", (0, 0.045, 0.1))
    rig.add("top", "head", (0, 0.17, 0))
    rig.add("mid", "spine3", (0, 0.14, 0))
    for side, x in (("left", 1), ("right", -1)):
        rig.add(f"{side}_eye", "head", (0.03 * x, 0.075, 0.08))
        rig.add(f"{side}_ear", "head", (0.07 * x, 0.06, 0))


RIG = human(face, frames=60)
PLACES, TURNS = RIG.world()
WALK, GAZE = RIG.truth(), TURNS["head"].apply([0, 0, 1])
ORDERS = {
    "coco": "nose Leye Reye Lear Rear Lshoulder Rshoulder Lelbow Relbow Lwrist Rwrist Lhip Rhip Lknee Rknee "
    "Lankle Rankle",
    "h36m": "pelvis Rhip Rknee Rankle Lhip Lknee Lankle spine2 neck nose top Lshoulder Lelbow Lwrist Rshoulder Relbow "
    "Rwrist",
    "body-25": "nose mid Rshoulder Relbow Rwrist Lshoulder Lelbow Lwrist pelvis Rhip Rknee Rankle Lhip Lknee Lankle "
    "Reye Leye Rear Lear Lfoot Lfoot Lankle Rfoot Rfoot Rankle",
    "mediapipe": "nose Leye Leye Leye Reye Reye Reye Lear Rear nose nose Lshoulder Rshoulder Lelbow Relbow "
    + "Lwrist Rwrist " * 4
    + "Lhip Rhip Lknee Rknee Lankle Rankle Lankle Rankle Lfoot Rfoot",
}


def points(order):
    return np.stack([PLACES[word.replace("L", "left_").replace("R", "right_")] for word in order.split()], axis=1)


def errors(motion, joints=LIMBS, scale=1):
    return np.linalg.norm(motion.positions[:, joints] / (motion.source.unit * scale) - WALK[:, joints], axis=-1)


@pytest.mark.parametrize("layout", ORDERS)
def test_clean_keypoints_keep_their_limbs_and_gain_a_head(layout):
    reading = inspect_motion(points(ORDERS[layout]))
    motion = reading.motion
    assert (reading.choice("layout").value, motion.fps) == (layout, 30)
    assert errors(motion).max() < 1e-9 and errors(motion, [sk.HEAD, sk.NECK, sk.PELVIS]).max() < 0.03
    assert motion.gaze is None if layout == "h36m" else (motion.gaze * GAZE).sum(axis=1).min() > 0.999


@settings(max_examples=20)
@given(
    layout=st.sampled_from(list(ORDERS)),
    noise=st.sampled_from([0.01, 0.04]),
    scale=st.sampled_from([1, 0.6, 310, 1000]),
    lost_as=st.sampled_from(["NaN", "zeros", "confidence"]),
    seed=st.integers(0, 99),
)
def test_noisy_keypoints_with_gaps_y_down_and_no_unit(layout, noise, scale, lost_as, seed):
    rng, clean = np.random.default_rng(seed), points(ORDERS[layout])
    noisy = scale * (clean + rng.normal(0, noise, clean.shape)) * (1, -1, -1)
    lost = rng.random(clean.shape[:2]) < 0.04
    lost[0], lost[30:32] = False, True
    noisy[lost] = {"NaN": np.nan, "zeros": 0, "confidence": scale}[lost_as]
    if lost_as == "confidence":
        noisy = np.dstack([noisy, np.where(lost, 0.02, 0.9)])
    reading = inspect_motion(noisy)
    assert (reading.up, reading.choice("layout").value) == ("-y", layout) and 1.6 < reading.motion.stature < 1.9
    assert (
        errors(reading.motion, scale=scale).mean() < 0.005 + noise and errors(reading.motion, scale=scale).max() < 0.2
    )
    assert "filled in" in " ".join(reading.notes) and "smoothed" in " ".join(reading.notes)


def test_noisy_joints_in_smpls_order_are_not_refused():
    assert errors(read_motion(WALK + np.random.default_rng(0).normal(0, 0.04, WALK.shape))).mean() < 0.05


def test_hands_after_the_body_are_passed_over():
    assert errors(read_motion(points(ORDERS["body-25"] + " Lwrist" * 21 + " Rwrist" * 21))).max() < 1e-9


def test_flat_rows_are_unfolded_and_pixels_with_a_confidence_refused(refused):
    coco = points(ORDERS["coco"])
    assert errors(read_motion(coco.reshape(60, 51))).max() < 1e-9
    refused(np.dstack([400 * coco[..., :2], np.random.default_rng(0).random((60, 17))]), "in 3D")


def test_legs_listed_the_other_way_round_do_not_twist_the_body():
    assert errors(read_motion(points(ORDERS["h36m"])[:, [0, 4, 5, 6, 1, 2, 3, *range(7, 17)]])).max() < 1e-9


def test_a_joint_map_corrects_a_layout_or_replaces_it():
    coco = points(ORDERS["coco"])
    np.testing.assert_array_equal(read_motion(coco, joint_map={"head": 0}).positions[:, sk.HEAD], PLACES["nose"])
    np.testing.assert_array_equal(read_motion(coco, joint_map={"left_wrist": 10}).positions[:, 4], WALK[:, 5])
    rng = np.random.default_rng(0)
    order = rng.permutation(17)
    names = [word.replace("L", "left_").replace("R", "right_") for word in np.array(ORDERS["coco"].split())[order]]
    joint_map = {name: index for index, name in enumerate(names) if name in sk.JOINT_NAMES}
    assert errors(read_motion(coco[:, order] + rng.normal(0, 0.02, coco.shape), joint_map=joint_map)).mean() < 0.03


def test_a_squat_about_pinned_hips_keeps_its_feet_down():
    squat = points(ORDERS["h36m"]) - PLACES["pelvis"][:, None]
    squat[:, [3, 6], 1] += 0.2 * np.sin(np.linspace(0, np.pi, 60))[:, None]
    motion = read_motion(squat)
    assert np.ptp(motion.positions[..., 1].min(axis=1)) < 0.03 < 0.15 < np.ptp(motion.positions[:, sk.PELVIS, 1])


def test_aists_keypoints_are_at_60_fps(saved):
    coco = 100 * points(ORDERS["coco"])
    motion = read_motion(saved(npz(keypoints3d=coco * np.nan, keypoints3d_optim=coco), "a.npz"))
    assert motion.fps == 60 and errors(motion, scale=100).max() < 1e-9


def test_frames_with_nobody_are_trimmed_filled_or_refused(refused):
    def without(frames, joints=slice(None)):
        walk = WALK.copy()
        walk[frames, joints] = np.nan
        return walk

    assert errors(read_motion(without([7], [sk.LEFT_KNEE]))).max() < 0.01
    late = read_motion(without(slice(10)))
    assert (len(late), late.source.start) == (50, 0.5)
    refused(without(slice(10, 40)), "missing from 0.5 to 2 s.*--start")
    assert len(read_motion(without(slice(10, 40)), start=2)) == 20
    legless = points(ORDERS["coco"])
    legless[:, 15:] = 0
    refused(legless, "no frame shows the actor's left_ankle, right_ankle|not a human's")


def trc(markers, scale=1.0, units="m"):
    rows = scale * np.hstack(list(markers.values()))
    lines = [
        "PathFileType\t4\t(X/Y/Z)\twalk.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames",
        f"30.00\t30.00\t{len(rows)}\t{len(markers)}\t{units}\t30\t1\t{len(rows)}",
        "Frame#\tTime\t" + "\t\t\t".join(markers) + "\t\t",
        "\t\t" + "\t".join(f"X{n}\tY{n}\tZ{n}" for n in range(1, len(markers) + 1)),
        "",
        *(
            "\t".join([str(n + 1), f"{n / 30:.3f}", *(f"{x:.5f}".replace("nan", "") for x in row)])
            for n, row in enumerate(rows)
        ),
    ]
    return "\n".join(lines) + "\n"


def sided(**parts):
    return {
        f"{side[0].upper()}{name}": PLACES[f"{side}_{part}"]
        for side in ("right", "left")
        for name, part in parts.items()
    }


POSE2SIM = sided(
    Hip="hip", Knee="knee", Ankle="ankle", BigToe="foot", Shoulder="shoulder", Elbow="elbow", Wrist="wrist"
)
POSE2SIM |= {"Neck": PLACES["mid"], "Head": PLACES["top"], "Nose": PLACES["nose"]}


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\t\r\n"),
        lambda text: text.replace("\t", ","),
        lambda text: text.replace("\t", ";").replace(".", ","),
        lambda text: text.replace("\t", "  "),
    ],
    ids=["plain", "Windows", "commas", "decimal commas", "spaces"],
)
def test_pose2sims_trc_has_no_pelvis(saved, edit):
    reading = inspect_motion(saved(edit(trc(POSE2SIM)), "a.trc"))
    assert (reading.motion.fps, reading.notes) == (30, ())
    assert errors(reading.motion).max() < 1e-4 and errors(reading.motion, [sk.PELVIS, sk.HEAD]).max() < 0.03


def test_added_skin_markers_yield_to_the_joints(saved):
    added = {f"{side}_{part}_study": PLACES["pelvis"] for side in "rL" for part in ("knee", "mknee", "shoulder")}
    assert errors(read_motion(saved(trc(POSE2SIM | added), "a.trc"))).max() < 1e-4


def test_empty_cells_and_missing_rows_are_gaps(saved):
    wrist = np.where(np.arange(60)[:, None] == 9, np.nan, POSE2SIM["RWrist"])
    lines = trc(POSE2SIM | {"RWrist": wrist}, 1000, "mm").splitlines(keepends=True)
    motion = read_motion(saved("".join(lines[:30] + lines[31:]), "a.trc"))
    assert errors(motion, scale=1000).max() < 0.02


def test_markers_on_the_skin(saved):
    def at(joint, *offset):
        return PLACES[joint] + TURNS[joint].apply(offset)

    markers = {}
    for side, x in (("left", 1), ("right", -1)):
        own = {"ASI": at("pelvis", 0.12 * x, 0.05, 0.08), "PSI": at("pelvis", 0.05 * x, 0.07, -0.09)}
        own |= {"KNE": at(f"{side}_knee", 0.05 * x, 0, 0), "ANK": at(f"{side}_ankle", 0.04 * x, 0, 0)}
        own |= {"TOE": at(f"{side}_foot", 0, 0.02, 0), "SHO": at(f"{side}_shoulder", 0, 0.04, 0)}
        own |= {"ELB": at(f"{side}_elbow", 0, 0.03, 0), "WRA": at(f"{side}_wrist", 0, 0, 0.03)}
        own |= {"FHD": at("head", 0.06 * x, 0.1, 0.08), "BHD": at("head", 0.06 * x, 0.1, -0.08)}
        markers |= {side[0].upper() + name: path for name, path in own.items()}
    both = {
        f"{name}:{key}": path + x
        for name, x in (("Ann", 0), ("Ben", np.array([2, 0, 0])))
        for key, path in markers.items()
    }
    ann, ben = read_actors(saved(trc(both, 1000, "mm"), "a.trc"))
    assert (ann.name, ben.name) == ("Ann", "Ben") and errors(ann, range(22), 1000).max() < 0.08
    assert (unit(ann.gaze) * GAZE).sum(axis=1).min() > 0.999


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (trc(POSE2SIM)[:-200], "cut short"),
        (trc(POSE2SIM).replace("\n9\t", "\nnine\t"), "line 15 holds something other"),
        (trc(POSE2SIM).replace("30.00", "0"), "--source-fps"),
        (trc({name: path for name, path in POSE2SIM.items() if "Elbow" not in name}), "no marker for the left_elbow"),
        ("PathFileType", "no line names the DataRate"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_trc_gets_its_cause(saved, refused, content, cause):
    refused(saved(content, "a.trc"), cause)


@pytest.mark.filterwarnings("error")
@given(edits=EDITS)
def test_a_damaged_trc_gives_a_motion_or_one_line(saved, edits):
    check(saved(edited(trc({name: path[:3] for name, path in POSE2SIM.items()}).encode(), edits), "a.trc"))
