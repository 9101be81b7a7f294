"""Small inputs with known answers: the faults that users of other libraries report."""

import numpy as np
import pytest

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled
from tsvr_ref.kernels import Gaussian

x, y = np.arange(4.0)[:, None], np.array([0.0, 1, 0, 2])
P = np.array([0.092857, 0.578571, 1.064286, 1.55])
L = np.array([0.166667, 0.611111, 1.055556, 1.5])
R = np.array([0.289552, 0.597294, 0.536177, 1.449819])
pairs = [[0], [0], [1], [1]]
tiny = {"c1": 1e-9, "c2": 1e-9, "epsilon1": 1e-10, "epsilon2": 1e-10}

CASES = {
    "TSVR": (TSVR(), x, y, P),
    "linear": (NovelTSVR(), x, y, L),
    "kernel": (NovelTSVR(kernel=Gaussian(1)), x, y, R),
    "large inputs": (TSVR(), x * 1e7, y, P),
    "small inputs": (TSVR(), x * 1e-7, y, P),
    "timestamps, kernel": (NovelTSVR(kernel=Gaussian(1)), x + 1.7e9, y, R),
    "timestamps, linear": (NovelTSVR(), x + 1.7e9, y, L),
    "far targets": (TSVR(), x, y + 1e9, P + 1e9),
    "repeated rows, TSVR": (TSVR(), pairs, [0, 2, 1, 3], [1, 1, 2, 2]),
    "repeated rows": (NovelTSVR(), pairs, [0, 2, 1, 3], [1.1875, 1.1875, 1.8125, 1.8125]),
    "repeated columns": (TSVR(), np.hstack([x, x]), 2 * x[:, 0] + 1, [1, 3, 5, 7]),
    "a column of zeros": (TSVR(), np.c_[x, 0 * x], y, P),
    "a column of rounding noise": (TSVR(), np.c_[x, [0.3, 0.1 + 0.2, 0.3, 0.3]], y, P),
    "constant input, TSVR": (TSVR(), [[5]] * 3, [0, 1, 5], [11 / 6] * 3),
    "constant input": (NovelTSVR(), [[5]] * 3, [0, 1, 5], [11 / 6] * 3),
    "no support vectors": (SVR(epsilon=5), x, y, [1] * 4),
    "no support vectors, kernel": (SVR(epsilon=5, kernel=Gaussian()), x, y, [1] * 4),
    "unequal epsilon": (TSVR(epsilon2=0.9), x, y, P + 0.4),
}


@pytest.mark.parametrize("solver", ["newton", "sor"])
@pytest.mark.parametrize("model, X, y, expected", CASES.values(), ids=CASES)
def test_known_predictions(model, X, y, expected, solver):
    model = model.clone() if isinstance(model, SVR) else model.clone(solver=solver)
    assert model.fit(X, y).predict(X) == pytest.approx(expected, abs=1e-6, rel=0)
    assert model.certificate().ok


def test_the_problem_solved_by_hand():
    model = NovelTSVR().fit(x, y)
    assert [*model.down_.w, model.down_.b] == pytest.approx([1 / 3, -1 / 10], abs=1e-10)
    assert [*model.up_.w, model.up_.b] == pytest.approx([5 / 9, 13 / 30], abs=1e-10)
    assert [*model.coef_, model.intercept_] == pytest.approx([4 / 9, 1 / 6], abs=1e-10)


def test_units_do_not_change_the_step_count():
    steps = {len(TSVR().fit(x * k, y).down_.history) for k in (1e-7, 1, 1e7)}
    assert len(steps) == 1


def test_tiny_targets():
    assert NovelTSVR(**tiny).fit(x, y * 1e-9).predict(x) / 1e-9 == pytest.approx(L, abs=1e-6)


def test_targets_that_epsilon_would_swamp_are_refused():
    with pytest.raises(ValueError, match="Rescale y"):
        NovelTSVR().fit(x, y * 1e-18)


@pytest.mark.parametrize("model", [TSVR, NovelTSVR, SVR])
@pytest.mark.parametrize("kernel", [None, Gaussian()])
@pytest.mark.parametrize("level", [7, 0])
def test_a_constant_target(model, kernel, level):
    fitted = Scaled(model(kernel=kernel)).fit(x, [level] * 4)
    assert fitted.predict(x + 0.5) == pytest.approx([level] * 4, abs=1e-12)
    assert fitted.certificate().ok


def test_far_from_the_data_a_gaussian_model_is_its_intercept():
    model = NovelTSVR(kernel=Gaussian(1)).fit(x, y)
    assert model.predict([[100]])[0] == model.intercept_ == pytest.approx(0.816607, abs=1e-6)


def test_a_noise_column_does_not_hide_a_real_one():
    X = [[1, np.nextafter(2, 0)], [3, np.nextafter(2, 3)]]
    model = TSVR().fit(X, [0, 1])
    assert model.predict([[2, 2]]) == pytest.approx([0.5], abs=1e-6)
    assert model.certificate().ok


@pytest.mark.parametrize("model", [TSVR, NovelTSVR])
@pytest.mark.parametrize("outlier", [1e6, -1e6])
def test_a_gross_outlier(model, outlier):
    random = np.random.RandomState(0)
    X = random.normal(size=(20_000, 5))
    y = X.sum(axis=1) + random.normal(size=len(X))
    y[17] = outlier
    fitted = model(c1=1e6, c2=1e6).fit(X, y)
    assert max(len(fitted.down_.history), len(fitted.up_.history)) <= 100
    assert fitted.certificate().ok
