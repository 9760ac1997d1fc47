"""Curves as uniform cubic B-splines, and the least squares that fit them in time linear in their length."""

import numpy as np

from aesop.geometry.arrays import Array, spline_weights

SAMPLES = 4  # between two knots
_BASIS = spline_weights(np.arange(SAMPLES) / SAMPLES)  # (SAMPLES, 4)
_PAIRS = (_BASIS[:, :, None] * _BASIS[:, None]).reshape(SAMPLES, 16).T
_STENCILS = {0: (1,), 1: (-1, 1), 2: (1, -2, 1), 3: (-1, 3, -3, 1)}


def evaluate(coefficients: Array, knots: Array) -> Array:
    """(K, C) coefficients to the (S, C) curve at places counted in knots, from 0 to K − 3."""
    before = np.minimum(knots.astype(int), len(coefficients) - 4)
    return np.einsum("sa,sac->sc", spline_weights(knots - before), coefficients[before[:, None] + np.arange(4)])


def at_samples(coefficients: Array) -> Array:
    """The (SAMPLES · (K − 3), C) curve at the samples that `fit` takes."""
    windows = np.lib.stride_tricks.sliding_window_view(coefficients, 4, axis=0)
    return (_BASIS @ windows.swapaxes(1, 2)).reshape(-1, coefficients.shape[1])


def fit(curvature: Array, pull: Array, penalties: dict[int, Array], anchors: Array | float = 0.0) -> Array:
    """The (K, C) coefficients that minimise ½ xᵀ H x − pull · x over the samples, plus squared differences.

    `curvature` is H, (S, C, C), and `pull` is (S, C), with S = SAMPLES · (K − 3). `penalties` has, for each order of
    difference, weights that broadcast to (K − order, C). Order zero draws the coefficients to `anchors`.
    """
    spans, width = len(pull) // SAMPLES, pull.shape[1]
    count = spans + 3
    padded = -(-count // 3) * 3
    band, right = np.zeros((padded, 4, width, width)), np.zeros((padded, width))  # band[k, d] is block (k, k + d)
    blocks = (_PAIRS @ curvature.reshape(spans, SAMPLES, -1)).reshape(spans, 4, 4, width, width)
    pulls = _BASIS.T @ pull.reshape(spans, SAMPLES, width)
    for a in range(4):
        band[a : a + spans, : 4 - a] += blocks[:, a, a:]
        right[a : a + spans] += pulls[:, a]
    diagonal = np.einsum("kdcc->kdc", band)
    for order, weights in penalties.items():
        stencil = np.array(_STENCILS[order])
        weights = np.broadcast_to(weights, (count - order, width))[:, None]
        for a in range(order + 1):
            diagonal[a : a + count - order, : order + 1 - a] += weights * (stencil[a] * stencil[a:, None])
    right[:count] += penalties.get(0, 0) * anchors
    diagonal[count:, 0] = 1
    return _cyclic_reduction(*_tridiagonal(band), right.reshape(-1, 3 * width, 1)).reshape(padded, width)[:count]


def _tridiagonal(band: Array) -> tuple[Array, Array]:
    """Three knots at a time, the band is block tridiagonal. Gives the blocks on the diagonal, and beside it."""
    width = band.shape[-1]
    rows = np.zeros((len(band) // 3, 3, width, 6, width))
    for a in range(3):
        rows[:, a, :, a : a + 4] = band[a::3].transpose(0, 2, 1, 3)
        for b in range(a):
            rows[:, a, :, b] = band[b::3, a - b].swapaxes(1, 2)
    blocks = rows.reshape(len(rows), 3 * width, 6 * width)
    return blocks[..., : 3 * width], blocks[..., 3 * width :]


def _cyclic_reduction(diagonal: Array, upper: Array, right: Array) -> Array:
    """Solve a symmetric block tridiagonal system by eliminating every other block.

    SciPy's banded Cholesky does the same, but importing it takes longer than making a shot.
    """
    if len(diagonal) == 1:
        return np.linalg.solve(diagonal, right)
    size, odd, even = diagonal.shape[1], len(diagonal) // 2, (len(diagonal) + 1) // 2
    sides = np.concatenate([upper[0::2][:odd].swapaxes(1, 2), upper[1::2], right[1::2]], axis=2)
    solved = np.linalg.solve(diagonal[1::2], sides)
    products = sides[..., :-1].swapaxes(1, 2) @ solved
    kept, beside, rest = diagonal[0::2].copy(), np.zeros((even, size, size)), right[0::2].copy()
    kept[:odd] -= products[:, :size, :size]
    kept[1:] -= products[: even - 1, size:, size:-1]
    beside[:odd] = -products[:, :size, size:-1]
    rest[:odd] -= products[:, :size, -1:]
    rest[1:] -= products[: even - 1, size:, -1:]
    result = np.zeros((len(diagonal) + 1, size, 1))
    result[0:-1:2] = _cyclic_reduction(kept, beside, rest)
    neighbours = np.concatenate([result[0::2][:odd], result[2::2][:odd]], axis=1)
    result[1:-1:2] = solved[..., -1:] - solved[..., :-1] @ neighbours
    return result[:-1]
