"""The contact sheet: one strip for each take of a scene, to choose among them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.render.canvas import blank
from aesop.render.captions import lenses, title
from aesop.render.figure import Figure, figures_of
from aesop.render.lettering import PAPER
from aesop.render.observer import evenly
from aesop.render.page import FINENESS, cell_size, labelled, write_page
from aesop.render.plan import plan_picture
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

_STILLS = 4
_STILL_AREA = 320 * 180  # pixels
_PLAN_SIDES = (160, 240)  # pixels, the least and the most
_PAGE_ASPECT = 1.5  # the shape that the number of columns aims for
_STILL_GAP, _TAKE_GAP = 2, 18


def write_contact_sheet(shots: Sequence[Footage], path: Path, sensor: float) -> None:
    """A PNG of takes with one aspect. Each has its number from 1, its seed, stills and a plan view."""
    figures = cache(figures_of)
    strips = [_strip(number, shot, figures(shot.actors), sensor) for number, shot in enumerate(shots, 1)]
    height, width = strips[0].shape
    columns = np.clip(round(np.sqrt(_PAGE_ASPECT * len(strips) * height / width)), 1, len(strips))
    write_page(path, shots[0], title(shots[0]), strips.__getitem__, len(strips), int(columns), _TAKE_GAP)


def _strip(number: int, shot: Footage, figures: list[Figure], sensor: float) -> Array:
    width, height = size = cell_size(shot.aspect, _STILL_AREA)
    studio, frames = Studio(shot, FINENESS, figures), evenly(len(shot.actor), _STILLS).tolist()
    side, pitch = int(np.clip(height, *_PLAN_SIDES)), width + _STILL_GAP
    strip = blank((len(frames) * pitch + side, max(height, side)), PAPER)
    top = (len(strip) - height) // 2
    for index, frame in enumerate(frames):
        view = Viewport.of(shot.camera, frame, size)
        strip[top : top + height, index * pitch : index * pitch + width] = studio.picture(view, frame)
    strip[:, -side:] = plan_picture(shot, studio, frames, (side, len(strip)))
    lens = lenses(shot, 0, -1, sensor)
    return labelled(strip, f"Take {number}" + ("" if shot.seed is None else f" · seed {shot.seed}"), lens)
