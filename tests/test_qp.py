"""`solve_box_qp`: one suite over both solvers, and both forms of Q."""

import itertools
import re
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import ordinary

from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.cli import main
from tsvr_ref.equations import Matrices, train
from tsvr_ref.experiments import BENCHMARKS
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import SOR, ConvergenceError, LowRank, Newton, solve_box_qp

both_solvers = pytest.mark.parametrize("solver", ["newton", "sor"])
seeds = st.integers(0, 10**6)


def well_posed(seed, n=6):
    random = np.random.RandomState(seed)
    return random.normal(size=(n, 2 * n)) / n**0.5, random.normal(size=n), random.uniform(0.2, 1)


def awkward(seed):
    """Any rank, columns of mixed sizes, ties, and any c from 1e-6 to 1e9."""
    random = np.random.RandomState(seed)
    n = random.choice([1, 2, 3, 10, 30, 80])
    rank = random.randint(1, n + 2)
    Z = random.normal(size=(n, rank)) * 10 ** random.uniform(-2 * random.randint(2), 0, rank)
    q = random.normal(size=n) * 10 ** random.uniform(-2, 2)
    Z, q = (np.round(a) if random.rand() < 0.3 else a for a in (Z, q))
    if random.rand() < 0.3:
        q = Z @ random.normal(size=rank)
    return Z, q, 10 ** random.uniform(-6, 9)


def by_enumeration(Q, q, c):
    """Try every way to put each variable at 0, at c or in between."""
    candidates = []
    for kinds in map(np.array, itertools.product([0, 1, 2], repeat=len(q))):
        x, free = c * (kinds == 1), kinds == 2
        x[free] = np.linalg.solve(Q[free][:, free], -(Q @ x + q)[free])
        if ((x >= 0) & (x <= c)).all():
            candidates.append(x)
    return min(candidates, key=lambda x: x @ Q @ x / 2 + q @ x)


@pytest.mark.parametrize("solver", ["newton", "sor", SOR(omega=0.5), SOR(omega=1.6)], ids=str)
@given(seed=seeds, factored=st.booleans())
def test_agrees_with_enumeration(solver, seed, factored):
    Z, q, c = well_posed(seed, n=4)
    result = solve_box_qp(LowRank(Z) if factored else Z @ Z.T, q, c, solver)
    assert result.converged
    assert result.x == pytest.approx(by_enumeration(Z @ Z.T, q, c), abs=1e-7)


@pytest.mark.parametrize("factored", [False, True])
@given(seed=seeds)
def test_newton_finishes_any_problem_in_under_100_steps(factored, seed):
    Z, q, c = awkward(seed)
    result = solve_box_qp(LowRank(Z) if factored else Z @ Z.T, q, c)
    assert result.converged
    assert result.iterations < 100
    x, g = result.x, Z @ (Z.T @ result.x) + q
    limit = 1e-9 * np.abs(q).max() + 1e-14 * (Z**2).sum(axis=1).max() * x.sum() + 1e-300
    assert ((x >= 0) & (x <= c)).all()
    assert (g[x < c] >= -limit).all()
    assert (g[x > 0] <= limit).all()


def test_newton_typically_takes_under_15_steps():
    steps = [
        len(bound.history) - 1
        for model, kernel in itertools.product([NovelTSVR, TSVR], [None, Gaussian(2)])
        for c in 10.0 ** np.arange(-6, 10)
        for problem in [ordinary(n=120)]
        for fit in [model(c, c, kernel=kernel).fit(problem.X, problem.y)]
        for bound in (fit.down_, fit.up_)
    ]
    assert np.percentile(steps, 75) < 15
    assert np.median(steps) <= 10


@pytest.mark.parametrize("model", [NovelTSVR, TSVR])
@pytest.mark.parametrize("kernel", [None, Gaussian(2)], ids=str)
def test_sor_certifies_small_fits(model, kernel):
    for seed in range(10):
        problem, c = ordinary(seed, n=12), 10.0 ** (seed - 4)
        assert model(c, c, kernel=kernel, solver="sor").fit(problem.X, problem.y).certificate().ok


@pytest.mark.parametrize("name", ["sinc", *BENCHMARKS])
def test_sor_certifies_the_paper_s_data(name, data_dir):
    assert main(["fit", name, "--solver", "sor", "--data-dir", data_dir]) == 0


@both_solvers
def test_a_small_fit_enters_few_functions(solver):
    entered, m = set(), Matrices(np.arange(4.0)[:, None])
    sys.setprofile(lambda frame, event, _: entered.add(frame.f_code))
    try:
        train(m, np.array([0.0, 1, 0, 2]), solver=solver)
    finally:
        sys.setprofile(None)
    ours = [code for code in entered if re.search(r"tsvr_ref.(qp|linalg|checks)", code.co_filename)]
    assert 10 < len(ours) <= 18


@both_solvers
@given(seed=seeds, k=st.integers(-40, 40), j=st.integers(-40, 40))
def test_the_steps_do_not_depend_on_units(solver, seed, k, j):
    (Z, q, c), unit_x, unit_f = well_posed(seed), 2.0**k, 4.0**j
    plain = solve_box_qp(Z @ Z.T, q, c, solver)
    scaled = solve_box_qp(Z @ Z.T * unit_f / unit_x**2, q * unit_f / unit_x, c * unit_x, solver)
    assert scaled.x / unit_x == pytest.approx(plain.x, abs=1e-14)
    assert scaled.history["residual"] == pytest.approx(plain.history["residual"], abs=1e-14)


@both_solvers
@given(seed=seeds)
def test_history_and_callback_follow_every_iterate(solver, seed):
    (Z, q, c), path = well_posed(seed), []
    Q = Z @ Z.T
    result = solve_box_qp(Q, q, c, solver, callback=path.append)
    assert len(path) == len(result.history) == result.iterations + 1
    assert not path[0].any()
    assert np.array_equal(path[-1], result.x)
    assert result.history["objective"] == pytest.approx([x @ Q @ x / 2 + q @ x for x in path])
    assert (np.diff(result.history["objective"]) <= 1e-14).all()
    assert (result.history["residual"][:-1] > 1e-10).all()


def test_the_residual_is_the_steepest_slope_on_the_documented_scale():
    Q, q, x = np.diag([2.0, 1.0, 1.0]), np.array([-3.0, 50.0, -7.0]), np.array([0.5, 0.0, 4.0])
    for c, slope, scale in [(4.0, 2.0, 8.0), (100.0, 3.0, 50.0)]:
        residual = solve_box_qp(Q, q, c, x0=x).history["residual"][0]
        assert residual == pytest.approx(slope / (scale + 1e-5 * 2 * 4.5), rel=1e-12)


@both_solvers
def test_a_warm_start_is_used_clipped_and_left_alone(solver):
    Z, q, c = well_posed(0)
    cold, wild, path = solve_box_qp(Z @ Z.T, q, c, solver), np.array([9.0, -9] * 3), []
    assert solve_box_qp(Z @ Z.T, q, c, solver, x0=cold.x).iterations == 0
    warm = solve_box_qp(Z @ Z.T, q, c, solver, x0=wild, callback=path.append)
    assert path[0].tolist() == [c, 0] * 3
    assert wild.tolist() == [9, -9] * 3
    assert warm.x == pytest.approx(cold.x, abs=1e-8)


@both_solvers
@pytest.mark.parametrize(
    "Q, q, c, expected",
    [
        ([[1, -1], [-1, 1]], [-1, -1], 1e4, [1e4, 1e4]),  # a flat direction
        (np.eye(2), [-1e9, 1], 1e-6, [1e-6, 0]),  # a tiny box
        (np.zeros((2, 2)), [-1, 1], 5, [5, 0]),  # a linear program
        (np.diag([1, 0]), [-1, -1], 5, [1, 5]),
        (np.eye(2), [0, 0], 1, [0, 0]),
    ],
)
def test_known_answers(Q, q, c, expected, solver):
    result = solve_box_qp(Q, q, c, solver)
    assert result.converged
    assert result.x == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_capped_solve_says_so():
    Q, q = [[1, 0.999], [0.999, 1]], [-1, -1]
    capped = solve_box_qp(Q, q, 1, SOR(max_iter=1))
    assert (capped.converged, capped.iterations) == (False, 1)
    assert solve_box_qp(Q, q, 1).x == pytest.approx([0.50025] * 2, abs=1e-6)


@pytest.mark.parametrize("factored", [False, True])
def test_one_sweep_of_sor_by_hand(factored):
    Z = np.array([[1.0, 1, 0], [0, 1, 1]])  # Q = [[2, 1], [1, 2]]
    result = solve_box_qp(LowRank(Z) if factored else Z @ Z.T, [-2, -4], 9, SOR(1.5, max_iter=1))
    assert result.x.tolist() == [1.5, 1.5 * (4 - 1.5) / 2]


@pytest.mark.parametrize("solver", [SOR(max_iter=1), Newton(max_iter=1)], ids=str)
def test_an_estimator_raises_rather_than_keep_a_capped_solve(solver):
    with pytest.raises(ConvergenceError, match=r"did not converge.*raise max_iter"):
        NovelTSVR(solver=solver).fit(ordinary().X, ordinary().y)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"q": [np.nan, 1]}, "q has a missing value"),
        ({"Q": np.diag([1, -1])}, "positive semi-definite"),
        ({"Q": [[0, 1], [1, 0]]}, "positive semi-definite"),
        ({"Q": [[1, 1], [0, 1]]}, "symmetric"),
        ({"Q": [[1, np.inf], [np.inf, 1]]}, "Q has the value inf"),
        ({"Q": np.ones((2, 3))}, "square"),
        ({"Q": LowRank([[np.nan], [1]])}, "Z has a missing value"),
        ({"q": [1, 2, 3]}, r"q must have shape \(2,\)"),
        ({"x0": [1]}, r"x0 must have shape \(2,\)"),
        ({"c": 0}, "c must be a positive"),
        ({"c": -np.inf}, "c must be a positive"),
        ({"c": np.nan}, "c must be a positive"),
        ({"c": [1, -1]}, r"c\[1\] is -1"),
        ({"c": [np.inf, np.nan]}, "c has a missing value"),
        ({"c": [1, 1, 1]}, r"c must have shape \(2,\)"),
        ({"Q": [[1, np.nan], [np.nan, 1]], "check_convex": False}, "Q has a missing value"),
        ({"solver": "cg"}, "solver must be"),
        ({"solver": SOR}, "solver must be"),
    ],
)
def test_a_broken_problem_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        solve_box_qp(**{"Q": np.eye(2), "q": [-1, 1], "c": 1} | change)


@pytest.mark.parametrize("options", [{"omega": 2}, {"omega": 0}, {"tol": 0}, {"max_iter": 0}])
def test_bad_solver_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        SOR(**options)


def test_minimise_refuses_a_sign_slip_but_not_a_flat_q():
    H, q = Matrices(ordinary().X).H, ordinary().y
    with pytest.raises(ValueError, match="not convex"):
        Newton().minimise(H - 0.01 * np.eye(len(q)), q, 1.0)
    assert Newton().minimise(H, q, 1.0).converged
    assert Newton().minimise(0 * H, q, 1.0).converged


def test_check_convex_false_skips_only_the_check():
    Z, q, c = well_posed(0)
    unchecked = solve_box_qp(Z @ Z.T, q, c, check_convex=False)
    assert np.array_equal(unchecked.x, solve_box_qp(Z @ Z.T, q, c).x)
    assert solve_box_qp(np.diag([1, -1]), [-1, 1], 1, check_convex=False).x == pytest.approx([1, 0])


class TestAFunctionAsSolver:
    problem = ordinary()

    def fit(self, solver):
        return NovelTSVR(solver=solver).fit(self.problem.X, self.problem.y)

    def test_a_right_answer_passes_the_certificate(self):
        def overwrites_its_input(Q, q, c):
            result = solve_box_qp(Q, q, c, "sor")
            Q[:], q[:] = 0, 0
            return result

        assert self.fit(overwrites_its_input).certificate().ok

    def test_an_answer_just_inside_the_box_is_landed(self):
        model = self.fit(lambda Q, q, c: np.clip(solve_box_qp(Q, q, c).x, 1e-12, c - 1e-12))
        assert model.certificate().ok
        landed, exact = model.down_.multipliers, self.fit("newton").down_.multipliers
        assert np.array_equal(np.isin(landed, [0, 1]), np.isin(exact, [0, 1]))

    @pytest.mark.parametrize(
        "solver, error, message",
        [
            (lambda Q, q, c: solve_box_qp(Q, -q, c), ConvergenceError, "check its signs"),
            (lambda Q, q, c: q * np.nan, ValueError, "answer has a missing value"),
            (lambda Q, q, c: q[1:], ValueError, "answer must have shape"),
        ],
    )
    def test_a_wrong_answer_is_refused(self, solver, error, message):
        with pytest.raises(error, match=message):
            self.fit(solver)

    def test_a_huge_q_is_not_formed(self):
        with pytest.raises(ValueError, match="limited to 10,000"):
            solve_box_qp(LowRank(np.ones((10_001, 1))), -np.ones(10_001), 1, lambda Q, q, c: q)
