"""Videos through the lens that steer a video model: the shaded view, and the actor's pose, depth and mask."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.footage import Footage
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import REACH
from aesop.io.exports.options import Options
from aesop.render.canvas import looked_up, pack
from aesop.render.figure import Figure
from aesop.render.openpose import draw_pose
from aesop.render.studio import Studio
from aesop.render.video import write_video
from aesop.render.viewport import NEAR, Viewport, frame_size

FARTHEST_GREY = 48  # keeps the far side of the actor apart from the black background
_NEAREST_SHARE = 0.5  # of the nearest joint's depth, at the least, so that one near pass does not darken a whole shot
_QUANTISER = 12
_GREYS = pack(np.repeat(np.arange(256)[:, None], 3, axis=1))


def write_view(shot: Footage, path: Path, options: Options) -> None:
    _write(shot, path, options, Studio(shot, options.height).picture)


def write_pose(shot: Footage, path: Path, options: Options) -> None:
    rig = Armature.fit(shot.actor)
    _write(shot, path, options, lambda view, frame: draw_pose(view, rig, frame))


def write_mask(shot: Footage, path: Path, options: Options) -> None:
    _write_greys(shot, path, options, lambda inverse_depth: 255 * (inverse_depth > 0).view(np.uint8))


def write_depth(shot: Footage, path: Path, options: Options) -> None:
    near, far = depth_range(shot)

    def grey(inverse_depth: Array) -> Array:
        greys, covered = np.zeros(inverse_depth.shape, np.uint8), inverse_depth > 0
        nearness = np.clip((inverse_depth[covered] - 1 / far) / (1 / near - 1 / far), 0, 1)
        greys[covered] = np.rint(FARTHEST_GREY + (255 - FARTHEST_GREY) * nearness)
        return greys

    _write_greys(shot, path, options, grey)


def depth_range(shot: Footage) -> tuple[float, float]:
    """The metres shown as white and as `FARTHEST_GREY`. One range serves the whole shot, so that it cannot flicker."""
    depths = -shot.camera.to_view(shot.actor.positions)[..., 2]
    seen = shot.camera.sees(shot.actor.positions, shot.aspect)
    depths = np.maximum(depths[seen] if seen.any() else depths, NEAR)
    margin = REACH * Armature.fit(shot.actor).scale
    return float(max(depths.min() - margin, _NEAREST_SHARE * depths.min())), float(depths.max() + margin)


def _write_greys(shot: Footage, path: Path, options: Options, grey: Callable[[Array], Array]) -> None:
    """`grey` turns the actor's (H, W) inverse depth into bytes."""
    figure = Figure(shot.actor)
    solid = figure.seen_by(shot.camera, options.height)

    def picture(view: Viewport, frame: int) -> Array:
        return looked_up(grey(solid.inverse_depth(view, figure.rig.skinning(frame))), _GREYS)

    _write(shot, path, options, picture)


def _write(shot: Footage, path: Path, options: Options, picture: Callable[[Viewport, int], Array]) -> None:
    size = frame_size(shot.aspect, options.height)
    write_video(
        path,
        lambda frame: picture(Viewport.of(shot.camera, frame, size), frame),
        range(len(shot.actor)),
        size,
        shot.fps,
        _QUANTISER,
    )
