"""The noise that a seed stands for. NumPy draws it, so that a seed means the same on every device."""

from statistics import NormalDist

import numpy as np

from aesop.geometry.arrays import Array

ACTOR, CAMERA = 0, 1  # separate streams, so that nothing asked of the camera can change the actor; beats count on
BLOCK = 8  # seeds


def seeded_noise(seed: int, stream: int, tokens: int, width: int) -> Array:
    """(tokens, width) standard normal noise.

    Its mean over the tokens decides a shot's large choices, such as the view. That mean is a Latin hypercube over each
    block of eight seeds, so that neighbouring seeds seldom give look-alike takes.
    """
    block, place = divmod(seed, BLOCK)
    strata = np.random.default_rng([stream, 0, block]).random((BLOCK, width)).argsort(axis=0)[place]
    rng = np.random.default_rng([stream, 1, seed])
    mean = np.array([NormalDist().inv_cdf(share) for share in (strata + rng.uniform(1e-9, 1, width)) / BLOCK])
    noise = rng.standard_normal((tokens, width))
    return noise - noise.mean(axis=0) + mean / np.sqrt(tokens)
