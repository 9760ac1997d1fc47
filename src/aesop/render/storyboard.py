"""The storyboard of an edit: a panel for each shot, with its name, times, lens and words."""

from math import ceil
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage, ShotRange
from aesop.render.canvas import blank, paste
from aesop.render.captions import lenses
from aesop.render.lettering import ACCENT, FAINT_INK, PAPER, bar, paragraph
from aesop.render.page import FINENESS, cell_size, write_page
from aesop.render.plan import plan_picture
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport, frame_size

MOST_SHOTS = 1500
# Up to this many shots: the area of a picture in pixels, and the height of the bar that sets the size of the letters.
_SIZES = ((9, 640 * 360, 38), (40, 480 * 270, 32), (400, 384 * 216, 29), (MOST_SHOTS, 256 * 144, 25))
_MOST_DETAILED = 40  # shots; a longer storyboard leaves out the first and last frames and the plans
_PAGE_WIDTH, _PAGE_HEIGHT = 2000, 16_000  # pixels; columns are added past that height, which viewers do not all open
_MOST_LINES = 4
_GAP, _INNER_GAP = 16, 3


def write_storyboard(shot: Footage, path: Path, sensor: float) -> None:
    ranges, studio = shot.ranges, Studio(shot, FINENESS)
    if len(ranges) > MOST_SHOTS:
        raise AesopError(f"a storyboard holds {MOST_SHOTS} shots, and this edit has {len(ranges)}; draw it in parts")
    area, bar_height = next((area, height) for most, area, height in _SIZES if len(ranges) <= most)
    size = cell_size(shot.aspect, area)
    width = max(size[0], 9 * bar_height)
    lines = min(ceil(max(len(each.words) for each in ranges) * 0.27 * bar_height / width), _MOST_LINES)

    def panel(index: int) -> Array:
        each, last = ranges[index], ranges[index].stop - 1
        middle, picture = (each.start + last) // 2, blank((width, size[1]), PAPER)
        paste(picture, studio.picture(Viewport.of(shot.camera, middle, size), middle), (width - size[0]) // 2, 0)
        times = f"{_clock(each.start / shot.fps)} to {_clock(each.stop / shot.fps)}"
        times += f" ({(each.stop - each.start) / shot.fps:.1f} s)"
        facts = bar((width, bar_height), times, lenses(shot, each.start, last, sensor), ink=FAINT_INK)
        name, words = (
            bar((width, bar_height + 2), "", "", [(each.name, ACCENT)]),
            paragraph(width, bar_height, lines, each.words),
        )
        details = [_ends_and_plan(shot, studio, each, width)] if len(ranges) <= _MOST_DETAILED else []
        return np.concatenate([picture, *details, name, facts[bar_height // 6 : -bar_height // 6], words])

    for_height = ceil(len(ranges) * (size[1] + (2 + lines) * bar_height) / _PAGE_HEIGHT)
    heading = " · ".join(filter(None, (shot.actor.source.name, f"{len(ranges)} shots", f"{sensor:g} mm sensor")))
    write_page(path, shot, heading, panel, len(ranges), max(_PAGE_WIDTH // (width + _GAP), for_height, 1), _GAP)


def _ends_and_plan(shot: Footage, studio: Studio, each: ShotRange, width: int) -> Array:
    """A shot's first and last frame and its plan, which show the move."""
    third, ends = (width - 2 * _INNER_GAP) // 3, [each.start, each.stop - 1]
    size = frame_size(shot.aspect, max(2, min(int((third - 1) / shot.aspect), 2 * third)))
    strip = blank((width, _INNER_GAP + max(size[1], third // 2)), PAPER)
    for place, frame in enumerate(ends):
        picture = studio.picture(Viewport.of(shot.camera, frame, size), frame)
        paste(strip, picture, place * (size[0] + _INNER_GAP), _INNER_GAP)
    left = len(ends) * (size[0] + _INNER_GAP)
    paste(strip, plan_picture(shot, studio, ends, (width - left, len(strip) - _INNER_GAP)), left, _INNER_GAP)
    return strip


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
