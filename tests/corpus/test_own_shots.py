import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.errors import AesopError
from aesop.example import example_motion
from aesop.generation.labels import MOVES, OPEN, ShotLabels, spec_of
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import unpack_camera
from aesop.research.corpus.describing import borne_out, measured_labels, measured_traits
from aesop.research.corpus.filming import Filming
from aesop.research.corpus.house_look import HouseLook
from aesop.research.corpus.looks import Look
from aesop.research.corpus.own_shots import own_piece, own_takes
from aesop.research.corpus.shakes import Shakes
from aesop.research.corpus.sources import Clip
from aesop.research.judge import judge
from aesop.shot import Shot

SHAKES = Shakes(None, 25)
STANDING, WALKING = (ActorTrack(example_motion(5, 25, walking).positions) for walking in (0, 1))
PUSH = ShotLabels((("dolly_in",),))


def filmed(labels, track=STANDING, seed=0, look=None):
    filming = Filming([track.positions], SHAKES, [look or Look(2.6, view=0.6)])
    shot = filming.shot(spec_of(labels), 16 / 9, random.Random(seed))
    return shot.camera, shot.traits


def push_in(seconds=4, fps=30, yaw=0.0, **fields):
    """From 0.4 m over the floor, on a dutch tilt."""
    actor = example_motion(seconds, fps, 0)
    z, ones = np.linspace(4, 3, len(actor)), np.ones(len(actor))
    position = np.column_stack([0 * z, 0.4 * ones, z])
    return Shot(
        Camera.from_angles(position, yaw * ones, np.arctan2(0.6, z), 0.2 * ones, 0.7 * ones), actor, 1.5, **fields
    )


def takes_of(shot, folder, **clip):
    shot.save(folder / "shot.json")
    return own_takes(Clip("shot.json", **clip), folder)


@given(st.sampled_from(MOVES), st.booleans(), st.integers(0, 1000))
def test_a_move_is_measured_as_it_was_asked(move, tracks, seed):
    labels, track = ShotLabels(((move,),), "track" if tracks else OPEN), WALKING if tracks else STANDING
    camera = filmed(labels, track, seed)[0]
    traits = measured_traits(camera, track)
    assert measured_labels(camera, track, traits) == labels
    assert (traits.follows, traits.shakes) == (tracks, False) and 0.4 < traits.level < 0.7


@pytest.mark.parametrize(
    "labels",
    [
        ShotLabels(carry="locked"),
        ShotLabels((("dolly_in",), ("pan_left",))),
        ShotLabels((("zoom_in",), ("truck_left",), ("zoom_out",))),
    ],
)
def test_sequences_and_stillness_are_measured(labels):
    camera = filmed(labels)[0]
    assert measured_labels(camera, STANDING, measured_traits(camera, STANDING)) == labels


def test_only_what_is_true_of_a_caption_is_kept():
    camera = filmed(replace(PUSH, angle="low"))[0]
    said = ShotLabels((("dolly_out",),), angle="low", size="close", speed="slow")
    assert borne_out(said, PUSH, camera, STANDING, 16 / 9) == replace(PUSH, angle="low", speed="slow")


def test_a_shot_comes_to_the_usual_rate_stature_and_floor_with_the_same_picture(tmp_path):
    shot = push_in(fps=50)
    moved = replace(
        shot,
        camera=replace(shot.camera, position=shot.camera.position * 2 + [0, 3, 0]),
        actor=replace(shot.actor, positions=shot.actor.positions * 2 + [0, 3, 0], floor=3),
    )
    piece = own_piece(takes_of(moved, tmp_path)[0], None, HouseLook(), 0)
    ((setup, camera),) = piece.shots
    np.testing.assert_allclose(piece.positions, shot.actor.positions[::2], atol=0.02)
    np.testing.assert_allclose(
        unpack_camera(camera).project(piece.positions, 1.5)[0],
        shot.camera.project(shot.actor.positions, 1.5)[0][::2],
        atol=1e-4,
    )
    assert setup.labels.parts == PUSH.parts and setup.caption


def test_the_index_goes_before_the_recorded_prompt(tmp_path):
    shot = push_in(request={"prompt": "creep in", "intensity": 1.4})
    assert [(take.prompt, take.intensity) for take in takes_of(shot, tmp_path)] == [("creep in", 1.4)]
    assert takes_of(shot, tmp_path, prompt="push in")[0].prompt == "push in"


@pytest.mark.parametrize(
    "asked", [{"prompt": 3, "intensity": "high"}, {"beats": [None, {"seconds": "x"}]}, {"beats": 1}]
)
def test_an_odd_request_counts_as_none(tmp_path, asked):
    assert [(take.prompt, take.intensity) for take in takes_of(push_in(request=asked), tmp_path)] == [(None, 1)]


def test_beats_and_cuts_part_a_shot_and_a_long_take_is_tiled(tmp_path):
    beats = [{"prompt": "push in", "seconds": 2, "intensity": 0.5}, {"prompt": "go on", "seconds": 18}]
    takes = takes_of(push_in(20, request={"prompt": "push in | go on", "beats": beats}, cuts=(60, 120)), tmp_path)
    assert [(take.start, take.prompt, take.intensity) for take in takes] == [
        (0, "push in", 0.5),
        (50, "go on", 1),
        (100, "go on", 1),
    ]
    tiles = [setup for setup, _ in own_piece(takes[-1], None, HouseLook(), 0).shots]
    assert [(each.take_start, each.window.frames, each.take_frames) for each in tiles] == [
        (0, 200, 400),
        (200, 200, 400),
    ]


def from_above():
    ones = np.ones(120)
    camera = Camera.from_angles(ones[:, None] * [0, 5, 0], ones, -np.pi / 2 * ones, 0 * ones, ones)
    return replace(push_in(), camera=camera)


@pytest.mark.parametrize(
    ("shot", "cause"), [(push_in(yaw=3), "in view"), (push_in(0.5), "1 s"), (from_above(), "straight up or down")]
)
def test_a_useless_shot_is_refused(tmp_path, shot, cause):
    with pytest.raises(AesopError, match=cause):
        takes_of(shot, tmp_path)


def test_the_search_takes_a_look_only_where_the_labels_are_open(tmp_path):
    house = HouseLook()
    own_piece(takes_of(push_in(), tmp_path)[0], None, house, 0)
    look = house.looks(random.Random(0))[0]
    orbit = ShotLabels((("arc_cw",),))
    camera = filmed(orbit, look=look)[0]
    assert camera.position[:, 1] == pytest.approx(0.4, abs=0.1) and camera.angles[2] == pytest.approx(0.2)
    assert camera.fov_y.mean() == pytest.approx(0.7, rel=0.2)
    for labels in (orbit, replace(orbit, angle="high", size="full")):
        assert all(judge(filmed(labels, look=look)[0], STANDING, 16 / 9, labels).values())


def test_what_one_caption_asks_for_is_no_habit():
    house = HouseLook()
    for labels in (ShotLabels(), ShotLabels(angle="overhead")):
        camera, traits = filmed(labels)
        house.add(camera, STANDING, 16 / 9, labels, traits)
    assert max(look.elevation for look in house.looks(random.Random(0))) < np.radians(20)
