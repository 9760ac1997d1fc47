import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aesop.solving import splines


@given(st.integers(1, 14), st.integers(1, 3), st.integers(0, 2**32))
def test_the_fit_is_that_of_a_dense_solve(spans, width, seed):
    rng, count, samples = np.random.default_rng(seed), spans + 3, spans * splines.SAMPLES
    roots, pull = rng.normal(size=(samples, width, width)), rng.normal(size=(samples, width))
    curvature, anchors = roots @ roots.swapaxes(1, 2), rng.normal(size=(count, width))
    penalties = {order: rng.uniform(0.1, 10, (count - order, width)) for order in range(4)}

    basis = np.kron(splines.evaluate(np.eye(count), np.arange(samples) / splines.SAMPLES), np.eye(width))
    blocks = np.einsum("st,sab->satb", np.eye(samples), curvature).reshape(samples * width, -1)
    matrix = basis.T @ blocks @ basis
    for order, weights in penalties.items():
        differences = np.kron(np.diff(np.eye(count), order, axis=0), np.eye(width))
        matrix += differences.T @ (weights.reshape(-1, 1) * differences)
    dense = np.linalg.solve(matrix, basis.T @ pull.ravel() + (penalties[0] * anchors).ravel())

    coefficients = splines.fit(curvature, pull, penalties, anchors)
    np.testing.assert_allclose(coefficients.ravel(), dense, atol=1e-9)
    np.testing.assert_allclose(splines.at_samples(coefficients).ravel(), basis @ dense, atol=1e-9)
