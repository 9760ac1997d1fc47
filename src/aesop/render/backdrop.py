"""The empty studio, as tones from 0 to 255: a chequered floor that fades into haze, under a plain sky."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.render.canvas import pack
from aesop.render.compiled import compiled
from aesop.render.props import TILE
from aesop.render.viewport import Viewport

_COLOURS = np.linspace((22, 27, 40), (226, 232, 240), 256)
_HAZE, _ZENITH, _FLOOR, _CHEQUER = np.array([186, 118, 214, 9], np.float32)
PALETTE, HAZE_COLOUR = pack(_COLOURS), _COLOURS[int(_HAZE)]
_LOWEST_EYE = 0.005  # metres above the floor; a camera below it still sees a floor
# Single precision throughout lets the compiler work on twice as many pixels at once.
_TINY, _QUARTER, _SKY_EASE, _ONE = np.array([1e-6, 0.25, 0.35, 1], np.float32)


def backdrop_tones(view: Viewport, floor: float, visibility: float) -> Array:
    """(H, W) bytes. The floor is half lost in haze at a depth of `visibility` metres."""
    eye, period = float(max(view.position[1] - floor, _LOWEST_EYE)), 2 * TILE
    rays = view.rays
    ground = rays[::2] * (eye / period)
    shifts = view.position[::2, None] / period % 1 - 0.25
    stripes = np.hstack([ground, shifts, np.cross(ground, rays[1]) / 2]).astype(np.float32)
    tones = np.empty((view.height, view.width), np.uint8)
    _fill(tones, tuple(rays[1].astype(np.float32)), *map(tuple, stripes), np.float32((eye / visibility) ** 2))
    return tones


@compiled
def _fill(tones: Array, rise: tuple, along_x: tuple, along_z: tuple, haziness: float) -> None:
    """`rise` takes (x, y, 1) to how far a ray climbs. The floor is half hazed where its square is `haziness`."""
    height, width = tones.shape
    for row in range(height):
        y = np.float32(row)
        at_left = rise[1] * y + rise[2]
        at_right = at_left + rise[0] * np.float32(width)
        if min(at_left, at_right) < 0:
            for column in range(width):
                x = np.float32(np.int32(column))
                fall = max(-(at_left + rise[0] * x), _TINY)
                reach, squared = _ONE / fall, fall * fall
                chequer = _stripe(along_x, x, y, reach, squared) * _stripe(along_z, x, y, reach, squared)
                tones[row, column] = np.int32(
                    _HAZE + (_CHEQUER * chequer + (_FLOOR - _HAZE)) * squared / (squared + haziness)
                )
        if max(at_left, at_right) >= 0:
            for column in range(width):
                sky = at_left + rise[0] * np.float32(np.int32(column))
                tone = np.uint8(np.int32(_HAZE + (_ZENITH - _HAZE) * sky / (abs(sky) + _SKY_EASE)))
                tones[row, column] = tone if sky >= 0 else tones[row, column]


@compiled
def _stripe(stripes: tuple, x: float, y: float, reach: float, fall_squared: float) -> float:
    """Stripes of ±1 across one ground axis, averaged over the pixel's footprint so that far ones do not shimmer.

    The pixel's ray meets the floor at `reach` times the eye's height in depth.
    """
    per_x, per_y, constant, shift, footprint_x, footprint_y, footprint = stripes
    phase = (per_x * x + (per_y * y + constant)) * reach + shift
    # The footprint is a term of the column plus a term of the row, over the square of the ray's fall.
    blur = abs(footprint * x - footprint_x) + (abs(footprint_y - footprint * y) + _TINY * _TINY)
    return min(max((_QUARTER - abs(phase - np.rint(phase))) * fall_squared / blur, -_ONE), _ONE)
