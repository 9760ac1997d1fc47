"""Long takes, and several takes at once."""

import numpy as np
import pytest
from PIL import Image

import aesop
from aesop.cli import main
from aesop.geometry import measures as m
from aesop.geometry.body.actions import performed

LONG = aesop.example_motion(600, walking=0.5)


def test_a_push_in_spans_ten_minutes_and_stops_short_of_the_actor(model, capsys):
    with aesop.show_progress():
        shot = model.camera(LONG, "wide shot, push in")
    distances = np.linalg.norm(shot.camera.position - LONG.positions[:, 0], axis=1)
    assert (np.diff(distances[900::1800]) < 0).all() and distances.min() > 1
    assert m.accelerations(shot.camera, 30).max() < 3 and m.out_share(shot.camera, LONG.positions, shot.aspect) == 0
    assert "30/30" in capsys.readouterr().err


def test_a_refusal_comes_before_any_progress(model, capsys):
    with aesop.show_progress(), pytest.raises(aesop.AesopError, match="too short"):
        model.camera(LONG, [aesop.Beat("push in", 5)])
    assert not capsys.readouterr().err


def test_an_orbit_keeps_its_pace_in_a_long_take(model):
    prompt = "full shot, 35mm, orbit left"
    short, long = (model.camera(aesop.example_motion(s, walking=0), prompt).camera for s in (13, 120))
    assert np.diff(long.angles[0])[300:-300] == pytest.approx(np.diff(short.angles[0])[180], rel=0.1)
    assert m.accelerations(long, 30)[300:-300].max() < 0.5


def test_a_generated_walk_goes_on_for_half_a_minute(model):
    actor = model.generate("a person walks forward", "side tracking shot", seconds=30).actor
    assert len(actor) == 750
    assert all("walk" in performed(aesop.Motion(part, actor.fps)) for part in np.split(actor.positions, 5))
    assert np.linalg.norm(np.diff(actor.positions, axis=0), axis=-1).max() < 0.35


@pytest.mark.parametrize("actor", [aesop.example_motion(4), "a person jumps"], ids=["motion", "action"])
def test_takes_share_an_actor_and_each_can_be_made_again_alone(model, actor):
    takes = model.takes(actor, "orbit left", 3, seed=5)
    if isinstance(actor, str):
        alone = model.generate(actor, "orbit left", seed=7, actor_seed=5)
    else:
        alone = model.camera(actor, "orbit left", seed=7)
    assert [take.seed for take in takes] == [5, 6, 7]
    np.testing.assert_array_equal(takes[0].actor.positions, alone.actor.positions)
    np.testing.assert_allclose(takes[2].camera.position, alone.camera.position, atol=1e-3)
    assert not np.allclose(takes[0].camera.position, takes[1].camera.position, atol=0.01)


def test_the_command_numbers_its_takes_and_writes_a_contact_sheet(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["generate", "a person waves", "push in", "--seconds", "1", "--takes", "2", "-o", "a.json", "-o", "b.glb"])
        == 0
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a-1.json",
        "a-2.json",
        "a-takes.png",
        "b-1.glb",
        "b-2.glb",
    ]
    assert np.array(Image.open("a-takes.png")).std() > 10
    assert main(["camera", "a-2.json", "pan left", "--takes", "2", "-o", "a.json"]) == 1
    assert "would replace a file" in capsys.readouterr().err
