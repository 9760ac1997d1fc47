from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.rotations import is_rotation
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import REACH, mannequin

from .samples import wandering_shot


@pytest.mark.parametrize("scale", [0.6, 1.0])
def test_the_figure_stands_on_the_floor_at_the_actors_height(scale):
    mesh = mannequin(Armature.fit(Motion(scale * sk.REST_POSE[None], 30)))
    assert mesh.vertices[:, 1].min() == pytest.approx(0, abs=0.005)
    assert mesh.vertices[:, 1].max() == pytest.approx(scale * sk.REST_STATURE, abs=0.01)


def test_the_figure_keeps_close_to_its_joints_and_faces_outwards():
    rig = Armature.fit(Motion(sk.REST_POSE[None], 30))
    mesh = mannequin(rig)
    assert (np.abs(mesh.vertices).max(axis=0) < np.abs(rig.bind).max(axis=0) + REACH).all()
    assert ((mesh.vertices - mesh.weights @ rig.bind) * mesh.normals).sum(axis=1).mean() > 0.02
    np.testing.assert_allclose(mesh.influences()[1].sum(axis=1), 1)
    assert mesh.weights.min() > -1e-12


def test_a_skeletons_steep_feet_and_leaning_neck_leave_the_soles_and_face_level():
    pose = sk.REST_POSE.copy()
    pose[[sk.LEFT_ANKLE, sk.RIGHT_ANKLE], 1] += 0.05
    pose[sk.HEAD, 2] += 0.04
    rotations = Armature.fit(Motion(pose[None], 30)).rotations[0]
    np.testing.assert_allclose(rotations[[sk.LEFT_ANKLE, sk.RIGHT_ANKLE, sk.HEAD]], [np.eye(3)] * 3, atol=1e-6)


@settings(max_examples=12)
@given(seed=st.integers(0, 999), collapsed=st.sets(st.integers(1, 21)) | st.just(set(range(1, 22))))
def test_bones_of_no_length_still_give_a_sound_figure(seed, collapsed):
    actor = wandering_shot(seed, frames=3).actor
    positions = actor.positions.copy()
    for joint in sorted(collapsed):
        positions[:, joint] = positions[:, sk.PARENTS[joint]]
    rig = Armature.fit(replace(actor, positions=positions))
    mesh = mannequin(rig, detail=1)
    assert is_rotation(rig.rotations)
    assert np.isfinite(mesh.vertices).all()
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1)
    np.testing.assert_allclose(mesh.influences()[1].sum(axis=1), 1)
