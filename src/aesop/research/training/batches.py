"""Drawing examples of similar length, so that little of a batch is padding."""

import numpy as np

from aesop.geometry.arrays import Array


class Batches:
    """Each example is drawn in proportion to its weight, whatever the number of `buckets`."""

    def __init__(self, lengths: Array, buckets: int, weights: Array | None = None) -> None:
        self.order, self.buckets = np.argsort(lengths, kind="stable"), buckets
        self.shares = np.cumsum(np.ones(len(lengths)) if weights is None else weights[self.order])

    def draw(self, rng: np.random.Generator, count: int, step: int) -> Array:
        """Indices from the bucket whose turn it is; neighbouring steps get far-apart lengths."""
        if not len(self.order):
            return self.order
        bucket = int(step * 0.618034 % 1 * self.buckets)
        places = (bucket + rng.random(count)) / self.buckets * self.shares[-1]
        return self.order[np.searchsorted(self.shares, places)]
