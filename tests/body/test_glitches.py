import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.example import example_motion
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.gaps import without_gaps
from aesop.geometry.body.glitches import without_glitches

WALK = example_motion().resampled(30).positions[:90]


@given(
    first=st.integers(0, 86),
    frames=st.integers(1, 4),
    joints=st.sampled_from([slice(None), [sk.LEFT_WRIST], [sk.PELVIS], [sk.HEAD], [sk.LEFT_ANKLE, sk.LEFT_FOOT]]),
    leap=st.sampled_from([(5, 0, 0), (0, -2, 1), (0, 300, 0)]),
)
def test_a_leap_and_its_return_are_bridged_and_nothing_else_changes(first, frames, joints, leap):
    broken = WALK.copy()
    broken[first : first + frames, joints] += leap
    repaired = without_glitches(broken, 30)
    assert np.abs(repaired - WALK).max() < (0.1 if 0 < first < 90 - frames else 0.35)
    sound = (broken == WALK).all(axis=-1)
    assert np.array_equal(repaired[sound], WALK[sound])


def test_a_small_glitch_that_stretches_a_bone_is_repaired():
    broken = WALK.copy()
    broken[40, sk.LEFT_WRIST, 1] -= 0.3
    assert np.abs(without_glitches(broken, 30) - WALK).max() < 0.02


def kick():
    """At 12 fps the leg swings through a quarter turn and back in four frames."""
    positions = np.repeat(sk.REST_POSE[None], 24, axis=0)
    for frame, angle in zip((10, 11, 12), np.radians([45, 90, 45]), strict=True):
        leg = [sk.LEFT_KNEE, sk.LEFT_ANKLE, sk.LEFT_FOOT]
        x, y, z = (sk.REST_POSE[leg] - sk.REST_POSE[sk.LEFT_HIP]).T
        turned = np.stack([x, y * np.cos(angle) + z * np.sin(angle), z * np.cos(angle) - y * np.sin(angle)], axis=1)
        positions[frame, leg] = sk.REST_POSE[sk.LEFT_HIP] + turned
    return positions, 12


@pytest.mark.parametrize(
    ("positions", "fps"),
    [
        (WALK, 30),
        (WALK[:2], 30),
        kick(),
        (WALK + np.arange(90)[:, None, None] * [3, 0, 0], 30),
        (WALK + (np.arange(90) > 40)[:, None, None] * [5, 0, 0], 30),
    ],
    ids=["walk", "two frames", "kick", "ride at 90 m/s", "cut to another place"],
)
def test_real_motion_is_returned_untouched(positions, fps):
    assert without_glitches(positions, fps) is positions


def test_a_lost_joint_travels_with_the_body():
    lost = WALK.copy()
    lost[50:, sk.LEFT_WRIST] = lost[20:22] = lost[:, sk.HEAD] = np.nan
    filled = without_gaps(lost)
    assert np.isnan(filled[:, sk.HEAD]).all()
    errors = np.delete(np.linalg.norm(filled - WALK, axis=-1), sk.HEAD, axis=1)
    assert errors[:50].max() < 0.05 and errors.max() < 0.35
