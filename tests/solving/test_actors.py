"""Several actors."""

import json
from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop import Beat, Framing
from aesop.cli import main
from aesop.geometry.arrays import turn_about_y
from aesop.geometry.camera import Camera
from aesop.geometry.scene import Scene
from aesop.geometry.sizes import size_of


@pytest.fixture(scope="module")
def pair(s):
    """Ann and Ben face each other, 1.4 m apart."""
    return [replace(s.STANDING, name="Ann"), replace(s.moved(s.STANDING, (0, 0, 1.4), np.pi), name="Ben")]


def seen(s, shot, actor):
    scene, others = Scene.of(shot.actors), [n for n in range(len(shot.actors)) if n != actor]
    return s.sees_eyes(shot, actor) & ~scene.hidden(shot.camera.position, scene.eyes[:, actor], others)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
def test_two_shots_shoulders_singles_and_points_of_view(model, s, pair, seed, aspect):
    def film(**framing):
        shot = model.camera(pair, s.spec(**framing), seed=seed, aspect=aspect)
        assert shot.notes == ()
        return shot

    both = film()
    assert seen(s, both, 0).all() and seen(s, both, 1).all()
    over = film(over="ann")
    assert seen(s, over, 1).all() and np.median(s.sizes(over, 1)) <= 1.8 and (over.camera.position[:, 2] < -0.5).all()
    assert over.camera.sees(pair[0].positions[:, [15, 16, 17]], over.aspect).any(axis=1).all()
    single = film(size="close_up", subject=("B",))
    assert seen(s, single, 1).all() and size_of(np.median(s.sizes(single, 1))) == "close_up"
    assert single.focus == pytest.approx(
        np.linalg.norm(single.camera.position - Scene.of(pair).eyes[:, 1], axis=1), rel=0.02
    )
    own = film(point_of_view="Ann")
    assert (
        np.linalg.norm(own.camera.position - Scene.of(pair).eyes[:, 0], axis=1).max() < 0.3
        and s.sees_eyes(own, 1).all()
    )


def test_two_who_circle_each_other_do_not_hide_each_other(model, s, pair):
    middle, turn = np.array([0, 0, 0.7]), 0.6 * s.TIME[:, None]
    shot = model.camera([replace(a, positions=turn_about_y(a.positions - middle, turn)) for a in pair], s.spec())
    assert (seen(s, shot, 0) & seen(s, shot, 1)).mean() >= 0.98


@pytest.mark.parametrize(("kind", "way"), [("pan_left", 1), ("pan_right", -1)])
def test_a_pan_goes_from_one_to_the_other(model, s, pair, kind, way):
    shot = model.camera(pair, s.spec(kind, subject=("A",), to=Framing(subject=("Ben",))))
    assert abs(s.eyes_on_screen(shot, 0)[0, 0]) < 0.4 and abs(s.eyes_on_screen(shot, 1)[-1, 0]) < 0.4
    assert (
        way * np.subtract(*shot.camera.angles[0, [-1, 0]]) > 0.1 and np.ptp(shot.camera.position, axis=0).max() < 0.01
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_reverse_exchanges_the_actors_and_no_cut_crosses_the_line(model, s, pair, seed):
    specs = [s.spec(), s.spec(over="A", size="medium"), s.spec(reverse=True), s.spec(size="close_up", subject=("B",))]
    shot = model.camera(pair, [Beat(spec, 2, cut=True) for spec in specs], seed=seed)
    assert seen(s, shot, 1)[60:120].all() and seen(s, shot, 0)[120:180].all() and shot.camera.position[150, 2] > 1.9
    assert len(set(np.sign(shot.camera.position[:, 0]))) == 1


def test_a_shoulder_shot_is_of_who_keeps_nearest_not_of_who_circles_far_off(model, s, pair):
    turns = np.linspace(0, 2 * np.pi, len(s.STANDING))[:, None]
    circling = replace(s.STANDING, positions=turn_about_y(s.moved(s.STANDING, (0, 0, 5)).positions, turns), name="Cy")
    shot = model.camera([pair[0], circling, pair[1]], "over Ann's shoulder")
    assert Scene.of(shot.actors).nearest(0) == 2 and s.sees_eyes(shot, 2).all()
    assert np.ptp(shot.camera.position, axis=0).max() < 0.5


def test_eight_actors_are_all_in_view_and_a_ninth_is_refused(model, s):
    ring = [s.moved(s.moved(s.STANDING, (0, 0, -2)), turn=np.pi * n / 4) for n in range(9)]
    shot = model.camera(ring[:8], s.spec("arc_cw"))
    assert all(s.sees_eyes(shot, actor).all() for actor in range(8))
    with pytest.raises(aesop.AesopError, match="1 to 8 actors"):
        model.camera(ring, s.spec())


def test_actors_go_on_one_clock_and_an_overlap_is_reported(model, s):
    shot = model.camera([s.STANDING, aesop.example_motion(5, 60, walking=0)], s.spec(), names=["Ann", "Ben"])
    assert (shot.others[0].name, shot.others[0].fps, len(shot.others[0])) == ("Ben", 30, 240)
    assert any("Ben stands still from 5.0 s" in note for note in shot.notes)
    assert any("Ann and Ben stand inside each other" in note for note in shot.notes)


def test_a_stream_films_two_actors(model, s, pair):
    stream, frames = (
        model.stream(s.spec(over="Ann"), names=["Ann", "Ben"]),
        np.stack([a.positions for a in pair], 1)[:60],
    )
    camera = Camera.joined([stream.push(frames[0]), stream.push(frames[1:]), stream.close()])
    first, other = (replace(actor, positions=actor.positions[:60]) for actor in pair)
    assert seen(s, aesop.Shot(camera, first, 16 / 9, others=(other,)), 1).all()


def test_the_command_takes_a_second_actor_and_says_what_it_understood(model, s, pair, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for actor in pair:
        model.camera(actor, s.spec()).save(f"{actor.name}.bvh")
    assert (
        main(["camera", "Ann.bvh", "close-up on Ben", "--with", "Ben.bvh", "--names", "Ann,Ben", "-o", "a.json"]) == 0
    )
    assert "understood: close-up on Ben" in capsys.readouterr().err
    assert [other["name"] for other in json.loads((tmp_path / "a.json").read_bytes())["others"]] == ["Ben"]
    assert seen(s, aesop.read_shot("a.json"), 1).all()


@pytest.mark.parametrize("lens", [18.0, 24.0, 50.0])
def test_a_short_lens_over_a_shoulder_stays_behind_it(model, s, pair, lens):
    shot = model.camera(pair, s.spec(over="Ann", lens=lens))
    assert (shot.camera.position[:, 2] < -0.4).all() and seen(s, shot, 1).all()
