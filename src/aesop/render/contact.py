"""The contact sheet: one strip for each take of an actor, to choose among them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.geometry.lens import focal_length_mm
from aesop.io.exports.options import Options
from aesop.render.canvas import blank
from aesop.render.captions import PAPER
from aesop.render.figure import Figure
from aesop.render.outside import evenly
from aesop.render.plan import plan_picture
from aesop.render.sheet import cell_size, labelled, studio_for_stills, write_page
from aesop.render.viewport import Viewport

_STILLS = 4
_STILL_AREA = 320 * 180  # pixels
_PLAN_SIDES = (160, 240)  # pixels, the least and the most
_PAGE_ASPECT = 1.5  # the shape that the number of columns aims for
_STILL_GAP, _TAKE_GAP = 2, 18


def write_contact_sheet(shots: Sequence[Footage], path: Path, sensor: float = Options.sensor) -> None:
    """A PNG of takes with one actor and aspect. Each has its number from 1, its seed, stills and a plan view."""
    figure_of = cache(Figure)
    strips = [_strip(number, shot, figure_of(shot.actor), sensor) for number, shot in enumerate(shots, 1)]
    height, width = strips[0].shape
    columns = np.clip(round(np.sqrt(_PAGE_ASPECT * len(strips) * height / width)), 1, len(strips))
    write_page(path, shots[0], strips, int(columns), _TAKE_GAP)


def _strip(number: int, shot: Footage, figure: Figure, sensor: float) -> Array:
    width, height = size = cell_size(shot.aspect, _STILL_AREA)
    studio, frames = studio_for_stills(shot, size, figure), evenly(len(shot.actor), _STILLS).tolist()
    side, pitch = int(np.clip(height, *_PLAN_SIDES)), width + _STILL_GAP
    strip = blank((len(frames) * pitch + side, max(height, side)), PAPER)
    top = (len(strip) - height) // 2
    for index, frame in enumerate(frames):
        view = Viewport.of(shot.camera, frame, size)
        strip[top : top + height, index * pitch : index * pitch + width] = studio.picture(view, frame)
    strip[:, -side:] = plan_picture(shot, studio, frames, (side, len(strip)))

    lenses = focal_length_mm(shot.camera.fov_y[[0, -1]], sensor, shot.aspect)
    lens = " to ".join(dict.fromkeys(f"{focal:.0f}" for focal in lenses))
    return labelled(strip, f"Take {number}" + ("" if shot.seed is None else f" · seed {shot.seed}"), f"{lens} mm")
