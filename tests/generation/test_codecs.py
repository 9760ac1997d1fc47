import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.example import example_motion
from aesop.generation import camera_features
from aesop.generation.codecs import CODECS
from aesop.generation.human_features import positions_to_features
from aesop.generation.rig import Traits, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, turn_about_y
from aesop.geometry.camera import Camera

WALK, TURNS = example_motion(1, 25).positions, st.floats(-3, 3)


def encoded(codec, turn):
    """The features of one shot, with its actor and its camera turned together."""
    track, still = ActorTrack(turn_about_y(WALK, turn)), np.zeros(len(WALK))
    camera = Camera.from_angles(turn_about_y(WALK[:, 0] + [1, 0.5, 4], turn), still + turn, still, still, still + 0.7)
    features = CODECS[codec].encode(camera, Traits(), track, 1.5, len(WALK))
    again = rig_to_camera(CODECS[codec].decode(features, track, 1.5, len(WALK)), track)
    np.testing.assert_allclose(again.position, camera.position, atol=1e-9)
    return features


@given(TURNS)
def test_the_papers_features_keep_the_worlds_axes(turn):
    x, y, z = turn_about_y(np.array([1, 0.5, 4]), turn)
    assert encoded("paper", turn)[0, camera_features.RELATIVE] == pytest.approx([x, -z, y])


@given(TURNS)
def test_the_turned_features_are_the_same_whichever_way_the_actor_faces(turn):
    np.testing.assert_allclose(encoded("paper-turned", turn), encoded("paper-turned", 0), atol=1e-9)


@given(TURNS)
def test_a_model_in_world_axes_is_told_which_way_the_actor_faces(turn):
    codec, positions = CODECS["paper"], turn_about_y(WALK, turn)
    decoded = codec.human_positions(codec.human_features(positions_to_features(positions), positions))
    np.testing.assert_allclose(decoded, positions - positions[0, 0] * GROUND, atol=1e-9)
