"""The shipped weights, through the public interface."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aesop
from aesop.cli import main
from aesop.generation.labels import ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.actions import performed
from aesop.research.judge import judge

MODEL = aesop.load()
STANDING, WALKING = aesop.example_motion(5, walking=0), aesop.example_motion(5)
CASES = {
    "slow push in": ShotLabels((("dolly_in",),)),
    "full shot, centred, truck left 1 m": ShotLabels((("truck_left",),)),
    "crane up": ShotLabels((("pedestal_up",),)),
    "pan right": ShotLabels((("pan_right",),)),
    "zoom out": ShotLabels((("zoom_out",),)),
    "orbit left": ShotLabels((("arc_cw",),)),
    "push in, then truck right": ShotLabels((("dolly_in",), ("truck_right",))),
    "static shot": ShotLabels(carry="locked"),
    "close-up": ShotLabels(size="close"),
    "high angle wide shot": ShotLabels(size="wide", angle="high"),
    "follow from behind, handheld": ShotLabels(carry="track", view="back", shake="light"),
}


@pytest.mark.parametrize("motion", [STANDING, WALKING], ids=["standing", "walking"])
@pytest.mark.parametrize("prompt", CASES)
def test_the_camera_does_what_it_is_told(prompt, motion):
    shot = MODEL.camera(motion, prompt)
    verdicts = judge(shot.camera, ActorTrack(motion.positions, motion.fps), shot.aspect, CASES[prompt])
    assert all(verdicts.values()), verdicts


@settings(max_examples=25)
@given(
    st.sampled_from(list(CASES)),
    st.sampled_from([0.03, 0.3, 2, 7, 30]),
    st.sampled_from([12, 24, 60, 120]),
    st.sampled_from([16 / 9, 2.39, 1, 9 / 16]),
    st.floats(0, 2),
    st.integers(0, 2**40),
)
def test_the_actor_is_untouched_and_never_lost(prompt, seconds, fps, aspect, intensity, seed):
    motion = aesop.example_motion(seconds, fps, walking=0.8)
    before = motion.positions.copy()
    shot = MODEL.camera(motion, prompt, aspect=aspect, intensity=intensity, seed=seed)
    assert len(shot.camera) == len(motion) and shot.fps == fps
    np.testing.assert_array_equal(shot.actor.positions, before)
    assert m.head_lost_share(shot.camera, before, aspect) == 0
    assert shot.camera.position[:, 1].min() > 0


@settings(max_examples=10)
@given(st.sampled_from(list(CASES)), st.floats(-3, 3), st.floats(-50, 50))
def test_moving_or_turning_the_actor_moves_the_camera_with_them(prompt, turn, shift):
    offset = np.array([shift, 2, -shift / 3])
    moved = replace(WALKING, positions=turn_about_y(WALKING.positions, turn) + offset, floor=2)
    here, there = MODEL.camera(WALKING, prompt).camera, MODEL.camera(moved, prompt).camera
    np.testing.assert_allclose(there.position, turn_about_y(here.position, turn) + offset, atol=2e-3)
    np.testing.assert_allclose(there.forward, turn_about_y(here.forward, turn), atol=1e-3)


def test_a_seed_fixes_the_shot_and_other_seeds_give_others():
    again, *paths = (MODEL.camera(STANDING, "push in", seed=seed).camera.position for seed in (0, *range(8)))
    np.testing.assert_array_equal(again, paths[0])
    assert not any(np.allclose(one, other, atol=0.01) for one, other in combinations(paths, 2))


@pytest.mark.parametrize("prompt", ["push in", "truck left", "orbit right"])
def test_travel_follows_the_dial(prompt):
    paths = [m.path_length(MODEL.camera(STANDING, prompt, intensity=a).camera.position) for a in (0.5, 1, 1.5)]
    assert np.array(paths) / paths[1] == pytest.approx([0.5, 1, 1.5], abs=0.15)


def test_nothing_asked_of_the_camera_changes_a_generated_actor():
    first = MODEL.generate("a person walks", "push in", seconds=4, seed=5)
    second = MODEL.generate("a person walks", "orbit left", seconds=4, seed=5, intensity=2, guidance=3, aspect=1)
    np.testing.assert_array_equal(first.actor.positions, second.actor.positions)
    assert "walk" in performed(first.actor)
    bones = np.linalg.norm(first.actor.positions - first.actor.positions[:, sk.PARENTS], axis=-1)[:, 1:]
    assert np.ptp(bones, axis=0).max() < 1e-6


def test_a_request_that_cannot_be_met_is_noted():
    shot = MODEL.camera(WALKING, "static close-up")
    assert m.is_still(shot.camera) and any("in view" in note for note in shot.notes)


@pytest.fixture
def walk(tmp_path):
    MODEL.camera(aesop.example_motion(2), "static").save(tmp_path / "walk.bvh")
    return tmp_path / "walk.bvh"


def test_the_command_writes_every_output_and_records_the_request(walk):
    outputs = [walk.with_name(f"shot.{suffix}") for suffix in ("json", "glb", "mp4", "png")]
    assert (
        main(["camera", str(walk), "slow push in", "--seed", "3", "--fps", "24", *(f"-o{path}" for path in outputs)])
        == 0
    )
    assert all(path.stat().st_size > 1000 for path in outputs)
    saved = json.loads(outputs[0].read_bytes())
    assert (saved["seed"], saved["fps"], saved["request"]["prompt"]) == (3, 24, "slow push in")
    assert len(saved["camera"]["position"]) == len(saved["actor"]["positions"]) == 48


@pytest.mark.parametrize(
    ("room", "sign"),
    [((20, 20, 3), ""), ((2000, 2000, 300), "room.obj is 300 m high"), ((20, 2, 3), "A passes through room.obj at 0.")],
)
def test_a_set_that_seems_to_be_in_another_world_is_noted(walk, sets, capsys, room, sign):
    path = sets.write_obj(sets.room(*room), walk.with_name("room.obj"))
    main(["camera", str(walk), "medium shot", "--set", str(path), "-o", str(walk.with_name("shot.json"))])
    told = capsys.readouterr().err
    assert sign in told and ("--space source" in told) == bool(sign)


def test_the_command_says_which_actions_it_read(tmp_path, capsys):
    assert main(["generate", "she walks, then sits down", "static", "-o", str(tmp_path / "shot.json")]) == 0
    assert "actor: walk, then sit down" in capsys.readouterr().err


def test_the_command_tells_its_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert re.fullmatch(r"aesop \d+\.\d+\.\d+\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["camera", "{}", " "], "prompt is empty"),
        (["camera", "{}.gone.bvh", "pan"], "gone.bvh"),
        (["camera", "{}", "pan", "--intensity", "2.5"], "intensity"),
        (["camera", "{}", "pan", "--intensity", "nan"], "intensity"),
        (["camera", "{}", "pan", "--aspect", "16:0"], "aspect"),
        (["camera", "{}", "pan", "--fps", "0"], "fps"),
        (["camera", "{}", "pan", "--seed", "-1"], "seed"),
        (["camera", "{}", "pan", "--model", "{}"], "not a model"),
        (["generate", "", "pan"], "action prompt is empty"),
        (["generate", "a person walks", "pan", "--seconds", "0"], "seconds"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_output_whole(walk, capsys, words, cause):
    output = walk.with_name("shot.json")
    output.write_text("earlier")
    assert main([*(word.format(walk) for word in words), "-o", str(output)]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("aesop.load().generate('a person walks', 'pan left', seconds=1)", "aesop.research.corpus"),
        ("import aesop.cli.camera, aesop.cli.generate, aesop.cli.convert, aesop.cli.inspect", "torch"),
    ],
)
def test_imports_stay_apart(code, unwanted):
    subprocess.run(
        [sys.executable, "-c", f"import sys, aesop; {code}; assert {unwanted!r} not in sys.modules"], check=True
    )
