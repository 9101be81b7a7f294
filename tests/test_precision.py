"""A fit that float64 cannot determine is refused, with a remedy that works. Others are not."""

import re

import numpy as np
import pytest
import referee
from strategies import ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, PrecisionError, Scaled
from tsvr_ref.estimators import training_set
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Chebyshev, Gaussian, Polynomial
from tsvr_ref.selection import make_folds

X, y, new = ordinary(n=16).X, ordinary(n=16).y, ordinary(1, n=6).X
twice = np.vstack([X[:8], X[:8]])  # each row twice, with different targets
nearly = np.column_stack([X[:, 0], X[:, 0] + 1e-13 * X[:, 1]])

ILL_POSED = {
    "the ridge is lost beside the kernel": (NovelTSVR(kernel=Polynomial(3)), X * [1e4, 1, 1]),
    "the error shows only at new points": (TSVR(kernel=Gaussian(1), ridge=1e-17), twice),
    "nearly equal columns": (TSVR(), nearly),
}


@pytest.mark.parametrize("model, inputs", ILL_POSED.values(), ids=ILL_POSED)
def test_a_refusal_names_a_ridge_that_gives_the_exact_answer(model, inputs, monkeypatch):
    points = np.vstack([inputs, (inputs + inputs[::-1]) / 2])
    with pytest.raises(PrecisionError, match=r"float64 cannot determine.*Scale the") as raised:
        model.fit(inputs, y)
    ridge = float(re.search(r"ridge to at least (\S+)\.$", str(raised.value))[1])
    mended = model.clone(ridge=ridge).fit(inputs, y)
    assert referee.error(mended, points) < 1e-4 * y.std()
    assert mended.certificate().ok

    # The refusal was needed: without it the answer is wrong, and the certificate says so.
    monkeypatch.setattr(training_set.TrainingSet, "refusals", lambda *_: [])
    wrong = model.clone().fit(inputs, y)
    assert referee.error(wrong, points) > 1e-4 * y.std()
    assert "error" in wrong.certificate().down.failed


def test_svr_is_refused_too():
    with pytest.raises(PrecisionError, match=r"float64 cannot determine.*lower c"):
        SVR(c=100, kernel=Polynomial(2)).fit(X * [1e4, 1, 1], y)


def test_a_refusal_leaves_a_fitted_model_as_it_was():
    model = NovelTSVR(kernel=Polynomial(3)).fit(X, y)
    before = model.predict(new)
    with pytest.raises(PrecisionError):
        model.fit(X * 1e4, y)
    assert np.array_equal(model.predict(new), before)


@pytest.mark.parametrize("model", [NovelTSVR(), TSVR(), SVR(), TSVR(kernel=Gaussian())], ids=repr)
@pytest.mark.parametrize(
    "change",
    [
        lambda A: A * [3e7, 1, 1] + [1.7e9, 0, 0],
        lambda A: A * [3e16, 1, 1] + [1.7e18, 0, 0],
        lambda A: np.column_stack([A, A[:, 0]]) * [1e7, 1, 1, 1e7],
        lambda A: np.column_stack([A[:, 0], A[:, 1] > 0, A[:, 1] <= 0]),
    ],
    ids=["seconds", "nanoseconds", "a large column twice", "every dummy"],
)
def test_well_posed_inputs_get_the_exact_answer(model, change):
    inputs = change(X)
    try:
        fitted = model.clone().fit(inputs, y)
    except PrecisionError:
        assert isinstance(model, SVR) and inputs.max() > 1e18  # no float64 a has A'a = w there
        return
    assert referee.error(fitted, change(new)) < 1e-6
    assert fitted.certificate().ok


def test_a_column_derived_from_another_counts_as_a_copy():
    celsius = X[:, :1] * 10
    both = np.column_stack([celsius, 1.8 * celsius + 32])
    assert TSVR().fit(both, y).predict(both) == pytest.approx(
        TSVR().fit(celsius, y).predict(celsius)
    )


def test_targets_that_vary_too_little_beside_epsilon_are_refused():
    with pytest.raises(PrecisionError, match="Rescale y"):
        NovelTSVR().fit(X, 1e-3 + 1e-14 * y)


def test_an_epsilon_far_beyond_the_targets_costs_no_digits():
    tiny = {"c1": 1e-9, "c2": 1e-9, "kernel": Gaussian(1), "ridge": 1e-9}
    far, near = (TSVR(epsilon1=e, epsilon2=e, **tiny).fit(X, 1e-9 * y) for e in (0.1, 0))
    assert far.down_.w == pytest.approx(near.down_.w, rel=1e-10, abs=0)
    assert far.certificate().ok


def test_the_known_wrong_answers_on_real_data_are_refused(data_dir):
    train = make_folds(186)[0][0]
    for model, name, rows in [
        (NovelTSVR(kernel=Polynomial(3)), "machine-cpu", slice(None)),
        (Scaled(NovelTSVR(kernel=Chebyshev(6)), (-1, 1), True), "triazines", train),
        (SVR(c=100, kernel=Polynomial(2)), "auto-price", slice(None)),
    ]:
        inputs, targets = load(name, data_dir)
        with pytest.raises(PrecisionError):
            model.fit(inputs[rows], targets[rows])


@pytest.mark.parametrize("name", BENCHMARKS)
def test_the_corners_of_the_papers_grid_and_raw_linear_fits_are_not_refused(name, data_dir):
    inputs, targets = load(name, data_dir)
    for width, c in [(2.0**power, c) for power in (-4, -1, 2, 9) for c in (0.125, 256)]:
        assert (
            Scaled(TSVR(c, c, kernel=Gaussian(width), ridge=1e-7))
            .fit(inputs, targets)
            .certificate()
        )
    for model in (NovelTSVR(), TSVR(), SVR(), SVR(c=100)):
        assert model.fit(inputs, targets).certificate()


def exact_or_refused(model, inputs, targets, points):
    try:
        model.fit(inputs, targets)
    except PrecisionError:
        return True
    return referee.error(model, points) <= 1e-4 * targets.std()


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("model", [SVR(c=1e6), NovelTSVR(ridge=1e-11)], ids=repr)
def test_clusters_many_widths_apart_lose_no_digits_in_the_kernel(model, columns):
    random = np.random.RandomState(1)
    inputs = np.repeat([0.0, 130], 10)[:, None] + 0.03 * random.randn(20, columns)
    points = np.vstack([inputs, np.full((1, columns), 0.7)])
    assert exact_or_refused(model.clone(kernel=Gaussian(1)), inputs, random.randn(20), points)


def test_the_space_between_outlying_rows_is_probed():
    random = np.random.RandomState(111)
    inputs, targets = random.rand(50, 4), random.randn(50)
    inputs[:5] *= 100
    middle = (inputs[[0]] + inputs[[3]]) / 2
    assert exact_or_refused(NovelTSVR(kernel=Polynomial(3)), inputs, targets, middle)


def test_svr_takes_two_timestamps_that_nearly_agree():
    start = 1.7e9 + 3600 * np.arange(16.0)
    inputs = np.column_stack([start, start + 60 * X[:, 0]])
    model = SVR().fit(inputs, y)
    assert referee.error(model, inputs) < 1e-4 * y.std()
    assert model.certificate().ok
