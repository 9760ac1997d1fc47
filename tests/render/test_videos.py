from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from aesop.errors import AesopError
from aesop.geometry.body import skeleton as sk
from aesop.render.canvas import pack
from aesop.render.depth import FARTHEST_GREY
from aesop.render.openpose import COLOURS
from aesop.render.passes import depth_range
from aesop.render.video import write_video

from ..exports.samples import standing_shot, wandering_shot
from .shots import saved


def at_joints(shot, pictures, joints):
    """(T, N, 3) colours where the shot projects these joints."""
    screen, _ = shot.camera.project(shot.actor.positions[:, joints], shot.aspect)
    x, y = ((1 + screen * (1, -1)) / 2 * pictures.shape[2:0:-1]).astype(int).transpose(2, 0, 1)
    return pictures[np.arange(len(pictures))[:, None], y, x]


@pytest.mark.parametrize(("fps", "count", "rate"), [(24, 8, 24), (120, 2, 30), (50, 4, 25), (30000 / 1001, 8, 29.97)])
def test_a_preview_keeps_the_shots_length_at_about_30_frames_a_second(tmp_path, fps, count, rate):
    pictures, found = saved(wandering_shot(fps=fps), tmp_path / "shot.mp4", height=72)
    assert (len(pictures), found) == (count, pytest.approx(rate, abs=0.001))
    assert np.abs(pictures[-1] - pictures[0]).mean() > 1


@pytest.mark.parametrize(("aspect", "width"), [(16 / 9, 426), (2.39, 574), (1, 240), (9 / 16, 136)])
def test_the_mask_covers_the_joints_and_little_else(tmp_path, aspect, width):
    shot = wandering_shot(frames=3, aspect=aspect)
    pictures, _ = saved(shot, tmp_path / "shot.mask.mp4", height=240)
    assert pictures.shape == (3, 240, width, 3)
    assert at_joints(shot, pictures, list(sk.KEY_JOINTS)).min() > 230
    assert (pictures < 20).mean() > 0.85


def test_depth_is_inverse_depth_over_the_stated_range(tmp_path):
    shot = standing_shot((0, 1, 3), frames=2)
    shot = replace(shot, camera=replace(shot.camera, position=np.array([[0, 1, 3.0], [0, 1, 6]])))
    pictures, _ = saved(shot, tmp_path / "depth.mp4", height=120)
    near, far = depth_range(shot)
    share = (at_joints(shot, pictures, [sk.SPINE2])[:, 0, 0] - FARTHEST_GREY) / (255 - FARTHEST_GREY)
    chest = 0.11  # metres in front of the spine
    np.testing.assert_allclose(1 / (1 / far + share * (1 / near - 1 / far)), [3 - chest, 6 - chest], rtol=0.02)
    assert pictures[:, 0, pictures.shape[2] // 2].max() < 4, "the sky"
    floor = 1 / (np.tan(0.35) * 119 / 120)  # metres to what the lowest row shows, from a lens 1 m up
    wanted = np.interp(1 / floor, (1 / far, 1 / near), (FARTHEST_GREY, 255))
    assert np.abs(pictures[:, -1, 0, 0] - wanted).max() < 4


def test_the_pose_has_openposes_colours_on_the_proper_sides(tmp_path):
    shot = standing_shot((0, 1, 3), aspect=1)
    pictures, _ = saved(shot, tmp_path / "shot.pose.mp4", height=512)
    found = at_joints(shot, pictures, [sk.RIGHT_WRIST, sk.LEFT_WRIST, sk.RIGHT_ANKLE, sk.LEFT_ANKLE])[0]
    assert COLOURS[[4, 7, 10, 13]].tolist() == [[170, 255, 0], [0, 255, 85], [0, 170, 255], [85, 0, 255]]
    assert np.abs(found - COLOURS[[4, 7, 10, 13]]).max() < 25


@pytest.mark.parametrize("name", ["view", "pose", "depth", "mask"])
def test_a_chosen_frame_count_runs_from_the_first_frame_to_the_last(tmp_path, sets, name):
    shot, path = replace(wandering_shot(frames=5), set=sets.room(20, 20)), tmp_path / f"shot.{name}.mp4"
    every, _ = saved(shot, path, height=64)
    chosen, rate = saved(shot, path, height=64, frames=3)
    assert (len(every), rate) == (5, 15)
    assert np.abs(chosen - every[::2]).mean() < 1.5


def test_an_actor_out_of_view_gives_a_black_pose_and_mask(tmp_path):
    for name in ("pose", "mask"):
        assert saved(standing_shot((0, 1, -3)), tmp_path / f"{name}.mp4", height=64)[0].max() < 4


def test_a_player_shows_the_colours_that_were_drawn_in_the_order_drawn(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (12, 3))
    write_video(tmp_path / "a.mp4", lambda frame: np.full((16, 34), pack(colours[frame])), range(12), (34, 16), 30, 1)
    with av.open(str(tmp_path / "a.mp4")) as container:
        shown = np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])
    assert np.abs(shown - colours[:, None, None]).max() <= 3


def test_a_video_too_wide_to_play_is_refused(tmp_path):
    with pytest.raises(AesopError, match="pixels wide"):
        standing_shot((0, 1, 3), aspect=10).save(tmp_path / "mask.mp4", height=2160)


@pytest.mark.parametrize(("frames", "aspect", "cells"), [(20, 16 / 9, (3, 3)), (1, 9 / 16, (2, 1))])
def test_every_cell_of_a_contact_sheet_shows_the_actor(tmp_path, frames, aspect, cells):
    wandering_shot(frames=frames, aspect=aspect).save(tmp_path / "shot.png")
    sheet = np.array(Image.open(tmp_path / "shot.png")).astype(int)
    is_shirt = sheet[..., 0] - sheet[..., 2] > 100
    for row in np.array_split(is_shirt, cells[1]):
        assert all(cell.sum() > 30 for cell in np.array_split(row, cells[0], axis=1))
