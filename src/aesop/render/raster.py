"""A depth-buffered triangle rasteriser.

It works on homogeneous pixel coordinates (Olano and Greer, 1997), so the near plane is only a test on each pixel and no
triangle is ever cut.
"""

import math

import numpy as np

from aesop.geometry.arrays import Array
from aesop.render.compiled import compiled
from aesop.render.viewport import NEAR

_TINY = 1e-30
_CENTRE = 0.5 + np.pi * 1e-7  # of a pixel; a hair off, so that a symmetrical view puts no corner exactly on a sample


def rasterise(
    canvas: Array, points: Array, triangles: Array, shades: Array, bases: Array, palette: Array
) -> tuple[Array, Array]:
    """Paint (F, 3) `triangles` of (V, 3) homogeneous `points`.

    A pixel's place in `palette` is its triangle's entry in (F,) `bases` plus the (V,) `shades` of the corners,
    interpolated. Returns the (H, W) inverse depth, which is one over the metres along the view direction and zero where
    nothing was drawn, and (F,) which triangles face the camera.
    """
    inverse_depth, front = np.zeros(canvas.shape, np.float32), np.empty(len(triangles), bool)
    _fill(canvas, inverse_depth, front, points, triangles, shades, bases, palette)
    return inverse_depth, front


@compiled
def _fill(
    canvas: Array,
    inverse_depth: Array,
    front: Array,
    points: Array,
    triangles: Array,
    shades: Array,
    bases: Array,
    palette: Array,
) -> None:
    height, width = canvas.shape
    for face in range(len(triangles)):
        i, j, k = triangles[face, 0], triangles[face, 1], triangles[face, 2]
        x0, y0, w0 = points[i, 0], points[i, 1], points[i, 2]
        x1, y1, w1 = points[j, 0], points[j, 1], points[j, 2]
        x2, y2, w2 = points[k, 0], points[k, 1], points[k, 2]
        # Edge n, opposite corner n, is the line a x + b y + c = 0; the sign makes it positive inside a front face.
        a0, a1, a2 = w1 * y2 - y1 * w2, w2 * y0 - y2 * w0, w0 * y1 - y0 * w1
        volume = a0 * x0 + a1 * x1 + a2 * x2
        front[face] = volume > _TINY
        if volume <= _TINY or max(w0, w1, w2) <= NEAR:
            continue
        top, bottom = 0, height
        if min(w0, w1, w2) >= NEAR:
            top = _first_pixel(min(y0 / w0, y1 / w1, y2 / w2), height)
            bottom = _first_pixel(max(y0 / w0, y1 / w1, y2 / w2), height)
        if top == bottom:
            continue
        b0, b1, b2 = x1 * w2 - w1 * x2, x2 * w0 - w2 * x0, x0 * w1 - w0 * x1
        c0, c1, c2 = y1 * x2 - x1 * y2, y2 * x0 - x2 * y0, y0 * x1 - x0 * y1
        edges = _crossing(a0, b0, c0), _crossing(a1, b1, c1), _crossing(a2, b2, c2)
        # Inverse depth, and the place in the palette times it, are planes over the picture.
        base, scale = bases[face], 1 / volume
        s0, s1, s2 = (base + shades[i]) * scale, (base + shades[j]) * scale, (base + shades[k]) * scale
        near_x, near_y, near = (a0 + a1 + a2) * scale, (b0 + b1 + b2) * scale, (c0 + c1 + c2) * scale
        shade_x, shade_y, shade = a0 * s0 + a1 * s1 + a2 * s2, b0 * s0 + b1 * s1 + b2 * s2, c0 * s0 + c1 * s1 + c2 * s2
        for row in range(max(top, 0), bottom):
            y, left, right = row + _CENTRE, 0.0, float(width)
            for slope, offset, side in edges:
                left, right = max(left, min(slope * y + offset, side)), min(right, max(slope * y + offset, side))
            near_row, shade_row = near_y * y + near, shade_y * y + shade
            for column in range(max(_first_pixel(left, width), 0), _first_pixel(right, width)):
                x = column + _CENTRE
                nearness = near_x * x + near_row
                if inverse_depth[row, column] < nearness <= 1 / NEAR:
                    inverse_depth[row, column] = nearness
                    place = int((shade_x * x + shade_row) / nearness)
                    canvas[row, column] = palette[max(min(place, len(palette) - 1), 0)]


@compiled
def _crossing(a: float, b: float, c: float) -> tuple[float, float, float]:
    """An edge as x = slope · y + offset, and +∞ where the triangle lies right of it or else −∞."""
    if abs(a) < _TINY:
        a = math.copysign(_TINY, b)
    return -b / a, -c / a, math.copysign(math.inf, a)


@compiled
def _first_pixel(coordinate: float, size: int) -> int:
    """The first pixel whose centre is at or past a coordinate."""
    return math.ceil(min(max(coordinate, 0.0), float(size)) - _CENTRE)
