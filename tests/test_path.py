"""A path's predictions and failures are those of plain fits."""

from dataclasses import dataclass

import numpy as np
import pytest
from strategies import ordinary

from tsvr_ref import SVR, TSVR, NovelTSVR, PrecisionError
from tsvr_ref.estimators import path
from tsvr_ref.kernels import Gaussian, Polynomial
from tsvr_ref.qp import ConvergenceError, Newton

X, y, new = ordinary().X, ordinary().y, ordinary(1, n=7).X
C = np.array([30, 0.01, 0.3, 1e3, 1, 0.3])
LAYOUTS = {
    "every pair": {"c1": C[:, None, None], "c2": C[:4, None], "epsilon2": np.array([0, 0.7])},
    "tied": {"c1": C, "c2": C},
    "some pairs": {"c1": np.array([1, 1, 9, 0.1]), "c2": np.array([0.2, 5, 0.2, 0.1])},
    "c2 alone": {"c2": C},
    "no values": {},
}


def assert_as_refits(model, values, X=X):
    """Return the kinds of exception that the candidates met."""
    result, kinds = model.predict_path(X, y, new, values), set()
    for at in np.ndindex(result.which.shape):
        params = {k: float(np.broadcast_to(v, result.which.shape)[at]) for k, v in values.items()}
        row = result.which[at]
        if row in result.failures:
            kinds.add(type(result.failures[row]))
            assert np.isnan(result.predictions[row]).all()
            with pytest.raises(type(result.failures[row])):
                model.clone(**params).fit(X, y)
        else:
            refit = model.clone(**params).fit(X, y).predict(new)
            assert result.predictions[row] + result.shift[at] == pytest.approx(refit, abs=1e-7)
    return kinds


@pytest.mark.parametrize("model", [NovelTSVR, TSVR])
@pytest.mark.parametrize("kernel", [None, Gaussian()], ids=str)
@pytest.mark.parametrize("values", LAYOUTS.values(), ids=LAYOUTS)
def test_a_twins_path(model, kernel, values):
    assert not assert_as_refits(model(kernel=kernel), values)


@pytest.mark.parametrize("entries", [1, 70, 300])
def test_a_path_too_large_for_one_table(entries, monkeypatch):
    monkeypatch.setattr(path, "TABLE_ENTRIES", entries)
    for values in LAYOUTS.values():
        assert not assert_as_refits(NovelTSVR(), values)


@pytest.mark.parametrize("kernel", [None, Gaussian()], ids=str)
def test_svrs_path(kernel):
    assert not assert_as_refits(SVR(kernel=kernel), {"c": C[:, None], "epsilon": C[1:3]})
    assert not assert_as_refits(SVR(kernel=kernel), {"epsilon": C[1:3]})


@dataclass(frozen=True)
class FailsAtOne(Newton):
    def require(self, problem, x0=None):
        if np.all(problem.c == 1):
            raise ConvergenceError("Not at c = 1.")
        return super().require(problem, x0)


def test_a_failure_takes_only_its_own_candidates():
    c = np.array([0.01, 0.1, 0.3, 1])
    model = NovelTSVR(solver=FailsAtOne())
    assert assert_as_refits(model, {"c1": c[:, None], "c2": c}) == {ConvergenceError}
    assert assert_as_refits(TSVR(), {"epsilon1": np.array([0.1, 1e12])}) == {PrecisionError}
    huge, values = SVR(kernel=Polynomial(2)), {"c": np.array([1e-8, 1e6])}
    assert assert_as_refits(huge, values, X * [100, 1, 1]) == {PrecisionError}


def test_a_path_solves_nothing_twice():
    solved = []

    @dataclass(frozen=True)
    class Counting(Newton):
        def require(self, problem, x0=None):
            solved.append(x0 is not None)
            return super().require(problem, x0)

    c = np.array([0.01, 0.1, 1e3, 1e4, 1e5])  # no multiplier reaches the last three
    NovelTSVR(solver=Counting()).predict_path(X, y, new, {"c1": c[:, None], "c2": c})
    assert (len(solved), solved.count(False)) == (3 + 3 * 3, 2)
