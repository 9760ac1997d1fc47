"""Pictures as (H, W) arrays of packed RGBA, which move four times faster than separate channels."""

import numpy as np
from PIL import Image

from aesop.geometry.arrays import Array
from aesop.io.exports.mesh import Colour
from aesop.render.compiled import compiled

_ALTERNATE = 0x00FF00FF  # two channels at a time, each with a byte to grow into


def pack(colours: Array | Colour) -> Array:
    """(..., 3) colours from 0 to 255 to (...) opaque pixels."""
    rgb = np.clip(np.round(colours), 0, 255)
    return np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255)], axis=-1).astype(np.uint8).view(np.uint32)[..., 0]


def channels(canvas: Array) -> Array:
    """The (H, W, 4) bytes of a canvas."""
    return canvas.view(np.uint8).reshape(*canvas.shape, 4)


def blank(size: tuple[int, int], colour: Colour) -> Array:
    return np.full(size[::-1], pack(colour))


def paste(canvas: Array, picture: Array, left: int, top: int) -> None:
    """Copy as much of `picture` as lands on the canvas."""
    shown = picture[max(-top, 0) :, max(-left, 0) :]
    place = canvas[max(top, 0) :, max(left, 0) :][: shown.shape[0], : shown.shape[1]]
    place[:] = shown[: place.shape[0], : place.shape[1]]


def to_image(canvas: Array) -> Image.Image:
    return Image.fromarray(channels(canvas)).convert("RGB")


def from_image(image: Image.Image) -> Array:
    return np.array(image.convert("RGBA")).view(np.uint32)[..., 0]


def mixed(one: Array, other: Array) -> Array:
    """Packed colours half way between two."""
    return (one & other) + (((one ^ other) & np.uint32(0xFEFEFEFE)) >> 1)


@compiled
def blended(before: int, colour: int, share: int) -> int:
    """A packed colour `share` 256ths of the way from `before` to `colour`."""
    low = (before & _ALTERNATE) * (256 - share) + (colour & _ALTERNATE) * share
    high = (before >> 8 & _ALTERNATE) * (256 - share) + (colour >> 8 & _ALTERNATE) * share
    return low >> 8 & _ALTERNATE | high & ~_ALTERNATE


def looked_up(tones: Array, palette: Array) -> Array:
    """A canvas from (H, W) numbers and their packed colours."""
    canvas = np.empty(tones.shape, np.uint32)
    _look_up(canvas.reshape(-1), tones.reshape(-1), palette)
    return canvas


@compiled
def _look_up(pixels: Array, tones: Array, palette: Array) -> None:
    for index in range(len(pixels)):
        pixels[index] = palette[tones[index]]
