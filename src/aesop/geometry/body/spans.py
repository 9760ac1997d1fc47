"""Runs and sliding windows over per-frame series (time is axis 0)."""

from itertools import pairwise

import numpy as np

from aesop.geometry.arrays import Array


def spans(flags: Array, shortest: float = 1) -> list[tuple[int, int]]:
    """The (start, stop) of each run of at least `shortest` true values in (T,) `flags`."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [(int(start), int(stop)) for start, stop in edges.reshape(-1, 2) if stop - start >= shortest]


def runs(values: Array) -> list[tuple[int, slice]]:
    """The value and the frames of each run of equal whole numbers in (T,) `values`."""
    starts = np.flatnonzero(np.diff(values, prepend=values[:1] - 1)).tolist()
    return [(int(values[start]), slice(start, stop)) for start, stop in pairwise([*starts, len(values)])]


def lasting(flags: Array, shortest: float) -> Array:
    """(T,) `flags` without the runs shorter than `shortest` frames."""
    kept = np.zeros(len(flags), dtype=bool)
    for start, stop in spans(flags, shortest):
        kept[start:stop] = True
    return kept


def around(series: Array, reach: float) -> Array:
    """(T, ..., W) view of the frames within `reach` of each frame of a (T, ...) series, reflected at its ends."""
    radius = max(1, round(reach))
    padded = np.pad(series, [(radius, radius)] + [(0, 0)] * (series.ndim - 1), "reflect")
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1, axis=0)
