from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.geometry.body import skeleton as sk
from aesop.io.exports.options import Options
from aesop.render.backdrop import backdrop_tones
from aesop.render.canvas import channels
from aesop.render.captions import title
from aesop.render.lettering import ACCENT, bar, paragraph
from aesop.render.observer import evenly
from aesop.render.outside import OutsideView
from aesop.render.passes import depth_range
from aesop.render.plan import camera_path
from aesop.render.preview import Preview
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

from ..exports.samples import standing_shot, wandering_shot

SIZE = (160, 90)


def picture(shot):
    return channels(Studio(shot).picture(Viewport.of(shot.camera, 0, SIZE), 0))[..., :3].astype(int)


def test_the_front_of_the_head_is_a_face_and_the_back_is_hair():
    front, back = (picture(standing_shot((0, 1.62, z), yaw))[38:52, 74:86] for z, yaw in ((0.6, 0), (-0.6, np.pi)))
    assert front.mean() > 2 * back.mean()


def test_the_floor_lies_at_the_actors_floor():
    level, raised = (picture(standing_shot((0, 1.5, 4), pitch=-0.2, floor=floor)) for floor in (0, 7.5))
    assert np.abs(level - raised).mean() < 0.1


def test_the_shadow_is_darkest_at_the_feet_and_never_in_the_sky():
    shot = standing_shot((0, 0.5, 1.5), fov_y=1.4)
    view, studio = Viewport.of(shot.camera, 0, SIZE), Studio(shot)
    elsewhere = Studio(replace(shot, actor=replace(shot.actor, positions=shot.actor.positions + np.array([0, 0, 4]))))
    lit, shaded = (channels(each.ground(view, 0)[0])[..., 0].astype(int) for each in (elsewhere, studio))
    darkening = lit - shaded
    x, y, depth = view.homogeneous(sk.REST_POSE[sk.LEFT_ANKLE] * (1, 0, 1))
    assert darkening[int(y / depth), int(x / depth)] > max(60, 0.8 * darkening.max())
    assert np.abs(darkening[:45]).max() <= 1


def test_the_floors_squares_stay_put_in_the_world():
    def tones(x):
        shot = standing_shot((x, 2, 0), pitch=-np.pi / 2, fov_y=np.pi / 2)
        return backdrop_tones(Viewport.of(shot.camera, 0, (80, 80)), 0, 14).astype(int)

    assert np.ptp(tones(0)) > 12
    assert np.abs(tones(0.25)[:, :-5] - tones(0)[:, 5:]).max() <= 1


@pytest.mark.parametrize("travel", [0, 60])
def test_the_outside_view_shows_the_actor_and_the_camera_however_far_they_go(travel):
    shot = standing_shot((0, 1.4, 3), frames=120)
    path = np.outer(np.linspace(0, travel, 120), (1, 0, 0))
    camera = replace(shot.camera, position=shot.camera.position + path)
    shot = replace(shot, camera=camera, actor=replace(shot.actor, positions=shot.actor.positions + path[:, None]))
    outside = OutsideView(shot, Studio(shot), (200, 200))
    for frame in (0, 119):
        red, _, blue = channels(outside.picture(frame))[..., :3].astype(int).T
        assert (red - blue > 80).sum() > 40, "the shirt"
        assert (blue - red > 0.4 * ACCENT[2]).sum() > 3, "the lens"


@pytest.mark.parametrize("frames", [8, 900])
def test_the_drawn_path_runs_up_to_each_cut_and_never_across(frames):
    shot = replace(wandering_shot(frames=frames), cuts=(1, 5))
    numbered = replace(shot, camera=replace(shot.camera, position=np.outer(range(frames), (1, 0, 0))))
    ends = camera_path(numbered, evenly(frames, 120))[..., 0]
    covered = [step for start, end in ends for step in range(start + 1, end + 1)]
    assert covered == [frame for frame in range(1, frames) if frame not in shot.cuts]


@pytest.mark.filterwarnings("error")
@settings(max_examples=15)
@given(
    eye=st.tuples(*[st.sampled_from([0.0, 0.05, -1.0, 1.3, 400.0])] * 3),
    pitch=st.sampled_from([0, np.pi / 2, -np.pi / 2, 0.3]),
    fov_y=st.sampled_from([0.001, 0.7, 3.1]),
    aspect=st.sampled_from([0.1, 1.0, 10.0]),
    in_room=st.booleans(),
)
def test_any_camera_can_be_drawn_even_inside_the_actor_or_under_the_floor(sets, eye, pitch, fov_y, aspect, in_room):
    shot = replace(standing_shot(eye, 0, pitch, fov_y, aspect=aspect), set=sets.room() if in_room else None)
    preview = Preview(shot, Options(height=64))
    near, far = depth_range(shot)
    assert 0 < near < far < np.inf
    assert preview.picture(0).shape == preview.size[::-1]


@settings(max_examples=15)
@given(st.text(max_size=600))
def test_any_prompt_fits_its_lines_and_keeps_clear_of_the_readout(prompt):
    text = title(replace(wandering_shot(frames=1), request={"prompt": prompt * 9}))
    assert paragraph(200, 20, 3, text).shape == (42, 200)
    assert (bar((200, 20), text, "35 mm")[:, -44:] == bar((200, 20), "", "35 mm")[:, -44:]).all()
