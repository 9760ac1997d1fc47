"""The contact sheet: frames spread through the shot, and last an outside view."""

from pathlib import Path

import numpy as np

from aesop.exports.options import Options
from aesop.render.canvas import blank, to_image
from aesop.render.captions import PAPER, bar, readout, title
from aesop.render.outside import OutsideView
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport, frame_size
from aesop.shot import Shot

_CELL_AREA = 640 * 360  # pixels
_TITLE_HEIGHT, _LABEL_HEIGHT, _GAP = 52, 30, 6


def write(shot: Shot, path: Path, options: Options) -> None:
    columns, rows = (3, 3) if shot.aspect > 1.2 else (5, 2)
    width, height = size = frame_size(shot.aspect, round(np.sqrt(_CELL_AREA / shot.aspect)))
    # A sheet has few frames, so it can afford a finer mannequin than its size calls for.
    studio, last = Studio(shot, 2 * height), len(shot.actor) - 1
    cells = [
        (studio.picture(Viewport.of(shot.camera, frame, size), frame), readout(shot, frame, options.sensor))
        for frame in np.unique(np.linspace(0, last, columns * rows - 1).round().astype(int)).tolist()
    ]
    cells.append((OutsideView(shot, studio, size, may_travel=False).picture(last), ("The camera's path", "")))

    columns = min(columns, len(cells))
    pitch_x, pitch_y = width + _GAP, height + _LABEL_HEIGHT + _GAP
    page = blank((_GAP + columns * pitch_x, _TITLE_HEIGHT + -(-len(cells) // columns) * pitch_y), PAPER)
    page[:_TITLE_HEIGHT] = bar((page.shape[1], _TITLE_HEIGHT), title(shot), f"{shot.actor.seconds:.1f} s")
    for index, (picture, label) in enumerate(cells):
        top, left = _TITLE_HEIGHT + index // columns * pitch_y, _GAP + index % columns * pitch_x
        cell = np.concatenate([picture, bar((width, _LABEL_HEIGHT), *label)])
        page[top : top + len(cell), left : left + width] = cell
    to_image(page).save(path, "PNG", compress_level=3)
