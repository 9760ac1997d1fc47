"""Videos through the lens that steer a video model: the shaded view, the pose, the depth and the mask."""

from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.io.exports.presets import PRESETS
from aesop.render.canvas import looked_up, pack
from aesop.render.chunks import chunked
from aesop.render.depth import DepthPass
from aesop.render.figure import figures_of
from aesop.render.openpose import PosePass
from aesop.render.studio import Studio
from aesop.render.surfaces import nearest_surfaces
from aesop.render.video import write_video
from aesop.render.viewport import Viewport, frame_size

_QUANTISER = 12
# Black, and then each actor. Loaders read a mask's red channel, which is full for them all.
MASK_COLOURS = np.array([(0, 0, 0), *((255, *rest) for rest in product((255, 135, 195), repeat=2))])


def write_view(shot: Footage, path: Path, options: Options) -> None:
    _write(shot, path, options, Studio(shot).picture)


def write_pose(shot: Footage, path: Path, options: Options) -> None:
    _write(shot, path, options, PosePass(shot, PRESETS.get(options.preset or "")).picture)


def write_depth(shot: Footage, path: Path, options: Options) -> None:
    _write(shot, path, options, DepthPass(shot).picture)


def write_mask(shot: Footage, path: Path, options: Options) -> None:
    figures, palette = figures_of(shot.actors), np.resize(pack(MASK_COLOURS), len(shot.actors) + 1)
    geometry = chunked(shot.set)

    def picture(view: Viewport, frame: int) -> Array:
        return looked_up(nearest_surfaces(view, frame, figures, geometry)[0], palette)

    _write(shot, path, options, picture)


def depth_range(shot: Footage, *, frames: int | None = None, preset: str | None = None) -> tuple[float, float]:
    """The metres that the depth video, saved with these options, shows as 255 and as 48."""
    return DepthPass(Options(frames=frames, preset=preset).for_video_model(shot)).range


def _write(shot: Footage, path: Path, options: Options, picture: Callable[[Viewport, int], Array]) -> None:
    size = PRESETS[options.preset].size(shot.aspect) if options.preset else frame_size(shot.aspect, options.height)
    write_video(
        path,
        lambda frame: picture(Viewport.of(shot.camera, frame, size), frame),
        range(len(shot.actor)),
        size,
        shot.fps,
        _QUANTISER,
    )
