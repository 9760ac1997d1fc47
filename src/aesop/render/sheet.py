"""The sheet of one shot: frames spread through it, and last an outside view. An edit gets a storyboard."""

from pathlib import Path

from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.render.captions import Captions, lenses, readout, title
from aesop.render.observer import evenly
from aesop.render.outside import OutsideView
from aesop.render.page import FINENESS, cell_size, labelled, write_page
from aesop.render.storyboard import write_storyboard
from aesop.render.studio import Studio
from aesop.render.viewport import Viewport

_CELL_AREA = 640 * 360  # pixels


def write(shot: Footage, path: Path, options: Options) -> None:
    if shot.cuts:
        return write_storyboard(shot, path, options.sensor)
    columns, rows = (3, 3) if shot.aspect > 1.2 else (5, 2)
    size, studio, captions = cell_size(shot.aspect, _CELL_AREA), Studio(shot, FINENESS), Captions(shot)
    frames, cells = evenly(len(shot.actor), columns * rows - 1).tolist(), []
    for frame in frames:
        time, lens = readout(shot, frame, options.sensor)
        if len(shot.titles) > 1:
            time, lens = f"{time} · {captions.at(frame).words}", lenses(shot, frame, frame, options.sensor)
        cells.append(labelled(studio.picture(Viewport.of(shot.camera, frame, size), frame), time, lens))
    cells.append(labelled(OutsideView(shot, studio, size, may_travel=False).picture(frames[-1]), "The camera's path"))
    return write_page(path, shot, title(shot), cells.__getitem__, len(cells), columns, gap=6)
