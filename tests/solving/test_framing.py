"""The camera watches the performance."""

from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop import Beat, Keep, Pin
from aesop.geometry import measures as m
from aesop.geometry.body import head
from aesop.geometry.sizes import EYE_LINE, EYE_LINE_SIZES, SIZES, size_of


@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
@pytest.mark.parametrize("size", SIZES)
def test_a_jumper_stays_framed_at_every_size(model, s, size, aspect):
    shot = model.camera(s.jumping(2, 5), s.spec(size=size), aspect=aspect)
    assert s.sees_eyes(shot).all() and size_of(np.median(s.sizes(shot))) == size
    if size in EYE_LINE_SIZES:
        heights = s.eyes_on_screen(shot)[:, 1]
        assert ((heights >= EYE_LINE[0]) & (heights <= EYE_LINE[1])).mean() >= 0.9
    assert SIZES[size][0] < SIZES["full"][0] or s.whole(shot).all()


def test_it_holds_still_until_it_must_move_and_then_moves_in_good_time(model, s):
    camera = model.camera(s.jumping(5), s.spec(size="close_up")).camera
    assert m.is_still(camera[:100]) and m.is_still(camera[200:]) and np.ptp(camera.position, axis=0).max() < 0.01
    assert abs(camera.angles[1, 141] - camera.angles[1, 0]) > np.radians(0.1)  # the feet leave the ground at frame 141


def test_a_weight_shift_does_not_move_the_camera(model, s):
    swaying = s.moved(s.STANDING, np.outer(0.08 * np.sin(2 * s.TIME), [1, 0, 0])[:, None])
    assert all(m.is_still(model.camera(swaying, s.spec(size=size)).camera) for size in ("medium", "full"))


@pytest.mark.parametrize(("view", "degrees"), [("back", 180), ("front", 0), ("side", 90)])
def test_the_view_turns_with_the_actor(model, s, view, degrees):
    shot = model.camera(s.turning_back(), s.spec(carry="track", view=view))
    assert (np.abs(s.off_the_front(shot) - degrees) <= 60).mean() >= 0.9 and m.jerk(shot.camera, 30) < 8


@pytest.mark.parametrize(("facing", "way"), [("left", -1), ("right", 1)])
def test_a_profile_looks_the_way_asked_and_has_room_in_front(model, s, facing, way):
    shot = model.camera(s.STANDING, s.spec(size="medium", view="side", facing=facing))
    assert (shot.camera.matrix[0, :, 0] @ [0, 0, way]) > 0.9 and (way * s.eyes_on_screen(shot)[:, 0] < -0.1).all()


def test_an_avoided_size_is_avoided(model, s):
    spec = replace(s.spec(), avoid=("full",))
    assert all(size_of(np.median(s.sizes(shot))) != "full" for shot in model.takes(s.STANDING, spec, 4))


def test_one_displaced_frame_changes_nothing(model, s):
    glitched = s.moved(s.STANDING, np.outer(np.arange(240) == 100, [5, 0, 0])[:, None])
    shot = model.camera(glitched, s.spec(size="close_up"))
    assert m.is_still(shot.camera) and size_of(np.median(s.sizes(shot))) == "close_up"


def test_a_full_shot_of_a_crouch_is_whole_and_balanced(model, s, shared_data):
    shot = model.camera(aesop.read_motion(shared_data / "faults" / "stand_then_crouch.bvh"), s.spec(size="full"))
    points = np.concatenate([head.crown(shot.actor)[:, None], shot.actor.positions[:, [10, 11]]], axis=1)
    heights = shot.camera.project(points, shot.aspect)[0][..., 1]
    assert s.whole(shot).all() and abs(heights.max() + heights.min()) < 0.2 and heights.max() < 0.92


def test_an_actor_who_is_carried_sideways_is_tracked(model, s, shared_data):
    motion = aesop.read_motion(shared_data / "faults" / "ride15.npy", source_fps=30)
    shot = model.camera(motion, s.spec(carry="track"))
    assert s.sizes(shot).max() < 5 and s.sees_eyes(shot).all()


def test_a_pin_with_a_lens_is_met_exactly(model, s):
    pins = [Pin(20, [1, 1.5, 3], lens=28), Pin(200, [-2, 2, 3], lens=85)]
    shot = model.camera(s.STANDING, s.spec(size="close_up", shake="light"), pins=pins)
    assert s.lenses(shot)[[20, 200]] == pytest.approx([28, 85]) and s.sees_eyes(shot).all()
    np.testing.assert_allclose(shot.camera.position[[20, 200]], [pin.position for pin in pins], atol=1e-9)


def test_a_kept_stretch_that_would_lose_the_actor_at_another_aspect_is_refused(model, s):
    wide = model.camera(s.STANDING, s.spec(size="medium", placement="left"))
    with pytest.raises(
        aesop.AesopError, match=r"loses an actor in 120 of its 120 frames; keep it with --aspect 1\.778"
    ):
        model.camera(s.STANDING, s.spec("arc_cw"), aspect="9:16", keep=[Keep(wide, 0, 4)])
    assert s.sees_eyes(model.camera(s.STANDING, s.spec("arc_cw"), aspect="2.39", keep=[Keep(wide, 0, 4)])).all()


def test_open_cuts_are_placed_off_the_action_and_an_event_starts_its_shot(model, s):
    beats = [Beat(s.spec(size=size), cut=True, name=size) for size in ("wide", "medium")]
    (cut,) = model.camera(s.jumping(4), beats).cuts
    assert 0.3 < abs(cut / 30 - 4) <= 1
    shot = model.camera(s.jumping(6), [beats[0], replace(beats[1], start="when she jumps")])
    assert shot.cuts == (180,) and [(title.frame, title.name) for title in shot.titles] == [
        (0, "wide"),
        (180, "medium"),
    ]


def test_the_camera_stays_smooth_at_a_high_frame_rate(model, s):
    slow, fast = (model.camera(s.jumping(3), s.spec("arc_cw", size="medium"), fps=fps).camera for fps in (30, 240))
    assert m.jerk(fast, 240) < 2 * m.jerk(slow, 30) and m.aim_jitter(fast, 240) < 2 * m.aim_jitter(slow, 30)


def test_a_stated_view_turns_with_an_actor_who_walks_back(model, s):
    shot = model.camera(s.turning_back(), s.spec(size="medium", view="back"))
    assert (s.off_the_front(shot) > 120).mean() > 0.9


@pytest.mark.parametrize("move", [("pan_right", None, "whip"), ("pan_left", 90.0)])
def test_a_turn_to_a_framing_ends_on_the_actor_in_it(model, s, move):
    shot = model.camera(s.STANDING, s.spec(move, to=s.Framing(size="close_up")))
    assert (
        s.sees_eyes(shot)[-1] and 0.3 < s.sizes(shot)[-1] < 0.55 and np.ptp(shot.camera.position, axis=0).max() < 0.05
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_push_to_a_close_up_does_not_end_in_the_actors_face(model, s, seed):
    shot = model.camera(s.STANDING, s.spec("dolly_in", size="wide", to=s.Framing(size="close_up")), seed=seed)
    assert np.linalg.norm(shot.camera.position[-1] - shot.actor.positions[-1, 15]) > 0.85


@pytest.mark.parametrize("seed", range(6))
def test_a_glide_from_far_away_to_a_walkers_face_has_no_pop(model, s, seed):
    beats = [aesop.Beat(spec, 4) for spec in (s.spec(size="wide", view="back"), s.spec(size="close_up"))]
    assert s.m.accelerations(model.camera(s.WALKING, beats, seed=seed).camera, s.FPS).max() < 20
