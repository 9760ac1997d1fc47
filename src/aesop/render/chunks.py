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
_OWN_CORNERS = np.arange(3 * _CHUNK).reshape(-1, 3)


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
        self._boxes = np.hstack(bounds)[:, _BOX]

    def draw(self, view: Viewport, step: int) -> tuple[Array, Array]:
        """(H, W) numbers and inverse depth. With a `step` of 1, a triangle's front is 2 × its place + 1; 0 gives 0."""
        numbers, inverse_depth = view.zeros(np.int32), view.zeros(np.float32)
        boxes = view.homogeneous(self._boxes)
        order = np.argsort(boxes[..., 2].T.copy().min(axis=0))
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
    points, own_corners = np.empty((3 * _CHUNK, 3)), _OWN_CORNERS.copy()
    for chunk in order:
        if _may_show(boxes[chunk], inverse_depth):
            first = chunk * _CHUNK
            count = min(_CHUNK, len(triangles) - first)
            for face in range(count):
                for corner in range(3):
                    project(points, 3 * face + corner, vertices, triangles[first + face, corner], transform)
            draw_numbered(numbers, inverse_depth, points, own_corners[:count], step * (1 + 2 * first), step)


@compiled
def _may_show(corners: Array, inverse_depth: Array) -> bool:
    """False if the box with these (8, 3) homogeneous corners is out of view, or behind what has been drawn."""
    height, width = inverse_depth.shape
    outside, nearest = 31, np.inf
    left, right, top, bottom = np.inf, -np.inf, np.inf, -np.inf
    for corner in range(len(corners)):
        x, y, depth = corners[corner, 0], corners[corner, 1], corners[corner, 2]
        outside &= (x < 0) + 2 * (y < 0) + 4 * (x > width * depth) + 8 * (y > height * depth) + 16 * (depth < NEAR)
        nearest, x, y = min(nearest, depth), x / depth, y / depth
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    if outside or nearest < NEAR:
        return not outside
    nearness, start, stop = np.float32(1 / nearest), int(max(left, 0.0)), int(min(right + 1, width))
    for row in range(int(max(top, 0.0)), int(min(bottom + 1, height))):
        shows = False
        for offset in range(stop - start):
            shows |= inverse_depth[row, np.uint64(start + offset)] < nearness
        if shows:
            return True
    return False
