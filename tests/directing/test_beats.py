import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aesop
from aesop import Beat
from aesop.cli import main
from aesop.generation.labels import ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth
from aesop.research.judge import judge

STANDING, WALKING = aesop.example_motion(12, walking=0), aesop.example_motion(12)
BRIEFS = {
    "push in": ShotLabels((("dolly_in",),)),
    "pull out fast": ShotLabels((("dolly_out",),)),
    "truck left": ShotLabels((("truck_left",),)),
    "crane up": ShotLabels((("pedestal_up",),)),
    "pan right": ShotLabels((("pan_right",),)),
    "orbit left": ShotLabels((("arc_cw",),)),
    "static shot": ShotLabels(carry="locked"),
    "close-up": ShotLabels(size="close"),
    "wide shot from behind": ShotLabels(size="wide", view="back"),
    "push in to a close-up": ShotLabels((("dolly_in",),), end_size="close"),
    "handheld, low angle": ShotLabels(angle="low", shake="light"),
}
THIRDS = [slice(start, start + 120) for start in (0, 120, 240)]


@pytest.mark.parametrize("motion", [STANDING, WALKING], ids=["standing", "walking"])
@pytest.mark.parametrize(
    "prompts",
    [
        ("push in", "truck left", "crane up"),
        ("pan right", "push in", "orbit left"),
        ("orbit left", "static shot", "push in"),
        ("close-up", "pull out fast", "close-up"),
        ("wide shot from behind", "close-up", "handheld, low angle"),
        ("wide shot from behind", "push in to a close-up", "truck left"),
    ],
    ids=" | ".join,
)
def test_each_beat_is_obeyed_and_flows_into_the_next(model, prompts, motion):
    shot = model.camera(motion, [Beat(prompt, 4) for prompt in prompts])
    for prompt, span in zip(prompts, THIRDS, strict=True):
        verdicts = judge(shot.camera[span], ActorTrack(motion.positions[span], 30), shot.aspect, BRIEFS[prompt])
        if prompt == "orbit left":  # the judge misses it if the camera stops following for the next beat
            around = np.unwrap(azimuth(shot.camera.position[span] - motion.positions[span, 0]))
            verdicts["move"] = around[-1] - around[0] < -m.LEAST[m.ARC]
        assert all(right for name, right in verdicts.items() if name != "no_unasked"), (prompt, verdicts)
    assert shot.cuts == () and m.accelerations(shot.camera, 30).max() < 20


@pytest.mark.parametrize("turned", range(3))
def test_a_beats_intensity_leaves_the_others_alone(model, turned):
    def travels(intensity):
        beats = [Beat("push in", 4), Beat("truck left", 4), Beat("orbit left", 4)]
        beats[turned] = replace(beats[turned], intensity=intensity)
        camera = model.camera(STANDING, beats).camera
        return np.array([m.path_length(camera.position[span]) for span in THIRDS])

    ratios = travels(1.4) / travels(0.6)
    assert ratios[turned] >= 1.9
    assert np.delete(ratios, turned) == pytest.approx(1, abs=0.1)


def test_a_move_that_goes_on_does_not_stop_between_beats(model):
    camera = model.camera(STANDING, [Beat("orbit left", 6), Beat("orbit left", 6, intensity=1.4)]).camera
    speeds = np.linalg.norm(np.diff(camera.position, axis=0), axis=1)
    assert speeds[180] > 0.5 * speeds[:180].mean()


def test_many_push_ins_stop_short_of_the_actor(model):
    camera = model.camera(STANDING, [Beat("push in", 1, intensity=2)] * 12).camera
    distances = np.linalg.norm(camera.position - STANDING.positions[:, 0], axis=1)
    assert (np.diff(distances[::30]) < 0).all() and distances.min() > 0.8


def test_a_long_plan_comes_back_to_its_framing(model):
    motion = aesop.example_motion(90, walking=0)
    texts = ["full shot, pull out", "crane up", "orbit left", *["pull out", "crane up", "orbit left"] * 9]
    camera = model.camera(motion, [Beat(text, 3) for text in texts]).camera
    heights = m.frame_heights(camera, motion.positions)
    assert heights[900:].max() < 1.5 * heights[:900].max() and m.accelerations(camera, 30).max() < 20


def test_a_cut_jumps_and_survives_saving_and_resampling(model, tmp_path):
    shot = model.camera(STANDING, [Beat("push in", 4), Beat("push in", 8, cut=True)])
    shot.save(tmp_path / "shot.json")
    for each, cut in ((aesop.read_shot(tmp_path / "shot.json"), 120), (shot.resampled(47), 188)):
        steps = np.linalg.norm(np.diff(each.camera.position, axis=0), axis=1)
        assert each.cuts == (cut,) and np.flatnonzero(steps > 0.1).tolist() == [cut - 1]


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(BRIEFS)), st.floats(0.2, 5), st.floats(0, 2), st.booleans()),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from([12, 30, 100]),
    st.sampled_from([16 / 9, 9 / 16]),
    st.sampled_from([None, 20, 85]),
    st.floats(0, 1),
)
def test_no_plan_loses_the_actor_or_the_lens(model, rows, fps, aspect, lens, walking):
    beats = [Beat(*row) for row in rows]
    motion = aesop.example_motion(sum(beat.seconds for beat in beats), fps, walking)
    shot = model.camera(motion, beats, aspect=aspect, lens=lens)
    shot.check()
    assert m.out_share(shot.camera, motion.positions, aspect) == 0
    assert shot.camera.position[:, 1].min() > 0
    assert lens is None or np.ptp(shot.camera.fov_y) == 0


@pytest.fixture
def folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.camera(aesop.example_motion(4), "static").save("walk.bvh")
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_follows_a_plan_that_misses_by_a_few_frames(model, folder, encoding):
    rows = [{"prompt": "push in", "seconds": 2}, {"prompt": "truck left", "seconds": 2.1, "intensity": 1.4}]
    (folder / "plan.json").write_text(json.dumps({"beats": rows}), encoding=encoding)
    assert main(["camera", "walk.bvh", "--plan", "plan.json", "-o", "shot.json"]) == 0
    same = model.camera(aesop.read_motion("walk.bvh"), [Beat(**row) for row in rows])
    np.testing.assert_allclose(aesop.read_shot("shot.json").camera.position, same.camera.position, atol=1e-6)


def test_the_command_says_what_each_shot_of_a_list_means_and_when_it_starts(folder, capsys):
    (folder / "shots.txt").write_text("1A: WS, golden hour (1.5 s)\nCU")
    assert main(["camera", "walk.bvh", "--plan", "shots.txt", "-o", "shot.json"]) == 0
    assert capsys.readouterr().err.splitlines() == ["understood:", " 1A   0.00 s  wide shot", "  2   1.50 s  close-up"]


def test_a_plan_is_read_as_it_was_written_and_sets_a_generated_length(model, tmp_path):
    beats = [Beat("push in", 1.5), Beat('"orbit" left, café lights', 2, 0.5, cut=True)]
    aesop.write_plan(beats, tmp_path / "plan.json")
    assert aesop.read_plan(tmp_path / "plan.json") == beats
    assert model.generate("a person walks", beats).actor.seconds == pytest.approx(3.5, abs=0.04)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ('{"beats": [{"prompt": "pan", "seconds": 6.5}]}', "2.50 s too long"),
        ('{"beats": [{"prompt": "pan", "seconds": 1}]}', "3.00 s too short"),
        ('{"beats": [{"prompt": "pan", "seconds": 4.1}, {"prompt": "pan", "seconds": 0.1}]}', "beat 2 gets no frame"),
        ('{"beats": [{"prompt": "pan", "seconds": 4, "intesity": 2}]}', "beat 1: 'intesity'"),
        ('{"beats": [{"prompt": "pan", "seconds": "4"}]}', "beat 1: a beat's seconds"),
        ('{"beats": [{"prompt": "pan", "seconds": 4, "cut": "false"}]}', "true or false"),
        ('{"beats": [{"seconds": 4}]}', 'needs a "prompt"'),
        ('{"beats": []}', 'needs "beats"'),
        ('{"version": 3, "beats": [{}]}', "version 3"),
        ('{"beats": [', "not a whole JSON file"),
    ],
)
def test_a_bad_plan_gets_one_line(folder, capsys, plan, cause):
    (folder / "plan.json").write_text(plan)
    assert main(["camera", "walk.bvh", "--plan", "plan.json", "-o", "shot.glb"]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and not (folder / "shot.glb").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "a.glb"], "either"),
        (["pan", "--plan", "p.json", "-o", "a.glb"], "either"),
        (["--plan", "p.json", "-o", "p.json"], "would replace a file"),
    ],
)
def test_a_plan_takes_the_place_of_a_prompt_and_is_not_overwritten(folder, capsys, words, cause):
    assert main(["camera", "walk.bvh", *words]) == 1
    assert cause in capsys.readouterr().err
