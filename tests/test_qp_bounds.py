"""A bound for each variable, and infinite bounds, with Clarabel as the referee."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsvr_ref.qp import SOR, BoxQP, ConvergenceError, LowRank, Newton, newton, solve_box_qp

seeds = st.integers(0, 10**6)


def clarabel_minimum(Z, q, c):
    """The least objective for Q = Z Z', or None if there is none. Z'x are extra variables."""
    clarabel, sparse = pytest.importorskip("clarabel"), pytest.importorskip("scipy.sparse")
    (n, r), finite = Z.shape, np.isfinite(c)
    box = sparse.eye(n, n + r, format="csr")
    A = sparse.vstack([np.hstack([Z.T, -np.eye(r)]), -box, box[finite]], "csc")
    P = sparse.diags(np.r_[np.zeros(n), np.ones(r)], format="csc")
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    cones = [clarabel.ZeroConeT(r), clarabel.NonnegativeConeT(n + finite.sum())]
    b = np.r_[np.zeros(r + n), c[finite]]
    answer = clarabel.DefaultSolver(P, np.r_[q, np.zeros(r)], A, b, cones, settings).solve()
    return {"Solved": answer.obj_val, "DualInfeasible": None}[str(answer.status)]


def mixed_bounds(random, n):
    return random.choice([0, 0.01, 1, 30, np.inf], n) * random.uniform(0.5, 2, n)


@pytest.mark.parametrize("solver", ["newton", "restart", "sor"])
def test_agrees_with_clarabel_on_the_minimum_and_on_whether_there_is_one(solver, monkeypatch):
    monkeypatch.setattr(newton, "PATIENCE", 0 if solver == "restart" else newton.PATIENCE)
    method, outcomes = SOR(max_iter=1500) if solver == "sor" else Newton(), set()

    @given(seed=seeds, factored=st.booleans())
    def check(seed, factored):
        random = np.random.RandomState(seed)
        n = random.randint(1, 13)
        Z, q = random.normal(size=(n, random.randint(1, n + 2))), random.normal(size=n)
        c = np.full(n, np.inf) if random.rand() < 0.3 else mixed_bounds(random, n)
        result = solve_box_qp(LowRank(Z) if factored else Z @ Z.T, q, c, method)
        minimum = clarabel_minimum(Z, q, c)
        outcomes.add(minimum is None)
        assert ((result.x >= 0) & (result.x <= c)).all()
        assert result.converged == (minimum is not None)
        if result.converged:
            value = np.sum((result.x @ Z) ** 2) / 2 + q @ result.x
            assert value == pytest.approx(minimum, rel=1e-6, abs=1e-6)

    check()
    assert outcomes == {True, False}


def test_screening_agrees_with_clarabel():
    random = np.random.RandomState(0)
    Z, q = np.c_[np.ones(4000), random.normal(size=4000)] / 60, random.normal(size=4000)
    c = random.choice([0, 0.1, 3, np.inf], 4000, p=[0.1, 0.5, 0.39, 0.01])
    result = solve_box_qp(LowRank(Z), q, c)
    assert (result.converged, result.iterations) == (True, 0)
    assert result.history["objective"][-1] == pytest.approx(clarabel_minimum(Z, q, c), rel=1e-7)


@pytest.mark.parametrize("solver", [Newton(), SOR(max_iter=1100)], ids=["newton", "sor"])
@pytest.mark.parametrize(
    "Q, q",
    [
        (np.zeros((2, 2)), [-1, 1]),
        (np.diag([1, 0]), [-1, -1e-9]),
        ([[1, -1], [-1, 1]], [-1, -1]),
        ([[1, -1], [-1, 1]], [-1, 1 - 1e-9]),
        (LowRank(np.resize([1.0, -1, 2], (4000, 1))), -np.ones(4000)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_unbounded_problem_never_converges(Q, q, solver):
    solver = SOR(max_iter=3) if len(q) > 2 and isinstance(solver, SOR) else solver
    result = solve_box_qp(Q, q, np.inf, solver)
    assert not result.converged
    assert np.isfinite(result.x).all()


def test_requiring_the_minimum_of_an_unbounded_problem_names_the_cause():
    with pytest.raises(ConvergenceError, match="infinite c, the problem may have no minimum"):
        Newton().require(BoxQP(np.zeros((1, 1)), -np.ones(1), np.inf))


@pytest.mark.parametrize(
    "solver", ["newton", "sor", lambda Q, q, c: np.clip(-q / np.diag(Q), 0, c)]
)
@pytest.mark.parametrize(
    "c, expected",
    [
        (np.inf, [2, 1e8, 0]),
        ([0.5, np.inf, 1], [0.5, 1e8, 0]),
        ([0, 7, 0], [0, 7, 0]),
        ([0] * 3,) * 2,
    ],
)
def test_known_answers(c, expected, solver):
    result = solve_box_qp(np.diag([1, 1e-8, 1]), [-2, -1, 1], c, solver)
    assert result.converged
    assert result.x == pytest.approx(expected, rel=1e-9)


def test_a_box_qp_takes_lists_and_whole_numbers():
    assert Newton().require(BoxQP([[2, 1], [1, 2]], [-4, -5], [9, 1])).x == pytest.approx([1.5, 1])
