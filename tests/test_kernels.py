"""Every kernel against its formula, on awkward inputs, and inside the models."""

import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, grid_search
from tsvr_ref.experiments import load
from tsvr_ref.kernels import (
    Chebyshev,
    Gaussian,
    ModifiedChebyshev,
    Polynomial,
    Sigmoid,
    UnifiedChebyshev,
    Wavelet,
)
from tsvr_ref.selection import make_folds

SEMIDEFINITE = [
    Gaussian(0.7),
    Polynomial(3, 2),
    Wavelet(0.6),
    Chebyshev(4),
    ModifiedChebyshev(3, 0.8),
    UnifiedChebyshev(5, 1.6),
    UnifiedChebyshev(4, -0.7, margin=1, scale=0.3),
]
INDEFINITE = [Sigmoid(2, -1), Chebyshev(3, kind=2)]
KERNELS = SEMIDEFINITE + INDEFINITE
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)

coordinates = st.one_of(st.sampled_from([-1.0, 0.0, 1.0]), st.floats(-1, 1))
cubes = arrays(float, st.tuples(st.integers(1, 12), st.integers(1, 12)), elements=coordinates)


def rows(n, d, seed=0):
    return np.random.RandomState(seed).uniform(-1, 1, (n, d))


def formula(k, A, B):
    """The four kernels that are not Chebyshev's, as printed."""
    difference = A[:, None] - B
    with np.errstate(over="ignore"):
        if isinstance(k, Gaussian):
            return np.exp(-np.sum((difference / k.width) ** 2, axis=2))
        if isinstance(k, Wavelet):
            u = difference / k.a
            return np.prod(np.cos(1.75 * u) * np.exp(-(u**2) / 2), axis=2)
    if isinstance(k, Polynomial):
        return ((A @ B.T + 1) / k.beta) ** k.degree
    A, B = ((rows - (k.origin or 0)) / (k.width or 1) for rows in (A, B))
    return np.tanh(k.a * A @ B.T + k.r)


@pytest.mark.parametrize(
    "kernel",
    [Gaussian(0.7), Wavelet(1.3), Sigmoid(0.4, -1), *(Polynomial(n, 2.5) for n in range(1, 9))],
    ids=repr,
)
@pytest.mark.parametrize("d", [1, 4])
def test_is_its_printed_formula(kernel, d):
    A, B = 2 * rows(9, d), 2 * rows(5, d, seed=1)
    assert kernel(A, B) == pytest.approx(formula(kernel, A, B), rel=1e-12, abs=1e-14)


@pytest.mark.parametrize("width", [(0.5, 3, np.inf), (1e-3, 1e3, 1)])
def test_each_column_may_have_its_own_width(width):
    A = rows(9, 3)
    B = A[:5] + 1e-3 * rows(5, 3, seed=1)
    for kernel in (
        Gaussian(np.array(width)),
        Wavelet(list(width)),
        Sigmoid(1, 0, (1, 0, -2), width),
    ):
        assert kernel(A, B) == pytest.approx(formula(kernel, A, B), rel=1e-11, abs=1e-14)
        assert len({kernel, dataclasses.replace(kernel)}) == 1
        with pytest.raises(ValueError, match="3 entries, but the inputs have 1 columns"):
            kernel(A[:, :1], B[:, :1])


def test_a_left_out_width_is_root_d_times_the_deviation():
    X = rows(20, 3) * [1, 10, 100]
    assert Gaussian().for_data(X).width == pytest.approx(3**0.5 * X.std(axis=0))
    assert np.array_equal(Gaussian()(X[:2], X), Gaussian().for_data(X)(X[:2], X))
    assert Gaussian()([[0], [2]], [[1]]) == pytest.approx(np.exp(-1))  # no spread: a width of 1


@every_kernel
def test_what_is_given_is_kept_whatever_the_data(kernel):
    assert kernel.for_data(rows(9, 12)) is kernel


@pytest.mark.parametrize("family", [Gaussian, Wavelet, Sigmoid])
def test_a_default_fit_ignores_units_and_columns_that_do_not_vary(family):
    X, new = rows(30, 3), rows(8, 3, seed=1)
    y = np.sin(3 * X[:, 0]) + X[:, 1]

    def predict(X, new):
        return NovelTSVR(kernel=family()).fit(X, y).predict(new)

    units, offsets = np.array([1e-180, 1, 1e80]), np.array([0, 1.7e6, -3e80])
    assert predict(X * units + offsets, new * units + offsets) == pytest.approx(predict(X, new))
    flat = np.column_stack([np.zeros(30), np.full(30, 1e9), np.resize([0.3, 0.1 + 0.2], 30)])
    assert predict(np.c_[X, flat], np.c_[new, 7 * new]) == pytest.approx(predict(X, new))


@pytest.mark.parametrize(
    "name, least", [("auto-mpg", 0.85), ("auto-price", 0.7), ("triazines", 0.1)]
)
def test_the_defaults_are_useful_on_real_data(data_dir, name, least):
    X, y = load(name, data_dir)
    models = [NovelTSVR(kernel=family()) for family in (Gaussian, Wavelet, Sigmoid)] + [
        Scaled(NovelTSVR(kernel=kernel), (-1, 1), clip=True)
        for kernel in (Chebyshev(), Chebyshev(kind=2), ModifiedChebyshev())
    ]
    for model in models:
        predicted = np.empty(len(y))
        for train, test in make_folds(len(y)):
            predicted[test] = model.fit(X[train], y[train]).predict(X[test])
        assert 1 - np.mean((predicted - y) ** 2) / y.var() > least, model


def test_agrees_with_scikit_learn_as_the_error_message_promises():
    pairwise = pytest.importorskip("sklearn.metrics.pairwise")
    A, B = rows(6, 3), rows(4, 3, seed=1)
    assert Gaussian(0.3**-0.5)(A, B) == pytest.approx(pairwise.rbf_kernel(A, B, gamma=0.3))
    assert Sigmoid(a=0.3, r=2)(A, B) == pytest.approx(pairwise.sigmoid_kernel(A, B, 0.3, 2))
    assert Polynomial(4)(A, B) == pytest.approx(pairwise.polynomial_kernel(A, B, 4, 1, 1))


@pytest.mark.parametrize("family", [Gaussian, Wavelet])
@pytest.mark.parametrize("offset", [0, 1e4, 1e9, -1e15])
@pytest.mark.parametrize("width", [1e-100, 1e-9, 1e-3, 0.03, 1, 1e9, 1e100])
def test_far_offsets_and_extreme_widths_lose_no_digits(family, offset, width):
    # Each row has a neighbour about a width away, however far apart the pairs are.
    A = offset + np.vstack([rows(6, 2), rows(6, 2) + min(width, 1) * rows(6, 2, seed=1)])
    K = family(width)(A, A)
    assert pytest.approx(formula(family(width), A, A), rel=0, abs=1e-11) == K


@pytest.mark.parametrize("family", [Gaussian, Wavelet])
@pytest.mark.parametrize("width", [1e-100, 1])
def test_the_largest_inputs_are_simply_far_away(family, width):
    far, near = np.array([[1e100, 0], [-1e100, 1e100]]), np.zeros((3, 2))
    assert np.array_equal(family(width)(far, far), np.eye(2))
    assert not family(width)(far, near).any() and not family(width)(near, far).any()


def test_a_huge_argument_saturates_the_sigmoid_and_is_refused_by_the_polynomial():
    X = np.array([[1e100], [-1e100]])
    assert np.array_equal(Sigmoid(a=1e100)(X, X), [[1, -1], [-1, 1]])
    for kernel in (Polynomial(1), Polynomial(3), Polynomial(1000, 1e-100)):
        with pytest.raises(ValueError, match=r"exceeds 1e\+100.*Scaled"):
            kernel(X, X)


@pytest.mark.parametrize("kernel", SEMIDEFINITE, ids=repr)
@given(X=cubes)
def test_is_positive_semidefinite(kernel, X):
    eigenvalues = np.linalg.eigvalsh(kernel(X, X))
    assert eigenvalues[0] >= -1e-12 * eigenvalues[-1]


@every_kernel
def test_a_value_depends_on_its_two_rows_alone(kernel):
    A, B = rows(7, 3), rows(5, 3, seed=1)
    K = kernel(A, B)
    assert pytest.approx(K) == kernel(B, A).T
    assert np.block([[kernel([x], [z]) for z in B] for x in A]) == pytest.approx(K)


@every_kernel
def test_takes_any_array_of_numbers_and_changes_none(kernel):
    X = np.array([[1, 0], [-1, 1], [0, 0]])
    frozen = X.astype(float)
    frozen.flags.writeable = False
    expected = kernel(frozen, frozen)
    for data in (X, X.tolist(), X.astype("f4"), np.asfortranarray(frozen)):
        K = kernel(data, data)
        assert K.dtype == float and np.array_equal(K, expected)


@every_kernel
@pytest.mark.parametrize(
    ("A", "message"),
    [
        ([0.1, 0.2], "2-D"),
        ([[0.1]], "1 columns"),
        (np.zeros((0, 2)), "0 sample"),
        ([[0.1, np.nan]], "missing value"),
        ([[0.1, np.inf]], "value inf"),
        ([[0.1, "a"]], "text"),
    ],
)
def test_says_what_is_wrong_with_its_input(kernel, A, message):
    with pytest.raises(ValueError, match=message):
        kernel(A, [[0.0, 0.0]])


@every_kernel
def test_is_a_frozen_record_that_checks_every_field(kernel):
    assert pickle.loads(pickle.dumps(kernel)) == kernel == eval(repr(kernel))
    assert len({kernel, dataclasses.replace(kernel)}) == 1
    for name, value in dataclasses.asdict(kernel).items():
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(kernel, name, value)
        assert repr(dataclasses.replace(kernel, **{name: np.array(value)[()]})) == repr(kernel)
        for bad in (np.nan, np.inf, "1", True, [np.nan], [], ["1"], np.ones((2, 2)), 1j):
            with pytest.raises(ValueError, match=f"^{name} must"):
                dataclasses.replace(kernel, **{name: bad})


@pytest.mark.parametrize(
    ("family", "name", "values"),
    [
        (Gaussian, "width", [0, -1, 1e-101, [1, 0]]),
        (Wavelet, "a", [0, -1]),
        (Polynomial, "degree", [0, 2.5, 1001]),
        (Polynomial, "beta", [0, -1]),
        (Chebyshev, "order", [-1, 2.0, 10**9]),
        (Chebyshev, "kind", [0, 3, 1.5]),
        (Chebyshev, "margin", [-1e-9]),
        (ModifiedChebyshev, "width", [0]),
        (UnifiedChebyshev, "margin", [-1]),
        (UnifiedChebyshev, "scale", [0, -1]),
    ],
)
def test_refuses_a_field_out_of_range(family, name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must"):
            family(**{name: value})


@every_kernel
@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_fits_and_is_searched_unless_svr_meets_an_indefinite_matrix(kernel, model):
    X = 100 + 30 * rows(30, 2)
    y = (X[:, 0] - X[:, 1]) / 30
    ridge = {"ridge": 1e-7} if model is TSVR else {}
    scaled = Scaled(model(kernel=kernel, **ridge), range=(-1, 1), clip=True)
    if model is SVR and kernel in INDEFINITE:
        with pytest.raises(ValueError, match=r"positive semi-definite.*NovelTSVR"):
            scaled.fit(X, y)
        return
    name, value = next(iter(dataclasses.asdict(kernel).items()))
    search = grid_search(scaled, {f"kernel__{name}": [value, value + 1]}, X, y, folds=3)
    assert search.scores[0] != search.scores[1] and search.best_score < y.std()
    assert search.best_model.certificate().ok
    assert np.isfinite(search.best_model.predict(10 * X)).all()
