"""A depth-buffered triangle rasteriser.

It works on homogeneous pixel coordinates (Olano and Greer, 1997), so the near plane is only a test on each pixel and no
triangle is ever cut. An inverse depth is one over the metres along the view direction, and zero where nothing is drawn.
"""

import math

import numpy as np

from aesop.geometry.arrays import Array
from aesop.render.compiled import compiled
from aesop.render.viewport import NEAR

_TINY = 1e-30
_CENTRE = 0.5 + np.pi * 1e-7  # of a pixel; a hair off, so that a symmetrical view puts no corner exactly on a sample
_NEAREST = np.float32(1 / NEAR)
_BLOCK = 8  # pixels
COLUMNS = np.arange(2**15, dtype=np.float32)  # quicker to read than a loop's counter is to convert


@compiled
def draw_shaded(
    canvas: Array, inverse_depth: Array, points: Array, triangles: Array, shades: Array, bases: Array, palette: Array
) -> Array:
    """Paint the fronts of (F, 3) `triangles` of (V, 3) homogeneous `points`, and say (F,) which face the camera.

    A pixel's place in `palette` is its triangle's entry in (F,) `bases` plus the (V,) `shades` of the corners,
    interpolated.
    """
    height, width = canvas.shape
    front = np.empty(len(triangles), np.bool_)
    for face in range(len(triangles)):
        i, j, k = triangles[face, 0], triangles[face, 1], triangles[face, 2]
        p, q, r = _corner(points, i), _corner(points, j), _corner(points, k)
        volume = _volume(p, q, r)
        front[face] = volume > _TINY
        if volume <= _TINY:
            continue
        top, bottom = _rows(p, q, r, width, height)
        if top == bottom:
            continue
        lines, base = (_line(q, r), _line(r, p), _line(p, q)), bases[face]
        edges = _crossing(lines[0]), _crossing(lines[1]), _crossing(lines[2])
        near_x, near_y, near = _plane(lines, 1.0, 1.0, 1.0, volume)
        shade_x, shade_y, shade = _plane(lines, base + shades[i], base + shades[j], base + shades[k], volume)
        for row in range(top, bottom):
            y = row + _CENTRE
            left, right = _columns(edges, y, width)
            near_row, shade_row = near_y * y + near, shade_y * y + shade
            for column in range(left, right):
                x = column + _CENTRE
                nearness = near_x * x + near_row
                if inverse_depth[row, column] < nearness <= _NEAREST:
                    inverse_depth[row, column] = nearness
                    place = int((shade_x * x + shade_row) / nearness)
                    canvas[row, column] = palette[max(min(place, len(palette) - 1), 0)]
    return front


@compiled
def draw_numbered(numbers: Array, inverse_depth: Array, points: Array, triangles: Array, first: int, step: int) -> None:
    """Draw both sides of triangles, giving their pixels `first` + `step` × (2 × the triangle's place + 1 if a back)."""
    height, width = numbers.shape
    bits = inverse_depth.view(np.int32)  # positive floats sort as their bits do
    for face in range(len(triangles)):
        i, j, k = triangles[face, 0], triangles[face, 1], triangles[face, 2]
        p, q, r = _corner(points, i), _corner(points, j), _corner(points, k)
        top, bottom = _rows(p, q, r, width, height)
        if top == bottom:
            continue
        volume = _volume(p, q, r)
        if abs(volume) <= _TINY:
            continue
        if volume < 0:
            q, r = r, q
        lines, number = (_line(q, r), _line(r, p), _line(p, q)), np.int32(first + step * (2 * face + (volume < 0)))
        edges = _crossing(lines[0]), _crossing(lines[1]), _crossing(lines[2])
        near_x, near_y, near = _plane(lines, 1.0, 1.0, 1.0, abs(volume))
        for row in range(top, bottom):
            y = row + _CENTRE
            left, right = _columns(edges, y, width)
            start, slope = np.float32(near_x * (left + _CENTRE) + near_y * y + near), np.float32(near_x)
            # In whole blocks, with no branch and no signed index, the compiler works on several pixels at once.
            count = min(max(right - left + _BLOCK - 1, 0) & -_BLOCK, width)
            begin, low, high = min(left, width - count), np.float32(left), np.float32(right)
            for offset in range(count):
                column = np.uint64(begin + offset)
                x, before, seen = COLUMNS[column], bits[row, column], numbers[row, column]
                nearness = start + slope * (x - low)
                is_drawn = (nearness <= _NEAREST) & (x >= low) & (x < high)
                key = np.float32(nearness if is_drawn else np.float32(0)).view(np.int32)
                bits[row, column], numbers[row, column] = max(key, before), number if before < key else seen


@compiled
def _corner(points: Array, index: int) -> tuple[float, float, float]:
    return points[index, 0], points[index, 1], points[index, 2]


@compiled
def _line(p: tuple, q: tuple) -> tuple[float, float, float]:
    """The a, b and c of a x + b y + c = 0 through two corners, which is positive inside a front face."""
    return p[2] * q[1] - p[1] * q[2], p[0] * q[2] - p[2] * q[0], p[1] * q[0] - p[0] * q[1]


@compiled
def _volume(p: tuple, q: tuple, r: tuple) -> float:
    """Positive for a triangle that faces the camera."""
    return _line(q, r)[0] * p[0] + _line(r, p)[0] * q[0] + _line(p, q)[0] * r[0]


@compiled
def _plane(lines: tuple, at_p: float, at_q: float, at_r: float, volume: float) -> tuple[float, float, float]:
    """A value at the corners, times the inverse depth, as a plane over the picture."""
    one, two, three = lines
    at_p, at_q, at_r = at_p / volume, at_q / volume, at_r / volume
    return (
        one[0] * at_p + two[0] * at_q + three[0] * at_r,
        one[1] * at_p + two[1] * at_q + three[1] * at_r,
        one[2] * at_p + two[2] * at_q + three[2] * at_r,
    )


@compiled
def _rows(p: tuple, q: tuple, r: tuple, width: int, height: int) -> tuple[int, int]:
    """The first row that a triangle may cover, and the one after its last."""
    (x0, y0, w0), (x1, y1, w1), (x2, y2, w2) = p, q, r
    is_beside = max(x0, x1, x2) < 0 or min(x0 - width * w0, x1 - width * w1, x2 - width * w2) > 0
    if is_beside or max(w0, w1, w2) <= NEAR or max(y0, y1, y2) < 0:
        return 0, 0
    if min(w0, w1, w2) < NEAR:  # it reaches as far as its corners in front, and its edges at the near plane
        top, bottom = math.inf, -math.inf
        for y, w, next_y, next_w in ((y0, w0, y1, w1), (y1, w1, y2, w2), (y2, w2, y0, w0)):
            if w >= NEAR:
                top, bottom = min(top, y / w), max(bottom, y / w)
            if (w < NEAR) != (next_w < NEAR):
                crossing = (y + (next_y - y) * (NEAR - w) / (next_w - w)) / NEAR
                top, bottom = min(top, crossing), max(bottom, crossing)
        return _first_pixel(top, height), _first_pixel(bottom, height)
    y0, y1, y2 = y0 / w0, y1 / w1, y2 / w2
    return _first_pixel(min(y0, y1, y2), height), _first_pixel(max(y0, y1, y2), height)


@compiled
def _columns(edges: tuple, y: float, width: int) -> tuple[int, int]:
    """The first pixel of a row that lies within three `_crossing`s, and the one after the last."""
    left, right = 0.0, float(width)
    for slope, offset, side in edges:
        left, right = max(left, min(slope * y + offset, side)), min(right, max(slope * y + offset, side))
    return _first_pixel(left, width), _first_pixel(right, width)


@compiled
def _crossing(line: tuple) -> tuple[float, float, float]:
    """An edge as x = slope · y + offset, and +∞ where the triangle lies right of it or else −∞."""
    a, b, c = line
    if abs(a) < _TINY:
        a = math.copysign(_TINY, b)
    return -b / a, -c / a, math.copysign(math.inf, a)


@compiled
def _first_pixel(coordinate: float, size: int) -> int:
    """The first pixel whose centre is at or past a coordinate."""
    return max(math.ceil(min(max(coordinate, 0.0), float(size)) - _CENTRE), 0)
