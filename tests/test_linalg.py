"""The factorisations, on sizes and spectra that reach each route."""

import numpy as np
import pytest

from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.equations import Matrices
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import EPS, Dense, Factored, LowRank, centre, gram, leave_one_out_errors
from tsvr_ref.linalg.whiten import whiten


def kernel_matrix(n, d, width):
    X = np.random.RandomState(0).rand(n, d)
    return Gaussian(width)(X, X)


MATRICES = {
    "tall": np.random.RandomState(0).rand(500, 70),
    "wide": np.random.RandomState(0).rand(20, 300),
    "full-rank kernel": kernel_matrix(300, 6, 0.5),
    "kernel with a few large singular values": kernel_matrix(400, 8, 1.5),
    "low-rank kernel": kernel_matrix(600, 2, 1.0),
    "rank 33, then zeros": np.random.RandomState(0).rand(600, 600) * (np.arange(600) < 33),
    "rank 40": np.random.RandomState(0).rand(600, 40).repeat(15, axis=1),
    "constant": np.ones((300, 300)),
    "huge and dependent": np.random.RandomState(0).rand(40, 3).repeat(2, axis=1) * 1e8,
}


@pytest.mark.parametrize("ridge", [1.0, 1e-6, 1e-7])
@pytest.mark.parametrize("name", MATRICES)
def test_whiten_gives_the_hat_matrix_of_an_svd(name, ridge):
    A, mean = centre(MATRICES[name])
    Z, W, _ = whiten(A, ridge, mean)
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
    assert (
        model(kernel=Gaussian(width), ridge=1e-7 if model is TSVR else 1).fit(X, y).certificate().ok
    )


@pytest.mark.parametrize("rows", [2, 9])
@pytest.mark.parametrize("columns", [(), (2,)])
def test_both_operators_solve_a_shifted_block(rows, columns):
    random = np.random.RandomState(0)
    Z, block = random.normal(size=(12, 3)), random.permutation(12)[:rows]
    rhs = random.normal(size=(rows, *columns))
    for shift in (0.3, 1e-3):
        system = Z[block] @ Z[block].T + shift * np.eye(rows)
        for Q in (Dense(Z @ Z.T), LowRank(Z)):
            np.testing.assert_allclose(system @ Q.solve(block, shift, rhs), rhs, atol=1e-12)
            np.testing.assert_allclose(Q.toarray(), Z @ Z.T)


@pytest.mark.parametrize("name", ["tall", "wide", "low-rank kernel", "constant"])
def test_factored_offers_the_plain_matrices_from_either_side(name):
    random, A = np.random.RandomState(0), MATRICES[name] + 2
    plain, factored = Matrices(A, 0.5), Factored(A, 0.5)
    for part in ["I", "G", "M", "N", "N_inv_Gt", "N_inv_M", "H"]:
        expected, ours = getattr(plain, part), getattr(factored, part)
        left, right = (random.normal(size=(2, 3, size)) for size in expected.shape)
        for product, truth in [
            (ours @ right[0, 0], expected @ right[0, 0]),
            (ours @ right[0].T, expected @ right[0].T),
            (left @ ours, left @ expected),
            (ours @ right, right @ expected.T),  # a table of vectors
        ]:
            np.testing.assert_allclose(product, truth, atol=1e-6 * np.abs(truth).max() + 1e-9)


def test_expressions_of_implicit_matrices_are_those_of_arrays():
    A, d = MATRICES["tall"][:9, :3], np.diag(np.arange(9.0))

    def expressions(m):
        return [
            m.H + m.I / 4,
            d - 2 * m.H,
            -m.H + d,
            (m.G @ m.N_inv_M).T - 3 * m.N_inv_Gt,
            m.H * np.arange(9),
        ]

    for ours, expected in zip(expressions(Factored(A)), expressions(Matrices(A)), strict=True):
        np.testing.assert_allclose(np.asarray(ours), expected, atol=1e-12)
    with pytest.raises(ValueError, match="too large to write out"):
        np.asarray(Factored(np.ones((20_000, 1))).H)


def test_leave_one_out_errors_are_those_of_refits():
    A, y, ridges = MATRICES["wide"][:8, :11], np.arange(8.0) ** 2, np.array([1e-6, 0.3])
    errors = leave_one_out_errors(A, y, ridges)
    for i, j in np.ndindex(errors.shape):
        u = Matrices(np.delete(A, i, 0), ridges[j]).N_inv_Gt @ np.delete(y, i)
        assert errors[i, j] == pytest.approx(y[i] - np.append(A[i], 1) @ u, rel=1e-5)


def test_preconditioning_saves_the_second_pass_and_loses_no_accuracy(monkeypatch):
    monkeypatch.setattr("tsvr_ref.linalg.whiten._by_cholesky", None)
    A, mean = centre(MATRICES["kernel with a few large singular values"])
    Z, W, _ = whiten(A, 1e-6, mean)
    np.testing.assert_allclose(Z.T @ Z + 1e-6 * W.T @ W, np.eye(len(W)), atol=1e-10)
