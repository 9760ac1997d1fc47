"""Pictures as (H, W) arrays of packed RGBA, which NumPy moves four times faster than separate channels."""

import numpy as np
from PIL import Image

from aesop.arrays import Array
from aesop.exports.mesh import Colour


def pack(colours: Array | Colour) -> Array:
    """(..., 3) colours from 0 to 255 to (...) opaque pixels."""
    rgb = np.clip(np.round(colours), 0, 255)
    return np.concatenate([rgb, np.full((*rgb.shape[:-1], 1), 255)], axis=-1).astype(np.uint8).view(np.uint32)[..., 0]


def channels(canvas: Array) -> Array:
    """The (H, W, 4) bytes of a canvas."""
    return canvas.view(np.uint8).reshape(*canvas.shape, 4)


def blank(size: tuple[int, int], colour: Colour) -> Array:
    return np.full(size[::-1], pack(colour))


def to_image(canvas: Array) -> Image.Image:
    return Image.fromarray(channels(canvas)).convert("RGB")


def from_image(image: Image.Image) -> Array:
    return np.array(image.convert("RGBA")).view(np.uint32)[..., 0]


def blend(canvas: Array, pixels: Array, colours: Array, shares: Array) -> None:
    """Move the pixels at flat indices towards packed `colours` by `shares`, from 0 to 1."""
    flat = canvas.reshape(-1)
    before, new = flat[pixels], (shares * 256).astype(np.uint32)
    old, alternate = 256 - new, np.uint32(0x00FF00FF)  # two channels at a time, each with a byte to grow into
    low = (((before & alternate) * old + (colours & alternate) * new) >> 8) & alternate
    flat[pixels] = low | ((((before >> 8) & alternate) * old + ((colours >> 8) & alternate) * new) & ~alternate)


def runs(starts: Array, counts: Array) -> Array:
    """The ranges start, start + 1 … start + count − 1, one after another."""
    return np.arange(counts.sum()) + np.repeat(starts + counts - np.cumsum(counts), counts)
