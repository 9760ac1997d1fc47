"""The empty studio, as tones from 0 to 255: a chequered floor that fades into haze, under a plain sky."""

import numpy as np

from aesop.arrays import Array
from aesop.render.canvas import pack
from aesop.render.viewport import Viewport

TILE = 0.5  # metres
PALETTE = pack(np.linspace((22, 27, 40), (226, 232, 240), 256))
_HAZE, _ZENITH, _FLOOR, _CHEQUER = 186, 118, 214, 9
_LOWEST_EYE = 0.005  # metres above the floor; a camera below it still sees a floor
_BAND = 48  # rows worked at once, few enough to stay in the processor's cache


def backdrop_tones(view: Viewport, floor: float, visibility: float) -> Array:
    """(H, W) bytes. The floor is half lost in haze at a depth of `visibility` metres."""
    eye = float(max(view.position[1] - floor, _LOWEST_EYE))
    rays = np.linalg.inv(view.projection).astype(np.float32)  # from (x, y, 1) to a world direction of depth one
    x = np.arange(view.width, dtype=np.float32) + 0.5
    # Under a level camera a ray's rise depends on its row alone, which saves most of the arithmetic.
    rise_by_column = rays[1, 0] * x if abs(rays[1, 0]) * view.width > 1e-6 else np.float32(0)
    tones = np.empty((view.height, view.width), np.uint8)
    for top in range(0, view.height, _BAND):
        y = np.arange(top, min(top + _BAND, view.height), dtype=np.float32)[:, None] + 0.5
        rise = rise_by_column + (rays[1, 1] * y + rays[1, 2])
        sky = np.maximum(rise, 0)
        tone = _HAZE + (_ZENITH - _HAZE) * sky / (sky + 0.35)
        if rise.min() < 0:
            fall = np.maximum(-rise, 1e-6)
            clearness = fall**2 / (fall**2 + float(eye / visibility) ** 2)
            chequer = _stripes(view, rays, 0, x, y, fall, eye) * _stripes(view, rays, 2, x, y, fall, eye)
            tone = (tone + (_FLOOR - _HAZE) * clearness) + (_CHEQUER * clearness) * chequer
        tones[top : top + _BAND] = tone
    return tones


def _stripes(view: Viewport, rays: Array, axis: int, x: Array, y: Array, fall: Array, eye: float) -> Array:
    """Stripes of ±1 across a ground axis, averaged over each pixel's footprint so that far ones do not shimmer."""
    period = 2 * TILE
    phase = (rays[axis, 0] * x + (rays[axis, 1] * y + rays[axis, 2])) * (eye / period / fall)
    phase += float(view.position[axis] / period % 1) - 0.25
    phase -= np.rint(phase)
    per_x, per_y, constant = np.cross(rays[axis], rays[1]) * np.float32(eye / period / 2)
    sharpness = fall**2 / ((np.abs(per_y - constant * y) + 1e-12) + np.abs(constant * x - per_x))
    return np.clip((0.25 - np.abs(phase)) * sharpness, -1, 1)
