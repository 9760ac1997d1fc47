"""Smooth lines and smooth edges."""

import math
from functools import cache

import numpy as np

from aesop.geometry.arrays import Array
from aesop.io.exports.mesh import Colour
from aesop.render.canvas import blended, pack
from aesop.render.compiled import compiled
from aesop.render.viewport import Viewport


def draw_lines(
    canvas: Array, view: Viewport, segments: Array, colour: Colour, width: float = 1.0, opacity: float = 1.0
) -> None:
    """Draw (N, 2, 3) world segments, `width` pixels wide."""
    if len(segments):
        ends, _ = view.clip(view.homogeneous(segments))
        pixels = canvas.reshape(-1)
        _trace(pixels, pixels, view.width, ends, _packed(colour), float(width), float(opacity))


def soften_edges(canvas: Array, view: Viewport, edges: Array) -> None:
    """Antialias along (N, 2, 3) homogeneous segments that were filled up to with hard pixels.

    Each pixel that an edge cuts takes the cut-off share from its neighbour on that side. A hidden edge has the same
    surface on both sides, so it changes nothing and needs no depth test.
    """
    ends, _ = view.clip(edges)
    if len(ends):
        top = max(int(ends[..., 1].min()) - 1, 0)
        rows = canvas[top : int(ends[..., 1].max()) + 2].reshape(-1)
        # Reading from a copy keeps edges that lie side by side from softening a pixel twice.
        _trace(rows.copy(), rows, view.width, ends - (0, top), 0, 0.0, 0.0)


def polyline(points: Array) -> Array:
    """(..., N, 3) points to the (M, 2, 3) segments that join them in order."""
    return np.stack([points[..., :-1, :], points[..., 1:, :]], axis=-2).reshape(-1, 2, 3)


@cache
def _packed(colour: Colour) -> int:
    return int(pack(colour))


@compiled
def _trace(source: Array, pixels: Array, columns: int, ends: Array, colour: int, width: float, opacity: float) -> None:
    """Visit (N, 2, 2) segments at each pixel centre along whichever of x and y they mostly follow.

    Colours are read from `source`. With no `width` a segment is an edge to soften.
    """
    sides, strides = (columns, len(pixels) // columns), (1, columns)
    for line in range(len(ends)):
        along = 1 if abs(ends[line, 1, 1] - ends[line, 0, 1]) > abs(ends[line, 1, 0] - ends[line, 0, 0]) else 0
        across, start, end = 1 - along, ends[line, 0, along], ends[line, 1, along]
        slope = (ends[line, 1, across] - ends[line, 0, across]) / (end - start)
        half, last, stride = width / 2 * math.sqrt(1 + slope * slope), sides[across] - 1, strides[across]
        for step in range(
            max(math.ceil(min(start, end) - 0.5), 0), min(math.ceil(max(start, end) - 0.5), sides[along])
        ):
            centre, first = ends[line, 0, across] + slope * (step + 0.5 - start), step * strides[along]
            for cell in range(max(int(centre - half), 0), min(int(centre + half), last) + 1):
                if width:
                    share = opacity * (min(cell + 1.0, centre + half) - max(cell + 0.0, centre - half))
                else:
                    offset = centre - cell - 0.5
                    colour = source[first + stride * min(max(cell + (1 if offset > 0 else -1), 0), last)]
                    share = 0.5 - abs(offset)
                place = first + stride * cell
                pixels[place] = blended(source[place], colour, max(int(256 * share), 0))
