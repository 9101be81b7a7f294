"""The KKT conditions (15)-(20) in the plain case: the linear down-bound.

Each test states one condition, and Hypothesis looks for a small problem that breaks it. The
up-bound, the kernels and the other solver are in test_kkt_variants.py.
"""

import numpy as np
import pytest
from hypothesis import given
from strategies import small_problems

from tsvr_ref.equations import Matrices, train

ZERO = 1e-8  # what rounding may leave of a zero, in problems whose numbers are under 10
EPSILON = 0.1


def solve(A, Y, c1):
    """The down-bound, and its residual r = Y - e epsilon1 - (A w1 + e b1)."""
    down, _ = train(Matrices(A), Y, c1=c1, epsilon1=EPSILON)
    return down, Y - EPSILON - (A @ down.w + down.b)


@pytest.mark.equation(15)
@given(problem=small_problems())
def test_15_stationary_in_w(problem):
    A, Y, c1 = problem
    down, r = solve(A, Y, c1)
    w1, alpha = down.w, down.multipliers
    assert np.abs(w1 - A.T @ r + A.T @ alpha).max() < ZERO


@pytest.mark.equation(16)
@given(problem=small_problems())
def test_16_stationary_in_b(problem):
    down, r = solve(*problem)
    alpha = down.multipliers
    assert abs(-r.sum() + alpha.sum()) < ZERO


@pytest.mark.equation(17)
@given(problem=small_problems())
def test_17_c_splits_into_two_multipliers(problem):
    down, _ = solve(*problem)
    alpha = down.multipliers
    beta = problem.c1 - alpha  # (17) defines beta. What can fail is that both are multipliers:
    assert alpha.min() >= 0
    assert beta.min() >= 0


@pytest.mark.equation(18)
@given(problem=small_problems())
def test_18_the_constraints_hold(problem):
    down, r = solve(*problem)
    xi = down.slack
    assert min(r + xi) > -ZERO
    assert xi.min() >= 0


@pytest.mark.equation(19)
@given(problem=small_problems())
def test_19_a_constraint_with_room_has_no_multiplier(problem):
    down, r = solve(*problem)
    alpha, xi = down.multipliers, down.slack
    assert abs(alpha @ (r + xi)) < ZERO


@pytest.mark.equation(20)
@given(problem=small_problems())
def test_20_slack_only_where_alpha_has_reached_c(problem):
    down, r = solve(*problem)
    beta = problem.c1 - down.multipliers
    # `train` makes its own slack meet (20) whatever alpha is, so that alone proves little.
    # The least slack that (18) allows must meet it too, and only the right alpha passes that.
    for xi in (down.slack, np.maximum(-r, 0)):
        assert beta @ xi < ZERO
