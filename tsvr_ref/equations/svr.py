"""The standard epsilon-SVR, the paper's baseline. The paper does not write it out.

    primal:  minimise  1/2 |w|^2 + c e'max(abs(Y - f) - epsilon, 0),   f(x) = w'phi(x) + b
    dual:    maximise  -1/2 a'K a + Y'a - epsilon e'abs(a)
             subject to  -c <= a <= c  and  e'a = 0

Here phi maps an input to its features, and the kernel matrix K holds their inner products
phi(x_i)'phi(x_j). For a linear model phi(x) is x itself.

The vector `a` holds the dual coefficients, one for each point: w is the sum of a_i phi(x_i), so
the fitted values are K a + e b. A point inside the tube |y - f| < epsilon costs nothing, and
its coefficient is 0. The constraint e'a = 0 comes from the intercept. The twin models need
no such constraint, because (23) gives their intercept a formula.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import Array, Operator
from tsvr_ref.qp import Result
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP


def primal(K: Operator, c: float, a: Array, slack: Array) -> float:
    """The primal objective. `slack` is how far each point lies outside the tube."""
    return float(1 / 2 * a @ (K @ a) + c * slack.sum())  # a'K a is |w|^2


def dual(K: Operator, Y: Array, epsilon: float, a: Array) -> float:
    """The dual objective."""
    return float(-1 / 2 * a @ (K @ a) + Y @ a - epsilon * np.abs(a).sum())


def allowed_residuals(c: float, epsilon: float, a: Array) -> tuple[Array, Array]:
    """The lowest and highest residual Y - f that complementary slackness allows each point."""
    # A point with a = 0 is inside the tube, and one with 0 < |a| < c is on its edge.
    # Only a point with |a| = c may be outside, on the side that its sign gives.
    lowest = np.where(a == -c, -np.inf, np.where(a > 0, epsilon, -epsilon))
    highest = np.where(a == c, np.inf, np.where(a < 0, -epsilon, epsilon))
    return lowest, highest


def train(
    K: Operator, Y: Array, c: float, epsilon: float, start: Array | None = None
) -> tuple[Result, float]:
    """Solve the dual. Return the solver's result, which holds `a`, and the intercept b."""
    # The solver minimises, so it is given the dual's negative.
    problem = BalancedQP(K, -Y, c, epsilon)
    result = BalancedNewton().require(problem, start)

    # b is the Lagrange multiplier of e'a = 0. Any point on the tube's edge fixes it. If
    # there is none, a whole interval of b is optimal, and like libsvm we take its middle.
    least, most = problem.interval(result.x, problem.gradient(result.x))
    return result, (least + most) / 2
