"""Many rows and few columns, with ties, outliers and warm starts: a million when thorough."""

import numpy as np
import pytest

from tsvr_ref import SVR, TSVR, NovelTSVR
from tsvr_ref.equations import down_bound
from tsvr_ref.linalg import Factored
from tsvr_ref.qp import LowRank, Newton, newton

TARGETS = {
    "smooth": lambda y: y,
    "0/1": lambda y: (y > 1) * 1.0,
    "rare 1": lambda y: (y > 2.1) * 1.0,
    "counts": lambda y: np.round(3 * y),
    "outlier": lambda y: np.r_[y[1:], 1e6],
}


def data(n, target, tied_inputs=False):
    random = np.random.RandomState(0)
    X = random.rand(n, 2)
    y = np.sin(4 * X[:, 0]) + X[:, 1] + 0.1 * random.randn(n)
    return np.round(3 * X) if tied_inputs else X, TARGETS[target](y)


def assert_optimal(problem, x):
    """The KKT conditions, without the solver's own test."""
    g = problem.Q.Z @ (x @ problem.Q.Z) + problem.q
    limit = 1e-9 * np.abs(problem.q).max()
    assert 0 <= x.min() <= x.max() <= problem.c
    assert g[x < problem.c].min(initial=0) >= -limit
    assert g[x > 0].max(initial=0) <= limit


@pytest.mark.parametrize("screening", [True, False])
@pytest.mark.parametrize("tied_inputs", [False, True])
@pytest.mark.parametrize("target", TARGETS)
def test_a_warm_started_path(target, tied_inputs, screening, thorough, monkeypatch):
    if not screening:  # so that the restart has to do it all
        monkeypatch.setattr(newton, "is_tall", lambda _: False)
    X, y = data(1_000_000 if thorough else 20_000, target, tied_inputs)
    m, x = Factored(X), None
    for c in [0.125, 4.0, 128.0, 1000.0, 1e6]:
        problem = down_bound.dual(m, y, c).qp
        result = Newton().require(problem, None if x is None else np.where(x == x.max(), c, x))
        assert result.iterations <= 40
        assert_optimal(problem, x := result.x)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("tied_inputs", [False, True])
def test_svr_along_c_and_epsilon(target, tied_inputs, thorough):
    X, y = data(1_000_000 if thorough else 10_000, target, tied_inputs)
    values = {"c": np.array([[0.01], [100.0]]), "epsilon": np.array([0.0, 0.3])}
    path = SVR().predict_path(X, y, X[:9], values)
    assert not path.failures
    last = SVR(100.0, 0.3).fit(X, y)
    assert last.certificate().ok
    assert path.predictions[-1] == pytest.approx(last.predict(X[:9]), abs=1e-5 * y.std())


def test_the_path_over_c_on_100_000_rows():
    (X, y), c = data(100_000, "smooth"), 2.0 ** np.arange(-3, 9)
    path = NovelTSVR().predict_path(X, y, X[:9], {"c1": c, "c2": c})
    assert not path.failures
    plain = NovelTSVR(128, 128).fit(X, y)
    assert path.predictions[path.which[-2]] == pytest.approx(plain.predict(X[:9]))


@pytest.mark.parametrize("model", [NovelTSVR, TSVR])
def test_tied_targets_on_200_000_rows(model):
    assert model(1000, 1000).fit(*data(200_000, "0/1")).certificate().ok


def test_a_product_over_many_tied_rows_keeps_its_digits():
    Z, x = np.full((500_000, 3), 0.1), np.full(500_000, 0.7)
    assert (LowRank(Z) @ x)[0] == pytest.approx(10_500, rel=5e-14, abs=0)
