import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.geometry.arrays import smooth, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.actions import foot_slide, performed
from aesop.geometry.body.contact import clearances
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import Motion


def decoded(positions, seed):
    """Joints as a small model gives them: off by about 3 cm, with steps between tokens, a wrong speed and height."""
    rng = np.random.default_rng(seed)
    wander = smooth(rng.normal(0, 0.04, positions.shape), 4, keep_ends=False)
    steps = rng.normal(0, 0.007, positions.shape)[np.arange(len(positions)) // 8]
    drift = positions[:, :1] * [1, 0, 1] * rng.uniform(-0.2, 0.2)
    return positions + wander + steps + drift + [0, rng.uniform(-0.05, 0.05), 0]


@given(action=st.sampled_from(["stand", "jump", "wave", "kick", "sit", "walk"]), seed=st.integers(0, 999))
def test_the_actor_is_rigid_on_the_floor_and_still_acts(acted, action, seed):
    source = acted[action]
    actor = Motion(ground(decoded(source.positions, seed), 25), 25)
    lengths = np.linalg.norm(actor.positions - actor.positions[:, sk.PARENTS], axis=-1)[:, 1:]
    assert np.allclose(lengths, lengths[0, np.array(sk.MIRRORED[1:]) - 1], atol=1e-6)
    assert actor.positions[..., 1].min() >= 0
    assert abs(np.median(clearances(actor.positions).min(axis=1))) < 0.01
    assert action in performed(actor)
    assert foot_slide(actor) < 1.5 * foot_slide(source) + 0.05
    worst = [np.linalg.norm(np.diff(each.positions, 2, axis=0), axis=-1).max() for each in (actor, source)]
    assert worst[0] < worst[1] + 0.04


def test_the_root_path_follows_the_feet(acted):
    walk = acted["walk"].positions
    distance = np.ptp(ground(walk + 0.2 * walk[:, :1] * [0, 0, 1], 25)[:, sk.PELVIS, 2])
    assert distance == pytest.approx(np.ptp(walk[:, sk.PELVIS, 2]), rel=0.07)


def test_moving_the_input_moves_the_output_and_leaves_the_input_alone(acted):
    noisy = decoded(acted["walk"].positions, 0)
    kept = noisy.copy()
    expected = turn_about_y(ground(noisy, 25), 1.0) + np.array([2, 0, 3])
    assert np.array_equal(noisy, kept)
    assert np.allclose(ground(turn_about_y(noisy, 1.0) + np.array([2, 0.3, 3]), 25), expected, atol=1e-6)


@given(frames=st.integers(1, 30), seed=st.integers(0, 99))
def test_an_untrained_model_s_noise_comes_out_finite(frames, seed):
    actor = ground(np.random.default_rng(seed).normal(size=(frames, 22, 3)).astype(np.float32), 25)
    assert actor.shape == (frames, 22, 3) and np.isfinite(actor).all() and actor[..., 1].min() >= 0
