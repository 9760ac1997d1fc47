"""Handing an edit on: its shots, their handles and the timeline."""

from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.cli import main
from aesop.geometry.names import distinct
from aesop.geometry.set import Set
from aesop.io.exports.handles import with_handles

from .samples import edit_of_two, standing_shot

EDIT = edit_of_two(90)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_shots_run_from_cut_to_cut_and_take_their_first_beats_name():
    found = [(part.start, part.stop, part.name, part.words[:13]) for part in EDIT.ranges]
    assert found == [(0, 30, "1A", "wide; push in"), (30, 60, "Ann", 'orbit "left" '), (60, 90, "Shot 3", "")]


def test_shots_that_share_a_name_are_numbered():
    assert distinct(["a", "a_2", "a", "a", "a_2"]) == ["a", "a_2", "a_3", "a_4", "a_2_2"]


def test_handles_carry_on_at_the_speed_of_the_shots_ends_and_slow_down():
    first, camera = with_handles(EDIT, EDIT.ranges[1], 12)
    assert (first, len(camera)) == (18, 54)
    np.testing.assert_array_equal(camera.position[12:42], EDIT.camera.position[30:60])
    for channel in (camera.position, camera.matrix.reshape(-1, 9), camera.fov_y[:, None]):
        steps = np.diff(channel, axis=0)
        speeds = np.linalg.norm(steps, axis=1)
        assert (np.linalg.norm(np.diff(steps, axis=0), axis=1) < 0.08 * speeds[1:]).all()
        assert speeds[0] < speeds[11] and speeds[-1] < speeds[41]


WALL = Set(np.array([[3, -9, -9], [3, 9, 0], [3, -9, 19]]), [[0, 1, 2]])


@given(speed=st.floats(0.5, 8), gap=st.floats(0.16, 1), goal=st.sampled_from(["wall", "floor", "actor"]))
def test_a_handle_stops_short_of_the_set_the_floor_and_the_actors(speed, gap, goal):
    shot = replace(standing_shot((0, 1, 4), frames=60), cuts=(5,), set=WALL)
    pelvis = shot.actor.positions[0, 0]
    target, heading = {"wall": ((3, 1, 4), (1, 0, 0)), "floor": ((0, 0, 4), (0, -1, 0)), "actor": (pelvis, (0, 0, -1))}[
        goal
    ]
    shot.camera.position[:5] = target - np.outer(gap + speed * np.arange(4, -1, -1) / shot.fps, heading)
    _, camera = with_handles(shot, shot.ranges[0], 50)
    assert ((target - camera.position) @ heading).min() >= 0.15


@pytest.mark.parametrize(("fps", "starts"), [(24, [0, 5, 10]), (120, [0, 2, 3])])
def test_the_timeline_has_a_clip_for_each_shot_in_the_commands_preview(capsys, fps, starts):
    edit_of_two(15, fps).save("edit.json")
    for name in ("cut", "videos"):
        Path(name).mkdir()
    outputs = ["-ocut/edit.otio", "-odepth.mp4", "-ovideos/day #1.mp4"]
    assert main(["convert", "edit.json", "--height=64", *outputs]) == 0
    assert capsys.readouterr().err == ""
    timeline = otio.adapters.read_from_file("cut/edit.otio")
    clips = timeline.find_clips()
    assert [clip.name for clip in clips] == ["1A", "Ann", "Shot 3"]
    assert [clip.source_range.start_time.value for clip in clips] == starts
    assert all(clip.source_range == clip.range_in_parent() for clip in clips)
    (url,) = {clip.media_reference.target_url for clip in clips}
    assert otio.url_utils.filepath_from_url(url) == "../videos/day #1.mp4"
    with av.open("videos/day #1.mp4") as video:
        stream = video.streams.video[0]
        assert (timeline.duration().value, timeline.duration().rate) == (stream.frames, stream.average_rate)


def test_a_timeline_without_its_preview_says_so(capsys):
    with pytest.warns(UserWarning, match=r"edit\.mp4, which does not exist"):
        EDIT.save("edit.otio")
    EDIT.save("edit.json")
    assert main(["convert", "edit.json", "-o", "edit.otio"]) == 0
    assert "does not exist; add -o edit.mp4" in capsys.readouterr().err
    Path("edit.mp4").touch()
    assert main(["convert", "edit.json", "-o", "edit.otio"]) == 0
    assert "this command did not write" in capsys.readouterr().err
