"""BVH, Nuke's .chan and CameraCtrl's text."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.geometry.body.skeleton import JOINT_NAMES
from aesop.geometry.lens import field_of_view, focal_length_mm
from aesop.io.readers import read_motion

from .samples import edit_of_two, expected_in, forward_kinematics, wandering_shot

spaces = st.sampled_from(["shot", "source"])
aspects = st.sampled_from([16 / 9, 2.39, 1.0, 9 / 16])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("text")


def bvh_joints(path):
    hierarchy, motion = path.read_text().split("MOTION\n")
    names, parents, offsets, open_blocks = [], [], [], [-1]
    for word, *rest in map(str.split, hierarchy.splitlines()):
        if word in ("ROOT", "JOINT"):
            parents.append(open_blocks[-1])
            open_blocks.append(len(names))
            names.append(rest[0])
        elif word == "End":
            open_blocks.append(None)
        elif word == "OFFSET" and open_blocks[-1] is not None:
            offsets.append(np.array(rest, float))
        elif word == "}":
            open_blocks.pop()
    rows = np.loadtxt(motion.splitlines()[2:], ndmin=2).reshape(-1, len(names) + 1, 3)
    turns = [Rotation.from_euler("ZXY", degrees, degrees=True) for degrees in rows.swapaxes(0, 1)[1:]]
    positions = forward_kinematics([offsets[0] + rows[:, 0], *offsets[1:]], turns, parents)
    return positions[:, [names.index(name) for name in JOINT_NAMES]]


@settings(max_examples=10)
@given(seed=st.integers(0, 999), frames=st.integers(1, 6), space=spaces)
def test_bvh_joints_are_exact_for_constant_bone_lengths(folder, seed, frames, space):
    (shot := wandering_shot(seed, frames)).save(folder / "actor.bvh", space=space)
    np.testing.assert_allclose(bvh_joints(folder / "actor.bvh"), expected_in(shot, space)[0], atol=2e-5)


def test_bvh_has_a_root_for_each_actor(tmp_path):
    (edit := edit_of_two()).save(tmp_path / "both.bvh")
    hierarchy, motion = (tmp_path / "both.bvh").read_text(encoding="utf-8").split("MOTION\n")
    rows = np.hsplit(np.loadtxt(motion.splitlines()[2:]), 2)
    for name, actor, root, channels in zip(
        ("Ann:", "Ben_Öz:"), edit.actors, hierarchy.split("ROOT")[1:], rows, strict=True
    ):
        np.savetxt(tmp_path / "one.bvh", channels, header=f"ROOT{root.replace(name, '')}MOTION\n\n", comments="")
        np.testing.assert_allclose(bvh_joints(tmp_path / "one.bvh"), actor.positions, atol=2e-5)


@pytest.mark.parametrize("name", ["bvh_cmu_walk.bvh", "bvh_mixamo.bvh"])
def test_real_motion_survives_being_written_as_bvh_and_read_again(shared_data, tmp_path, name):
    motion = read_motion(shared_data / "motion-files" / name, start=1, end=2)
    shot = wandering_shot(frames=len(motion))
    type(shot)(shot.camera, motion, shot.aspect).save(tmp_path / "actor.bvh")
    again = read_motion(tmp_path / "actor.bvh")
    assert again.fps == motion.fps
    np.testing.assert_allclose(again.positions, motion.positions, atol=0.005)


@pytest.mark.parametrize(("space", "first"), [("shot", 1), ("source", 16)])
def test_chan_rows_are_frame_position_zxy_angles_and_vertical_view(tmp_path, space, first):
    (shot := wandering_shot()).save(tmp_path / "shot.chan", space=space)
    rows, (_, position, matrix, _) = np.loadtxt(tmp_path / "shot.chan"), expected_in(shot, space)
    assert rows[:, 0].tolist() == list(range(first, first + len(rows)))
    np.testing.assert_allclose(rows[:, 1:4], position, atol=1e-6)
    turn = Rotation.from_euler("zxy", rows[:, [6, 4, 5]], degrees=True)
    np.testing.assert_allclose(turn.as_matrix(), matrix, atol=1e-6)
    np.testing.assert_allclose(rows[:, 7], np.degrees(shot.camera.fov_y), atol=1e-6)


@settings(max_examples=15)
@given(count=st.none() | st.integers(2, 81), aspect=aspects, space=spaces)
def test_video_models_with_default_settings_see_the_actor_where_the_shot_does(folder, count, aspect, space):
    (shot := wandering_shot(aspect=aspect)).save(folder / "shot.txt", frames=count, space=space)
    rows = np.array([line.split(" ") for line in (folder / "shot.txt").read_text().splitlines()[1:]], float)
    assert rows.shape == (count or len(shot.actor), 19)
    assert rows[-1, 0] == pytest.approx(1e6 * (len(shot.actor) - 1) / shot.fps, abs=1)
    screen, _ = shot.camera.project(shot.actor.positions, aspect)
    for frame in (0, -1):
        matrix = rows[frame, 7:].reshape(3, 4)
        seen = expected_in(shot, space)[0][frame] @ matrix[:, :3].T + matrix[:, 3]
        assert (seen[:, 2] > 0).all()
        # The loaders scale a 1280×720 source until it covers their picture, here `aspect` by 1, and crop it.
        source = np.array([1280, 720]) * max(aspect / 1280, 1 / 720)
        shares = seen[:, :2] / seen[:, 2:] * rows[frame, 1:3] * source / (aspect, 1) + rows[frame, 3:5]
        np.testing.assert_allclose(shares, (1 + screen[frame] * (1, -1)) / 2, atol=1e-6)


@given(focal=st.floats(8, 600), aspect=aspects)
def test_the_sensor_lies_along_the_longer_side_of_the_frame(focal, aspect):
    fov_y = field_of_view(focal, 36, aspect)
    assert 2 * focal * np.tan(fov_y / 2) * max(aspect, 1) == pytest.approx(36)
    assert focal_length_mm(fov_y, 36, aspect) == pytest.approx(focal)
