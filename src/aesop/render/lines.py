"""Smooth lines and smooth edges."""

from typing import NamedTuple

import numpy as np

from aesop.arrays import Array
from aesop.exports.mesh import Colour
from aesop.render.canvas import blend, pack, runs
from aesop.render.viewport import Viewport


class _Walk(NamedTuple):
    """Segments, sampled at each pixel centre along whichever of x and y they mostly follow."""

    start: Array  # flat index of the first pixel in the sample's column or row
    stride: Array  # from one pixel to the next across the line
    limit: Array  # pixels in that column or row
    across: Array  # where the line crosses it
    slope: Array


def draw_lines(
    canvas: Array, view: Viewport, segments: Array, colour: Colour, width: float = 1.0, opacity: float = 1.0
) -> None:
    """Draw (N, 2, 3) world segments, `width` pixels wide."""
    if not len(segments):
        return
    walk = _walk(view, view.homogeneous(segments))
    half = width / 2 * np.hypot(1, walk.slope)
    pixel = np.floor(walk.across - half).astype(int) + np.arange(int(width * np.sqrt(2)) + 2)[:, None]
    covered = np.minimum(pixel + 1, walk.across + half) - np.maximum(pixel, walk.across - half)
    drawn = (covered > 0) & (pixel >= 0) & (pixel < walk.limit)
    blend(canvas, (walk.start + pixel * walk.stride)[drawn], pack(colour), opacity * covered[drawn])


def soften_edges(canvas: Array, view: Viewport, edges: Array) -> None:
    """Antialias along (N, 2, 3) homogeneous segments that were filled up to with hard pixels.

    Each pixel that an edge cuts takes the cut-off share from its neighbour on that side. A hidden edge has the same
    surface on both sides, so it changes nothing and needs no depth test.
    """
    walk = _walk(view, edges)
    pixel = np.clip(walk.across.astype(int), 0, walk.limit - 1)
    offset = walk.across - pixel - 0.5
    neighbour = np.clip(pixel + np.where(offset < 0, -1, 1), 0, walk.limit - 1)
    colours = canvas.reshape(-1)[walk.start + neighbour * walk.stride]
    blend(canvas, walk.start + pixel * walk.stride, colours, np.maximum(0.5 - np.abs(offset), 0))


def polyline(points: Array) -> Array:
    """(..., N, 3) points to the (M, 2, 3) segments that join them in order."""
    return np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2).reshape(-1, 2, 3)


def _walk(view: Viewport, segments: Array) -> _Walk:
    ends, _ = view.clip(segments)
    reach = np.abs(ends[:, 1] - ends[:, 0])
    is_steep = reach[:, 1] > reach[:, 0]
    along, across = np.where(is_steep[:, None, None], ends[..., ::-1], ends).T
    first, stop = np.ceil(np.sort(along, axis=0) - 0.5).astype(int)
    slope = (across[1] - across[0]) / np.where(stop > first, along[1] - along[0], 1)
    step, owner = runs(first, stop - first), np.repeat(np.arange(len(ends)), stop - first)
    is_steep, slope = is_steep[owner], slope[owner]
    return _Walk(
        np.where(is_steep, step * view.width, step),
        np.where(is_steep, 1, view.width),
        np.where(is_steep, view.width, view.height),
        across[0][owner] + slope * (step + 0.5 - along[0][owner]),
        slope,
    )
