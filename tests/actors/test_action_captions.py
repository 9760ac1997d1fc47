import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.geometry.body.motion import Motion
from aesop.research.corpus.action_labels import swap_sides, tidy
from aesop.research.corpus.action_windows import training_windows
from aesop.research.corpus.actions import account
from aesop.research.corpus.cleaning import mirror
from aesop.research.corpus.gaits import stitch_gait


def said(motion, label=None, captions=(), mirrored=False):
    rng = random.Random(0)
    texts = account(motion, label=label, topic=None, captions=list(captions), mirrored=mirrored).captions(rng, 200)
    assert len(texts) == 200 and not re.search(r"[~${}|]", "".join(texts))
    return "\n".join(texts)


@pytest.mark.parametrize(
    "label, words",
    [
        ("JumpSmallForward", "jump small forward"),
        ("Left_Punch_Sequence002", "left punch sequence"),
        ("walk trun change", "walk turn change"),
        ("chicken dance (2 subjects - subject A)", "chicken dance"),
        ("walk turn left 90", "walk turn left 90"),
        (None, ""),
    ],
)
def test_labels_become_plain_words(label, words):
    assert tidy(label) == words


def test_sides_are_swapped_and_other_rights_are_not():
    assert swap_sides("Left foot, right hand, upright, right before") == "right foot, left hand, upright, right before"
    assert swap_sides("goes clockwise, then counter-clockwise") == "goes counterclockwise, then clockwise"


def test_given_and_measured_sides_agree_on_a_mirrored_motion(acted):
    captions = ["he kicks with his right foot"]
    assert "left" not in said(acted["kick"], "kick right", captions)
    mirrored = said(mirror(acted["kick"]), "kick right", captions, mirrored=True)
    assert "right" not in mirrored and "his left foot" in mirrored and "the left leg" in mirrored


def test_a_text_is_used_only_where_its_action_happens(acted):
    assert "A man jumps." in said(acted["jump"], "HighJump", ["A man jumps."])
    assert "jump" not in said(acted["stand"], "HighJump", ["A man jumps."])
    assert "stairs" not in said(acted["walk"], "Walking up stairs", ["he walks up the stairs"])


@pytest.mark.parametrize("turn, words", [(1.2, "curve to the left"), (-1.2, "curve to the right"), (6, "in a circle")])
def test_the_course_is_measured(acted, turn, words):
    assert words in said(stitch_gait(acted["walk"], 10, turn))


@settings(max_examples=10)
@given(before=st.integers(0, 8), after=st.integers(0, 3), seed=st.integers(0, 99))
def test_windows_hold_their_action_and_favour_it(acted, before, after, seed):
    parts = [acted["stand"]] * before + [acted["jump"]] + [acted["stand"]] * after
    motion = Motion(np.concatenate([part.positions for part in parts]), 25)
    apex, caption = 100 * before + 50, {"text": "up he jumps", "start": 7 + 4 * before, "end": 11 + 4 * before}
    windows = training_windows(
        motion, label="jump", topic=None, captions=[caption], start=7, mirrored=False, rng=random.Random(seed)
    )
    for window in windows:
        assert 0 <= window.start < window.start + window.frames <= len(motion) and window.frames <= 250
        if "jump" in " ".join(window.captions):
            assert window.start - 5 < apex < window.start + window.frames + 5
    heaviest = max(windows, key=lambda window: window.weight)
    assert re.search("jump|hop|leap", " ".join(heaviest.captions))
