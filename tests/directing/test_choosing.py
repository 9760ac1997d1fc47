"""What the flow chooses where a prompt is silent."""

from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop.directing.open_timing import is_untimed, timed_like
from aesop.directing.request import Request
from aesop.generation.cameras import propose
from aesop.geometry import measures as m
from aesop.geometry.arrays import azimuth, ease
from aesop.geometry.body import head
from aesop.geometry.sizes import size_of
from aesop.research.judge import is_shaky

STANDING, WALKING = aesop.example_motion(8, walking=0), aesop.example_motion(8)


def sizes(shots):
    return [float(np.median(m.frame_heights_at(shot.camera, head.eyes(shot.actor)))) for shot in shots]


def half_done(shot):
    zoom = np.log(np.tan(shot.camera.fov_y / 2))
    return np.argmax(zoom < (zoom[0] + zoom[-1]) / 2) / len(zoom)


@pytest.mark.parametrize("motion", [STANDING, WALKING], ids=["standing", "walking"])
def test_eight_takes_differ_in_size_lens_height_and_side(model, motion):
    takes = model.takes(motion, "slow push in", 8)
    lenses, heights, sides = np.transpose(
        [
            (
                1 / np.tan(camera.fov_y[0] / 2),
                camera.position[0, 1],
                azimuth(camera.position[120] - motion.positions[120, 0]),
            )
            for camera in (take.camera for take in takes)
        ]
    )
    assert len(set(map(size_of, sizes(takes)))) >= 3 and not any(take.notes for take in takes)
    assert lenses.max() > 1.7 * lenses.min() and np.ptp(heights) > 0.5 and np.ptp(sides) > np.radians(60)


def test_a_varied_seed_changes_nothing_that_is_stated(model):
    takes = model.takes(STANDING, "close-up from the front", 4)
    assert set(map(size_of, sizes(takes))) == {"close_up"}
    assert all(abs(azimuth(take.camera.position[0])) < np.radians(30) for take in takes)


def test_a_jump_is_filmed_whole_and_a_still_actor_closer(model):
    def usual_size(motion):
        return np.median(sizes([model.camera(motion, "any shot", seed=seed) for seed in (0, 1, 4, 5, 6)]))

    assert usual_size(STANDING) < 1.8 < usual_size(model.generate("a person jumps", "static", seconds=4).actor)


def test_a_move_with_no_time_is_made_with_the_action_unless_it_has_an_easing(model):
    late = model.generate("stands for 5 seconds, then jumps", "static", seconds=7).actor
    early = model.generate("jumps, then stands for 5 seconds", "static", seconds=7).actor
    when = [np.mean([half_done(take) for take in model.takes(each, "zoom in", 4)]) for each in (early, late)]
    assert when[0] < 0.45 and when[1] > 0.55
    assert half_done(model.camera(late, "zoom in, ease in and out")) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("prompt", "least"), [("push in", 0.5), ("slow push in", 0.7)])
def test_an_open_move_takes_at_least_half_of_its_shot(model, prompt, least):
    (take,) = model.draft([(STANDING, Request(prompt))])[0].layout.takes
    first, last = timed_like(take, ease((take.frames - 200) / 5)).phases[0].window
    assert (last - first) / last == pytest.approx(least, abs=0.01) and last == len(STANDING) - 1


@pytest.mark.parametrize(
    "prompt", ["push in 2 m", "push in for 3 s", "fast push in", "push in, then pan left", "close-up"]
)
def test_a_stated_pace_is_not_open(model, prompt):
    assert not is_untimed(model.draft([(STANDING, Request(prompt))])[0].layout.takes[0])


def test_the_flow_reads_the_human_latent(model):
    ((proposal,),) = model.draft([(WALKING, Request("push in", raw=True))])[0].proposals
    (blind,) = propose(model.networks, [replace(proposal.query, human=np.zeros_like(proposal.query.human))])
    assert np.abs(blind.channels - proposal.rig.channels).max() > 0.1


@pytest.mark.parametrize("prompt", ["handheld close-up", "handheld, 135mm"])
def test_handheld_always_shows(model, prompt):
    assert all(is_shaky(take.camera, 30) for take in model.takes(STANDING, prompt, 6))


@pytest.mark.parametrize("motion", [STANDING, WALKING], ids=["standing", "walking"])
def test_an_open_angle_is_about_level(model, motion):
    pitches = [np.median(model.camera(motion, "any shot", seed=seed).camera.angles[1]) for seed in (0, 1, 4, 5, 6, 7)]
    assert np.degrees(min(pitches)) > -15 and np.degrees(max(pitches)) < 8
