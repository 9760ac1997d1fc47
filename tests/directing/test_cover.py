from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop.cli import main
from aesop.directing.coverage.candidates import WHOLE_SIZES
from aesop.geometry.arrays import turn_about_y
from aesop.research.evaluation.coverage import measure


@pytest.fixture(scope="module")
def jumper():
    """Walks for 30 s, and jumps twice."""
    walker = aesop.example_motion(30)
    times = np.arange(len(walker)) / walker.fps
    lift = sum(np.maximum(0.5 - 4.9 * (times - peak) ** 2, 0) for peak in (7.1, 19.4))
    return replace(walker, positions=walker.positions + lift[:, None, None] * [0, 1, 0])


@pytest.fixture(scope="module")
def pair():
    """Two people who face one another, and slowly go round."""
    walker = aesop.example_motion(16)
    still = np.tile(walker.positions[:1], (len(walker), 1, 1))
    still -= still[:, :1] * [1, 0, 1] + [0, 0, 0.6]
    turn = np.linspace(0, 1.2, len(still))[:, None]
    return [aesop.Motion(turn_about_y(still, turn + side), walker.fps, walker.floor) for side in (0, np.pi)]


def framings(model, edit):
    return [model.read(shot.words, edit.actor_names).phases[0].framing for shot in edit.ranges]


def assert_follows_the_rules(found):
    assert not any(found["jump cuts"] + found["line crossed"] + found["collisions"])
    assert min(found["seconds"]) >= 0.7 and all(found["events whole"] + found["eyes in frame"])
    assert np.mean(found["eye line"] or [1]) >= 0.9 and np.mean(found["eyes hidden"]) <= 0.02


def test_one_actor_is_established_seen_in_three_sizes_and_jumps_whole(model, jumper):
    edit = model.cover(jumper)
    found = measure(model, edit)
    assert_follows_the_rules(found)
    assert len(found["events whole"]) == 2 and found["three sizes in 30 s"] == [True]
    assert 2 <= np.median(found["seconds"]) <= 5 and framings(model, edit)[0].size in ("full", "wide")


def test_two_people_get_singles_and_shoulders_by_name_and_each_seed_its_own_edit(model, pair):
    edits = [model.cover(pair, seed=seed, names=["Ann", "Ben"]) for seed in (0, 1)]
    for edit in edits:
        assert_follows_the_rules(measure(model, edit))
        shots = framings(model, edit)
        assert not shots[0].subject and {each.subject for each in shots} == {(), ("Ann",), ("Ben",)}
        assert any(each.over for each in shots) and any(each.subject and not each.over for each in shots)
    assert edits[0].request["beats"] != edits[1].request["beats"] and edits[0].cuts != edits[1].cuts


@pytest.mark.parametrize(("pace", "bpm", "first_beat"), [(1.2, 131, 0.37), (5, 60, 0)])
def test_cuts_keep_the_pace_and_fall_on_the_beat(model, pace, bpm, first_beat):
    found = measure(model, model.cover(aesop.example_motion(12), pace=pace, bpm=bpm, first_beat=first_beat, fps=29.97))
    assert_follows_the_rules(found)
    assert max(found["frames off the beat"]) <= 0.5 and np.median(found["seconds"]) == pytest.approx(pace, rel=0.3)


def test_a_small_room_is_respected(model, pair, sets):
    room = sets.joined(sets.room(4, 3.5), sets.pillar(1.3, 0.4))
    found = measure(model, model.cover([each.sampled(np.arange(200), each.fps) for each in pair], set=room))
    assert len(found["collisions"]) > 1
    assert_follows_the_rules(found)


def test_a_whole_body_is_not_filmed_over_a_counter(model, sets):
    motion, counter = aesop.example_motion(9, walking=0), sets.box((-4, 0, 0.9), (4, 1, 1.1))
    edit = model.cover(motion, set=counter)
    hidden = np.isfinite(counter.first_hit(edit.camera.position, motion.positions[:, 4]))
    whole = [shot for shot, each in zip(edit.ranges, framings(model, edit), strict=True) if each.size in WHOLE_SIZES]
    assert whole and not any(hidden[shot.start : shot.stop].mean() > 0.2 for shot in whole)


def test_a_prompt_sets_the_manner_and_what_it_cannot_set_is_noted(model):
    framing = aesop.Framing(view="back", lens=35)
    manner = aesop.ShotSpec((aesop.Phase(framing=framing, shake="light"),), avoid=("wide",))
    edit = model.cover(aesop.example_motion(7), manner)
    assert all("handheld" in shot.words and "35 mm" in shot.words and "wide" not in shot.words for shot in edit.ranges)
    assert edit.cuts and any("“from behind” is left out" in note for note in edit.notes)


@pytest.mark.parametrize("frames", [1, 2, 30])
def test_a_moment_is_one_shot(model, frames):
    assert model.cover(aesop.example_motion(2).sampled(np.arange(frames), 25)).cuts == ()


@pytest.mark.parametrize("ending", ["txt", "csv"])
def test_the_shot_list_runs_again_to_the_same_edit(model, tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    model.camera(aesop.example_motion(8), "static").save("walk.bvh")
    listed = f"shots.{ending}"
    asked = ["handheld", "--seed", "3", "--lens", "40", "--intensity", "0.5"] * (ending == "csv")
    assert main(["cover", "walk.bvh", *asked, "--shot-list", listed, "-o", "edit.json"]) == 0
    assert main(["camera", "walk.bvh", "--plan", listed, "-o", "again.json"]) == 0
    edit, again = aesop.read_shot("edit.json"), aesop.read_shot("again.json")
    assert edit.cuts and edit.ranges == again.ranges
    for name in ("position", "matrix", "fov_y"):
        np.testing.assert_allclose(getattr(edit.camera, name), getattr(again.camera, name), atol=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pace": 0.1}, "^pace must be a number from 0.7"),
        ({"bpm": float("nan")}, "bpm must be"),
        ({"first_beat": 1}, "give bpm"),
        ({"first_beat": 9, "bpm": 90}, "motion ends"),
        ({"raw": True}, "takes no beats, pins, keep or raw"),
    ],
)
def test_a_bad_option_is_named(model, options, cause):
    with pytest.raises(aesop.AesopError, match=cause):
        model.cover(aesop.example_motion(2), **options)
