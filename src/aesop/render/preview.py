"""The preview video: the camera's view beside an outside view."""

from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.render.canvas import pack
from aesop.render.captions import PAPER, bar, readout, title
from aesop.render.outside import ACCENT, OutsideView
from aesop.render.studio import Studio
from aesop.render.video import write_video
from aesop.render.viewport import Viewport, frame_size

PREVIEW_FPS = 30  # a faster shot is shown at the whole fraction of its rate that is nearest to this
_CAPTION_SHARE = 1 / 18  # of the height
_WIDEST_VIEW = 16 / 9  # a wider picture is letterboxed
_NARROWEST_OUTSIDE = 0.85  # width over height
_PAPER, _PROGRESS = pack(PAPER), pack(ACCENT)


class Preview:
    """Lays out the two views over a caption. The camera's whole picture is always shown, with nothing drawn on it."""

    def __init__(self, shot: Footage, options: Options) -> None:
        self._shot, self._sensor = shot, options.sensor
        self._caption_height = round(_CAPTION_SHARE * options.height)
        self._gap = max(1, options.height // 240)
        self._panel_height = panel = options.height - self._caption_height
        self._view_size = frame_size(shot.aspect, round(panel * min(1, _WIDEST_VIEW / shot.aspect)))
        least_aspect = (self._view_size[0] + _NARROWEST_OUTSIDE * panel) / options.height
        self.size = frame_size(max(least_aspect, _WIDEST_VIEW), options.height)
        self._outside_left = self._view_size[0] + self._gap
        self._studio = Studio(shot, self._view_size[1])
        self._outside = OutsideView(shot, self._studio, (self.size[0] - self._outside_left, panel))
        self._title = bar((self._outside_left, self._caption_height), title(shot))

    def picture(self, frame: int) -> Array:
        page, panel, (width, height) = np.empty(self.size[::-1], np.uint32), self._panel_height, self._view_size
        top = (panel - height) // 2
        page[:top] = page[top + height : panel] = page[:panel, width : self._outside_left] = _PAPER
        page[panel:, : self._outside_left] = self._title
        view = Viewport.of(self._shot.camera, frame, self._view_size)
        page[top : top + height, :width] = self._studio.picture(view, frame)
        page[:panel, self._outside_left :] = self._outside.picture(frame)
        caption_size = self.size[0] - self._outside_left, self._caption_height
        page[panel:, self._outside_left :] = bar(caption_size, *readout(self._shot, frame, self._sensor))
        page[panel : panel + self._gap, : round(self.size[0] * (frame + 1) / len(self._shot.actor))] = _PROGRESS
        return page


def write(shot: Footage, path: Path, options: Options) -> None:
    preview, step = Preview(shot, options), max(1, round(shot.fps / PREVIEW_FPS))
    write_video(path, preview.picture, range(0, len(shot.actor), step), preview.size, shot.fps / step)
