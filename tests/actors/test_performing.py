"""The shipped actors, from a prompt to a motion."""

from pathlib import Path

import numpy as np
import pytest

import aesop
from aesop.errors import AesopError
from aesop.generation.action_plan import AskedAction
from aesop.generation.action_reading import read_actions
from aesop.generation.actors import perform, seconds_needed
from aesop.generation.networks import Networks
from aesop.geometry.body.events import find_events
from aesop.geometry.body.kinematics import Kinematics
from aesop.research.evaluation.action_judge import done_in_order, judged_actions


@pytest.fixture(scope="module")
def networks():
    return Networks()


def actors(networks, prompt, seconds=6, count=4, **options):
    return perform(networks, [prompt] * count, [seconds] * count, range(count), 25, **options)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("she bows after jumping", [AskedAction("jump"), AskedAction("bow")]),
        ("he waves while walking", [AskedAction("walk", arms="wave")]),
        ("kicks twice with the left leg", [AskedAction("kick", "left", times=2)]),
        ("walks for 2.5 seconds, then runs", [AskedAction("walk", seconds=2.5), AskedAction("run")]),
        ("he doesn't jump, he crouches", [AskedAction("crouch")]),
        ("snow falls as a dancer in running shoes sits down", [AskedAction("sit down")]),
    ],
)
def test_prompts_are_read(networks, prompt, expected):
    assert read_actions(networks, networks.repertoire, prompt) == expected


def test_actions_come_in_order(networks):
    for actor in actors(networks, "runs, jumps, then falls"):
        assert done_in_order(actor, ["run", "jump", "fall"]) and judged_actions(actor)["lie down"][-1]
        assert not done_in_order(actor, ["fall", "run"])


@pytest.mark.parametrize("kind", ["jump", "kick", "fall"])
def test_a_camera_can_be_timed_by_a_generated_action(kind):
    shot = aesop.load().generate("walks, jumps, kicks, then falls", f"zoom in as she {kind}s")
    zoom = np.log(np.tan(shot.camera.fov_y / 2))
    halfway = np.argmax((zoom - zoom[0]) / (zoom[-1] - zoom[0]) >= 0.5) / shot.fps
    assert abs(halfway - max(find_events(shot.actor, [kind]), key=lambda event: event.strength).peak) < 0.5


def test_a_weak_punch_is_tried_again(networks, monkeypatch):
    def strengths():
        punches = (find_events(actor, ["punch"]) for actor in actors(networks, "walks, then punches", 4, 8))
        return np.array([max((event.strength for event in each), default=0) for each in punches])

    retried = strengths()
    monkeypatch.setattr("aesop.generation.actors._RETRIES", 0)
    first = strengths()
    assert retried.mean() > first.mean() and retried.min() > 0


def test_order_holds_across_the_windows_of_a_long_take(networks):
    (actor,) = actors(networks, "walks, kicks, runs, then sits down", seconds=30, count=1)
    assert len(actor) == 750 and done_in_order(actor, ["walk", "run", "sit down"])
    (kick,) = find_events(actor, ["kick"])
    assert judged_actions(actor)["walk"][: round(25 * kick.start)].mean() > 0.8 and 11 < kick.peak < 14


def test_scenery_changes_nothing(networks):
    dressed = actors(networks, "a woman in a red coat walks slowly through a neon-lit alley", count=1)[0]
    assert np.array_equal(dressed.positions, actors(networks, "walks slowly", count=1)[0].positions)
    assert np.degrees(Kinematics(dressed).lean).mean() < 15


def test_a_negated_action_is_not_done(networks):
    for actor in actors(networks, "a person does not run"):
        assert judged_actions(actor)["stand"].mean() > 0.8


@pytest.mark.parametrize(
    ("prompt", "seconds", "cause"),
    [
        ("a person swims", 6, 'cannot do "swims"; the nearest action is "crawl"'),
        ("he runs, then climbs a ladder", 6, 'cannot do "climbs a ladder"'),
        ("a red umbrella", 6, "names nothing that a generated actor can do"),
        ("walks, jumps, falls, then runs", 2, r"need at least \d\.\d s, not 2 s"),
    ],
)
def test_what_cannot_be_done_is_refused_unless_the_nearest_will_do(networks, prompt, seconds, cause):
    with pytest.raises(AesopError, match=cause):
        actors(networks, prompt, seconds, 1)
    assert len(actors(networks, prompt, seconds, 1, strict=False)[0]) == 25 * seconds


def test_the_time_needed_allows_for_getting_up(networks):
    prompt = "runs, falls, then walks away"
    (actor,) = actors(networks, prompt, seconds_needed(networks, prompt), 1)
    assert actor.seconds > 8 and done_in_order(actor, ["run", "fall", "get up", "walk"])


@pytest.mark.parametrize(
    "prompt",
    ["jumps 99999999999 times", "walks for 1e9 seconds", "走る", "\u200b.", "_", "kicks ² ٣ times", "run " * 200],
)
def test_odd_prompts_give_an_actor_or_one_line(networks, prompt):
    try:
        assert np.isfinite(actors(networks, prompt, 2, 1)[0].positions).all()
    except AesopError as error:
        assert "\n" not in str(error)


def test_the_manual_lists_the_repertoire(networks):
    page = (Path(__file__).parents[2] / "docs" / "actors.md").read_text(encoding="utf-8")
    section = page.partition("## What an actor can do")[2].partition("\n## ")[0]
    rows = [line.split("|")[2].strip() for line in section.splitlines() if line.startswith("| ") and "Kind" not in line]
    assert sorted(", ".join(rows).split(", ")) == sorted(networks.repertoire)
