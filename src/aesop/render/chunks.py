"""A set in chunks of neighbouring triangles, so that what is out of view or behind a wall costs almost nothing."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.set import Set
from aesop.render.compiled import compiled
from aesop.render.raster import draw_numbered
from aesop.render.viewport import NEAR, Viewport, project

_CHUNK = 48  # triangles
_BITS = 14  # of each coordinate, in the key that puts neighbours next to each other
_SPREAD = sum((np.arange(2**_BITS) >> bit & 1) << 3 * bit for bit in range(_BITS))
_SIZE_STEPS = (0.5, 3.0)  # metres; a wall is kept out of the chunks of small things, whose boxes it would swell
_BOX = np.array([(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
_TILE = 8  # pixels along a side of the squares by which what is hidden is judged
_FIRST_SURVEY, _SURVEY_GROWTH = 12, 2  # chunks that are drawn before those squares are brought up to date


class ChunkedSet:
    """`triangles` are the set's, in an order of its own."""

    def __init__(self, geometry: Set) -> None:
        corners = geometry.vertices.take(geometry.triangles.T, axis=0)
        low, high = corners.min(axis=0), corners.max(axis=0)
        cells = ((low - low.min(axis=0)) * ((2**_BITS - 1) / max(np.ptp(low, axis=0).max(), 1e-9))).astype(int)
        sizes = np.searchsorted(_SIZE_STEPS, (high - low) @ np.ones(3))
        order = np.argsort(np.take(_SPREAD, cells) @ (1, 2, 4) + (sizes << 3 * _BITS))
        self.vertices, self.triangles = geometry.vertices, geometry.triangles.take(order, axis=0)
        starts = np.arange(0, len(order), _CHUNK)
        bounds = [np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)]
        self._boxes = np.hstack(bounds)[:, _BOX].reshape(-1, 3)

    def draw(self, view: Viewport, step: int) -> tuple[Array, Array]:
        """(H, W) numbers and inverse depth. With a `step` of 1, a triangle's front is 2 × its place + 1; 0 gives 0."""
        numbers, inverse_depth = view.zeros(np.int32), view.zeros(np.float32)
        boxes = view.homogeneous(self._boxes)
        order = np.argsort(boxes[:, 2].reshape(-1, len(_BOX)).T.copy().min(axis=0))
        _draw(numbers, inverse_depth, boxes, order, self.vertices, self.triangles, view.transform, step)
        return numbers, inverse_depth


def chunked(geometry: Set | None) -> ChunkedSet | None:
    return ChunkedSet(geometry) if geometry else None


@compiled
def _draw(
    numbers: Array,
    inverse_depth: Array,
    boxes: Array,
    order: Array,
    vertices: Array,
    triangles: Array,
    transform: tuple,
    step: int,
) -> None:
    height, width = inverse_depth.shape
    farthest = np.zeros((-(-height // _TILE), -(-width // _TILE)), np.float32)
    points, own_corners = np.empty((3 * _CHUNK, 3)), np.empty((_CHUNK, 3), np.int64)
    drawn, next_survey = 0, _FIRST_SURVEY
    for chunk in order:
        if not _may_show(boxes, len(_BOX) * chunk, len(_BOX), farthest, width, height):
            continue
        first = chunk * _CHUNK
        count = min(_CHUNK, len(triangles) - first)
        for face in range(count):
            for corner in range(3):
                project(points, 3 * face + corner, vertices, triangles[first + face, corner], transform)
            shows = _may_show(points, 3 * face, 3, farthest, width, height)
            for corner in range(3):
                own_corners[face, corner] = 3 * face + corner * shows  # a hidden triangle shrinks to a point
        draw_numbered(numbers, inverse_depth, points, own_corners[:count], step * (1 + 2 * first), step)
        drawn += 1
        if drawn == next_survey:
            next_survey *= _SURVEY_GROWTH
            _survey(farthest, inverse_depth)


@compiled
def _survey(farthest: Array, inverse_depth: Array) -> None:
    """Find the least inverse depth in each tile."""
    height, width = inverse_depth.shape
    least, bits = np.empty(farthest.shape[1] * _TILE, np.int32), inverse_depth.view(np.int32)
    for tile_row in range(len(farthest)):
        least[:] = 2**31 - 1
        for row in range(tile_row * _TILE, min((tile_row + 1) * _TILE, height)):
            for column in range(width):
                least[column] = min(least[column], bits[row, column])
        for tile in range(farthest.shape[1]):
            found = least[tile * _TILE]
            for offset in range(1, _TILE):
                found = min(found, least[tile * _TILE + offset])
            farthest[tile_row, tile] = np.int32(found).view(np.float32)


@compiled
def _may_show(points: Array, first: int, count: int, farthest: Array, width: int, height: int) -> bool:
    """False if the hull of `count` homogeneous points is out of view, or behind the `farthest` of every tile."""
    outside, nearest = 31, np.inf
    left, right, top, bottom = np.inf, -np.inf, np.inf, -np.inf
    for index in range(first, first + count):
        x, y, depth = points[index, 0], points[index, 1], points[index, 2]
        outside &= (x < 0) + 2 * (y < 0) + 4 * (x > width * depth) + 8 * (y > height * depth) + 16 * (depth < NEAR)
        nearest, x, y = min(nearest, depth), x / depth, y / depth
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    if outside or nearest < NEAR:
        return not outside
    nearness = np.float32(1 / nearest)
    for row in range(int(max(top, 0.0)) // _TILE, int(min(bottom, height - 1.0)) // _TILE + 1):
        for column in range(int(max(left, 0.0)) // _TILE, int(min(right, width - 1.0)) // _TILE + 1):
            if farthest[row, column] <= nearness:
                return True
    return False
