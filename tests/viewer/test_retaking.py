"""Which seed a retake chooses, given cameras that change by known amounts."""

import numpy as np
import pytest

import aesop
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Title
from aesop.shot import Shot
from aesop.viewer.retaking import retake

from .running import rows, work


def edit(*shifts):
    """Three beats of ten frames, each moved by so many metres. The first flows into the second."""
    position, still = np.repeat(shifts, 10)[:, None] + (0.0, 1, 4), np.zeros(30)
    camera = Camera.from_angles(position, still, still, still, still + 0.7)
    titles = tuple(Title(frame, "", "static") for frame in (0, 10, 20))
    return Shot(camera, aesop.example_motion(1), 1.5, cuts=(20,), titles=titles)


def retaken(*takes, beat=0):
    """The choice, and the number of seeds that were tried. The last of `takes` stands for all later seeds."""
    tried = []

    def shoot(asked):
        tried.append(asked.beats[beat]["seed"])
        return edit(*takes[min(int(tried[-1]) - 5, len(takes) - 1)])

    found = retake(work(seed="4", beats=rows({}, {}, {}, {})), beat, edit(0, 0, 0), shoot)
    return found.seed, found.is_alone, len(tried)


@pytest.mark.parametrize(
    ("takes", "outcome"),
    [
        ([(1, 1, 0)], ("5", True, 1)),
        ([(3, 3, 3), (0, 0, 0), (1, 0, 0)], ("7", True, 3)),
        ([(0.01, 0, 0), (0.05, 0, 0), (0.02, 0, 0)], ("6", True, 3)),
        ([(1, 1, 1), (2, 2, 2), (0, 0, 0)], ("6", False, 8)),
    ],
)
def test_it_changes_its_own_shot_plainly_and_no_other_if_a_seed_can(takes, outcome):
    assert retaken(*takes) == outcome


@pytest.mark.parametrize(("beat", "cause"), [(2, "Beat 3: nothing is left open"), (3, "past the end"), (9, "no beat")])
def test_a_beat_that_cannot_change_says_why(beat, cause):
    with pytest.raises(aesop.AesopError, match=cause):
        retaken((0, 0, 0), beat=beat)
