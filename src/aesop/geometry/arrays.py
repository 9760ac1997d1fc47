"""The array type, and small operations on vectors and time series (time is axis 0)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
GROUND = np.array([1.0, 0.0, 1.0])  # a factor that flattens a vector to the ground
_NEXT, _AFTER = np.array([1, 2, 0]), np.array([2, 0, 1])


def unit(vectors: Array) -> Array:
    """Scale (..., D) vectors to length one; a zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-12)[..., None]


def cross(one: Array, other: Array) -> Array:
    """`numpy.cross` of (..., 3) vectors, whose handling of axes costs several times the product on a short clip."""
    return np.asarray(one[..., _NEXT] * other[..., _AFTER] - one[..., _AFTER] * other[..., _NEXT])


def wrap(radians: Array) -> Array:
    """The same angles in [−π, π)."""
    return (radians + np.pi) % (2 * np.pi) - np.pi


def ease(progress: Array) -> Array:
    """Rise from 0 to 1 over [0, 1], starting and ending at rest."""
    x = np.clip(progress, 0, 1)
    return x * x * (3 - 2 * x)


def midrange(series: Array) -> Array:
    """Halfway between the least and the most of a (T, ...) series."""
    return np.asarray((series.max(axis=0) + series.min(axis=0)) / 2)


def interpolate(series: Array, at: Array) -> Array:
    """Sample a (T, ...) series linearly at fractional frames, holding its ends."""
    at = np.clip(at, 0, len(series) - 1)
    before = at.astype(int)
    after = np.minimum(before + 1, len(series) - 1)
    share = (at - before).reshape(-1, *[1] * (series.ndim - 1))
    return series[before] + share * (series[after] - series[before])


def resample(series: Array, at: Array, ends: Literal["odd", "even"] = "odd") -> Array:
    """Sample (T, D) as a cubic B-spline, since corners would be jerk at a high rate. "even" ends come to rest."""
    padded = np.pad(series, ((1, 2), (0, 0)), "reflect", reflect_type=ends)
    before = at.astype(int)
    return np.einsum("sa,sac->sc", spline_weights(at - before), padded[before[:, None] + np.arange(4)])


def spline_weights(x: Array) -> Array:
    """(S, 4) the weights of a cubic B-spline's four coefficients, at (S,) shares of the way between two knots."""
    squared, cubed = x * x, x * x * x
    return np.stack([(1 - x) ** 3, 4 - 6 * squared + 3 * cubed, 1 + 3 * (x + squared - cubed), cubed], axis=1) / 6


def back_and_forth(frames: Array, length: int) -> Array:
    """Frames of any size folded into a series of `length`, which plays forwards and backwards in turn."""
    return length - 1 - np.abs(frames % max(2 * length - 2, 1) - (length - 1))


def smooth(series: Array, sigma: float, *, keep_ends: bool = True) -> Array:
    """Gaussian low-pass of a (T, ...) series, with `sigma` in frames.

    With `keep_ends` the end values and any steady drift survive; without it the result comes to rest at both ends.
    """
    if len(series) < 2 or sigma <= 0:
        return series
    radius = int(4 * sigma) + 1
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    flat = series.reshape(len(series), -1)
    padded = np.pad(flat, ((radius, radius), (0, 0)), "reflect", reflect_type="odd" if keep_ends else "even")
    kernel /= kernel.sum()
    return np.array([np.convolve(column, kernel, "valid") for column in padded.T]).T.reshape(series.shape)


def azimuth(vectors: Array) -> Array:
    """Radians from +Z towards +X: anticlockwise, seen from above."""
    return np.arctan2(vectors[..., 0], vectors[..., 2])


def turn_about_y(vectors: Array, radians: Array | float) -> Array:
    """Rotate (..., 3) vectors about +Y, so that +Z goes towards +X."""
    cos, sin = np.cos(radians), np.sin(radians)
    x, y, z = vectors[..., 0], vectors[..., 1], vectors[..., 2]
    return np.stack(np.broadcast_arrays(cos * x + sin * z, y, cos * z - sin * x), axis=-1)


def pad_rows(series: Sequence[Array]) -> tuple[Array, Array]:
    """Series of any lengths to a float32 (B, longest, ...) batch, each padded with its end, and its real rows."""
    lengths = np.array([len(each) for each in series])
    batch = np.empty((len(series), lengths.max(), *series[0].shape[1:]), np.float32)
    for row, each in zip(batch, series, strict=True):
        row[: len(each)], row[len(each) :] = each, each[-1]
    return batch, np.arange(lengths.max()) < lengths[:, None]
