"""A set, painted as a clay model with the floor's squares on its surfaces."""

import numpy as np

from aesop.geometry.arrays import Array, azimuth, unit
from aesop.geometry.set import Set
from aesop.render.backdrop import HAZE_COLOUR
from aesop.render.chunks import ChunkedSet
from aesop.render.compiled import compiled
from aesop.render.lines import soften_edges
from aesop.render.props import FLOOR_HEIGHT, TILE
from aesop.render.raster import COLUMNS
from aesop.render.viewport import Viewport

_CLAY, _FLOOR, _HAZE = map(tuple, np.array([(236, 228, 214), (196, 204, 216), HAZE_COLOUR], np.float32))
_LIGHT_OFF_AXIS = np.radians(26)  # so that the four walls of a room, which mostly lie along the axes, all differ
_CORNER_REACH = 1 / 130  # of the picture's height: how far the shade of a corner or an outline spreads
_IS_FLOOR = 3  # in place of the axis Y
_SOFTENED_PIXELS = 20  # a triangle that shows fewer has no edge long enough to look jagged
_COUNT_STEP = 5  # pixels along a row between those that are counted
# Single precision throughout lets the compiler work on twice as many pixels at once.
_ZERO, _QUARTER, _ONE, _FOUR = np.array([0, 0.25, 1, 4], np.float32)
_BRIGHTEST, _CHEQUER, _CORNER_SHADE, _FAR_SHADE, _FAR = np.array([1.075, 0.016, 0.2, 0.3, 6], np.float32)


class Scenery:
    def __init__(self, geometry: Set, floor: float, sun: Array, visibility: float) -> None:
        """It is lit from the direction `sun`, and half lost in haze at a depth of `visibility` metres."""
        self._set, self._visibility = ChunkedSet(geometry), visibility
        first, second, third = geometry.vertices.take(self._set.triangles.T, axis=0)
        normals = unit(np.cross(second - first, third - first))
        bearing = np.pi / 2 * round((azimuth(sun) - _LIGHT_OFF_AXIS) / (np.pi / 2)) + _LIGHT_OFF_AXIS
        facing = np.outer(normals @ (0.14 * np.sin(bearing), 0.19, 0.14 * np.cos(bearing)), (1, -1))
        axes = np.argmax(np.abs(normals) * (1, 1.02, 1.01), axis=1)
        axes[(axes == 1) & (np.maximum(np.maximum(first, second), third)[:, 1] < floor + FLOOR_HEIGHT)] = _IS_FLOOR
        # For no surface, and then each triangle's front and back: its light, and the axis that it most nearly faces.
        self._lights = np.append(0, 0.79 + facing).astype(np.float32)
        self._axes = np.append(0, np.repeat(axes, 2)).astype(np.int8)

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
        large = np.flatnonzero(pixels[1:] >= _SOFTENED_PIXELS)
        soften_edges(canvas, view, view.homogeneous(self._set.vertices.take(self._creases(large), axis=0)))

    def _creases(self, sides: Array) -> Array:
        """The (N, 2) vertices of the edges of these sides of triangles, but for those between two lit alike."""
        edges = np.sort(self._set.triangles[sides // 2][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
        lights = np.repeat((255 * self._lights[sides + 1]).astype(int), 3)
        keys = 256 * (edges @ (len(self._set.vertices), 1)) + lights
        _, first, uses = np.unique(keys, return_index=True, return_counts=True)
        return edges[first[uses == 1]]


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

        # Inverse depth is linear over a plane, so its neighbours' sum exceeds a pixel's own only in a corner or
        # beside something nearer.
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
            shade = _CORNER_SHADE * bend / (_FOUR + bend) + _FAR_SHADE * depth / (depth + _FAR)
            tone = min(light[column] * (_BRIGHTEST + _CHEQUER * chequer - shade), _BRIGHTEST)
            haze = depth * depth / (depth * depth + visibility_squared)
            tone *= _ONE - haze
            is_floor = axis[column] == _IS_FLOOR
            red = np.int32(tone * (_FLOOR[0] if is_floor else _CLAY[0]) + haze * _HAZE[0])
            green = np.int32(tone * (_FLOOR[1] if is_floor else _CLAY[1]) + haze * _HAZE[1])
            blue = np.int32(tone * (_FLOOR[2] if is_floor else _CLAY[2]) + haze * _HAZE[2])
            colour, before = np.uint32(red | green << 8 | blue << 16 | 255 << 24), painted[column]
            colours[column] = colour if nearness > 0 else before
        for column in range(width):  # apart, because a store under a condition is slow
            painted[column] = colours[column]


@compiled
def _stripe(phase: float, sharpness: float) -> float:
    return min(max((_QUARTER - abs(phase - np.rint(phase))) * sharpness, -_ONE), _ONE)
