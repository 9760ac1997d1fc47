"""A depth-buffered triangle rasteriser in NumPy.

It works on homogeneous pixel coordinates (Olano and Greer, 1997), so the near plane is only a fourth edge and no
triangle is ever cut. Nearness and shade share one integer for each pixel: along a row that integer rises by a fixed
step, and keeping its maximum is the depth test.
"""

from dataclasses import dataclass

import numpy as np

from aesop.arrays import Array
from aesop.render.canvas import runs
from aesop.render.viewport import NEAR, Viewport

SHADE_BITS = 12
_FRACTION_BITS = 12
_LOW_BITS = SHADE_BITS + _FRACTION_BITS
_NEARNESS_STEPS = 2.0**37  # at the near plane; leaves the integer a bit to spare
_TINY = 1e-30
_CENTRE = 0.5 + np.pi * 1e-7  # of a pixel; a hair off, so that a symmetrical view puts no corner exactly on a sample


@dataclass(frozen=True, eq=False)
class Raster:
    """The part `box` of a picture that triangles were drawn in; `front` (F,) says which of them face the camera."""

    box: tuple[slice, slice]
    keys: Array
    front: Array

    @property
    def covered(self) -> Array:
        return self.keys > 0

    @property
    def shade(self) -> Array:
        return (self.keys >> _FRACTION_BITS) & (2**SHADE_BITS - 1)

    @property
    def inverse_depth(self) -> Array:
        """One over the metres along the view direction, and zero where nothing was drawn."""
        return (self.keys >> _LOW_BITS) / (_NEARNESS_STEPS * NEAR)


def rasterise(view: Viewport, points: Array, corners: Array, shades: Array, bases: Array) -> Raster:
    """Draw (3, F) `corners` of (V, 3) homogeneous `points`.

    A pixel's shade is its triangle's entry in (F,) `bases` plus the (V,) `shades` of the corners, interpolated.
    """
    x, y, depth = (column.take(corners) for column in np.ascontiguousarray(points.T))
    after, before = [1, 2, 0], [2, 0, 1]
    # Edge i, opposite corner i, is the line a x + b y + c = 0; the sign makes it positive inside a front face.
    a = depth[after] * y[before] - y[after] * depth[before]
    volume = (a * x).sum(axis=0)
    front = volume > _TINY

    is_cut = depth.min(axis=0) < NEAR
    rows = y / np.maximum(depth, NEAR)
    top = _first_pixel(np.where(is_cut, 0, rows.min(axis=0)), view.height)
    heights = _first_pixel(np.where(is_cut, view.height, rows.max(axis=0)), view.height) - top
    in_view = (depth.max(axis=0) > NEAR) & (x.max(axis=0) > 0) & ((x - view.width * depth).min(axis=0) < 0)
    drawn = np.flatnonzero(front & in_view & (heights > 0))
    x, y, depth, a, corners = (values.take(drawn, axis=1) for values in (x, y, depth, a, corners))
    top, heights = top[drawn], heights[drawn]
    edges = np.array(
        [a, x[after] * depth[before] - depth[after] * x[before], y[after] * x[before] - x[after] * y[before]]
    )

    nearness = edges.sum(axis=1) * (NEAR / volume[drawn])  # NEAR / depth, as a plane over the picture
    shade_plane = (edges * shades.take(corners)).sum(axis=1) * (NEAR / volume[drawn])  # shade · nearness
    if is_cut[drawn].any():
        edges = np.concatenate([edges, ([[0], [0], [1]] - nearness)[:, None]], axis=1)
    owner, row, left, widths = _spans(view, edges, top, heights)
    if not len(owner):
        return Raster((slice(0, 0), slice(0, 0)), np.zeros((0, 0), np.int64), front)

    ends = np.array([left, left + widths - 1]) + _CENTRE
    near_ends, shade_ends = (
        p[0][owner] * ends + (p[1][owner] * (row + _CENTRE) + p[2][owner]) for p in (nearness, shade_plane)
    )
    near_ends = np.clip(near_ends, 1 / _NEARNESS_STEPS, 1)
    shade_ends = np.clip(shade_ends / near_ends, shades.min(), shades.max()) + bases[drawn][owner]
    first_key, step = np.zeros((2, len(owner)), np.int64)
    for (first, last), shift in ((near_ends * _NEARNESS_STEPS, _LOW_BITS), (shade_ends * 2**_FRACTION_BITS, 0)):
        first_key += first.astype(np.int64) << shift
        step += ((last - first) / np.maximum(widths - 1, 1)).astype(np.int64) << shift

    box = slice(row.min(), row.max() + 1), slice(left.min(), (left + widths).max())
    keys = np.zeros([side.stop - side.start for side in box], np.int64)
    first_pixel = (row - box[0].start) * keys.shape[1] + left - box[1].start
    pixels = runs(first_pixel, widths)
    fragments = np.repeat(step, widths)
    fragments *= pixels  # may wrap around, and the next line wraps it back
    fragments += np.repeat(first_key - step * first_pixel, widths)
    np.maximum.at(keys.reshape(-1), pixels, fragments)
    return Raster(box, keys, front)


def _spans(view: Viewport, edges: Array, top: Array, heights: Array) -> tuple[Array, Array, Array, Array]:
    """For each row that a triangle covers: the triangle, the row, the first column and the number of columns."""
    row = runs(top, heights)
    centre = row + _CENTRE
    left, right = np.zeros(len(row)), np.full(len(row), float(view.width))
    for a, b, c in edges.swapaxes(0, 1):
        a = np.where(np.abs(a) < _TINY, np.copysign(_TINY, b), a)
        crossing = np.repeat(-b / a, heights) * centre + np.repeat(-c / a, heights)
        side = np.repeat(np.copysign(np.inf, a), heights)  # +∞ where the triangle lies right of this edge
        np.maximum(left, np.minimum(crossing, side), out=left)
        np.minimum(right, np.maximum(crossing, side), out=right)
    left = _first_pixel(left, view.width)
    widths = _first_pixel(right, view.width) - left
    kept = np.flatnonzero(widths > 0)
    return np.repeat(np.arange(len(top)), heights)[kept], row[kept], left[kept], widths[kept]


def _first_pixel(coordinates: Array, size: int) -> Array:
    """The first pixel whose centre is at or past each coordinate."""
    return np.ceil(np.clip(coordinates, 0, size) - _CENTRE).astype(np.int64)
