"""The factorisations, on sizes and spectra that reach each route."""

import numpy as np
import pytest

from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import EPS, Dense, LowRank, centre, gram, whiten


def kernel_matrix(n, d, width):
    X = np.random.RandomState(0).rand(n, d)
    return Gaussian(width)(X, X)


MATRICES = {
    "tall": np.random.RandomState(0).rand(500, 70),
    "wide": np.random.RandomState(0).rand(20, 300),
    "full-rank kernel": kernel_matrix(300, 6, 0.5),
    "low-rank kernel": kernel_matrix(600, 2, 1.0),
    "rank 33, then zeros": np.random.RandomState(0).rand(600, 600) * (np.arange(600) < 33),
    "rank 40": np.random.RandomState(0).rand(600, 40).repeat(15, axis=1),
    "constant": np.ones((300, 300)),
    "huge and dependent": np.random.RandomState(0).rand(40, 3).repeat(2, axis=1) * 1e8,
}


@pytest.mark.parametrize("ridge", [1.0, 1e-7])
@pytest.mark.parametrize("name", MATRICES)
def test_whiten_gives_the_hat_matrix_of_an_svd(name, ridge):
    A, mean = centre(MATRICES[name])
    Z, W = whiten(A, ridge, mean)
    U, s, _ = np.linalg.svd(A, full_matrices=False)
    s[s < 1e-14 * s[0]] = 0
    # Rounding A itself gives it singular values near EPS s[0], and the hat matrix feels them.
    blur = (EPS * s[0]) ** 2 / ridge
    np.testing.assert_allclose(Z @ Z.T, U * (s**2 / (s**2 + ridge)) @ U.T, atol=1e-9 + 4 * blur)
    np.testing.assert_allclose(A @ W, Z, atol=1e-9 + 4 * blur**0.5)


def test_a_smooth_kernel_gets_a_narrow_factor():
    A, mean = centre(MATRICES["low-rank kernel"])
    assert isinstance(gram(whiten(A, 1.0, mean)[0]), LowRank)


@pytest.mark.parametrize("model", [NovelTSVR, TSVR])
@pytest.mark.parametrize("width", [0.3, 1.0, 30.0])
def test_a_narrow_factor_passes_against_the_true_kernel_matrix(model, width):
    random = np.random.RandomState(1)
    X = random.rand(700, 2)
    y = np.sin(6 * X[:, 0]) + random.normal(0, 0.2, 700)
    assert model(kernel=Gaussian(width)).fit(X, y).certificate().ok


@pytest.mark.parametrize("rows", [2, 9])
@pytest.mark.parametrize("columns", [(), (2,)])
def test_both_operators_solve_a_shifted_block(rows, columns):
    random = np.random.RandomState(0)
    Z, block = random.normal(size=(12, 3)), random.permutation(12)[:rows]
    rhs = random.normal(size=(rows, *columns))
    for shift in (0.3, random.uniform(0.1, 2, rows)):
        system = Z[block] @ Z[block].T + shift * np.eye(rows)
        for Q in (Dense(Z @ Z.T), LowRank(Z)):
            np.testing.assert_allclose(system @ Q.solve(block, shift, rhs), rhs, atol=1e-12)
            np.testing.assert_allclose(Q.toarray(), Z @ Z.T)
