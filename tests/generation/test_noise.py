from statistics import NormalDist

import numpy as np
import pytest

from aesop.generation.noise import ACTOR, CAMERA, seeded_noise


def test_noise_is_standard_normal_and_uncorrelated_between_tokens_and_streams():
    draws = np.array([np.vstack([seeded_noise(seed, s, 3, 50) for s in (ACTOR, CAMERA)]) for seed in range(200)])
    np.testing.assert_allclose(np.cov(draws.swapaxes(0, 1).reshape(6, -1)), np.eye(6), atol=0.05)
    assert draws.mean() == pytest.approx(0, abs=0.02)


def test_eight_seeds_in_a_block_cover_every_eighth_of_the_mean():
    means = [2 * seeded_noise(seed, CAMERA, 4, 1).mean() for seed in range(16, 24)]
    assert sorted(int(8 * NormalDist().cdf(mean)) for mean in means) == list(range(8))
