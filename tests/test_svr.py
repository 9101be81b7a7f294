"""The baseline: its own optimality check, and libsvm as an outside reference."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import ordinary, problems

from tsvr_ref import SVR, Scaled
from tsvr_ref.equations import svr
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import ConvergenceError, balanced
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP, project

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
    certificate = SVR(problem.c1, problem.epsilon1, kernel).fit(problem.X, problem.y).certificate()
    assert certificate.ok, certificate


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
@pytest.mark.parametrize("seed", range(6))
def test_each_residual_is_what_it_says(kernel, seed):
    problem, random = ordinary(seed, n=8), np.random.RandomState(seed)
    y, c, epsilon = problem.y + 5, 0.7, 0.2
    gram = SVR(kernel=kernel).design(problem.X + 2)
    u = random.normal(size=gram.A.shape[1] + 1) + np.append(0 * gram.mean, 5)
    beta = random.permutation([0, 0, c, -c, c, *random.normal(0, 0.6, 3)])
    report = svr.check(gram, y, c, epsilon, u, beta)

    A, P, total = gram.A, np.eye(8) - 1 / 8, abs(beta).sum()
    K, r = P @ (A if kernel else A @ A.T) @ P, y - A @ u[:-1] - u[-1]
    cancelling = abs(y).max() + abs(A.mean(axis=0)) @ abs(u[:-1]) + K.max() * total
    size = abs(P @ y).max() + 100 * 2.0**-52 / 1e-8 * cancelling
    too_high = [
        ri - (epsilon if b >= 0 else -epsilon) for ri, b in zip(r, beta, strict=True) if b != c
    ]
    too_low = [
        (epsilon if b > 0 else -epsilon) - ri for ri, b in zip(r, beta, strict=True) if b != -c
    ]
    primal = beta @ K @ beta / 2 + c * np.maximum(abs(r) - epsilon, 0)[abs(beta) == c].sum()
    dual = dual_objective(K, y, epsilon, beta)
    assert (report.primal, report.dual) == pytest.approx((primal, dual))
    assert report.residuals == pytest.approx(
        {
            "weights": abs(P @ A @ (u[:-1] - (beta if kernel else A.T @ P @ beta))).max() / size,
            "balance": abs(beta.sum()) / total,
            "box": max(abs(beta).max() / c - 1, 0),
            "tube": max(*too_high, *too_low, 0) / size,
            "gap": abs(primal - dual) / total / size,
        },
        rel=1e-10,
    )


def test_a_moved_intercept_fails():
    model = SVR(kernel=Gaussian()).fit(ordinary().X, ordinary().y)
    model.u_[-1] += 1e-5
    assert "tube" in model.certificate().svr.failed
    assert "FAILS" in str(model.certificate())


def dual_qp(kernel, c, seed=0):
    problem = ordinary(seed, n=60)
    gram = SVR(kernel=kernel).design(problem.X)
    return BalancedQP(gram.K, problem.y.mean() - problem.y, c, 0.1)


def test_newtons_steps_descend_and_seldom_need_the_restart():
    steps = []
    for case in itertools.product([None, Gaussian(2.0)], [0.01, 0.3, 3.0], range(4)):
        qp, path = dual_qp(*case), []
        result = BalancedNewton().solve(qp, callback=path.append)
        objectives = [-dual_objective(qp.Q.toarray(), -qp.q, 0.1, beta) for beta in path]
        assert result.converged
        assert result.history["objective"] == pytest.approx(objectives)
        assert (np.diff(objectives[: balanced.PATIENCE + 1]) < 1e-13).all()
        steps.append(result.iterations)
    assert np.percentile(steps, 80) < balanced.PATIENCE


@both_kernels
@pytest.mark.parametrize("c", [0.01, 0.3, 30.0])
def test_the_restart_alone_finds_the_optimum(kernel, c, monkeypatch):
    qp, path = dual_qp(kernel, c), []
    optimum = BalancedNewton().require(qp).x
    monkeypatch.setattr(balanced, "PATIENCE", 0)
    assert BalancedNewton().require(qp, None).iterations <= 20
    BalancedNewton().solve(qp, callback=path.append)
    assert path[-2] == pytest.approx(optimum, abs=1e-6 * c)  # before the landing
    assert path[-1] == pytest.approx(optimum, abs=1e-8 * c)
    assert np.array_equal(np.isin(path[-1], [-c, 0, c]), np.isin(optimum, [-c, 0, c]))


def test_a_problem_beyond_float64_says_what_to_change():
    with pytest.raises(ConvergenceError, match=r"Scale the inputs \(see Scaled\), or lower c"):
        SVR().fit(ordinary().X * 1e12, ordinary().y)


def test_a_warm_start_is_used():
    gram, y = SVR().design(ordinary().X), ordinary().y
    _, cold = svr.solve(gram, y, 1.0, 0.1)
    assert svr.solve(gram, y, 1.0, 0.1, cold.x)[1].iterations == 0 < cold.iterations


@given(seed=st.integers(0, 10**6), c=st.sampled_from([0.1, 1.0, 1e9]))
def test_projection_is_a_shift_and_a_clip_that_sums_to_zero(seed, c):
    random = np.random.RandomState(seed)
    v, low = random.normal(size=9), -c * random.randint(2, size=9)
    x = project(v, low, low + c)
    assert abs(x.sum()) < 1e-13
    assert ((x >= low) & (x <= low + c)).all()
    # Nearest means that no variable with room to rise wants to more than one that can fall.
    assert (v - x)[x < low + c].max(initial=-np.inf) <= (v - x)[x > low].min(initial=np.inf) + 1e-13


def test_an_indefinite_kernel_is_refused_with_the_reason():
    with pytest.raises(ValueError, match=r"positive semi-definite.*NovelTSVR"):
        SVR(kernel=lambda A, B: -A @ B.T).fit(ordinary().X, ordinary().y)
