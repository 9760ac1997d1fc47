"""A set with its top cut off, as an architect draws one, so that no wall or ceiling hides the scene from above."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.set import Set

_HEIGHT = 1.1  # metres above the actors' feet, at the rest stature: over a table, and through a door or a window
_STANDING_SHARE = 0.9  # of frames; in the rest an actor may be in the air


def cut_height(shot: Footage) -> float:
    feet = max(np.quantile(actor.positions[..., 1].min(axis=1), _STANDING_SHARE) for actor in shot.actors)
    return float(feet + _HEIGHT * shot.actor.stature / sk.REST_STATURE)


def cut_away(geometry: Set, height: float) -> tuple[Set | None, Array]:
    """What lies below `height`, if anything does, and the (N, 2, 3) outline of the cut."""
    vertices, triangles = geometry.vertices, geometry.triangles
    is_below = (vertices[:, 1] < height)[triangles]
    below = is_below.sum(axis=1)
    crosses = (below == 1) | (below == 2)
    keeps_tip = below[crosses] == 1
    # Each crossing triangle is turned to start at its tip, the corner that is alone on its side.
    tips = np.argmax(is_below[crosses] == keeps_tip[:, None], axis=1)
    corners = np.take_along_axis(triangles[crosses], (tips[:, None] + np.arange(3)) % 3, axis=1)
    tip, ends = vertices[corners[:, :1]], vertices[corners[:, 1:]]
    outline = tip + (ends - tip) * ((height - tip[..., 1:2]) / (ends - tip)[..., 1:2])
    corners = np.column_stack([corners, len(vertices) + np.arange(2 * len(corners)).reshape(-1, 2)])
    bases = corners[~keeps_tip][:, [1, 2, 4, 1, 4, 3]].reshape(-1, 3)
    kept = np.concatenate([triangles[below == 3], corners[keeps_tip][:, [0, 3, 4]], bases])
    return Set(np.concatenate([vertices, outline.reshape(-1, 3)]), kept) if len(kept) else None, outline
