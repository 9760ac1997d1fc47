from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.example import example_motion
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import clearances
from aesop.geometry.body.motion import Motion
from aesop.research.corpus.cleaning import FPS, clean, mirror

WALK = example_motion().resampled(FPS)


def standing(seconds):
    return np.repeat(sk.REST_POSE[None], round(seconds * FPS), axis=0)


@given(scale=st.floats(0.6, 1.4), floor=st.floats(-2, 2), fps=st.sampled_from([12, 24, 25, 30, 120]))
def test_any_size_floor_and_rate_come_out_standard(scale, floor, fps):
    source = replace(WALK, positions=WALK.positions * scale + [0, floor, 0]).resampled(fps)
    [(start, motion)] = clean(source)
    assert (start, motion.fps, motion.floor) == (0, FPS, 0)
    assert motion.seconds == pytest.approx(source.seconds, abs=0.1)
    assert motion.stature == pytest.approx(sk.REST_STATURE, abs=0.005)
    assert abs(np.median(clearances(motion.positions).min(axis=1))) < 0.02


def test_slow_clips_get_no_corners():
    positions = np.repeat(sk.REST_POSE[None], 48, axis=0)
    positions[:, :, 0] += 0.04 * np.sin(2 * np.pi * np.arange(48) / 12)[:, None]
    [(_, motion)] = clean(Motion(positions, 12))
    jerk = np.abs(np.diff(motion.positions[:, sk.PELVIS, 0], 3)) * FPS**3
    assert jerk[3:-3].max() < 1.2 * 0.04 * (2 * np.pi) ** 3


def test_a_short_glitch_is_repaired():
    positions = WALK.positions.copy()
    positions[40:42, sk.LEFT_WRIST, 1] += 0.5
    [(_, repaired)] = clean(replace(WALK, positions=positions))
    assert np.abs(repaired.positions - clean(WALK)[0][1].positions).max() < 0.03


def test_a_lasting_jump_cuts_the_clip():
    positions = standing(4)
    positions[50:, :, 0] += 0.6
    assert [(start, motion.seconds) for start, motion in clean(Motion(positions, FPS))] == [(0, 2), (2, 2)]


def test_standing_on_a_box_is_dropped_but_a_jump_is_kept():
    def raised(frames, heights):
        positions = standing(8)
        positions[..., 1] += np.interp(np.arange(200), frames, heights)[:, None]
        return clean(Motion(positions, FPS))

    before, after = raised([60, 70, 130, 140], [0, 0.4, 0.4, 0])
    assert before[1].seconds < 2.5 and after[0] > 5.5
    [(_, jump)] = raised([60, 68, 76], [0, 0.4, 0])
    assert clearances(jump.positions).min(axis=1).max() == pytest.approx(0.4, abs=0.02)


def test_gliding_and_tiny_clips_are_dropped():
    assert clean(Motion(standing(3) + np.arange(75)[:, None, None] * [0, 0, 0.05], FPS)) == []
    assert clean(Motion(standing(0.5), FPS)) == []


def test_mirror_swaps_the_sides_and_undoes_itself():
    assert np.allclose(mirror(Motion(standing(1), FPS)).positions, standing(1))
    assert np.array_equal(mirror(WALK).positions[:, sk.LEFT_WRIST, 1], WALK.positions[:, sk.RIGHT_WRIST, 1])
    assert np.array_equal(mirror(mirror(WALK)).positions, WALK.positions)
