import random

import numpy as np
import pytest

from aesop.brief import MOVES, Brief
from aesop.camera import measures as m
from aesop.camera.judge import judge
from aesop.camera.rig import rig_to_camera
from aesop.camera.stage import Stage
from aesop.corpus.filming import film
from aesop.corpus.operator import Take, operate
from aesop.corpus.shakes import Shakes
from aesop.example import example_motion

SHAKES = Shakes(None, 25)
STAGES = [Stage(example_motion(5, 25, walking=share).positions) for share in (0, 1)]
BRIEFS = [
    *(Brief(((move,),)) for move in MOVES),
    *(Brief(size=size) for size in m.SIZES),
    *(Brief(angle=angle) for angle in ("high", "low", "overhead", "dutch")),
    *(Brief(carry="track", view=view) for view in ("front", "side", "back")),
    Brief(carry="locked"),
    Brief(placement="left"),
    Brief(shake="light"),
    Brief(target="feet"),
    Brief((("dolly_in", "zoom_out"),)),
    Brief((("dolly_in",),), size="wide", end_size="close"),
    Brief((("pan_left",), ("pedestal_up",))),
    Brief((("tilt_up",),), target="face"),
]


@pytest.mark.parametrize("stage", STAGES, ids=["standing", "walking"])
@pytest.mark.parametrize("brief", BRIEFS, ids=repr)
def test_the_operator_makes_the_shot_asked_for(stage, brief):
    camera = rig_to_camera(operate(brief, stage, 16 / 9, Take(len(stage)), SHAKES, random.Random(0)), stage)
    verdicts = judge(camera, stage, 16 / 9, brief)
    assert all(verdicts.values()), verdicts
    assert m.out_share(camera, stage.positions, 16 / 9) == 0
    assert brief.shake != "open" or m.jerk(camera, 25) < 8


def test_a_seed_fixes_the_shots():
    first, second = (list(film(STAGES[1].positions, 6, SHAKES, random.Random(3))) for _ in range(2))
    assert first and [setup for setup, _ in first] == [setup for setup, _ in second]
    assert all(np.array_equal(a.position, b.position) for (_, a), (_, b) in zip(first, second, strict=True))


def test_recorded_shake_is_read(shared_data):
    shakes = Shakes(shared_data / "camera" / "shakes.json", 25)
    light, heavy = (shakes.draw(random.Random(0), 500, strength, 4, 0.25) for strength in ("light", "heavy"))
    assert light.shape == (500, 5)
    assert np.radians(0.1) < light[:, 2].std() < heavy[:, 2].std() / 2
