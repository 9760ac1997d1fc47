"""The sheet of one shot: frames spread through it, and last an outside view."""

from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.render.canvas import blank, to_image
from aesop.render.captions import PAPER, bar, readout, title
from aesop.render.figure import Figure
from aesop.render.outside import OutsideView, evenly
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport, frame_size

_CELL_AREA = 640 * 360  # pixels
_TITLE_HEIGHT, _LABEL_HEIGHT = 52, 30


def write(shot: Footage, path: Path, options: Options) -> None:
    columns, rows = (3, 3) if shot.aspect > 1.2 else (5, 2)
    size = cell_size(shot.aspect, _CELL_AREA)
    studio, frames = studio_for_stills(shot, size), evenly(len(shot.actor), columns * rows - 1).tolist()
    cells = [
        labelled(studio.picture(Viewport.of(shot.camera, frame, size), frame), *readout(shot, frame, options.sensor))
        for frame in frames
    ]
    cells.append(labelled(OutsideView(shot, studio, size, may_travel=False).picture(frames[-1]), "The camera's path"))
    write_page(path, shot, cells, min(columns, len(cells)), gap=6)


def cell_size(aspect: float, area: int) -> tuple[int, int]:
    return frame_size(aspect, round(np.sqrt(area / aspect)))


def studio_for_stills(shot: Footage, size: tuple[int, int], figure: Figure | None = None) -> Studio:
    """A sheet has few frames, so it can afford a finer mannequin than its size calls for."""
    return Studio(shot, 2 * size[1], figure)


def labelled(picture: Array, left: str, right: str = "") -> Array:
    return np.concatenate([picture, bar((picture.shape[1], _LABEL_HEIGHT), left, right)])


def write_page(path: Path, shot: Footage, cells: list[Array], columns: int, gap: int) -> None:
    """A PNG of canvases of one size, in reading order under the shot's title."""
    height, width = cells[0].shape
    page = blank((gap + columns * (width + gap), _TITLE_HEIGHT + -(-len(cells) // columns) * (height + gap)), PAPER)
    page[:_TITLE_HEIGHT] = bar((page.shape[1], _TITLE_HEIGHT), title(shot), f"{shot.actor.seconds:.1f} s")
    for index, cell in enumerate(cells):
        top, left = _TITLE_HEIGHT + index // columns * (height + gap), gap + index % columns * (width + gap)
        page[top : top + height, left : left + width] = cell
    to_image(page).save(path, "PNG", compress_level=3)
