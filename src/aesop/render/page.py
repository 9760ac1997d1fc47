"""Pictures with labels, laid out as a PNG."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.io.exports.mannequin import actor_colours
from aesop.render.canvas import blank, paste, to_image
from aesop.render.lettering import PAPER, bar
from aesop.render.viewport import frame_size

FINENESS = 2  # a page has few frames, so it can afford finer mannequins than their size calls for
_HEADING_HEIGHT, _LABEL_HEIGHT = 52, 30


def cell_size(aspect: float, area: int) -> tuple[int, int]:
    return frame_size(aspect, round(np.sqrt(area / aspect)))


def labelled(picture: Array, left: str, right: str = "") -> Array:
    return np.concatenate([picture, bar((picture.shape[1], _LABEL_HEIGHT), left, right)])


def write_page(
    path: Path, shot: Footage, heading: str, cell: Callable[[int], Array], count: int, columns: int, gap: int
) -> None:
    """`count` canvases of one size in reading order, under the actors' names, the heading and the shot's length."""
    first, columns = cell(0), min(columns, count)
    across, down = first.shape[1] + gap, first.shape[0] + gap
    page = blank((gap + columns * across, _HEADING_HEIGHT + -(-count // columns) * down), PAPER)
    cast = [(name, actor_colours(index)["shirt"]) for index, name in enumerate(shot.actor_names) if shot.others]
    paste(page, bar((page.shape[1], _HEADING_HEIGHT), heading, f"{shot.actor.seconds:.1f} s", cast), 0, 0)
    for index in range(count):
        row, column = divmod(index, columns)
        paste(page, cell(index) if index else first, gap + column * across, _HEADING_HEIGHT + row * down)
    to_image(page).save(path, "PNG", compress_level=3)
