"""The standard epsilon-SVR, the paper's baseline. The paper does not write it out.

    primal:  minimise  1/2 |w|^2 + c e'max(|Y - f| - epsilon, 0),   f(x) = w'phi(x) + b
    dual:    maximise  -1/2 beta'K beta + Y'beta - epsilon e'|beta|
             subject to  -c <= beta <= c  and  e'beta = 0

Here phi is the kernel's feature map, K holds the inner products phi(x_i)'phi(x_j), and
w is the sum of beta_i phi(x_i). So the fitted values are K beta + e b. A point inside the
tube |y - f| < epsilon costs nothing, and has beta = 0. The constraint e'beta = 0 comes from
the intercept. The twin models need no such constraint, as (23) gives their b a formula.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import Array, Operator
from tsvr_ref.qp import Result
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP


def primal(K: Operator, c: float, beta: Array, slack: Array) -> float:
    """The primal objective. `slack` is how far each point lies outside the tube."""
    return float(1 / 2 * beta @ (K @ beta) + c * slack.sum())  # beta'K beta is |w|^2


def dual(K: Operator, Y: Array, epsilon: float, beta: Array) -> float:
    """The dual objective."""
    return float(-1 / 2 * beta @ (K @ beta) + Y @ beta - epsilon * np.abs(beta).sum())


def allowed_residuals(c: float, epsilon: float, beta: Array) -> tuple[Array, Array]:
    """The lowest and highest residual Y - f that complementary slackness allows each point."""
    # A point with beta = 0 is inside the tube, and one with 0 < |beta| < c is on its edge.
    # Only a point with |beta| = c may be outside, on the side that beta's sign gives.
    lowest = np.where(beta == -c, -np.inf, np.where(beta > 0, epsilon, -epsilon))
    highest = np.where(beta == c, np.inf, np.where(beta < 0, -epsilon, epsilon))
    return lowest, highest


def train(
    K: Operator, Y: Array, c: float, epsilon: float, start: Array | None = None
) -> tuple[Result, float]:
    """Solve the dual. Return the solver's result, whose x is beta, and the intercept b."""
    # The solver minimises, so it is given the dual's negative.
    problem = BalancedQP(K, -Y, c, epsilon)
    result = BalancedNewton().require(problem, start)

    # b is the Lagrange multiplier of e'beta = 0. Any point on the tube's edge fixes it. If
    # there is none, a whole interval of b is optimal, and like libsvm we take its middle.
    least, most = problem.interval(result.x, problem.gradient(result.x))
    return result, (least + most) / 2
