import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from aesop import AesopError, Set


@pytest.mark.parametrize("has_embree", [True, False])
def test_a_ray_from_inside_a_room_meets_the_wall_where_arithmetic_says(sets, monkeypatch, has_embree):
    if not has_embree:
        monkeypatch.setattr("aesop.geometry.set.find_spec", lambda name: None)
    rng = np.random.default_rng(0)
    centre = np.array([5000.0, 2, -3000])
    starts, steps = rng.uniform(-1.9, 1.9, (500, 3)), rng.normal(size=(500, 3))
    shares = ((2 * np.sign(steps) - starts) / steps).min(axis=1)
    found = sets.box(centre - 2, centre + 2).first_hit(centre + starts, centre + starts + steps)
    np.testing.assert_allclose(found, np.where(shares <= 1, shares, np.inf), atol=1e-4)


def test_no_ray_slips_through_an_edge_or_a_corner(sets):
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 9)] * 3), axis=-1).reshape(-1, 3)
    on_walls = grid[np.abs(grid).max(axis=1) == 1]
    cube = sets.box([-1] * 3, [1] * 3)
    np.testing.assert_allclose(cube.first_hit([0, 0, 0], 2 * on_walls), 0.5, atol=1e-5)


def test_a_doorway_lets_a_line_through_from_either_side(sets):
    starts = np.array([[0, 1.5, -1], [1, 1.5, -1], [1, 1.5, 1], [0, 2.5, 1], [1, 1, 0], [np.nan, 0, 0]])
    found = sets.doorway().first_hit(starts, starts * [1, 1, -1])
    np.testing.assert_allclose(found, [np.inf, 0.475, 0.475, 0.475, np.inf, np.inf], atol=1e-6)


def test_the_nearest_point_is_exact_and_keeps_the_shape_of_the_query(sets):
    points = np.random.default_rng(1).uniform(1.01, 3, (4, 50, 3)) * [1, 0.5, -0.7]
    cube = sets.joined(sets.box([-1] * 3, [1] * 3), Set([[1, 1, 1], [1, 0, 1]], [[0, 0, 0], [0, 1, 1]]))
    distances, closest = cube.nearest(points)
    np.testing.assert_allclose(closest, points.clip(-1, 1), atol=1e-12)
    np.testing.assert_allclose(distances, np.linalg.norm(points - closest, axis=-1))
    assert cube.nearest(np.empty((0, 3)))[0].shape == cube.first_hit(np.empty((0, 3)), [0, 0, 0]).shape == (0,)


def test_threads_share_a_fresh_set_and_a_used_one_pickles(sets):
    room = sets.room()

    def ask(_):
        return room.first_hit([0, 1, 0], [5, 1, 0]).item(), room.nearest([0, 1, 0])[0].item()

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_allclose(list(pool.map(ask, range(8))), [(0.5, 1)] * 8, atol=1e-6)
    assert pickle.loads(pickle.dumps(room)).nearest([0, 1, 0])[0] == 1


@pytest.mark.parametrize(
    ("vertices", "triangles", "cause"),
    [
        (np.eye(3), [], "no triangles"),
        (np.eye(3), [[0, 1, 3]], "vertex 3"),
        (np.eye(3), [[0, 1, -1]], "vertex -1"),
        (np.eye(3), [[0, 1, 1.5]], "whole numbers"),
        (np.eye(4), [[0, 1, 2]], "rows of three"),
        ([[0, 0, 0], [0, 1]], [[0, 1, 1]], "differ in length"),
        (np.full((3, 3), np.nan), [[0, 1, 2]], "finite"),
    ],
)
def test_a_set_built_by_hand_is_checked(vertices, triangles, cause):
    with pytest.raises(AesopError, match=cause):
        Set(vertices, triangles)
