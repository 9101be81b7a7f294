"""The baseline: its own optimality check, and libsvm as an outside reference."""

import itertools

import numpy as np
import pytest
import referee
from hypothesis import given
from strategies import ordinary, problems

from tsvr_ref import SVR, PrecisionError, Scaled
from tsvr_ref.estimators.svr_problem import SVRProblem
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Gaussian

both_kernels = pytest.mark.parametrize("kernel", [None, Gaussian(2.0)], ids=str)


def dual_objective(K, y, epsilon, beta):
    return -beta @ K @ beta / 2 + (y - y.mean()) @ beta - epsilon * np.abs(beta).sum()


def libsvm(K, y, c, epsilon):
    reference = pytest.importorskip("sklearn.svm").SVR(
        kernel="precomputed", C=c, epsilon=epsilon, tol=1e-9
    )
    beta = np.zeros(len(y))
    reference.fit(K, y)
    beta[reference.support_] = reference.dual_coef_[0]
    return reference, beta


@both_kernels
@given(problem=problems())
def test_the_certificate_passes(problem, kernel):
    try:
        model = SVR(problem.c1, problem.epsilon1, kernel).fit(problem.X, problem.y)
    except PrecisionError:
        assert problem.c1 > 1e6 * np.ptp(problem.y)  # then rounding in K a rivals the targets
    else:
        assert model.certificate().ok, model.certificate()


@both_kernels
@pytest.mark.parametrize("c", [0.001, 0.3, 30.0])
def test_predictions_and_objectives_match_libsvm(kernel, c):
    problem, new = ordinary(n=60), ordinary(1).X
    X, y, k = problem.X, problem.y, kernel or (lambda A, B: A @ B.T)
    model, (reference, beta) = SVR(c, 0.1, kernel).fit(X, y), libsvm(k(X, X), y, c, 0.1)
    assert model.predict(new) == pytest.approx(reference.predict(k(new, X)), abs=1e-3)
    report, theirs = model.certificate().svr, dual_objective(k(X, X), y, 0.1, beta)
    assert [report.primal, report.dual] == pytest.approx([theirs] * 2, rel=1e-7)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_the_papers_grid_is_solved_as_well_as_by_libsvm(name, data_dir, thorough):
    X, y = load(name, data_dir)
    X = Scaled(SVR()).fit(X, y).scale(X)
    epsilons = [*np.arange(1, 10) / 10, 0.95]
    grid = list(itertools.product(2.0 ** np.arange(-3, 9), epsilons, 2.0 ** np.arange(-4, 10)))
    for c, epsilon, width in grid[:: 1 if thorough else 67]:
        model, K = SVR(c, epsilon, Gaussian(width)).fit(X, y), Gaussian(width)(X, X)
        assert model.certificate().ok
        ours = dual_objective(K, y, epsilon, model.multipliers_)
        theirs = dual_objective(K, y, epsilon, libsvm(K, y, c, epsilon)[1])
        assert ours >= theirs - 1e-9 * abs(theirs)


@both_kernels
@pytest.mark.parametrize(
    "name, change, must_fail, must_hold",
    [
        ("w", 1e-3, {"weights", "tube"}, {"balance", "box"}),
        ("b", 1e-3, {"tube", "error"}, {"weights", "balance", "box"}),
        ("idle", 1e-3, {"weights", "balance", "tube"}, {"box"}),
        ("capped", 1e-3, {"box", "balance"}, set()),
    ],
)
def test_a_perturbation_is_named(kernel, name, change, must_fail, must_hold):
    model = SVR(0.3, 0.2, kernel).fit(ordinary().X, ordinary().y)
    u, a = model.u_, model.multipliers_
    places = {"w": (u, 0), "b": (u, -1), "idle": (a, np.abs(a).argmin()), "capped": (a, a.argmax())}
    values, at = places[name]
    assert model.certificate().ok
    values[at] += change
    failed = set(model.certificate().svr.failed)
    assert must_fail <= failed
    assert not must_hold & failed
    assert "FAILS" in str(model.certificate())


@both_kernels
def test_the_solution_for_another_epsilon_has_a_gap(kernel):
    model = SVR(0.3, 0.2, kernel).fit(ordinary().X, ordinary().y)
    model.epsilon_ = 0.21
    assert "gap" in model.certificate().svr.failed


@pytest.mark.parametrize("units", [[1, 1, 1e4], [1e9, 1, 1e-3], [1e9] * 3])
def test_large_linear_inputs_get_the_exact_answer(units):
    problem = ordinary(n=20)
    model = SVR(c=100).fit(problem.X * units, problem.y)
    assert referee.error(model, ordinary(1).X * units) < 1e-6
    assert model.certificate().ok


def test_linear_inputs_that_vary_by_1e12_are_refused():
    with pytest.raises(PrecisionError, match="Scale the inputs"):
        SVR(c=100).fit(ordinary(n=20).X * 1e12, ordinary(n=20).y)


def test_a_warm_start_is_used():
    problem = SVRProblem(ordinary().X, ordinary().y, None)
    cold = problem.solve(1.0, 0.1)
    assert len(problem.solve(1.0, 0.1, cold.a).history) == 1 < len(cold.history)


def test_an_indefinite_kernel_is_refused_with_the_reason():
    with pytest.raises(ValueError, match=r"positive semi-definite.*NovelTSVR"):
        SVR(kernel=lambda A, B: -A @ B.T).fit(ordinary().X, ordinary().y)
