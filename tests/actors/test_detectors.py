from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.geometry.arrays import ease, turn_about_y
from aesop.geometry.body.actions import ACTIONS, action_frames, foot_slide, performed
from aesop.geometry.body.motion import Motion
from aesop.research.corpus.cleaning import mirror


@given(
    action=st.sampled_from(["stand", "jump", "wave", "kick", "sit", "walk", "walk backwards"]),
    heading=st.floats(-4, 4),
    scale=st.floats(0.6, 1.3),
    floor=st.floats(-1, 1),
    fps=st.sampled_from([24, 30, 60]),
    mirrored=st.booleans(),
)
def test_each_action_is_found_alone_whatever_the_size_place_and_rate(
    acted, action, heading, scale, floor, fps, mirrored
):
    motion = mirror(acted[action]) if mirrored else acted[action]
    moved = Motion(turn_about_y(motion.positions, heading) * scale + [3, floor, -2], 25, floor).resampled(fps)
    assert performed(moved) - {"stand"} == {action, action.split()[0]} - {"stand"}


def test_only_an_idle_actor_stands(acted):
    assert performed(acted["stand"]) == {"stand"}
    assert "stand" not in performed(acted["walk"]) | performed(acted["sit"])


@pytest.mark.parametrize("degrees, expected", [(30, set()), (120, {"turn"}), (-360, {"turn", "spin"})])
def test_turns_and_spins(acted, degrees, expected):
    angles = np.radians(degrees) * ease(np.arange(100) / 30 - 1)
    turning = Motion(turn_about_y(acted["stand"].positions, angles[:, None]), 25)
    assert performed(turning) & {"turn", "spin"} == expected


def test_a_glide_is_no_walk_and_all_slide(acted):
    glide = Motion(acted["stand"].positions + np.arange(100)[:, None, None] * [0, 0, 0.04], 25)
    assert performed(glide) == set()
    assert foot_slide(glide) == pytest.approx(1.0)
    assert foot_slide(replace(glide, floor=-1)) == foot_slide(acted["stand"]) == 0


@pytest.mark.parametrize("frames", [1, 2, 8, 9, 20])
def test_any_length_gets_a_flag_for_every_action_and_frame(acted, frames):
    flags = action_frames(Motion(acted["walk"].positions[:frames], 25))
    assert {action: each.shape for action, each in flags.items()} == dict.fromkeys(ACTIONS, (frames,))
