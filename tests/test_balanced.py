"""The solver of SVR's dual. test_svr.py compares whole fits with libsvm."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_qp import awkward

from tsvr_ref.qp import LowRank
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("factored", [False, True])
@given(seed=seeds, share=st.sampled_from([0, 0.1, 0.5]))
def test_any_problem_ends_at_a_point_that_meets_the_kkt_conditions(factored, seed, share):
    Z, q, c = awkward(seed)
    kink = share * np.abs(q).max()
    x = BalancedNewton().require(BalancedQP(LowRank(Z) if factored else Z @ Z.T, q, c, kink)).x
    assert np.abs(x).max() <= c
    assert abs(x.sum()) <= 1e-10 * np.abs(x).sum()

    # The only feasible moves raise one variable and lower another. None may go downhill.
    g = Z @ (Z.T @ x) + q
    up, down = g + np.where(x >= 0, kink, -kink), -g + np.where(x <= 0, kink, -kink)
    limit = 1e-9 * np.abs(q).max() + 1e-13 * (Z**2).sum(axis=1).max() * np.abs(x).sum()
    assert np.add.outer(up[x < c], down[x > -c]).min() >= -limit


@given(seed=seeds)
def test_the_interval_of_b_does_not_depend_on_the_start(seed):
    # With so small a c, no variable is free. One left a rounding error short of its bound
    # would shrink the interval to a point, and a path's intercept would differ from a fit's.
    random = np.random.RandomState(seed)
    Z, q, c = random.normal(size=(20, 3)), random.normal(size=20), 1e-4 * random.uniform(1, 2)
    problem, half = BalancedQP(Z @ Z.T, q, c, 0.1), random.uniform(-c, c, 10)
    answers = [BalancedNewton().require(problem, x0).x for x0 in (None, np.r_[half, -half])]
    cold, warm = (problem.interval(x, problem.gradient(x)) for x in answers)
    assert warm == pytest.approx(cold, abs=1e-9)


def test_a_round_that_is_too_hard_is_tried_again_with_a_larger_mu(monkeypatch):
    Z, q, _ = awkward(1)
    problem = BalancedQP(LowRank(Z), q, 100.0, 0.0)
    optimum = BalancedNewton().require(problem).history["objective"][-1]
    monkeypatch.setattr("tsvr_ref.qp.restart.MOST_STEPS", 3)
    objectives = BalancedNewton().require(problem).history["objective"]
    assert (np.diff(objectives) == 0).any()
    assert objectives[-1] == pytest.approx(optimum)
