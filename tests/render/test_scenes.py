from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.head import OWN_EYES, eyes
from aesop.geometry.set import Set
from aesop.render.cutaway import cut_away
from aesop.render.figure import figures_of
from aesop.render.openpose import COLOURS, PosePass
from aesop.render.outside import OutsideView
from aesop.render.plan import plan_picture
from aesop.render.studio import Studio
from aesop.render.surfaces import nearest_surfaces

from ..exports.samples import standing_shot
from .shots import lens, rgb, shirt_pixels, with_others


def seen(shot):
    return rgb(Studio(shot).picture(lens(shot), 0))


def found_points(shot):
    """The numbers of the OpenPose points that the pose shows."""
    picture = rgb(PosePass(shot).picture(lens(shot, size=(512, 512)), 0))
    return {point for point, colour in enumerate(COLOURS) if (picture == colour).all(axis=-1).any()}


def test_eight_actors_are_told_apart_through_the_lens_from_outside_and_in_plan():
    shot = with_others(standing_shot((0, 1.2, 7)), *((x, 0.3 * x) for x in (-4, -3, -2, -1, 1, 2, 3)))
    studio = Studio(shot)
    outside, plan = OutsideView(shot, studio, (400, 400)).picture(0), plan_picture(shot, studio, [0], (500, 500))
    for picture in (seen(shot), rgb(outside), rgb(plan)):
        assert min(shirt_pixels(picture, actor) for actor in range(8)) > 10


@pytest.mark.parametrize(("z", "hidden"), [(1, 0), (-1, 1)])
def test_the_nearer_actor_hides_the_farther(z, hidden):
    picture = seen(with_others(standing_shot((0, 1.2, 3)), (0, z)))
    assert shirt_pixels(picture, hidden) < 0.1 * shirt_pixels(picture, 1 - hidden)


@pytest.mark.parametrize("flipped", [False, True])
def test_a_room_surrounds_the_lens_whichever_way_its_faces_point(sets, flipped):
    room = sets.room(4, 8)
    shot = standing_shot((1.9, 1.2, 3), yaw=0.5, fov_y=1.4)
    picture = seen(replace(shot, set=Set(room.vertices, room.triangles[:, :: -1 if flipped else 1])))
    assert (picture[:80, :, 0] > picture[:80, :, 2]).all(), "clay is warm, and the sky is cool"
    assert shirt_pixels(picture, 0) == pytest.approx(shirt_pixels(seen(shot), 0), rel=0.1)


def test_a_wall_hides_an_actor_from_the_lens_and_the_pose_but_not_from_outside_or_the_plan(sets):
    shot = replace(standing_shot((0, 1.2, 3)), set=sets.joined(sets.room(1.6, 1), sets.room(7, 7, height=2.2)))
    studio = Studio(shot)
    assert shirt_pixels(seen(shot), 0) == 0
    assert found_points(shot) == set()
    assert shirt_pixels(rgb(OutsideView(shot, studio, (300, 300)).picture(0)), 0) > 50
    assert shirt_pixels(rgb(plan_picture(shot, studio, [0], (300, 300))), 0) > 50


def test_the_pose_loses_what_a_counter_or_a_body_hides_but_not_what_a_rail_crosses(sets):
    shot = standing_shot((0, 1, 4), aspect=1)
    assert found_points(replace(shot, set=sets.box((-2, 0.85, 0.5), (2, 0.92, 0.55)))) == set(range(18))
    assert set(range(18)) - found_points(replace(shot, set=sets.box((-2, 0, 0.5), (2, 1.1, 1)))) == set(range(8, 14))
    alone, pair = (rgb(PosePass(each).picture(lens(each), 0)) for each in (shot, with_others(shot, (0, 1.5))))
    x, y, depth = lens(shot).homogeneous(sk.REST_POSE[[sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]].mean(axis=0))
    assert alone[int(y / depth), int(x / depth)].max() > 100
    assert pair[int(y / depth), int(x / depth)].max() == 0


@pytest.mark.parametrize(("gap", "is_drawn"), [(-0.02, False), (0.02, True)])
def test_an_actors_head_is_left_out_of_their_own_point_of_view(gap, is_drawn):
    eye = eyes(standing_shot((0, 0, 0)).actor)[0] - (0, 0, OWN_EYES + gap)
    shot = with_others(standing_shot(eye, yaw=np.pi), (0, 2), turn=np.pi)
    owners, _ = nearest_surfaces(lens(shot), 0, figures_of(shot.actors), None)
    assert owners[90, 160] == (1 if is_drawn else 2)
    assert (shirt_pixels(seen(shot), 1) > 200) != is_drawn


@given(seed=st.integers(0, 999), height=st.floats(-1, 1))
def test_cutting_away_keeps_exactly_what_is_below(seed, height):
    def area(geometry):
        if geometry is None:
            return 0
        a, b, c = geometry.vertices[geometry.triangles.T]
        return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum()

    whole = Set(np.random.default_rng(seed).normal(size=(30, 3)), np.arange(30).reshape(-1, 3))
    below, outline = cut_away(whole, height)
    above, _ = cut_away(Set(whole.vertices * (1, -1, 1), whole.triangles), -height)
    assert area(below) + area(above) == pytest.approx(area(whole))
    assert below.vertices[below.triangles, 1].max() < height + 1e-9
    np.testing.assert_allclose(outline[..., 1], height, atol=1e-9)
