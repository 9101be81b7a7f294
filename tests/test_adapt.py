"""adapt_chebyshev: its criterion against refitting, its choice, and awkward data."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled
from tsvr_ref.kernels import Chebyshev, UnifiedChebyshev
from tsvr_ref.linalg import leave_one_out_errors
from tsvr_ref.plots import plot_search
from tsvr_ref.qp import Newton
from tsvr_ref.selection import adapt
from tsvr_ref.selection.adapt import adapt_chebyshev


def wave(rows=30, seed=0):
    random = np.random.RandomState(seed)
    X = random.uniform(10, 20, (rows, 1))
    return X, np.sin(X[:, 0]) + 0.1 * random.normal(size=rows)


def by_refitting(A, y):
    """Each row's error in the ridge fit to the other rows, by least squares on [A e; I 0]."""
    errors, p = [], A.shape[1]
    G, t = np.block([[A, np.ones((len(y), 1))], [np.eye(p, p + 1)]]), np.append(y, np.zeros(p))
    for i in range(len(y)):
        u = np.linalg.lstsq(np.delete(G, i, axis=0), np.delete(t, i), rcond=None)[0]
        errors.append(y[i] - A[i] @ u[:-1] - u[-1])
    return np.array(errors)


@given(st.integers(3, 16), st.integers(1, 6), st.integers(0, 8), st.sampled_from([1, 2]))
def test_the_closed_form_is_what_refitting_gives(n, d, order, kind):
    random = np.random.RandomState(n)
    X, y = random.uniform(-1, 1, (n, d)), random.normal(size=n)
    K = Chebyshev(order, kind, margin=1)(X, X)
    scales = adapt.SIZES[::8] / K.diagonal().mean()
    for scale, errors in zip(scales, leave_one_out_errors(K, y, scales**-2).T, strict=True):
        expected = by_refitting(scale * K, y)
        assert np.abs(errors - expected).max() < 1e-6 * np.abs(expected).max()


@pytest.mark.parametrize("rows", [25, 14])
def test_the_score_belongs_to_the_model_handed_back(rows, monkeypatch):
    monkeypatch.setattr(adapt, "CENTRES", 20)
    X, y = wave(rows)
    found = adapt_chebyshev(X, y)
    twin = found.best_model.model_
    assert twin.kernel == found.kernel and len(twin.down_.w) == min(rows, 20)
    assert found.wrap(TSVR()).model.n_centers == twin.n_centers
    assert found.wrap(TSVR(n_centers=7)).model.n_centers == 7
    errors = by_refitting(twin.features(twin.X_), y)
    assert found.best_score == pytest.approx(np.sqrt(np.mean(errors**2)))
    at = found.grid["order"].index(found.kernel.order), found.grid["a"].index(found.kernel.a)
    assert found.fold_scores[at] == pytest.approx(np.abs(errors))
    assert found.scores[at] == found.best_score == found.scores.min()


def test_the_surface_is_each_candidate_at_its_best_scale():
    X, y = wave(10)
    found = adapt_chebyshev(X, y, orders=iter([4, 1, 2]), coefficients=np.array([3, -1]), margin=2)
    assert found.grid == {"order": [4, 1, 2], "a": [3, -1]} and found.kernel.margin == 2
    cube = found.best_model.scale(X)
    for (i, j), score in np.ndenumerate(found.scores):
        K = UnifiedChebyshev(found.grid["order"][i], found.grid["a"][j], 2)(cube, cube)
        errors = [by_refitting(size * K / K.diagonal().mean(), y) for size in adapt.SIZES]
        assert score == pytest.approx(np.sqrt(np.mean(np.square(errors), axis=1)).min())


def test_only_the_winner_costs_a_qp(monkeypatch):
    solved, require = [], Newton.require
    monkeypatch.setattr(Newton, "require", lambda *args: solved.append(1) or require(*args))
    adapt_chebyshev(*wave())
    assert len(solved) == 2


def test_a_wigglier_function_gets_a_higher_order():
    random = np.random.RandomState(0)
    x, noise = np.linspace(-1, 1, 60), 0.1 * random.normal(size=60)
    line, wiggle = (adapt_chebyshev(x[:, None], f + noise) for f in (x, np.sin(9 * x)))
    assert line.kernel.order <= 2 and wiggle.kernel.order >= 6


@pytest.mark.parametrize("model", [NovelTSVR(), TSVR(ridge=1), SVR()], ids=repr)
def test_the_models_take_raw_rows_and_beat_the_noise(model):
    X, y = wave(60)
    found, new = adapt_chebyshev(X, y), np.linspace(X.min(), X.max(), 100)
    for fitted in (pickle.loads(pickle.dumps(found)).best_model, found.wrap(model).fit(X, y)):
        assert np.sqrt(np.mean((fitted.predict(new[:, None]) - np.sin(new)) ** 2)) < 0.1
        assert np.isfinite(fitted.predict([[-1e6]])) and fitted.certificate().ok
    assert model.kernel is None


def test_misuse_is_refused():
    X, y = wave()
    found = adapt_chebyshev(X, y)
    with pytest.raises(ValueError, match=r"needs inputs in \[-1, 1\]"):
        NovelTSVR(kernel=found.kernel).fit(X, y)
    for model in (Scaled(NovelTSVR()), NovelTSVR, None):
        with pytest.raises(ValueError, match="bare NovelTSVR"):
            found.wrap(model)


@pytest.mark.parametrize(("unit", "offset"), [(1e-80, 0), (1e80, 0), (3, 1e6)])
def test_units_and_the_order_of_rows_change_nothing(unit, offset):
    X, y = wave()
    found, moved = adapt_chebyshev(X, y), unit * X + offset
    other = adapt_chebyshev(moved[::-1], (unit * y + offset)[::-1])
    assert replace(other.kernel, scale=found.kernel.scale) == found.kernel
    assert other.scores / unit == pytest.approx(found.scores)
    predicted = (other.best_model.predict(moved) - offset) / unit
    assert predicted == pytest.approx(found.best_model.predict(X))


@pytest.mark.parametrize("level", [0, 0.1, -1e90])
def test_a_constant_target_gets_the_simplest_kernel(level):
    X, _ = wave()
    found = adapt_chebyshev(X, np.full(len(X), level))
    assert found.kernel.order == 0 and not found.scores.any()
    assert found.best_model.predict(X) == pytest.approx(level)


def test_constant_inputs_predict_the_mean():
    y = wave()[1]
    found = adapt_chebyshev(np.ones((len(y), 3)), y)
    assert found.kernel.order == 0
    assert found.scores == pytest.approx(y.std() * len(y) / (len(y) - 1))


@pytest.mark.parametrize(
    "change",
    [
        lambda X, y: (X[:3], y[:3]),
        lambda X, y: (np.column_stack([X, np.ones(len(X)), X]), y),
        lambda X, y: (np.tile(X[:4], (5, 1)), y[:20]),
        lambda X, y: (np.sign(np.random.RandomState(0).randn(len(y), 500)), y),
        lambda X, y: (np.vstack([X[1:], [1e12]]), np.append(1e9, y[1:])),
        lambda X, y: (X.round().astype(int).tolist(), (y > 0).tolist()),
    ],
    ids=["three rows", "idle columns", "repeats", "500 corners", "outliers", "lists"],
)
def test_awkward_data_gives_a_certified_model(change):
    found = adapt_chebyshev(*change(*wave()))
    assert np.isfinite(found.scores).all() and found.best_model.certificate().ok


def test_a_frame_s_columns_are_remembered():
    pandas, (X, y) = pytest.importorskip("pandas"), wave()
    frame = pandas.DataFrame({"t": X[:, 0], "odd": np.arange(len(y)) % 2 == 1})
    found = adapt_chebyshev(frame, pandas.Series(y))
    assert found.kernel == adapt_chebyshev(frame.to_numpy(float), y).kernel
    with pytest.raises(ValueError, match="columns"):
        found.best_model.predict(frame[["odd", "t"]])


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        (*wave(2), {}, "at least 3 rows"),
        (*wave(10_001), {}, "at most 10,000 rows.*subset"),
        (wave()[0], wave(5)[1], {}, "30 rows but y has 5"),
        (wave()[1], wave()[1], {}, "2-D"),
        ([[1], [2], [np.nan]], [1, 2, 3], {}, "missing value"),
        (*wave(), {"orders": 5}, "'orders' a list"),
        (*wave(), {"orders": [1.5]}, "order must be an integer"),
        (*wave(), {"coefficients": []}, "'coefficients' a list"),
        (*wave(), {"coefficients": [np.nan]}, "a must be a number"),
        (*wave(), {"margin": 0}, "larger margin"),
    ],
)
def test_bad_input_is_refused_in_words(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        adapt_chebyshev(X, y, **options)


def test_the_surface_is_drawn_like_any_search():
    found = adapt_chebyshev(*wave())
    ax = plot_search(found, "a", "order")
    assert np.array_equal(ax.images[0].get_array(), found.scores)
    assert "best_model" in repr(found)
    pytest.importorskip("matplotlib.pyplot").close(ax.figure)
