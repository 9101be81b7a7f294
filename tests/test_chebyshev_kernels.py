"""The Chebyshev kernels against a literal transcription, and at the edges of the cube."""

import itertools
import tracemalloc
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsvr_ref import SVR, NovelTSVR, Scaled
from tsvr_ref.kernels import Chebyshev, Gaussian, ModifiedChebyshev, UnifiedChebyshev
from tsvr_ref.kernels.recurrence import factors, polynomials

KERNELS = [Chebyshev(), Chebyshev(kind=2), ModifiedChebyshev(), UnifiedChebyshev(a=1.5)]
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)


def rows(n, d, seed=0):
    return np.random.RandomState(seed).uniform(-1, 1, (n, d))


def literal_series(A, B, order, a):
    """Run the recurrence on each row as it is written: np.dot is whichever product fits."""

    def features(x):
        P = [1.0, a * x]
        for _ in range(order):
            P.append(2 * np.dot(x, P[-1]) - P[-2])
        return np.hstack(P[: order + 1])

    return np.array([features(x) for x in A]) @ np.array([features(z) for z in B]).T


def assert_kernels_are_their_formulas(A, B, order, a, margin):
    root = np.sqrt(A.shape[1] + margin - A @ B.T)
    T, U, P = (literal_series(A, B, order, value) for value in (1, 2, a))
    for kernel, expected in [
        (Chebyshev(order, 1, margin), T / root),
        (Chebyshev(order, 2, margin), U * root),
        (ModifiedChebyshev(order, 3), T * np.exp(-np.sum((A[:, None] - B) ** 2, axis=2) / 9)),
        (UnifiedChebyshev(order, a, margin, scale=0.3), 0.3 * P / root),
    ]:
        assert np.abs(kernel(A, B) - expected).max() <= 1e-12 * np.abs(expected).max()


@given(st.integers(0, 9), st.integers(1, 30), st.floats(-3, 3), st.sampled_from([0, 0.1, 5]))
def test_each_kernel_is_its_formula(order, d, a, margin):
    assert_kernels_are_their_formulas(rows(6, d), rows(4, d, seed=1), order, a, margin)


@pytest.mark.parametrize(("n", "m"), [(301, 203), (17, 2100), (1, 1), (2100, 5)])
@pytest.mark.parametrize("d", [2, 11])
def test_blocks_of_rows_join_up(n, m, d):
    assert_kernels_are_their_formulas(rows(n, d), rows(m, d, seed=1), 6, 0.5, 0.1)


def test_one_column_gives_the_ordinary_polynomials():
    x = rows(8, 1)
    T = np.polynomial.chebyshev.chebvander(x[:, 0], 7)
    assert Chebyshev(7, margin=0)(x, x) == pytest.approx(T @ T.T / np.sqrt(1 - x @ x.T))


def test_a_vector_s_polynomial_is_that_of_its_length():
    X = rows(5, 4)
    length = np.linalg.norm(X, axis=1)
    p = factors(length**2, 7, 0.6)
    assert p[::2] == pytest.approx(polynomials(length, 7, 0.6)[::2])
    assert p[1::2] * length == pytest.approx(polynomials(length, 7, 0.6)[1::2])


@given(st.integers(0, 9), st.integers(1, 12))
def test_unified_kernel_at_a_equal_1_is_the_first_kind(order, d):
    X = rows(5, d)
    assert np.array_equal(UnifiedChebyshev(order, 1)(X, X), Chebyshev(order)(X, X))


def test_first_kind_s_weight_is_a_sum_of_powers_with_positive_coefficients():
    X = rows(6, 3)
    terms = (comb(2 * j, j) / 4**j * (X @ X.T / 3.5) ** j for j in range(200))
    assert Chebyshev(0, margin=0.5)(X, X) == pytest.approx(sum(terms) / 3.5**0.5)


@given(st.integers(0, 9), st.integers(1, 8), st.floats(-10, 10), st.sampled_from([0, 1e-6, 1]))
def test_unified_kernel_is_semidefinite_for_every_a(order, d, a, margin):
    K = UnifiedChebyshev(order, a, margin)(rows(25, d), rows(25, d))
    unit = K.diagonal() ** -0.5  # so that one huge row cannot hide a negative eigenvalue
    assert np.linalg.eigvalsh(unit * K * unit[:, None])[0] > -1e-12


def test_second_kind_is_indefinite_on_two_points():
    X, kernel = [[0.5], [0.9]], Chebyshev(1, kind=2, margin=0)
    assert np.linalg.eigvalsh(kernel(X, X)) == pytest.approx([-0.287, 3.867], abs=5e-4)
    with pytest.raises(ValueError, match="not convex"):
        SVR(kernel=kernel).fit(X, [0, 1])
    assert NovelTSVR(kernel=kernel).fit(X, [0, 1]).certificate().ok


@every_kernel
@pytest.mark.parametrize("d", [1, 2, 5])
def test_corners_are_finite_by_default(kernel, d):
    corners = list(itertools.product([-1, 1], repeat=d))
    assert np.isfinite(kernel(corners, corners)).all()


@pytest.mark.parametrize("margin", [0, 1e-30])
def test_without_a_margin_a_corner_is_an_error_or_a_zero(margin):
    corner = [[1, -1, 1]]
    for kernel in (Chebyshev(margin=margin), UnifiedChebyshev(margin=margin)):
        with pytest.raises(ValueError, match=r"corner.*larger margin"):
            kernel(corner, corner)
        assert np.isfinite(kernel(corner, [[1, 1, 1]])).all()
    assert Chebyshev(kind=2, margin=margin)(corner, corner) == 0


@every_kernel
def test_outside_the_cube_is_refused_with_the_remedy(kernel):
    inside, outside = [[0, 0]], [[0, 0], [0.5, -1.001]]
    for pair in [(inside, outside), (outside, inside)]:
        with pytest.raises(ValueError, match=r"column 1 holds -1.001.*range=\(-1, 1\), clip=True"):
            kernel(*pair)


@every_kernel
def test_another_scaler_s_rounding_is_forgiven(kernel):
    over = np.array([[1 + 1e-15, -1 - 1e-12]])
    assert np.array_equal(kernel(over, over), kernel([[1, -1]], [[1, -1]]))
    assert over[0, 0] > 1


@every_kernel
def test_clipping_keeps_unseen_rows_inside(kernel):
    X, y = np.arange(10.0)[:, None], np.arange(10.0) ** 2
    clipped, plain = (Scaled(NovelTSVR(kernel=kernel), (-1, 1), c).fit(X, y) for c in (True, False))
    assert clipped.predict([[-50], [1e9]]) == pytest.approx(plain.predict([[0], [9]]))
    with pytest.raises(ValueError, match="clip=True"):
        plain.predict([[9.1]])


@pytest.mark.parametrize(
    "kernel",
    [
        Chebyshev(60),
        Chebyshev(1000, kind=2),
        ModifiedChebyshev(1000),
        UnifiedChebyshev(3, a=1e100),
        UnifiedChebyshev(3, scale=1e100),
    ],
    ids=repr,
)
def test_overflow_is_an_error_in_words(kernel):
    with pytest.raises(ValueError, match=r"exceeds 1e\+100.*lower order"):
        kernel(rows(3, 60), rows(3, 60))


def test_modified_kernel_of_order_zero_is_the_gaussian():
    X = rows(5, 3)
    assert np.array_equal(ModifiedChebyshev(0, 0.7)(X, X), Gaussian(0.7)(X, X))


@every_kernel
def test_a_left_out_order_falls_as_the_columns_grow(kernel):
    corners = [np.sign(rows(9, d)) for d in (1, 4, 60)]
    assert [kernel.for_data(X).order for X in corners] == [3, 1, 0]


def test_memory_does_not_grow_with_the_order_times_the_rows():
    X = rows(30_000, 1)
    tracemalloc.start()
    K = Chebyshev(1000)(X, X[:20])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1001 * X.nbytes / 3
    assert K[-2:] == pytest.approx(Chebyshev(1000)(X[-2:], X[:20]))
