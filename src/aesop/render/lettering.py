"""Text as canvases."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from aesop.geometry.arrays import Array
from aesop.geometry.names import printable
from aesop.io.exports.mesh import Colour
from aesop.render.canvas import blank, from_image, paste

PAPER, INK, FAINT_INK = (16, 19, 26), (228, 233, 240), (160, 169, 184)
ACCENT = (0, 132, 214)
Tag = tuple[str, Colour]  # a name on a patch of colour
_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
_MAX_CHARACTERS = 600  # more than any caption can hold
_SPELLINGS = str.maketrans(
    {**dict.fromkeys("‐‒–—―−", "-"), "×": "x", "→": "->", "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
    | dict(zip("øØłŁđĐı", "oOlLdDi", strict=True))
)
_LINE_SPACING = 0.72  # of the height of a bar with the same letters


def bar(size: tuple[int, int], left: str, right: str = "", tags: Sequence[Tag] = (), ink: Colour = INK) -> Array:
    """A strip with `tags` and a text at its left end, and a text at its right. The left is cut short to keep clear."""
    width, height = size
    font, margin, strip = _font(round(0.48 * height)), round(0.4 * height), blank(size, PAPER)
    ending = _lettered(_spelled(right), font, height, ink)
    start, end = margin, width - margin - ending.shape[1]
    for text, colour in tags:
        patch = tag(text, colour, round(0.72 * height), (end - 2 * margin) // (len(tags) + bool(left)) - margin)
        paste(strip, patch, start, (height - len(patch)) // 2)
        start += patch.shape[1] + margin
    room = end - start - margin * bool(right)
    paste(strip, _lettered(_shortened(_spelled(left), font, room), font, height, ink)[:, : max(room, 0)], start, 0)
    paste(strip, ending, end, 0)
    return strip


def paragraph(width: int, bar_height: int, lines: int, text: str) -> Array:
    """Words wrapped over `lines` lines, with a bar's letters and margins."""
    font, margin, pitch = _font(round(0.48 * bar_height)), round(0.4 * bar_height), round(_LINE_SPACING * bar_height)
    block, words, room = blank((width, lines * pitch), PAPER), _spelled(text).split(), width - 2 * margin
    for line in range(lines):
        count = 1 if line < lines - 1 else len(words)
        while count < len(words) and font.getlength(" ".join(words[: count + 1])) <= room:
            count += 1
        paste(block, _lettered(_shortened(" ".join(words[:count]), font, room), font, pitch, INK), margin, line * pitch)
        words = words[count:]
    return block


@lru_cache(64)
def tag(text: str, colour: Colour, height: int, widest: int) -> Array:
    font, ink = _font(round(0.66 * height)), PAPER if np.dot(colour, (0.21, 0.72, 0.07)) > 140 else (255, 255, 255)
    letters = _lettered(_shortened(_spelled(text), font, widest - height // 2), font, height, ink, colour)
    patch = blank((letters.shape[1] + 2 * (height // 4), max(height, 1)), colour)
    paste(patch, letters, height // 4, 0)
    return patch


def _spelled(text: str) -> str:
    """One line in the letters of Pillow's own font, which has no accents."""
    letters = unicodedata.normalize("NFKD", text[:_MAX_CHARACTERS]).translate(_SPELLINGS)
    return printable("".join(letter for letter in letters if not unicodedata.combining(letter)))


def _shortened(text: str, font: _Font, room: int) -> str:
    while len(text) > 1 and (length := font.getlength(text)) > room:
        text = text[: max(0, min(len(text) - 2, int(len(text) * room / max(length, 1))))] + "…"
    return text


@lru_cache(64)  # a preview's lens seldom changes from one frame to the next
def _lettered(text: str, font: _Font, height: int, ink: Colour, paper: Colour = PAPER) -> Array:
    image = Image.new("RGB", (ceil(font.getlength(text)) or 1, max(height, 1)), paper)
    ImageDraw.Draw(image).text((0, height / 2), text, ink, font, anchor="lm")
    return from_image(image)


@cache
def _font(pixels: int) -> _Font:
    return ImageFont.load_default(max(1, pixels))
