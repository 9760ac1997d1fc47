import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aesop.geometry.set import Set
from aesop.render.canvas import blank, channels
from aesop.render.chunks import ChunkedSet
from aesop.render.lines import draw_lines, soften_edges
from aesop.render.raster import draw_numbered, draw_shaded
from aesop.render.viewport import NEAR, Viewport

VIEW = Viewport(np.zeros(3), np.eye(3), np.pi / 2, 48, 32)


def drawn(vertices, triangles):
    """(H, W) inverse depth, and the number of the triangle seen."""
    number, inverse_depth, numbers = VIEW.zeros(np.uint32), VIEW.zeros(np.float32), np.arange(len(triangles))
    points, shades = VIEW.homogeneous(vertices), np.full(len(vertices), 0.5, np.float32)
    draw_shaded(number, inverse_depth, points, triangles, shades, numbers, numbers.astype(np.uint32))
    return inverse_depth, number


def ray_cast(corners):
    """The inverse depth of each of (F, 3, 3) triangles at each pixel, by solving for where the ray meets it."""
    x, y = np.meshgrid(np.arange(VIEW.width) + 0.5 - 24, 16 - 0.5 - np.arange(VIEW.height))
    rays = np.stack([x / 16, y / 16, -np.ones_like(x)], axis=-1)
    for a, b, c in corners:
        shares = rays @ np.linalg.inv([a, b, c])
        is_hit = (shares >= 0).all(axis=-1) & (shares.sum(axis=-1) <= 1 / NEAR) & (np.cross(b - a, c - a) @ a < 0)
        yield shares.sum(axis=-1) * is_hit


@given(seed=st.integers(0, 10_000), size=st.sampled_from([0.04, 1.0, 30.0]))
def test_triangles_all_round_the_camera_match_a_ray_caster(seed, size):
    corners = size * np.random.default_rng(seed).normal(size=(12, 3, 3))
    inverse_depth, number = drawn(corners.reshape(-1, 3), np.arange(36).reshape(-1, 3))
    wanted = np.array(list(ray_cast(corners)))
    np.testing.assert_allclose(inverse_depth, wanted.max(axis=0), rtol=1e-4, atol=1e-7)
    assert (number == wanted.argmax(axis=0)).all()


@given(seed=st.integers(0, 10_000), size=st.sampled_from([0.04, 1.0, 30.0]))
def test_a_sets_triangles_show_both_sides_as_a_ray_caster_finds_them(seed, size):
    corners = size * np.random.default_rng(seed).normal(size=(12, 3, 3))
    chunked = ChunkedSet(Set(corners.reshape(-1, 3), np.arange(36).reshape(-1, 3)))
    numbers, inverse_depth = chunked.draw(VIEW, step=1)
    ordered = chunked.vertices[chunked.triangles]
    sides = np.stack([ordered, ordered[:, ::-1]], axis=1).reshape(-1, 3, 3)
    wanted = np.array([np.zeros_like(inverse_depth), *ray_cast(sides)])
    np.testing.assert_allclose(inverse_depth, wanted.max(axis=0), rtol=1e-3, atol=1e-6)
    assert (numbers == wanted.argmax(axis=0)).all()


@given(seed=st.integers(0, 10_000))
def test_skipping_hidden_chunks_changes_no_pixel(seed):
    rng = np.random.default_rng(seed)
    corners = rng.normal(size=(2000, 1, 3)) * 4 + rng.normal(size=(2000, 3, 3)) * rng.lognormal(-2, 1, (2000, 1, 1))
    scattered = Set(corners.reshape(-1, 3), np.arange(6000).reshape(-1, 3))
    whole = VIEW.zeros(np.float32)
    draw_numbered(VIEW.zeros(np.int32), whole, VIEW.homogeneous(scattered.vertices), scattered.triangles.copy(), 0, 0)
    np.testing.assert_allclose(ChunkedSet(scattered).draw(VIEW, step=0)[1], whole, rtol=1e-5)


def test_edges_through_pixel_centres_leave_no_cracks():
    x, y = np.meshgrid(np.arange(-7, 8) * 4 + 0.5, np.arange(-7, 8) * 4 + 0.5)
    vertices = np.stack([x, y, np.full_like(x, -16)], axis=-1).reshape(-1, 3)
    corner = np.arange(225).reshape(15, 15)[:-1, :-1].reshape(-1, 1, 1)
    inverse_depth, _ = drawn(vertices, (corner + np.array([[0, 1, 16], [0, 16, 15]])).reshape(-1, 3))
    np.testing.assert_allclose(inverse_depth, 1 / 16, rtol=1e-6)


def test_a_line_that_passes_the_camera_is_drawn_only_in_front():
    canvas = blank((48, 32), (0, 0, 0))
    draw_lines(canvas, VIEW, np.array([[[0, -1, -4.0], [0, -1, 50]], [[1, 1, 2], [-1, 1, 3]]]), (255, 255, 255), 2)
    rows, columns = np.nonzero(channels(canvas)[..., 0])
    assert (rows.min(), rows.max(), set(columns)) == (20, 31, {23, 24})


def test_a_softened_edge_shows_the_share_of_the_pixel_that_it_cuts_off():
    canvas = blank((48, 32), (0, 0, 0))
    canvas[:, :10] = blank((10, 32), (200, 200, 200))
    soften_edges(canvas, VIEW, np.array([[[10.25, 0, 1], [10.25, 32, 1]]]))
    assert channels(canvas)[5, 9:12, 0].tolist() == [200, 50, 0]
