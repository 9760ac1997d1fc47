"""Stated amounts, times and events, and the moves that have names."""

from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop import Framing, Moment, ShotSpec
from aesop.geometry import measures as m
from aesop.geometry.sizes import size_of


@pytest.mark.parametrize("motion", ["STANDING", "WALKING"])
@pytest.mark.parametrize(
    ("kind", "amount", "axis", "net"),
    [
        ("dolly_in", 0.2, m.DOLLY, -0.2),
        ("dolly_in", 6, m.DOLLY, -6),
        ("truck_right", 3, m.TRUCK, 3),
        ("pedestal_down", 2, m.PEDESTAL, -2),
        ("pan_left", 45, m.PAN, 45),
        ("tilt_down", 20, m.TILT, -20),
        ("roll_cw", 360, m.ROLL, -360),
        ("zoom_in", 3, m.ZOOM, 3),
        ("arc_ccw", 360, m.ARC, 360),
    ],
)
def test_an_amount_is_met_with_the_eyes_in_view(model, s, motion, kind, amount, axis, net):
    shot = model.camera(getattr(s, motion), s.spec((kind, amount)))
    assert s.net(shot)[axis] == pytest.approx(net, rel=0.02)
    assert s.sees_eyes(shot).all() and shot.notes == ()


def test_an_amount_scales_with_the_dial_and_not_with_the_body(model, s):
    child = replace(s.STANDING, positions=0.5 * s.STANDING.positions)
    for intensity in (0.25, 1, 1.5):
        shot = model.camera(child, s.spec(("dolly_out", 2)), intensity=intensity)
        assert s.net(shot)[m.DOLLY] == pytest.approx(2 * intensity, rel=0.01)
    assert size_of(np.median(s.sizes(model.camera(child, s.spec(size="medium"))))) == "medium"


@pytest.mark.parametrize("move", ["dolly_in", "arc_cw", "zoom_out", "pan_left", ("pedestal_up", 2)], ids=str)
def test_intensity_zero_is_no_move_at_all(model, s, move):
    assert m.is_still(model.camera(s.STANDING, s.spec(move), intensity=0).camera)


def test_a_lens_a_height_and_a_distance_are_met(model, s):
    raised = replace(s.moved(s.WALKING, (0, 3, 0)), floor=3)
    shot = model.camera(raised, s.spec(size="wide", angle="low", lens=24), sensor=24)
    assert s.lenses(shot) * 24 / 36 == pytest.approx(24) and shot.camera.angles[1].min() > np.radians(8)
    shot = model.camera(raised, s.spec(size="medium", height=0.5, distance=10))
    assert shot.camera.position[:, 1] == pytest.approx(3.5) and size_of(np.median(s.sizes(shot))) == "medium"
    assert np.linalg.norm((shot.camera.position - raised.positions[:, 0])[:, ::2], axis=1) == pytest.approx(
        10, rel=0.02
    )
    zoom = model.camera(s.STANDING, s.spec("zoom_out", lens=85, to=Framing(lens=24)))
    assert s.lenses(zoom)[[0, -1]] == pytest.approx([85, 24]) and np.ptp(zoom.camera.position, axis=0).max() < 1e-6


@pytest.mark.parametrize("move", ["dolly_in", "zoom_in", "pedestal_down"])
def test_a_move_goes_from_one_framing_to_another(model, s, move):
    shot = model.camera(s.STANDING, s.spec(move, size="wide", to=Framing(size="close_up")))
    assert [size_of(size) for size in s.sizes(shot)[[0, -1]]] == ["wide", "close_up"] and s.sees_eyes(shot).all()


def test_a_crane_runs_from_the_feet_to_overhead(model, s):
    shot = model.camera(s.STANDING, s.spec("pedestal_up", target="feet", to=Framing(angle="overhead")))
    assert shot.camera.sees(s.STANDING.positions[:, [7, 8]], shot.aspect)[0].all() and not s.sees_eyes(shot)[0]
    assert shot.camera.angles[1, -1] < np.radians(-60) and s.sees_eyes(shot)[-1]


@pytest.mark.parametrize(
    ("fields", "start", "end"),
    [
        ([{"seconds": 2}, None], 2, 8),
        ([{"start": Moment(4), "end": Moment(6)}], 4, 6),
        ([{"seconds": 3}], 0, 3),
        ([{"end": Moment(5), "seconds": 1.5}], 3.5, 5),
    ],
)
def test_a_move_starts_and_ends_on_time(model, s, fields, start, end):
    phases = [s.phase(**fields[0]), s.phase("dolly_in")] if len(fields) > 1 else [s.phase("dolly_in", **fields[0])]
    way = model.camera(s.STANDING, ShotSpec(tuple(phases))).camera.position
    gone = np.linalg.norm(way - way[0], axis=1)
    assert start == 0 or (abs(s.time_of(gone, 1e-4) - start) < 0.2 and abs(s.time_of(gone, 0.01) - start) < 0.2)
    assert end == 8 or (abs(s.time_of(gone, 0.9999) - end) < 0.2 and abs(s.time_of(gone, 0.99) - end) < 0.2)


@pytest.mark.parametrize("peak", [0.5, 2, 6.5])
def test_a_move_is_timed_to_an_event(model, s, peak):
    motion, jump = s.jumping(peak), Moment(event="jump")

    def gone(**timing):
        way = model.camera(motion, s.spec("dolly_in", size="wide", **timing)).camera.position
        return np.linalg.norm(way - way[0], axis=1)

    assert s.time_of(gone(during=jump), 0.5) == pytest.approx(peak, abs=0.35)
    assert s.time_of(gone(end=jump), 0.995) == pytest.approx(peak, abs=0.2)
    assert s.time_of(gone(start=jump), 0.005) == pytest.approx(peak, abs=0.2)


def test_events_are_taken_in_turn_or_by_number(model, s):
    motion, jump = s.jumping(2, 6), Moment(event="jump")
    phases = (s.phase("zoom_in", during=jump, size="wide"), s.phase("roll_cw", during=jump))
    camera = model.camera(motion, ShotSpec(phases)).camera
    assert [s.time_of(camera.fov_y, 0.5), s.time_of(camera.angles[2], 0.5)] == pytest.approx([2, 6], abs=0.2)
    camera = model.camera(motion, s.spec("roll_cw", during=replace(jump, number=2))).camera
    assert s.time_of(camera.angles[2], 0.5) == pytest.approx(6, abs=0.2)


def test_a_new_framing_cuts_on_time_unless_it_is_to_glide(model, s):
    wide, close = s.phase(size="wide", seconds=3), s.phase(size="close_up")
    shot = model.camera(s.STANDING, ShotSpec((wide, close)))
    assert shot.cuts == (90,) and [size_of(size) for size in s.sizes(shot)[[89, 90]]] == ["wide", "close_up"]
    shot = model.camera(s.STANDING, ShotSpec((wide, replace(close, join="glide"))))
    assert shot.cuts == () and m.is_still(shot.camera[:88]) and size_of(s.sizes(shot)[-1]) == "close_up"
    assert model.camera(s.jumping(5), s.spec(size="close_up", during=Moment(event="jump"), join="cut")).cuts == (150,)


def test_each_phase_has_its_own_move_and_speed(model, s):
    kinds = [("dolly_in", m.DOLLY, -1), ("pan_left", m.PAN, 1), ("pedestal_up", m.PEDESTAL, 1), ("arc_ccw", m.ARC, 1)]
    shot = model.camera(s.STANDING, ShotSpec(tuple(s.phase(kind) for kind, _, _ in kinds)))
    made = m.moves_made(m.net_moves(shot.camera, s.ActorTrack(s.STANDING.positions, 30), False, 4))
    assert [made[part, axis] for part, (_, axis, _) in enumerate(kinds)] == [sign for _, _, sign in kinds]
    phases = (s.phase(("dolly_in", None, "slow")), s.phase(("dolly_out", None, "fast")))
    speeds = np.linalg.norm(np.diff(model.camera(s.STANDING, ShotSpec(phases)).camera.position, axis=0), axis=1)
    assert speeds[120:].max() > 2 * speeds[:119].max()


def test_a_rate_and_an_ease_are_kept(model, s):
    def speeds(*move, **fields):
        way = model.camera(s.STANDING, s.spec(move, **fields)).camera.position
        return 30 * np.linalg.norm(np.diff(way, axis=0), axis=1)

    assert speeds("dolly_out", None, None, 0.5) == pytest.approx(0.5, rel=0.01)
    slowing = speeds("dolly_in", easing="out")
    assert (np.diff(slowing) < 1e-3).all() and slowing[-1] < 0.05 * slowing[0]


@pytest.mark.parametrize("fps", [12, 30, 120])
def test_a_whip_and_a_crash_zoom_are_that_quick(model, s, fps):
    whip = model.camera(s.WALKING, s.spec(("pan_left", None, "whip")), fps=fps)
    assert np.degrees(m.turn_between(whip.camera.matrix[1:], whip.camera.matrix[:-1]).max()) * fps >= 150
    assert s.sees_eyes(whip)[-1]
    lenses = s.lenses(model.camera(s.WALKING, s.spec(("zoom_in", None, "whip")), fps=fps))
    assert (lenses[fps // 2 :] / lenses[: -(fps // 2)]).max() >= 2


def test_a_drone_a_fly_by_and_a_turntable(model, s):
    drone = model.camera(s.STANDING, s.spec("pedestal_down", "arc_cw", drone=True))
    assert s.net(drone)[m.PEDESTAL] <= -8 and s.net(drone)[m.ARC] < -15 and s.sees_eyes(drone).all()
    way = (shot := model.camera(s.WALKING, s.spec("fly_by"))).camera.position
    distances = np.linalg.norm(way - s.WALKING.positions[:, 0], axis=1)
    assert distances.min() < 3 and 30 * np.linalg.norm(np.diff(way, axis=0)[distances.argmin()]) >= 4
    assert s.sees_eyes(shot).all()
    camera = model.camera(s.WALKING, s.spec(("arc_cw", 360), loop=True)).camera
    steps = np.linalg.norm(camera.position - np.roll(camera.position, 1, axis=0), axis=1)
    assert steps == pytest.approx(steps[0], rel=1e-6) and np.diff(camera.angles[0]) == pytest.approx(-np.pi / 120)


@pytest.mark.parametrize("motion", ["STANDING", "WALKING"])
@pytest.mark.parametrize(("edge", "seen"), [("exit", [True, False]), ("entrance", [False, True])])
def test_the_actor_crosses_the_edge_of_the_frame(model, s, motion, edge, seen):
    shot = model.camera(getattr(s, motion), s.spec(**{edge: True}))
    assert shot.camera.sees(shot.actor.positions, shot.aspect).any(axis=1)[[0, -1]].tolist() == seen
    assert m.is_still(shot.camera) == (motion == "WALKING") == (not shot.notes)


@pytest.mark.parametrize(
    ("fields", "quote"),
    [
        ({"during": Moment(event="kick", words="as she kicks")}, "“as she kicks” does not happen in the motion"),
        ({"start": Moment(event="other", words="after she sneezes")}, "“after she sneezes” is not an event"),
        ({"end": Moment(20, words="until 20 s")}, "“until 20 s” is after the shot's end"),
        ({"seconds": 30}, "add up to 30 s"),
        ({"subject": ("the door",)}, "there is no “the door” to film"),
        ({"size": "close_up", "lens": 24, "distance": 10}, "“close-up” gave way"),
    ],
)
def test_what_is_not_done_is_quoted(model, s, fields, quote):
    assert any(quote in note for note in model.camera(s.STANDING, s.spec("roll_cw", **fields)).notes)


def test_a_spec_goes_to_json_and_back_and_is_checked(s):
    spec = replace(s.spec(("arc_cw", 90, "slow"), size="medium", lens=50, during=Moment(event="kick")), avoid=("wide",))
    assert ShotSpec.from_json(spec.to_json()) == spec
    for text, cause in (
        ('{"phases": [{"framing": {"size": "huge"}}]}', "Framing.size must be one of"),
        ('{"phases": [{"moves": [{"kind": "pan_left", "amount": -3}]}]}', "Move.amount must be a number from"),
        ('{"phases": [{"move": []}]}', "Phase has no 'move'"),
        ('{"phases": []}', "1 to 1,000 phases"),
        ("[1", "must be a JSON object"),
    ):
        with pytest.raises(aesop.AesopError, match=cause):
            ShotSpec.from_json(text)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_push_in_never_backs_up(model, s, seed):
    shot = model.camera(s.aesop.example_motion(120, walking=0), s.spec("dolly_in", size="full"), seed=seed)
    distances = np.linalg.norm(shot.camera.position[:, ::2], axis=1)
    assert (distances - np.minimum.accumulate(distances)).max() < 0.01
