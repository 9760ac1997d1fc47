from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aesop.cli import main
from aesop.errors import AesopError
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.io.exports.options import Options
from aesop.io.exports.presets import PRESETS
from aesop.render.depth import DepthPass
from aesop.render.landmarks import landmarks
from aesop.render.openpose import PosePass
from aesop.render.passes import MASK_COLOURS

from ..exports.samples import standing_shot, wandering_shot
from .shots import lens, rgb, saved, with_others


def orbit(radius, height, fov_y, frames=40):
    yaw, same = np.linspace(0, 2 * np.pi, frames), np.ones(frames)
    position = np.column_stack([radius * np.sin(yaw), height * same, radius * np.cos(yaw)])
    camera = Camera.from_angles(position, yaw, np.arctan2(1.3 - height, radius) * same, 0 * same, fov_y * same)
    return replace(standing_shot((0, 0, 0), frames=frames, fps=10), camera=camera)


@settings(max_examples=12)
@given(radius=st.floats(0.8, 8), height=st.floats(0.2, 5), fov_y=st.floats(0.3, 1.2))
def test_landmarks_show_an_orbit_and_keep_out_of_its_way(radius, height, fov_y):
    shot = orbit(radius, height, fov_y)
    found = landmarks(shot)
    assert np.isinf(found.first_hit(shot.camera.position[:, None], shot.actor.positions)).all()
    assert found.nearest(shot.camera.position)[0].min() > 0.5
    depth = DepthPass(shot)
    before, after = (rgb(depth.picture(lens(shot, frame), frame))[..., 0] for frame in (0, 1))
    assert (np.abs(after - before)[:, np.r_[:100, 220:320]] > 5).mean() > 0.01, "parallax beside the actor"


def test_depth_holds_the_set_at_its_true_distance(sets):
    shot = replace(with_others(standing_shot((0, 1.3, 3)), (1, 1)), set=sets.room(12, 8))
    depth = DepthPass(shot)
    (near, far), greys = depth.range, rgb(depth.picture(lens(shot), 0))[..., 0]
    x, y, _ = lens(shot).homogeneous(shot.others[0].positions[0, sk.SPINE2]) / 2
    metres = 1 / np.interp(greys[[90, int(y)], [60, int(x)]], (48, 255), (1 / far, 1 / near))
    np.testing.assert_allclose(metres, [7, 1.89], rtol=0.02)
    assert greys.min() >= 47


def test_the_mask_is_red_for_everyone_who_is_not_hidden(tmp_path, sets):
    shot = replace(with_others(standing_shot((0, 1, 5)), (2, 0), (-2, 0)), set=sets.pillar(-1.6, 1, 1))
    picture = saved(shot, tmp_path / "mask.mp4", height=180)[0][0]
    x, y, depth = lens(shot).homogeneous(np.array([actor.positions[0, sk.SPINE2] for actor in shot.actors])).T
    assert np.abs(picture[(y / depth).astype(int), (x / depth).astype(int)] - MASK_COLOURS[[1, 2, 0]]).max() < 12


@pytest.mark.parametrize(("aspect", "size"), [(16 / 9, (832, 480)), (9 / 16, (480, 832))])
def test_wans_loader_keeps_every_frame_of_a_short_shot_and_sees_it_where_the_path_says(tmp_path, aspect, size):
    shot = wandering_shot(frames=45, aspect=aspect)
    for name in ("mask.mp4", "path.txt"):
        shot.save(tmp_path / name, preset="wan")
    with av.open(str(tmp_path / "mask.mp4")) as container:
        assert container.streams.video[0].average_rate == 16
        masks = np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)])
    rows = np.loadtxt(tmp_path / "path.txt", skiprows=1)
    assert (masks.shape, len(rows)) == ((81, *size[::-1]), 81)

    # The loaders scale the intrinsics to the 16:9 frame that covers the picture.
    focal = rows[:, 1:3] * (16 / 9, 1) * max(size[1], size[0] * 9 / 16)
    frames = np.minimum(np.rint(np.arange(81) * shot.fps / 16).astype(int), 44)
    chest = np.insert(shot.actor.positions[frames, sk.SPINE2], 3, 1, axis=1)
    seen = np.einsum("tij,tj->ti", rows[:, 7:].reshape(-1, 3, 4), chest)
    x, y = (focal * seen[:, :2] / seen[:, 2:] + rows[:, 3:5] * size).astype(int).T
    assert masks[np.arange(81), y, x].min() > 200
    np.testing.assert_allclose(focal[0], size[1] / 2 / np.tan(shot.camera.fov_y[0] / 2), rtol=1e-6)


@given(aspect=st.floats(0.1, 10), frames=st.integers(1, 152), name=st.sampled_from(list(PRESETS)))
def test_a_preset_keeps_the_shots_speed_and_crops_no_more_than_a_loader_would(aspect, frames, name):
    shot = standing_shot((0, 1, 3), frames=frames, aspect=aspect)
    shot.camera.position[:, 0] = np.arange(frames) / shot.fps
    clip = Options(preset=name).for_video_model(shot)
    np.testing.assert_allclose(clip.camera.position[:, 0], np.minimum(np.arange(81) / 16, (frames - 1) / shot.fps))
    before, after = (np.tan(each.camera.fov_y[0] / 2) * np.array([each.aspect, 1]) for each in (shot, clip))
    assert (after / before).min() == pytest.approx(1, abs=0.03)


def test_a_long_shot_is_refused_unless_its_frames_are_given(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shot = standing_shot((0, 1, 3), frames=300, aspect=2.39)
    with pytest.raises(AesopError, match=r"--frames 81 to speed it up or --frames 161"):
        shot.save("path.txt", preset="wan")
    shot.save("shot.json")
    assert not main(["convert", "shot.json", "--preset", "wan", "--frames", "81", "-o", "path.txt"])
    notes = capsys.readouterr().err
    assert "2× its speed" in notes
    assert "middle 832×348" in notes


@pytest.mark.parametrize(
    "options", [{"preset": "sora"}, {"preset": "wan", "frames": 80}, {"preset": "wan", "height": 360}]
)
def test_what_a_model_cannot_take_is_refused(options):
    with pytest.raises(AesopError, match="preset"):
        Options(**options)


def test_vaces_pose_swaps_red_and_blue_and_has_thinner_sticks():
    shot = standing_shot((0, 1, 3))
    view = lens(shot, size=(832, 480))
    wan, vace = (rgb(PosePass(shot, PRESETS[name]).picture(view, 0)) for name in ("wan", "vace"))
    x, y, depth = view.homogeneous(sk.REST_POSE[sk.RIGHT_WRIST])
    assert wan[int(y / depth), int(x / depth)].tolist() == [170, 255, 0]
    assert vace[int(y / depth), int(x / depth)].tolist() == [0, 255, 170]
    assert vace.sum() / wan.sum() == pytest.approx(0.5, abs=0.1)
