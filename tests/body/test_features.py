import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.example import example_motion
from aesop.generation import human_features as features
from aesop.geometry.arrays import turn_about_y
from aesop.geometry.body import pose
from aesop.geometry.body import skeleton as sk

seeds = st.integers(0, 2**32 - 1)


def contorted(seed, frames=6):
    """Random poses with the rest pose's bone lengths, in any orientation."""
    rng = np.random.default_rng(seed)
    world = Rotation.random(frames * 22, rng=rng).as_matrix().reshape(frames, 22, 3, 3)
    return pose.rotations_to_positions(rng.normal(size=(frames, 3)), world, pose.rest_offsets())


@given(seeds, st.integers(1, 8))
def test_features_give_back_the_motion_from_its_first_place_and_heading(seed, frames):
    positions = contorted(seed, frames)
    decoded = features.features_to_positions(features.positions_to_features(positions))
    start = positions[0, sk.PELVIS] * [1, 0, 1]
    np.testing.assert_allclose(turn_about_y(decoded, features.heading(positions)[0]) + start, positions, atol=1e-9)


@given(seeds, st.floats(-7, 7), st.floats(-100, 100))
def test_features_ignore_where_the_actor_is_and_which_way_they_face(seed, turn, shift):
    positions = contorted(seed)
    moved = turn_about_y(positions, turn) + np.array([shift, 0, -shift / 2])
    np.testing.assert_allclose(
        features.positions_to_features(moved), features.positions_to_features(positions), atol=1e-6
    )


def test_features_have_the_papers_layout():
    rows = features.positions_to_features(np.stack([sk.REST_POSE, sk.REST_POSE + np.array([0, 0, 0.04])]))
    assert rows.shape == (2, 199)
    np.testing.assert_allclose(rows[0, :4], [0.9, 0, -0.04, 0], atol=1e-12)  # Z-up: +Z ahead becomes −Y
    np.testing.assert_allclose(rows[0, 10:16], [1, 0, 0, 0, 1, 0], atol=1e-6)  # the first two rows of the identity
    np.testing.assert_allclose(rows[0, 136 + 3 * (sk.HEAD - 1) :][:3], [0, 0, 0.63], atol=1e-12)


@given(seeds)
def test_rotations_are_proper_and_point_each_limb_at_its_next_joint(seed):
    positions = contorted(seed)
    world = pose.positions_to_rotations(positions)
    np.testing.assert_allclose(np.linalg.det(world), 1, atol=1e-6)
    for joint in (sk.LEFT_KNEE, sk.RIGHT_ANKLE, sk.LEFT_FOOT, sk.RIGHT_ELBOW, sk.LEFT_WRIST, sk.HEAD):
        parent = sk.PARENTS[joint]
        bone = world[:, parent] @ pose.rest_offsets()[joint]
        np.testing.assert_allclose(bone, positions[:, joint] - positions[:, parent], atol=1e-6)


@given(st.floats(0.3, 3))
def test_stature_does_not_depend_on_the_pose(scale):
    walker = example_motion(1)
    np.testing.assert_allclose(type(walker)(walker.positions * scale, 30).stature, scale * sk.REST_STATURE)
