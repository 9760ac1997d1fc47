"""A set, painted as a clay model with the floor's squares on its surfaces."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.set import Set
from aesop.render.backdrop import HAZE_COLOUR
from aesop.render.chunks import ChunkedSet
from aesop.render.compiled import compiled
from aesop.render.lines import soften_edges
from aesop.render.props import FLOOR_HEIGHT, TILE
from aesop.render.raster import COLUMNS
from aesop.render.viewport import Viewport

_CLAY = (np.float32(232), np.float32(227), np.float32(218))
_HAZE = tuple(np.array(HAZE_COLOUR, np.float32))
_FLOOR_SHADE = 0.13  # sets off what stands on it
_CORNER_REACH = 1 / 70  # of the picture's height: how far a corner's shade spreads
_SOFTENED_PIXELS = 20  # a triangle that shows fewer has no edge long enough to look jagged
_COUNT_STEP = 5  # pixels along a row between those that are counted
# Single precision throughout lets the compiler work on twice as many pixels at once.
_ZERO, _QUARTER, _ONE, _FOUR = np.array([0, 0.25, 1, 4], np.float32)
_CHEQUER, _CORNER_SHADE, _FAR_SHADE, _FAR = np.array([0.014, 0.4, 0.3, 6], np.float32)


class Scenery:
    def __init__(self, geometry: Set, floor: float, sun: Array, visibility: float) -> None:
        """It is lit from the direction `sun`, and half lost in haze at a depth of `visibility` metres."""
        self._set, self._visibility = ChunkedSet(geometry), visibility
        first, second, third = geometry.vertices.take(self._set.triangles.T, axis=0)
        normals = unit(np.cross(second - first, third - first))
        facing, up = (np.outer(normals @ direction, (1, -1)) for direction in (sun, (0, 1, 0)))
        # For no surface, and then each triangle's front and back: its light, and the axis that it most nearly faces.
        is_floor = np.maximum(np.maximum(first, second), third)[:, 1:2] < floor + FLOOR_HEIGHT
        self._lights = np.append(0, 0.76 + 0.19 * facing + 0.04 * up - _FLOOR_SHADE * is_floor).astype(np.float32)
        self._axes = np.append(0, np.repeat(np.argmax(np.abs(normals) * (1, 1.02, 1.01), axis=1), 2)).astype(np.int8)

    def cover(self, view: Viewport) -> tuple[Array, Array]:
        """The (H, W) side of a triangle that each pixel shows, or 0, and their inverse depth."""
        return self._set.draw(view, step=1)

    def paint(self, canvas: Array, view: Viewport, numbers: Array, inverse_depth: Array) -> None:
        """Draw over `canvas` what `cover` found."""
        period, reach = 2 * TILE, max(1, round(_CORNER_REACH * view.height))
        phases = np.column_stack([view.rays / period, view.position / period % 1 - 0.25]).astype(np.float32)
        focal = view.height / 2 / np.tan(view.fov_y / 2)
        scales = np.array([focal * period, focal / reach, self._visibility**2], np.float32)
        pixels = np.zeros(len(self._lights), np.int32)
        _shade(canvas, numbers, inverse_depth, self._lights, self._axes, pixels, phases, reach, *scales)
        large = self._set.triangles[np.flatnonzero(pixels[1:] >= _SOFTENED_PIXELS) // 2]
        edges = self._set.vertices.take(large[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=0)
        soften_edges(canvas, view, view.homogeneous(edges))


@compiled
def _shade(
    canvas: Array,
    numbers: Array,
    inverse_depth: Array,
    lights: Array,
    axes: Array,
    pixels: Array,
    phases: Array,
    reach: int,
    period_pixels: float,
    corner_gain: float,
    visibility_squared: float,
) -> None:
    """Colour every pixel that shows a surface, and count each surface's in `pixels`.

    A row of `phases` takes a pixel's (x, y, 1) times its depth, and 1, to its place in the squares along a world axis.
    At a depth of one, the squares repeat after `period_pixels`.
    """
    height, width = canvas.shape
    light, axis, beside = np.empty(width, np.float32), np.empty(width, np.int32), np.empty(width, np.float32)
    colours = np.empty(width, np.uint32)
    for row in range(height):
        line, here = numbers[row], inverse_depth[row]
        for column in range(row % _COUNT_STEP, width, _COUNT_STEP):
            pixels[np.uint32(line[column])] += _COUNT_STEP
        for column in range(width):
            number = np.uint32(line[column])
            light[column], axis[column] = lights[number], axes[number]

        # Inverse depth is linear over a plane, so its neighbours' sum exceeds a pixel's own only in a corner.
        rows = min(reach, row, height - 1 - row)
        above, below = inverse_depth[row - rows], inverse_depth[row + rows]
        for column in range(width):
            beside[column] = here[column] + here[column]
        inner, to_right = beside[reach:], here[2 * reach :]
        for column in range(len(to_right)):
            inner[column] = here[column] + to_right[column]

        y, painted = np.float32(row), canvas[row]
        (xx, xy, xc, x0), (yx, yy, yc, y0), (zx, zy, zc, z0) = phases[0], phases[1], phases[2]
        for column in range(width):
            x, nearness = COLUMNS[column], here[column]
            depth, sharpness = _ONE / nearness, period_pixels * nearness
            along_x = _stripe((xx * x + (xy * y + xc)) * depth + x0, sharpness)
            along_y = _stripe((yx * x + (yy * y + yc)) * depth + y0, sharpness)
            along_z = _stripe((zx * x + (zy * y + zc)) * depth + z0, sharpness)
            chequer = (along_y if axis[column] == 0 else along_x) * (along_y if axis[column] == 2 else along_z)
            bend = max(((above[column] + below[column] + beside[column]) * depth - _FOUR) * corner_gain, _ZERO)
            # Past a right angle it is no corner but a nearer object, whose shade fades with the gap.
            shade = _CORNER_SHADE * bend / (_FOUR + bend * bend) + _FAR_SHADE * depth / (depth + _FAR)
            tone = light[column] * (_ONE + _FAR_SHADE * _QUARTER + _CHEQUER * chequer - shade)
            haze = depth * depth / (depth * depth + visibility_squared)
            tone *= _ONE - haze
            red = np.int32(tone * _CLAY[0] + haze * _HAZE[0])
            green = np.int32(tone * _CLAY[1] + haze * _HAZE[1])
            blue = np.int32(tone * _CLAY[2] + haze * _HAZE[2])
            colour, before = np.uint32(red | green << 8 | blue << 16 | 255 << 24), painted[column]
            colours[column] = colour if nearness > 0 else before
        for column in range(width):  # apart, because a store under a condition is slow
            painted[column] = colours[column]


@compiled
def _stripe(phase: float, sharpness: float) -> float:
    return min(max((_QUARTER - abs(phase - np.rint(phase))) * sharpness, -_ONE), _ONE)
