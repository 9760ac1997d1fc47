"""The measures of an edit, on cameras that break the rules by construction."""

import random

import numpy as np
import pytest

import aesop
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Title
from aesop.research.evaluation.coverage import measure, score_coverage
from aesop.research.evaluation.excerpts import Excerpt
from aesop.research.evaluation.tally import Tally

FPS = 25


@pytest.fixture(scope="module")
def model():
    return aesop.load()


def test_a_jump_cut_a_crossed_line_a_short_shot_and_a_late_cut_are_found(model):
    lengths = [50, 53, 10]
    bearings, cuts = np.repeat(np.radians([20, 35, 180]), lengths), (50, 103)
    places = np.column_stack([5 * np.sin(bearings), np.ones_like(bearings), 5 * np.cos(bearings)])
    camera = Camera.from_angles(places, bearings, 0 * bearings, 0 * bearings, np.full(len(bearings), 0.5))
    one, other = (
        aesop.Motion(np.tile(sk.REST_POSE + np.array([x, 0, 0]), (sum(lengths), 1, 1)), FPS) for x in (-0.5, 0.5)
    )
    titles = tuple(map(Title, (0, *cuts), "123", ("full shot", "full shot", "close-up")))
    found = measure(
        model, aesop.Shot(camera, one, 16 / 9, {"cover": {"bpm": 60}}, cuts=cuts, others=(other,), titles=titles)
    )
    assert found["jump cuts"] == found["on the beat"] == [True, False] and found["line crossed"] == [False, True]
    assert found["too short"] == [False, False, True] and found["size as asked"] == [True, True, False]


def test_a_scene_is_covered_in_the_open_and_in_a_set_and_made_again_from_its_list(model):
    tally = Tally()
    score_coverage(tally, model, [Excerpt("walk", (aesop.example_motion(7),))], random.Random(0))
    assert tally.values["refused"] == [0, 0] and tally.values["same from its shot list"] == [1]
    assert tally.cases["median shot (s)"] == tally.cases["jump cuts"] + 2
