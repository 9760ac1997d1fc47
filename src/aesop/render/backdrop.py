"""The empty studio, as tones from 0 to 255: a chequered floor that fades into haze, under a plain sky."""

import numpy as np

from aesop.arrays import Array
from aesop.render.canvas import pack
from aesop.render.viewport import Viewport

TILE = 0.5  # metres
PALETTE = pack(np.linspace((22, 27, 40), (226, 232, 240), 256))
_HAZE, _ZENITH, _FLOOR, _CHEQUER = 186, 118, 214, 9
_LOWEST_EYE = 0.005  # metres above the floor; a camera below it still sees a floor
_BAND = 96  # rows worked at once, few enough to stay in the processor's cache


def backdrop_tones(view: Viewport, floor: float, visibility: float) -> Array:
    """(H, W) bytes. The floor is half lost in haze at a depth of `visibility` metres."""
    eye = float(max(view.position[1] - floor, _LOWEST_EYE))
    rays = np.linalg.inv(view.projection).astype(np.float32)  # from (x, y, 1) to a world direction of depth one
    x = np.arange(view.width, dtype=np.float32) + 0.5
    # Under a level camera a ray's rise depends on its row alone, which saves most of the arithmetic.
    rise_by_column = rays[1, 0] * x if abs(rays[1, 0]) * view.width > 1e-6 else np.float32(0)
    along_x, along_z = (_Stripes(rays, axis, x, eye, float(view.position[axis])) for axis in (0, 2))
    tones = np.empty((view.height, view.width), np.uint8)
    for top in range(0, view.height, _BAND):
        y = np.arange(top, min(top + _BAND, view.height), dtype=np.float32)[:, None] + 0.5
        rise = rise_by_column + (rays[1, 1] * y + rays[1, 2])
        tone: Array | float = _HAZE
        if rise.max() > 0:
            sky = np.maximum(rise, 0)
            tone = _HAZE + (_ZENITH - _HAZE) * sky / (sky + 0.35)
        if rise.min() < 0:
            fall = np.maximum(-rise, 1e-6)
            reach, squared = 1 / fall, fall**2
            chequer = along_x.at(y, reach, squared)
            chequer *= along_z.at(y, reach, squared)
            chequer += (_FLOOR - _HAZE) / _CHEQUER
            chequer *= _CHEQUER * squared / (squared + float(eye / visibility) ** 2)
            tone = np.add(chequer, tone, out=chequer)
        tones[top : top + _BAND] = tone
    return tones


class _Stripes:
    """Stripes of ±1 across one ground axis, averaged over each pixel's footprint so that far ones do not shimmer."""

    def __init__(self, rays: Array, axis: int, x: Array, eye: float, origin: float) -> None:
        period = 2 * TILE
        self._ray = rays[axis] * np.float32(eye / period)
        self._by_column = self._ray[0] * x
        self._shift = origin / period % 1 - 0.25
        # The footprint is a term of the column plus a term of the row, over the square of the ray's fall.
        per_x, self._per_y, self._constant = np.cross(self._ray, rays[1]) / 2
        self._column_footprint = np.abs(self._constant * x - per_x) + 1e-12

    def at(self, y: Array, reach: Array, fall_squared: Array) -> Array:
        """The stripes on (rows, 1) `y`, where rays meet the floor at `reach` times the eye's height in depth."""
        phase = self._by_column + (self._ray[1] * y + self._ray[2])
        phase *= reach
        phase += self._shift
        scratch = np.rint(phase)
        phase -= scratch
        np.subtract(0.25, np.abs(phase, out=phase), out=phase)
        phase *= fall_squared
        phase /= np.add(self._column_footprint, np.abs(self._per_y - self._constant * y), out=scratch)
        return phase.clip(-1, 1, out=phase)
