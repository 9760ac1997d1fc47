"""The preview video: the camera's view beside an outside view."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage, Title
from aesop.io.exports.options import Options, preview_step
from aesop.render.canvas import pack
from aesop.render.captions import Captions, readout
from aesop.render.lettering import ACCENT, FAINT_INK, PAPER, bar
from aesop.render.outside import OutsideView
from aesop.render.studio import Studio
from aesop.render.video import write_video
from aesop.render.viewport import Viewport, frame_size

_CAPTION_SHARE = 1 / 18  # of the height
_WIDEST_VIEW = 16 / 9  # a wider picture is letterboxed
_NARROWEST_OUTSIDE = 0.85  # width over height
_PAPER, _PROGRESS, _CUT = pack(PAPER), pack(ACCENT), pack(FAINT_INK)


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
        self._studio = Studio(shot)
        self._outside = OutsideView(shot, self._studio, (self.size[0] - self._outside_left, panel))
        self._captions, self._caption = Captions(shot), lru_cache(4)(self._draw_caption)
        self._cut_marks = np.array(shot.cuts, int) * self.size[0] // len(shot.actor) // 2 * 2 + np.arange(2)[:, None]

    def picture(self, frame: int) -> Array:
        page, panel, (width, height) = np.empty(self.size[::-1], np.uint32), self._panel_height, self._view_size
        top = (panel - height) // 2
        page[:top] = page[top + height : panel] = page[:panel, width : self._outside_left] = _PAPER
        page[panel:, : self._outside_left] = self._caption(self._captions.at(frame))
        view = Viewport.of(self._shot.camera, frame, self._view_size)
        page[top : top + height, :width] = self._studio.picture(view, frame)
        page[:panel, self._outside_left :] = self._outside.picture(frame)
        caption_size = self.size[0] - self._outside_left, self._caption_height
        page[panel:, self._outside_left :] = bar(caption_size, *readout(self._shot, frame, self._sensor))
        page[panel : panel + self._gap, : round(self.size[0] * (frame + 1) / len(self._shot.actor))] = _PROGRESS
        page[panel : panel + 2 * self._gap, self._cut_marks] = _CUT
        return page

    def _draw_caption(self, caption: Title) -> Array:
        tags = [(caption.name, ACCENT)] if caption.name else []
        return bar((self._outside_left, self._caption_height), caption.words, tags=tags)


def write(shot: Footage, path: Path, options: Options) -> None:
    preview, step = Preview(shot, options), preview_step(shot.fps)
    write_video(path, preview.picture, range(0, len(shot.actor), step), preview.size, shot.fps / step)
