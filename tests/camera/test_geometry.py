import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.example import example_motion
from aesop.generation import camera_features as features
from aesop.generation import rig_features
from aesop.generation.rig import LOG_DISTANCE, Rig, Traits, camera_to_rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import smooth
from aesop.geometry.camera import Camera

TRACK = ActorTrack(example_motion(4, 25, walking=0.7).positions)
MIDDLE = np.array([0.5, 1.4, 0.4, 0, 0, 0, 1.2])
seeds = st.integers(0, 2**32 - 1)
traits = st.builds(
    Traits,
    follows=st.booleans(),
    swivels=st.booleans(),
    level=st.floats(0, 1),
    shift=st.floats(-0.3, 0.3),
    hands=st.booleans(),
    reveals=st.booleans(),
    locked=st.booleans(),
    shakes=st.booleans(),
)


def wandering(seed, size=0.15):
    """(T, 7) smooth channels about an ordinary shot."""
    rng = np.random.default_rng(seed)
    return MIDDLE + size * (rng.normal(size=7) + smooth(5 * rng.normal(size=(len(TRACK), 7)), 15, keep_ends=False))


def assert_same_camera(first, second, atol):
    for name in ("position", "matrix", "fov_y"):
        np.testing.assert_allclose(getattr(first, name), getattr(second, name), atol=atol)


@given(st.tuples(st.floats(-3, 3), st.floats(-1.5, 1.5), st.floats(-3, 3)))
def test_angles_are_yaw_then_pitch_then_roll(angles):
    camera = Camera.from_angles(np.zeros((1, 3)), *np.array(angles)[:, None], np.ones(1))
    np.testing.assert_allclose(camera.matrix[0], Rotation.from_euler("YXZ", angles).as_matrix(), atol=1e-12)
    np.testing.assert_allclose(camera.angles[:, 0], angles, atol=1e-7)


def test_the_camera_looks_down_minus_z_with_x_to_the_right():
    camera = Camera(np.zeros((1, 3)), np.eye(3)[None], np.radians([90]))
    points = np.array([[[1.0, 1, -2], [0, 0, 2], [5, 0, -2]]])
    np.testing.assert_allclose(camera.project(points, 2)[0][0, 0], [0.25, 0.5])
    assert camera.sees(points, 2).tolist() == [[True, False, False]]


@given(seeds, traits, traits)
def test_any_camera_has_a_rig_under_any_traits(seed, made_with, read_with):
    camera = rig_to_camera(Rig.steady(wandering(seed) + np.eye(7)[LOG_DISTANCE], made_with), TRACK)
    assert_same_camera(rig_to_camera(camera_to_rig(camera, TRACK, read_with), TRACK), camera, 1e-7)


@given(seeds)
def test_the_papers_features_give_the_camera_back(seed):
    camera = rig_to_camera(Rig.steady(wandering(seed), Traits(follows=True)), TRACK)
    rows = features.camera_to_features(camera, TRACK.positions, 2.0)
    assert rows.shape == (len(TRACK), 14)
    np.testing.assert_allclose(np.tan(rows[:, 1] / 2), 2 * np.tan(rows[:, 0] / 2))
    assert (rows[:, 10] < 0).all()  # OpenCV's second axis points down, and the world is Z-up
    assert_same_camera(features.features_to_camera(rows, TRACK.positions), camera, 1e-9)


@given(seeds, traits, st.floats(0.5, 2.4))
def test_rig_features_give_the_camera_back(seed, chosen, aspect):
    rig = Rig.steady(wandering(seed), chosen)
    decoded = rig_features.features_to_rig(rig_features.rig_to_features(rig, aspect, 100), aspect, 100)
    assert_same_camera(rig_to_camera(decoded, TRACK), rig_to_camera(rig, TRACK), 5e-3)


@given(seeds, st.floats(-1, 2))
def test_scaling_a_move_keeps_its_middle(seed, intensity):
    rig = Rig.steady(wandering(seed), Traits())
    middle = (rig.channels.max(axis=0) + rig.channels.min(axis=0)) / 2
    np.testing.assert_allclose(rig.scaled(intensity).channels - middle, intensity * (rig.channels - middle), atol=1e-9)
