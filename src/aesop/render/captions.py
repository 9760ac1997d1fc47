"""The lettering on previews and contact sheets."""

import unicodedata
from functools import cache, lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.geometry.lens import focal_length_mm
from aesop.render.canvas import blank, from_image

PAPER = (16, 19, 26)
_INK = (228, 233, 240)
_MAX_CHARACTERS = 400  # more than any bar can hold


def title(shot: Footage) -> str:
    """What was asked for, on one line."""
    words = " · ".join(str(shot.request[key]) for key in ("action", "prompt") if shot.request.get(key))
    # Pillow's own font has no accented letters, so they are shown bare.
    letters = (c for c in unicodedata.normalize("NFKD", words[:_MAX_CHARACTERS]) if not unicodedata.combining(c))
    return " ".join("".join(c if c.isprintable() else " " for c in letters).split())


def readout(shot: Footage, frame: int, sensor: float) -> tuple[str, str]:
    """The time and the lens at a frame."""
    focal = focal_length_mm(shot.camera.fov_y[frame], sensor, shot.aspect)
    return f"{frame / shot.fps:.2f} s", f"{focal:.0f} mm lens, {sensor:g} mm sensor"


def bar(size: tuple[int, int], left: str, right: str = "") -> Array:
    """A strip with a text at each end. The left one is cut short where it would run into the other."""
    width, height = size
    font, margin = _font(max(1, round(0.48 * height))), round(0.4 * height)
    strip, ending = blank(size, PAPER), _lettered(right, font, height)[:, : max(width - margin, 0)]
    room = width - 3 * margin - ending.shape[1]
    while len(left) > 1 and (length := font.getlength(left)) > room:
        left = left[: max(0, min(len(left) - 2, int(len(left) * room / length)))] + "…"
    opening = _lettered(left, font, height)[:, : max(room, 0)]
    strip[:, margin : margin + opening.shape[1]] = opening
    strip[:, width - margin - ending.shape[1] : width - margin] = ending
    return strip


@lru_cache(64)  # a preview's lens seldom changes from one frame to the next
def _lettered(text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, height: int) -> Array:
    image = Image.new("RGB", (ceil(font.getlength(text)) or 1, height), PAPER)
    ImageDraw.Draw(image).text((0, height / 2), text, _INK, font, anchor="lm")
    return from_image(image)


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
