import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from sklearn.metrics import f1_score
from sklearn.neighbors import NearestNeighbors

from aesop.research.evaluation import statistics as stats
from aesop.research.evaluation.tally import Tally, pooled

generators = st.integers(0, 2**32).map(np.random.default_rng)


def sample(rng, count=60, width=5):
    return rng.normal(size=(count, width)) @ rng.normal(size=(width, width)) + rng.normal(size=width)


@given(generators, st.floats(0.1, 5))
def test_frechet_distance_of_a_moved_and_scaled_sample_has_its_closed_form(rng, scale):
    first, shift = sample(rng), rng.normal(size=5)
    second = scale * (first - first.mean(axis=0)) + first.mean(axis=0) + shift
    expected = shift @ shift + (1 - scale) ** 2 * first.var(axis=0, ddof=1).sum()
    assert stats.frechet_distance(first, second) == pytest.approx(expected, abs=1e-5)


@given(generators)
def test_frechet_distance_agrees_with_scipys_matrix_root(rng):
    first, second = sample(rng), sample(rng, 45)
    one, other = np.cov(first.T), np.cov(second.T)
    apart = np.square(first.mean(axis=0) - second.mean(axis=0)).sum()
    expected = apart + np.trace(one + other - 2 * sqrtm(one @ other).real)
    assert stats.frechet_distance(first, second) == pytest.approx(expected, abs=1e-5)


def test_frechet_distance_survives_a_singular_covariance():
    flat = sample(np.random.default_rng(0), 3)
    assert stats.frechet_distance(flat, flat + 1) == pytest.approx(5, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_prdc_agrees_with_scikit_learns_neighbours(seed):
    rng = np.random.default_rng(seed)
    real, generated = rng.normal(size=(40, 3)), rng.normal(0.5, 1.3, size=(31, 3))

    def members_of_each_ball(centres, others):
        radii = NearestNeighbors(n_neighbors=3).fit(centres).kneighbors()[0][:, -1]
        search = NearestNeighbors().fit(others)
        return [search.radius_neighbors([centre], radius)[1][0] for centre, radius in zip(centres, radii, strict=True)]

    about_real, about_generated = members_of_each_ball(real, generated), members_of_each_ball(generated, real)
    assert stats.prdc(real, generated) == pytest.approx([
        len(set(np.concatenate(about_real))) / len(generated),
        len(set(np.concatenate(about_generated))) / len(real),
        sum(map(len, about_real)) / (3 * len(generated)),
        np.mean([len(members) > 0 for members in about_real]),
    ])  # fmt: skip


def test_prdc_is_one_for_the_same_sample_and_zero_for_a_far_one():
    real = sample(np.random.default_rng(0))
    assert stats.chunked_prdc(real, real) == pytest.approx(1)
    assert stats.chunked_prdc(real, real + 1000) == pytest.approx(0)


@given(generators, st.integers(1, 27))
def test_f1_agrees_with_scikit_learn(rng, classes):
    true = rng.integers(classes, size=80)
    found = np.where(rng.random(80) < 0.6, true, rng.integers(27, size=80))
    assert stats.weighted_f1(true, found) == pytest.approx(f1_score(true, found, average="weighted", zero_division=0))


def test_the_matching_score_is_a_clamped_mean_cosine():
    assert stats.matching_score(np.eye(2), np.array([[3.0, 0], [1, 0]])) == pytest.approx(50)
    assert stats.matching_score(np.eye(2), -np.eye(2)) == 0


def test_retrieval_forgives_copies_of_a_caption_but_not_a_collapsed_embedding():
    points, captions = sample(np.random.default_rng(0), 70), [str(n) for n in range(70)]
    points[1], captions[1] = points[0], captions[0]
    assert stats.retrieval_ranks(points, points, captions).tolist() == [0] * 64
    assert stats.retrieval_ranks(np.ones((70, 5)), points, captions).min() == 30


def test_seeds_pool_into_a_mean_and_a_spread():
    seeds = [Tally() for _ in range(3)]
    for number, tally in enumerate(seeds):
        tally.add("over a set", number, cases=10)
        for value in (0, number, 100):
            tally.add("median of cases", value)
    assert pooled(seeds) == {
        "median of cases": {"value": 1, "n": 9, "spread": 1},
        "over a set": {"value": 1, "n": 30, "spread": 1},
    }
    assert pooled([seeds[2]])["over a set"] == {"value": 2, "n": 10}
