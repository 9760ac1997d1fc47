from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.geometry.camera import Camera
from aesop.geometry.rotations import TO_OPENCV
from aesop.research.tags import movement_tags, tag_axes


def travelling(velocities, fps=25):
    """A level camera that looks down −Z, with these velocities in m/s."""
    position = np.cumsum(np.vstack([np.zeros(3), velocities]), axis=0) / fps
    return Camera(position, np.tile(np.eye(3), (len(position), 1, 1)), np.ones(len(position)))


def test_every_stored_tag_of_the_real_clips_is_reproduced(shared_data):
    files = sorted((shared_data / "et-sample" / "traj").iterdir())
    assert len(files) == 3
    for file in files:
        poses = np.loadtxt(file).reshape(-1, 3, 4)
        camera = Camera(poses[:, :, 3], poses[:, :, :3] @ TO_OPENCV, np.ones(len(poses)))
        stored = np.load(shared_data / "et-sample" / "cam_segments" / f"{file.stem}.npy")
        assert movement_tags(camera, 25).tolist() == stored.tolist()


@pytest.mark.parametrize(
    ("velocity", "tag"),
    [
        ((0, 0, -1), 1),
        ((0, 0, 1), 2),
        ((0, -1, 0), 3),
        ((0, 1, 0), 6),
        ((1, 0, 0), 9),
        ((-1, 0, 0), 18),
        ((0.019, 0.019, 0.019), 0),
        ((1, 0, -0.61), 10),
        ((1, 0, -0.59), 9),
        ((-1, 1, 1), 26),
    ],
)
def test_a_steady_move_gets_its_class(velocity, tag):
    assert movement_tags(travelling([velocity] * 70), 25).tolist() == [tag] * 70


def test_a_short_run_is_shared_between_its_neighbours():
    tags = movement_tags(travelling([(1, 0, 0)] * 24 + [(0, 1, 0)] * 4 + [(0, 0, 1)] * 24), 25)
    assert tags.tolist() == [9] * 26 + [2] * 26
    assert tag_axes(tags[[0, -1]]).tolist() == [[1, 0, 0], [0, 0, 2]]


@given(st.integers(0, 2**32), st.integers(0, 200))
def test_tags_ignore_the_world_frame_and_leave_no_short_run(seed, steps):
    rng = np.random.default_rng(seed)
    camera = travelling(np.cumsum(rng.normal(0, 0.05, (steps, 3)), axis=0))
    turn = Rotation.random(random_state=rng).as_matrix()
    tags = movement_tags(camera, 25)
    moved = Camera(camera.position @ turn.T + 5, turn @ camera.matrix, camera.fov_y)
    assert len(tags) == steps and movement_tags(moved, 25).tolist() == tags.tolist()
    assert all(len(list(run)) >= min(25, steps) for _, run in groupby(tags))
