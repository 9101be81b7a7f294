"""The KKT conditions: a proof of optimality that does not trust the solver.

The problems are convex, so a point that meets (15)-(20) is a global minimum.
When u1 comes from (23) and beta = c1 - alpha, (15)-(17) hold for *any* alpha.
It is (18)-(20), with alpha >= 0, that show the solver to have found the right one.

Each residual is divided by the size of the terms that went into it, so it has no
units: 1e-16 is rounding, and 1 is plainly wrong. `_sizes` defines those scales.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.linalg import EPS, Array, centre

TOLERANCE = 1e-8
OFFSET_SHARE = 100 * EPS / TOLERANCE  # of a term, in a scale, allows 100 machine epsilons of it


class Report(NamedTuple):
    """The residuals by name ("15" to "20", "sign", "gap"), and the two objectives."""

    residuals: dict[str, float]
    primal: float
    dual: float

    @property
    def failed(self) -> list[str]:
        """The conditions that do not hold."""
        return [name for name, value in self.residuals.items() if not value <= TOLERANCE]


def check_down(
    design: Design, g1: Array, c1: float, u1: Array, xi: Array, alpha: Array, beta: Array
) -> Report:
    """Test a claimed solution u1 = [w1; b1], xi, alpha, beta of (12)."""
    primal = down_bound.primal(design, g1, c1, u1, xi)
    dual = down_bound.dual(design, g1, c1).value(alpha)
    return _check(design, g1, c1, u1, xi, alpha, beta, np.zeros_like(u1), primal, dual)


def check_up(
    design: Design,
    g2: Array,
    c2: float,
    u1: Array,
    u2: Array,
    eta: Array,
    gamma: Array,
    delta: Array,
) -> Report:
    """Test a claimed solution u2 = [w2; b2], eta, gamma, delta of (13), given u1."""
    # In a mirror, -f2 is a down-bound for -g2 whose weights are drawn to -w1, not 0.
    primal = up_bound.primal(design, g2, c2, u1, u2, eta)
    dual = up_bound.dual(design, g2, c2, u1).value(gamma)
    return _check(design, -g2, c2, -u2, eta, gamma, delta, -u1, primal, dual)


def _check(
    design: Design,
    g: Array,
    c: float,
    u: Array,
    xi: Array,
    alpha: Array,
    beta: Array,
    anchor: Array,
    primal: float,
    dual: float,
) -> Report:
    """The conditions for a down-bound whose weights are drawn toward `anchor`."""
    r = g - design.values(u)
    A, _ = centre(design.A)
    t, length, pull = _sizes(design, A, g, u, alpha, anchor)
    residuals = {}

    # Eq. (15):  dL1/dw1 = w1 - A'r + A'alpha = 0.
    # No change of slope lowers L1. Given (16), the centred A says the same as A.
    gradient = design.ridge * (u - anchor)[:-1] - A.T @ r + A.T @ alpha
    residuals["15"] = relative(np.abs(gradient / length).max(), (pull / length).max())

    # Eq. (16):  dL1/db1 = -e'r + e'alpha = 0.
    # No change of height lowers L1: the multipliers add up to the residuals.
    residuals["16"] = relative(-r.sum() + alpha.sum(), t.sum())

    # Eq. (17):  dL1/dxi = c1 e - alpha - beta = 0.
    # The two prices of a point share the budget c1. So alpha <= c1, as beta >= 0.
    residuals["17"] = relative(np.abs(c - alpha - beta).max(), c)

    # Eq. (18):  r >= -xi,  xi >= 0.
    # The constraints of (12) hold: the slack covers whatever f1 overshoots.
    residuals["18"] = relative(min((r + xi).min(), xi.min(), 0), t.max())

    # Eq. (19):  alpha'(r + xi) = 0.
    # Only a constraint with no room to spare has a price. Every term is >= 0, so
    # each must vanish; adding their sizes keeps errors from cancelling.
    residuals["19"] = relative(np.abs(alpha * (r + xi)).sum(), np.abs(alpha).sum() * t.max())

    # Eq. (20):  beta'xi = 0,  beta >= 0.
    # The same for xi >= 0: a point has slack only once alpha has used all of c1.
    unused = relative(np.abs(beta * xi).sum(), np.abs(beta).sum() * t.max())
    residuals["20"] = max(unused, relative(min(beta.min(), 0), c))

    # alpha >= 0 is a KKT condition too, though the paper does not list it.
    residuals["sign"] = relative(min(alpha.min(), 0), min(c, t.max()))

    # No feasible point is below any dual value, so a zero gap proves both optimal.
    residuals["gap"] = relative(primal - dual, float(t @ t))
    return Report(residuals, primal, dual)


def _sizes(
    design: Design, A: Array, g: Array, u: Array, alpha: Array, anchor: Array
) -> tuple[Array, Array, Array]:
    """The size of each point's terms, of each column, and of each column's terms in (15)."""
    # Sizes are taken about the means, so that a large offset hides no error. An
    # offset still costs digits, so a small share of it counts.
    size = np.abs(A) + OFFSET_SHARE * np.abs(design.mean)
    w = np.abs(u[:-1]) + np.abs(anchor[:-1])
    height = design.mean @ u[:-1] + u[-1] - g.mean()
    t = np.abs(g - g.mean()) + size @ w + abs(height) + np.abs(alpha)
    t += OFFSET_SHARE * (np.abs(g) + abs(u[-1]) + abs(anchor[-1]))
    # Dividing (15) by each column's length keeps a column in small units in view.
    length = size.max(axis=0) + np.sqrt(design.ridge)
    return t, np.where(length > 0, length, 1.0), size.T @ t + design.ridge * w


def relative(error: float, scale: float) -> float:
    """|error| / scale, where a zero scale forgives only a zero error."""
    return abs(float(error)) / float(scale) if scale else (np.inf if error else 0.0)
