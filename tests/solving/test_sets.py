"""Filming among walls and pillars."""

import numpy as np
import pytest

import aesop
from aesop import Pin
from aesop.geometry import measures as m
from aesop.geometry.body import head
from aesop.geometry.camera import Camera
from aesop.geometry.sizes import size_of


def assert_clear(camera, motion, set, hidden=0.02):
    way = camera.position
    assert set.nearest(way)[0].min() >= 0.15 and not np.isfinite(set.first_hit(way[:-1], way[1:] + 1e-9)).any()
    assert np.isfinite(set.first_hit(way, head.eyes(motion))).mean() <= hidden
    assert camera.sees(head.eyes(motion)[:, None], 16 / 9).all() and m.jerk(camera, 30) <= 8


@pytest.fixture(scope="module")
def places(s, sets):
    colonnade = [sets.pillar(x, z) for x in (-1.5, 1.5) for z in range(-2, 12, 2)]
    return {
        "room": (s.STANDING, sets.room(4, 4)),
        "corridor": (s.WALKING, sets.corridor(1.8, 30)),
        "doorway": (s.WALKING, sets.joined(sets.room(6, 18, z=4), sets.doorway(4))),
        "pillars": (s.WALKING, sets.joined(*colonnade)),
    }


@pytest.mark.parametrize("place", ["room", "corridor", "doorway", "pillars"])
@pytest.mark.parametrize(
    ("move", "fields"),
    [
        ("dolly_in", {}),
        ("arc_cw", {"size": "medium"}),
        (None, {"size": "medium", "carry": "track", "view": "side"}),
        (None, {"carry": "locked"}),
    ],
    ids=["push", "orbit", "side", "static"],
)
def test_the_camera_keeps_clear_and_does_as_asked(model, s, places, place, move, fields):
    motion, set = places[place]
    shot = model.camera(motion, s.spec(*filter(None, [move]), **fields), set=set)
    assert_clear(shot.camera, motion, set)
    leaves_the_side = place == "doorway" and "view" in fields  # no camera goes through a door beside the actor
    assert ["could not turn with the actor" in note for note in shot.notes] == [True] * leaves_the_side
    assert "size" not in fields or size_of(np.median(s.sizes(shot))) == fields["size"]
    assert move is None or s.net(shot)[m.DOLLY if move == "dolly_in" else m.ARC] < (
        -0.15 if move == "dolly_in" else -15
    )


def test_a_small_room_brings_the_camera_closer_on_a_wider_lens(model, s, sets):
    free, confined = (model.camera(s.STANDING, s.spec(size="full"), set=set) for set in (None, sets.room(3.6, 3.6)))
    assert s.whole(confined).all() and size_of(np.median(s.sizes(confined))) == "full"
    assert s.lenses(confined)[0] < 0.7 * s.lenses(free)[0] and m.is_still(confined.camera)


def test_a_stated_amount_gives_way_to_the_set_with_a_note(model, s, sets):
    shot = model.camera(s.STANDING, s.spec(("dolly_out", 5)), set=(room := sets.room(4, 4)))
    assert_clear(shot.camera, s.STANDING, room)
    assert any("“dolly out 5 m” gave way to the set" in note for note in shot.notes)


def test_an_impossible_shot_names_the_time_and_the_cause(model, s, sets):
    with pytest.raises(aesop.AesopError, match=r"no shot is possible from 0 to 8 s: the set hides the subject"):
        model.camera(s.STANDING, s.spec(), set=sets.room(0.5, 0.5))
    with pytest.raises(aesop.AesopError, match=r"the pin at frame 3 is within 0\.15 m of the set"):
        model.camera(s.STANDING, s.spec(), set=sets.room(4, 4), pins=[Pin(3, [0, 1, 1.9])])


def test_a_stream_follows_through_a_doorway(model, s, places):
    motion, set = places["doorway"]
    stream = model.stream(s.spec(size="medium", carry="track", view="side"), set=set)
    assert_clear(Camera.joined([stream.push(motion.positions), stream.close()]), motion, set)


@pytest.mark.parametrize("seed", range(3))
def test_a_full_shot_is_not_filmed_over_a_counter(model, s, sets, seed):
    counter = sets.box((-6, 0, 0.9), (6, 1, 1.1))
    shot = model.camera(s.STANDING, s.spec(size="full"), set=counter, seed=seed)
    assert not np.isfinite(counter.first_hit(shot.camera.position, s.STANDING.positions[:, 4])).any()


def test_a_drone_in_a_room_rises_as_far_as_it_can(model, s, sets):
    shot = model.camera(s.STANDING, s.spec("pedestal_up", drone=True), set=sets.room(7, 7))
    assert np.ptp(shot.camera.position[:, 1]) > 0.5 and "gave way" in " ".join(shot.notes)
