"""A few posts and blocks for a shot that has no set, so that parallax shows how its camera moves."""

from itertools import product

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.set import Set
from aesop.render.viewport import Viewport

# Lengths are metres about an actor of the rest stature.
_LOOKS_PER_SECOND, _CHECKS_PER_SECOND = 2, 8
_IN_VIEW = 4  # landmarks, at the least, wherever there is room for them
_ACROSS = (0.2, 0.8, 0.35, 0.92, 0.08, 0.66)  # shares of the picture's width at which to try for one, in turn
_BEHIND = np.array([1.5, 2.5, 4, 6, 9, 13, 20, 30])  # past the actors
_HALF_WIDTH = 0.17
_HEIGHTS = (0.5, 2.4, 30.0)  # of a block that is looked down on, and the least and the most of a post
_CLEARANCES = (0.5, 0.8)  # of a block and of a post, over the ground, from the lines from the lens to the joints
_OVER_BLOCKS = 0.8  # the height above which such a line passes over a block
_GRID = 0.125  # lines that agree to this are checked once
_SPACING = 1.2
_CORNERS = np.array(list(product((-1, 1), (0, 1), (-1, 1))))
_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 2, 6, 4), (1, 5, 7, 3), (2, 3, 7, 6)])
_TRIANGLES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def landmarks(shot: Footage) -> Set | None:
    """They stand on the floor, in view, and never touch the camera or an actor or come between them."""
    scale, floor = shot.actor.stature / sk.REST_STATURE, shot.actor.floor
    pelvises = np.stack([actor.positions[:, sk.PELVIS] for actor in shot.actors], axis=1)
    sight_lines = [_sight_lines(shot, floor + scale * height, scale) for height in (_OVER_BLOCKS, _HEIGHTS[-1])]
    tops = np.empty((0, 3))
    for frame in _frames(shot, _LOOKS_PER_SECOND):
        view = Viewport.of(shot.camera, frame, (round(1000 * shot.aspect), 1000))
        depths = max(view.homogeneous(pelvises[frame])[:, 2].max(), 0) + scale * _BEHIND
        for across in _ACROSS:
            axes = np.stack([tops, tops * (1, 0, 1) + (0, floor, 0)], axis=1)
            in_view = view.homogeneous(axes[view.clip(view.homogeneous(axes))[1], 0])[:, 2]
            if (in_view < 2 * depths[-1]).sum() >= _IN_VIEW:
                break
            for top, is_post in _candidates(view, across, np.roll(depths, -(len(tops) % 3)), floor, scale):
                is_apart = (np.linalg.norm((tops - top)[:, ::2], axis=1) > _SPACING * scale).all()
                if is_apart and _distance(top[::2], *sight_lines[is_post]) > _CLEARANCES[is_post] * scale:
                    tops = np.vstack([tops, top])
                    break
    if not len(tops):
        return None
    vertices = tops[:, None] + _HALF_WIDTH * scale * _CORNERS
    vertices[..., 1] = np.where(_CORNERS[:, 1], tops[:, None, 1], floor)
    return Set(
        vertices.reshape(-1, 3), (_TRIANGLES + len(_CORNERS) * np.arange(len(tops))[:, None, None]).reshape(-1, 3)
    )


def _frames(shot: Footage, per_second: float) -> Array:
    """Frames at about this rate, and the first and last of every shot."""
    count, cuts = len(shot.actor), np.array([0, *shot.cuts, len(shot.actor)])
    return np.unique([*range(0, count, max(1, int(shot.fps / per_second))), *cuts[:-1], *cuts[1:] - 1])


def _sight_lines(shot: Footage, height: float, scale: float) -> Array:
    """(2, N, 2) ends, on the ground, of what lies below `height` of the lines from the lens to the actors' joints."""
    frames = _frames(shot, _CHECKS_PER_SECOND)
    joints = np.concatenate([actor.positions[frames][:, sk.KEY_JOINTS] for actor in shot.actors], axis=1)
    lines = np.stack(np.broadcast_arrays(shot.camera.position[frames, None], joints), axis=2).reshape(-1, 2, 3)
    lines = lines[lines[..., 1].min(axis=1) < height]
    above, rise = np.maximum(lines[..., 1:2] - height, 0), np.maximum(np.ptp(lines[..., 1:2], axis=1), 1e-9)
    ends = (lines + (lines[:, ::-1] - lines) * above / rise[:, None])[..., ::2]
    return np.unique(np.rint(ends / (_GRID * scale)), axis=0).swapaxes(0, 1) * _GRID * scale


def _candidates(view: Viewport, across: float, depths: Array, floor: float, scale: float) -> list[tuple[Array, bool]]:
    """Tops that would show at a share of the picture's width, and whether each is a post at its depth, or a block."""
    ray, upper = (view.rays @ (across * view.width, share * view.height, 1) for share in (0.5, 0.25))
    block, least, most = scale * np.array(_HEIGHTS)
    to_floor = max(view.position[1] - floor, 0) / max(-ray[1], 1e-9)
    is_post = (depths < to_floor) | (ray[1] >= 0)
    tops = view.position + np.where(is_post, depths, to_floor)[:, None] * ray
    tops[:, 1] = floor + np.where(is_post, np.clip(view.position[1] + depths * upper[1] - floor, least, most), block)
    return list(zip(tops, is_post.tolist(), strict=True))


def _distance(point: Array, starts: Array, ends: Array) -> float:
    """From a point to the nearest of (N, 2) segments."""
    offsets, steps = point - starts, ends - starts
    shares = np.clip((offsets * steps).sum(axis=1) / np.maximum((steps * steps).sum(axis=1), 1e-12), 0, 1)
    return float(np.linalg.norm(offsets - shares[:, None] * steps, axis=1).min(initial=np.inf))
