"""The paper's statistics over sets: of embeddings, of screen points and of tags."""

import numpy as np
from scipy.spatial.distance import cdist

from aesop.geometry.arrays import Array, unit
from aesop.research.tags import CLASSES

PRDC = ("precision", "recall", "density", "coverage")
NEIGHBOURS, CHUNKS = 3, 5  # of PRDC
CANDIDATES = 32  # captions among which an evaluator must find the true one
_TIE = 1e-6  # of a cosine


def frechet_distance(first: Array, second: Array) -> float:
    """‖μ₁ − μ₂‖² + tr(Σ₁ + Σ₂ − 2√(Σ₁Σ₂)) of two (N, D) samples, with unbiased covariances."""
    one, other = np.cov(first.T), np.cov(second.T)
    # Σ₁Σ₂ has the eigenvalues of the symmetric √Σ₁ Σ₂ √Σ₁, which stay real when a covariance is singular.
    values, vectors = np.linalg.eigh(one)
    root = vectors * np.sqrt(values.clip(0))
    shared = np.sqrt(np.linalg.eigvalsh(root.T @ other @ root).clip(0)).sum()
    apart = np.square(first.mean(axis=0) - second.mean(axis=0)).sum()
    return max(0.0, float(apart + np.trace(one + other) - 2 * shared))


def prdc(real: Array, generated: Array) -> Array:
    """Precision, recall, density and coverage (Naeem et al. 2020) of two (N, D) samples."""
    real_radii, generated_radii = (np.sort(cdist(each, each), axis=1)[:, NEIGHBOURS] for each in (real, generated))
    distances = cdist(real, generated)
    near_real = distances < real_radii[:, None]
    return np.array([
        near_real.any(axis=0).mean(),
        (distances < generated_radii).any(axis=1).mean(),
        near_real.sum(axis=0).mean() / NEIGHBOURS,
        near_real.any(axis=1).mean(),
    ])  # fmt: skip


def chunked_prdc(real: Array, generated: Array) -> Array:
    """The mean over five consecutive chunks, as the paper takes it."""
    return np.mean(list(map(prdc, np.array_split(real, CHUNKS), np.array_split(generated, CHUNKS))), axis=0)


def matching_score(texts: Array, series: Array) -> float:
    """100 times the mean cosine of matched (N, D) embeddings, or zero if that is negative."""
    return max(0.0, 100 * float((unit(texts) * unit(series)).sum(axis=1).mean()))


def retrieval_ranks(texts: Array, series: Array, captions: list[str]) -> Array:
    """For each clip, how many other captions in its group of `CANDIDATES` fit it as well as its own, or better.

    Copies of its own caption do not count, and clips past the last whole group are left out.
    """
    kept = len(texts) // CANDIDATES * CANDIDATES
    texts, series = (unit(each[:kept]).reshape(-1, CANDIDATES, each.shape[1]) for each in (texts, series))
    cosines, said = series @ texts.swapaxes(1, 2), np.reshape(captions[:kept], (-1, CANDIDATES))
    rivals = cosines > cosines.diagonal(axis1=1, axis2=2)[..., None] - _TIE
    return (rivals & (said[:, None] != said[..., None])).sum(axis=2).ravel()


def weighted_f1(true: Array, found: Array) -> float:
    """The F1 of each class of (N,) tags, weighted by how often the class is true."""
    support, claimed, right = (np.bincount(tags, minlength=CLASSES) for tags in (true, found, true[true == found]))
    return float(support @ (2 * right / np.maximum(support + claimed, 1)) / len(true))
