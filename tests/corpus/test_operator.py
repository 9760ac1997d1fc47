import random

import numpy as np
import pytest

from aesop.example import example_motion
from aesop.generation.labels import MOVES, ShotLabels
from aesop.generation.rig import rig_to_camera
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.research.corpus.filming import film
from aesop.research.corpus.operator import PlaceInTake, operate
from aesop.research.corpus.shakes import Shakes
from aesop.research.judge import judge

SHAKES = Shakes(None, 25)
TRACKS = [ActorTrack(example_motion(5, 25, walking=share).positions) for share in (0, 1)]
LABELS = [
    *(ShotLabels(((move,),)) for move in MOVES),
    *(ShotLabels(size=size) for size in m.SIZES),
    *(ShotLabels(angle=angle) for angle in ("high", "low", "overhead", "dutch")),
    *(ShotLabels(carry="track", view=view) for view in ("front", "side", "back")),
    ShotLabels(carry="locked"),
    ShotLabels(placement="left"),
    ShotLabels(shake="light"),
    ShotLabels(target="feet"),
    ShotLabels((("dolly_in", "zoom_out"),)),
    ShotLabels((("dolly_in",),), size="wide", end_size="close"),
    ShotLabels((("pan_left",), ("pedestal_up",))),
    ShotLabels((("tilt_up",),), target="face"),
]


@pytest.mark.parametrize("track", TRACKS, ids=["standing", "walking"])
@pytest.mark.parametrize("labels", LABELS, ids=repr)
def test_the_operator_makes_the_shot_asked_for(track, labels):
    camera = rig_to_camera(operate(labels, track, 16 / 9, PlaceInTake(len(track)), SHAKES, random.Random(0)), track)
    verdicts = judge(camera, track, 16 / 9, labels)
    assert all(verdicts.values()), verdicts
    assert m.out_share(camera, track.positions, 16 / 9) == 0
    assert labels.shake != "open" or m.jerk(camera, 25) < 8


def test_a_seed_fixes_the_shots():
    first, second = (list(film(TRACKS[1].positions, 6, SHAKES, random.Random(3))) for _ in range(2))
    assert first and [setup for setup, _ in first] == [setup for setup, _ in second]
    assert all(np.array_equal(a.position, b.position) for (_, a), (_, b) in zip(first, second, strict=True))


def test_recorded_shake_is_read(shared_data):
    shakes = Shakes(shared_data / "camera" / "shakes.json", 25)
    light, heavy = (shakes.draw(random.Random(0), 500, strength, 4, 0.25) for strength in ("light", "heavy"))
    assert light.shape == (500, 5)
    assert np.radians(0.1) < light[:, 2].std() < heavy[:, 2].std() / 2
