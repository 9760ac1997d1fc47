"""Who or what each pixel shows, and how far away it is."""

from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array
from aesop.render.chunks import ChunkedSet
from aesop.render.figure import Figure
from aesop.render.raster import draw_numbered
from aesop.render.viewport import Viewport


def nearest_surfaces(
    view: Viewport, frame: int, figures: Sequence[Figure], geometry: ChunkedSet | None
) -> tuple[Array, Array]:
    """The (H, W) owners of the pixels, from 1 for the actors and otherwise 0, and their inverse depth."""
    owners, inverse_depth = geometry.draw(view, step=0) if geometry else (view.zeros(np.int32), view.zeros(np.float32))
    for owner, figure in enumerate(figures, 1):
        if solid := figure.solid(view, frame):
            points = solid.points(view, figure.armature.skinning(frame))
            draw_numbered(owners, inverse_depth, points, solid.triangles, owner, 0)
    return owners, inverse_depth
