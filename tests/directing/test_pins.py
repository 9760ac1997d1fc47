"""Pins, kept stretches and a fixed lens."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aesop
from aesop import AesopError, Beat, Keep, Pin
from aesop.cli import main
from aesop.generation.rig import look_at
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import matrix_to_xyzw, xyzw_to_matrix

STANDING, WALKING = aesop.example_motion(8, walking=0), aesop.example_motion(8)
CHILD = replace(WALKING, positions=0.6 * WALKING.positions + [5, 2, -3], floor=2)
PROMPTS = ["push in", "orbit left", "static shot", "handheld close-up", "crane down, left third"]


def looking(motion, frame, around, distance, height):
    """A pin that faces the actor's head."""
    head = motion.positions[[frame], 15]
    position = head + np.array([distance * np.sin(around), height, distance * np.cos(around)])
    camera = Camera.from_angles(position, *look_at(position, head), np.zeros(1), np.ones(1))
    return Pin(frame, position[0], matrix_to_xyzw(camera.matrix)[0])


def assert_met(camera, pins):
    for pin in pins:
        np.testing.assert_allclose(camera.position[pin.frame], pin.position, atol=2e-3)
        if pin.rotation:
            assert m.turn_between(camera.matrix[[pin.frame]], xyzw_to_matrix(np.array([pin.rotation]))) < 1e-4


@settings(max_examples=25)
@given(
    st.sampled_from([STANDING, WALKING, CHILD]),
    st.sampled_from(PROMPTS)
    | st.lists(st.sampled_from(PROMPTS).map(lambda text: Beat(text, 4)), min_size=2, max_size=2),
    st.dictionaries(
        st.sampled_from([0, 70, 165, 239]),
        st.tuples(st.floats(-1, 1), st.floats(1.5, 4), st.floats(-0.6, 2)),
        min_size=1,
    ),
    st.booleans(),
    st.booleans(),
)
def test_pins_are_met_smoothly_with_the_actor_in_view(model, motion, prompt, poses, aimed, raw):
    pins = [looking(motion, frame, *pose) for frame, pose in poses.items()]
    pins = pins if aimed else [replace(pin, rotation=None) for pin in pins]
    shot = model.camera(motion, prompt, pins=pins, raw=raw)
    assert_met(shot.camera, pins)
    if not raw:
        assert m.accelerations(shot.camera, 30).max() < 20
        assert m.out_share(shot.camera, motion.positions, shot.aspect) <= 0.005


def test_one_pin_moves_the_shot_and_keeps_its_move(model):
    pins = [looking(STANDING, 0, 2.5, 4, 0.2)]
    assert m.is_still(model.camera(STANDING, "static shot", pins=pins).camera)
    moves = m.net_moves(model.camera(STANDING, "push in", pins=pins).camera, ActorTrack(STANDING.positions, 30), False)
    assert m.moves_made(moves)[0, m.DOLLY] == -1


def test_an_orbit_takes_the_way_round_that_was_asked(model):
    pins = [looking(STANDING, 0, 0, 3, 0), looking(STANDING, 239, 2, 3, 0)]
    for prompt, turn in (("orbit right", 2), ("orbit left", 2 - 2 * np.pi)):
        yaw = model.camera(STANDING, prompt, pins=pins).camera.angles[0]
        assert yaw[-1] - yaw[0] == pytest.approx(turn, abs=1e-3)


def test_a_pin_may_look_straight_down_or_away(model):
    down = Pin(100, [0, 5, 0], matrix_to_xyzw(np.array([[[0, -1, 0], [0, 0, 1], [-1, 0, 0]]]))[0])
    assert_met(model.camera(STANDING, "left third", pins=[down]).camera, [down])
    away = Pin(0, [0, 1.5, -4], [0, 0, 0, 1])
    shot = model.camera(STANDING, "push in", pins=[away])
    assert_met(shot.camera, [away])
    assert m.out_share(shot.camera[60:], STANDING.positions[60:], shot.aspect) == 0
    assert any("looks away" in note for note in shot.notes)


@pytest.mark.parametrize("motion", [STANDING, CHILD], ids=["standing", "walking"])
@pytest.mark.parametrize("times", [[(0, 3)], [(5, 8)], [(0, 2), (6, 9)], [(3, 5)]], ids=str)
def test_what_is_kept_stays_and_the_rest_flows_from_it(model, motion, times):
    first = model.camera(motion, "orbit left")
    second = model.camera(motion, "crane up", seed=1, keep=[Keep(first, *span) for span in times])
    kept = np.any([(np.arange(240) >= 30 * start) & (np.arange(240) < 30 * end) for start, end in times], axis=0)
    for name in ("position", "matrix", "fov_y"):
        np.testing.assert_array_equal(getattr(second.camera, name)[kept], getattr(first.camera, name)[kept])
    assert np.ptp(second.camera.position[~kept, 1]) > 0.15
    assert m.accelerations(second.camera, 30).max() < 8 and second.cuts == ()
    assert np.degrees(m.turn_between(second.camera.matrix[1:], second.camera.matrix[:-1]).max()) < 2


@pytest.mark.parametrize("times", [(0, 3.9), (0, 7.9), (4.1, 8), (0.1, 8)], ids=str)
def test_a_sliver_beside_a_kept_stretch_does_not_lurch(model, times):
    keep = [Keep(model.camera(STANDING, "orbit left"), *times)]
    shot = model.camera(STANDING, [Beat("close-up, crane up", 4), Beat("wide shot, truck left", 4)], keep=keep)
    assert m.accelerations(shot.camera, 30).max() < 20


@pytest.mark.parametrize("lens", [14, 35, 200])
def test_a_lens_is_held_exactly_and_the_size_is_still_met(model, lens):
    shot = model.camera(WALKING, "medium shot, zoom in", lens=lens)
    np.testing.assert_allclose(20.25 / 2 / np.tan(shot.camera.fov_y / 2), lens, rtol=1e-12)
    heights = m.frame_heights(shot.camera, WALKING.positions)
    assert m.has_size(np.median(heights), "medium") and heights[-1] < 0.85 * heights[0]
    assert any("a dolly stands in" in note for note in shot.notes)


@pytest.mark.parametrize(("prompt", "axis"), [("pan left", m.PAN), ("tilt up", m.TILT)])
def test_a_long_lens_still_turns_enough_to_see(model, prompt, axis):
    camera = model.camera(STANDING, prompt, lens=135).camera
    assert m.moves_made(m.net_moves(camera, ActorTrack(STANDING.positions, 30), False))[0, axis] == 1


def test_the_command_takes_pins_a_kept_stretch_and_a_lens_on_its_own_sensor(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.camera(STANDING, "push in", lens=35, sensor=24).save("first.json")
    options = "--keep first.json 0 2 --pin 239:-2,1.5,3 --lens 35 --sensor 24 -o second.json"
    assert main(["camera", "first.json", *options.split(), "truck left"]) == 0
    first, second = aesop.read_shot("first.json").camera, aesop.read_shot("second.json").camera
    np.testing.assert_allclose(second.position[[0, 59, 239]], [*first.position[[0, 59]], [-2, 1.5, 3]], atol=1e-6)
    np.testing.assert_allclose(13.5 / 2 / np.tan(second.fov_y / 2), 35)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (lambda shot: {"pins": [Pin(240, [0, 1, 3])]}, "last frame is 239"),
        (lambda shot: {"pins": [Pin(3, [0, 1, 3])] * 2}, "pinned twice"),
        (lambda shot: {"pins": [Pin(3, [0, float("nan"), 3])]}, "3 finite numbers"),
        (lambda shot: {"pins": [Pin(3, [0, 1, 3], [0, 0, 90, 0])]}, "length one"),
        (lambda shot: {"pins": [(3, [0, 1, 3])]}, "list of aesop.Pin"),
        (lambda shot: {"pins": [Pin(3, [0, 1, 3])], "keep": [Keep(shot, 0, 1)]}, "both pinned and kept"),
        (lambda shot: {"keep": [Keep(shot, 9, 10)]}, "no frame to keep"),
        (lambda shot: {"keep": [Keep(shot, 2, 1)]}, "end after it starts"),
        (lambda shot: {"keep": [Keep(replace(shot, actor=WALKING), 0, 4)]}, "another motion"),
        (lambda shot: {"keep": [Keep(shot, 0, 4)], "lens": 20}, "not shot on a 20 mm lens"),
        (lambda shot: {"lens": 0}, "lens must be"),
    ],
)
def test_what_cannot_be_honoured_is_refused(model, options, cause):
    shot = model.camera(STANDING, "push in")
    with pytest.raises(AesopError, match=cause):
        model.camera(STANDING, "pan left", **options(shot))
