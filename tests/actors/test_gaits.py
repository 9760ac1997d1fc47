from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.example import example_motion
from aesop.geometry.arrays import wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, BALLS, ground_speeds
from aesop.geometry.body.motion import Motion
from aesop.research.corpus.gaits import stitch_gait

WALK = example_motion().resampled(25)


def worst_acceleration(motion):
    return np.linalg.norm(np.diff(motion.positions, 2, axis=0), axis=-1).max()


@given(turn=st.floats(-3, 3), seconds=st.floats(8, 12), backwards=st.booleans())
def test_a_stitched_walk_is_long_bent_seamless_and_planted(turn, seconds, backwards):
    source = replace(WALK, positions=WALK.positions[::-1]) if backwards else WALK
    straight, bent = stitch_gait(source, seconds, 0), stitch_gait(source, seconds, turn)
    assert bent.seconds == pytest.approx(seconds, abs=0.03)
    bearings = [np.arctan2(*(gait.positions[-1] - gait.positions[-2])[sk.PELVIS, ::2]) for gait in (straight, bent)]
    assert abs(wrap(bearings[1] - bearings[0] - turn)) < 0.05
    assert worst_acceleration(bent) < 1.3 * worst_acceleration(source)
    assert np.median(ground_speeds(bent.positions[:, ANKLES + BALLS], 25).min(axis=1)) < 0.1


@pytest.mark.parametrize("frames, step", [(3, 0), (100, 0), (100, 0.05)])
def test_standing_or_gliding_holds_no_gait(frames, step):
    assert stitch_gait(Motion(sk.REST_POSE + np.arange(frames)[:, None, None] * [0, 0, step], 25), 5, 0) is None
