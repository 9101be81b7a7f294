"""A parameter left out follows the data, one that is given is used exactly, and a fit is fixed."""

import threading
from pathlib import Path

import numpy as np
import pytest
from strategies import ordinary
from test_stress import build

from tsvr_ref import SVR, TSVR, NovelTSVR
from tsvr_ref.equations import Matrices
from tsvr_ref.estimators import training_set
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds

X, y = ordinary(n=40).X, ordinary(n=40).y


@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_a_default_gaussian_fit_does_not_depend_on_the_columns_units(model):
    moved = X * [1e6, 1, 1e-5] + [1e9, -3, 0]
    plain, other = (model(kernel=Gaussian()).fit(A, y) for A in (X, moved))
    assert other.predict(moved) == pytest.approx(plain.predict(X), abs=1e-7)
    assert plain.kernel_.width == pytest.approx(3**0.5 * X.std(axis=0))
    assert plain.kernel == Gaussian()


def test_tsvr_chooses_a_ridge_that_does_well_in_refits_and_errs_on_the_large_side():
    model = TSVR(kernel=Gaussian()).fit(X, y)
    K = model.features(X)

    def error(ridge):
        fits = [Matrices(np.delete(K, i, 0), ridge).N_inv_Gt @ np.delete(y, i) for i in range(40)]
        return np.mean((y - np.sum(Matrices(K).G * fits, axis=1)) ** 2)

    errors = {power: error(model.ridge_ * 10.0**power) for power in np.arange(-4, 2.1, 0.5)}
    assert errors[0] <= 1.1 * min(errors.values())
    assert -1.5 <= min(errors, key=errors.get) <= 0
    assert model.ridge is None
    assert model.certificate().ok


def test_a_chosen_ridge_is_raised_until_float64_can_determine_the_fit():
    model, inputs, targets = build(TSVR, "sigmoid", 40, 1, {"tied x"}, 29)
    assert model.fit(inputs, targets).certificate().ok
    assert model.ridge_ > training_set.best_ridge(model.features(inputs), targets)


def test_a_sample_of_the_columns_chooses_much_the_same_ridge(monkeypatch):
    problem = ordinary(n=300)
    K = Gaussian()(problem.X, problem.X)
    whole = training_set.best_ridge(K, problem.y)
    monkeypatch.setattr(training_set, "MOST_COLUMNS", 30)
    assert 0.3 < training_set.best_ridge(K, problem.y) / whole < 3.3


def test_what_is_given_is_used_exactly():
    assert NovelTSVR(kernel=Gaussian()).fit(X, y).ridge_ == 1
    assert TSVR().fit(X, y).ridge_ == 0
    twin, svr = TSVR(kernel=Gaussian(3), ridge=1e-7).fit(X, y), SVR(2, 0.3).fit(X, y)
    assert (twin.kernel_, twin.ridge_, svr.c_, svr.epsilon_) == (Gaussian(3), 1e-7, 2, 0.3)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_svr_follows_the_unit_of_y(unit):
    plain, scaled = (SVR(kernel=Gaussian()).fit(X, k * y) for k in (1, unit))
    assert scaled.predict(X) / unit == pytest.approx(plain.predict(X), abs=1e-7)
    assert (plain.c_, plain.epsilon_) == pytest.approx((y.std(), y.std() / 10))
    assert plain.score(X, y) > 0.7


@pytest.mark.parametrize("name", [*BENCHMARKS[1:], "yacht", "airfoil", "power_plant"])
def test_on_raw_real_data_the_defaults_keep_up_with_scikit_learns_svr(name, data_dir, thorough):
    theirs = pytest.importorskip("sklearn.svm").SVR()
    if name in BENCHMARKS:
        inputs, targets = load(name, data_dir)
    else:
        table = np.loadtxt(Path(data_dir, "more", f"{name}.csv"), delimiter=",", skiprows=1)
        table = np.random.RandomState(0).permutation(table)[: 1500 if thorough else 400]
        inputs, targets = table[:, :-1], table[:, -1]
    scores = []
    for train, test in make_folds(len(targets)):
        A, t = ((v - v[train].mean(0)) / (v[train].std(0) + 1e-300) for v in (inputs, targets))
        A[:, np.ptp(inputs[train], axis=0) == 0] = 0
        twins = [m(kernel=Gaussian()).fit(inputs[train], targets[train]) for m in (NovelTSVR, TSVR)]
        ours = [twin.score(inputs[test], targets[test]) for twin in twins]
        scores.append([*ours, theirs.fit(A[train], t[train]).score(A[test], t[test])])
    novel, peng, peer = np.mean(scores, axis=0)
    assert min(novel, peng) > peer - 0.07


def test_no_centre_is_spent_on_a_copy():
    x = np.repeat(np.arange(8.0), [930] + [10] * 7)[:, None]
    model = NovelTSVR(kernel=Gaussian(1), ridge=1e-4, n_centers=20).fit(x, np.sin(x[:, 0]))
    assert sorted(x[model.center_rows_, 0]) == list(range(8))
    assert np.abs(model.predict(x) - np.sin(x[:, 0])).max() < 1e-5
    assert len(np.unique(x[model.clone(n_centers=5).fit(x, x[:, 0]).center_rows_])) == 5


class Bell:
    def __init__(self):
        self.widths = [1.0]

    def __call__(self, A, B):
        return Gaussian(self.widths[0])(A, B)


@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_editing_a_kernel_after_fit_changes_no_prediction(model):
    kernel = Bell()
    fitted = model(kernel=kernel).fit(X, y)
    before, kernel.widths[0] = fitted.predict(X), 5.0
    assert np.array_equal(fitted.predict(X), before)
    assert fitted.certificate().ok


def test_a_kernel_that_cannot_be_copied_still_fits():
    kernel = Bell()
    kernel.lock = threading.Lock()
    assert NovelTSVR(kernel=kernel).fit(X, y).certificate().ok
