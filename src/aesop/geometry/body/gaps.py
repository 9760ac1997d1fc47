"""Fills in the frames in which a tracker lost a point."""

import numpy as np

from aesop.geometry.arrays import Array

_COMPARED_FRAMES = 64


def is_seen(points: Array) -> Array:
    """(T, J): which of (T, J, 3) points are there. A missing one has NaN."""
    if not np.isnan(points.sum()):
        return np.ones(points.shape[:-1], dtype=bool)
    return ~np.isnan(points @ np.ones(3))


def without_gaps(points: Array) -> Array:
    """(T, J, 3) points with each missing one carried along by its nearest neighbour, so that it stays with the body.

    Points that are there keep their places, and one that is never there stays NaN.
    """
    seen = is_seen(points)
    if seen.all():
        return points
    counts, filled = seen.sum(axis=0), points.astype(float)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    for rank, point in enumerate(order):
        there, lost = np.flatnonzero(seen[:, point]), np.flatnonzero(~seen[:, point])
        if not len(lost):
            continue
        carrier = np.zeros((len(points), 3))
        if rank:
            compared = there[:: len(there) // _COMPARED_FRAMES + 1, None]
            distances = np.linalg.norm(filled[compared, order[:rank]] - filled[compared, point], axis=-1)
            carrier = filled[:, order[distances.mean(axis=0).argmin()]]
        offsets = filled[there, point] - carrier[there]
        filled[lost, point] = carrier[lost] + np.stack([np.interp(lost, there, axis) for axis in offsets.T], axis=1)
    return filled
