"""Small files, each of a kind that is easily misread."""

import numpy as np
import pytest

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import facing
from aesop.io.readers import inspect_motion, read_actors, read_motion


@pytest.fixture
def folder(shared_data):
    return shared_data / "faults"


@pytest.mark.parametrize(
    "name",
    [
        "gvhmr_layout.pt", "wham_layout.pkl", "smpl_dictionary.pkl", "smpl_with_scaling.npz", "smplx_322.npy",
        "keypoints17_coco_clean.npy", "keypoints17_noisy.npy", "keypoints25_noisy.npy",
        "keypoints25_with_confidence.npy", "one_missing_point.npy", "short_legged_character.bvh",
    ],
)  # fmt: skip
def test_an_upright_walk_along_z(folder, name):
    positions = read_motion(folder / name).positions
    assert positions[-1, sk.PELVIS] - positions[0, sk.PELVIS] == pytest.approx((0, 0, len(positions) / 30), abs=0.08)
    assert facing(positions)[:, 2].min() > 0.9 and (positions[:, sk.HEAD, 1] > positions[:, sk.PELVIS, 1] + 0.5).all()


@pytest.mark.parametrize(
    ("name", "up"),
    [
        ("smpl_camera_space.npz", "-y"),
        ("rise2m.bvh", "y"),
        ("getup_zup.npy", "z"),
        ("ride15.npy", "y"),
        ("stand_then_crouch.bvh", "y"),
    ],
)
def test_the_up_axis(folder, name, up):
    choice = inspect_motion(folder / name).choice("up")
    assert (choice.value, choice.is_close) == (up, False)


def test_locked_knees_do_not_overrule_names(folder):
    positions = read_motion(folder / "toeless_locked_knees.bvh").positions
    hands = positions[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST]].mean(axis=1) - positions[:, sk.SPINE3]
    assert (hands * facing(positions)).sum(axis=1).min() > 0.1


def test_a_stale_take_range_drops_no_keys(folder):
    pytest.importorskip("pufbx")
    stale, control = (read_motion(folder / f"stale_take_range{end}.fbx") for end in ("", "_control"))
    assert len(stale) == 91
    np.testing.assert_allclose(stale.positions, control.positions)


@pytest.mark.parametrize("name", ["two_actors.bvh", "two_actors_frames_first.npy"])
def test_two_actors(folder, name):
    first, second = read_actors(folder / name)
    np.testing.assert_allclose(second.positions - first.positions, np.tile([1.5, 0, 0], (60, 22, 1)), atol=1e-4)
