"""The standard epsilon-SVR, the paper's baseline. The paper does not write it out.

    primal:  min  1/2 |w|^2 + c sum(max(|y - f(x)| - epsilon, 0)),   f(x) = w'phi(x) + b
    dual:    max  -1/2 beta'K beta + y'beta - epsilon sum|beta|
             over  -c <= beta <= c,  e'beta = 0

Here phi is the kernel's feature map, and w = sum(beta_i phi(x_i)). A point inside
the tube |y - f| < epsilon costs nothing and has beta = 0. The equality comes from
the unpenalised b. The twin models have none, because their squared loss gives b
a formula.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.equations.kkt import OFFSET_SHARE, Report, relative
from tsvr_ref.linalg import Array, Dense, Operator, centre, gram
from tsvr_ref.qp import Result
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP


class Gram:
    """The inner products K, from the inputs A (linear) or from the kernel matrix A."""

    def __init__(self, A: Array, linear: bool) -> None:
        self.A, self.linear = A, linear
        # As e'beta = 0, moving the origin of phi changes nothing. Move it to the mean.
        self.centred, self.mean = centre(A)
        self.K: Operator = gram(self.centred) if linear else Dense(centre(self.centred.T)[0].T)

    def weights(self, beta: Array) -> Array:
        """The weights on A's columns: A'beta for inputs, beta itself for kernel values."""
        return self.centred.T @ beta if self.linear else beta


def solve(
    gram: Gram, y: Array, c: float, epsilon: float, start: Array | None = None
) -> tuple[Array, Result]:
    """Solve the dual for beta, and return u = [w; b] with the solver's result."""
    # Negated, the dual is a box QP with a kink at zero and one equality.
    problem = BalancedQP(gram.K, y.mean() - y, c, epsilon)
    result = BalancedNewton().require(problem, start)

    # b is the equality's multiplier. A point on the tube's edge fixes it. With no
    # such point a whole interval is optimal; like libsvm, take its middle.
    least, most = problem.interval(result.x, problem.gradient(result.x))
    w = gram.weights(result.x)
    return np.append(w, (least + most) / 2 + y.mean() - gram.mean @ w), result


def check(gram: Gram, y: Array, c: float, epsilon: float, u: Array, beta: Array) -> Report:
    """Test a claimed solution, as `kkt.py` does for the twin models."""
    w, b = u[:-1], u[-1]
    r = y - (gram.A @ w + b)
    total = float(np.abs(beta).sum())
    # The size of a residual's terms, with a share for those that cancel.
    cancelling = np.abs(y).max() + np.abs(gram.mean) @ np.abs(w) + gram.K.largest * total
    size = np.abs(y - y.mean()).max() + OFFSET_SHARE * cancelling

    # r must be +-epsilon where 0 < |beta| < c, beyond that where |beta| = c, and
    # inside the tube where beta = 0. So each beta allows an interval of r.
    highest = np.where(beta == c, np.inf, np.where(beta < 0, -epsilon, epsilon))
    lowest = np.where(beta == -c, -np.inf, np.where(beta > 0, epsilon, -epsilon))

    # As in kkt.py, slack counts only where a multiplier has reached c.
    slack = np.maximum(np.abs(r) - epsilon, 0)[np.abs(beta) == c]
    square = float(beta @ (gram.K @ beta))  # |w|^2, in phi's space
    primal = square / 2 + c * float(slack.sum())
    dual = -square / 2 + float((y - y.mean()) @ beta) - epsilon * total
    residuals = {
        "weights": relative(np.abs(gram.centred @ (w - gram.weights(beta))).max(), size),
        "balance": relative(beta.sum(), total),
        "box": relative(max(np.abs(beta).max() - c, 0), c),
        "tube": relative(max((r - highest).max(), (lowest - r).max(), 0), size),
        "gap": relative(primal - dual, total * size),
    }
    return Report(residuals, primal, dual)
