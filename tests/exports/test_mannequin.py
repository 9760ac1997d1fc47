from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.geometry.arrays import unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.rotations import is_rotation
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import REACH, actor_colours, mannequin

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


@settings(max_examples=12)
@given(seed=st.integers(0, 999))
def test_the_head_follows_the_gaze_and_nothing_else_does(seed):
    actor = wandering_shot(seed, frames=3).actor
    gaze = unit(np.random.default_rng(seed).normal(size=(3, 3)))
    plain, gazing = Armature.fit(actor).rotations, Armature.fit(replace(actor, gaze=gaze)).rotations
    np.testing.assert_allclose(gazing[:, sk.HEAD, :, 2], gaze, atol=1e-9)
    np.testing.assert_allclose(np.delete(gazing, sk.HEAD, axis=1), np.delete(plain, sk.HEAD, axis=1))


@pytest.mark.parametrize(("width", "rise"), [(0.11, 0.025), (0.16, 0), (0.24, -0.03)])
def test_the_shoulders_slope_from_the_neck_to_hanging_arms_without_a_lump(width, rise):
    pose = sk.REST_POSE.copy()
    left = [sk.LEFT_SHOULDER, sk.LEFT_ELBOW, sk.LEFT_WRIST]
    pose[left] = np.array([width, 1.39 + rise, 0]) - np.outer((0, 0.28, 0.52), (0, 1, 0))
    pose[[sk.MIRRORED[joint] for joint in left]] = pose[left] * (-1, 1, 1)
    armature = Armature.fit(Motion(pose[None], 30))
    mesh = mannequin(armature, detail=3)
    x, y, _ = np.einsum("vj,jab,vb->av", mesh.weights, armature.skinning(0), np.insert(mesh.vertices, 3, 1, axis=1))
    places, is_body = np.arange(0.07, width + 0.04, 0.01), mesh.weights[:, sk.HEAD] < 1
    tops = np.array([y[is_body & (np.abs(x - place) < 0.008)].max() for place in places])
    assert np.diff(tops).max() < 0.002
    assert tops[0] - tops[-1] > 0.03


def test_eight_actors_have_shirts_that_are_easy_to_tell_apart():
    shirts = np.array([actor_colours(index)["shirt"] for index in range(8)])
    assert np.linalg.norm(shirts[:, None] - shirts, axis=-1)[np.triu_indices(8, 1)].min() > 70
