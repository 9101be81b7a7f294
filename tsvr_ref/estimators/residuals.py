"""Judge a claimed solution of (12) or (13) by the conditions in `equations/kkt.py`.

In floating point, no left side is exactly zero. So each is divided by the size of the terms
that went into it. The result is a relative residual, with no units: 1e-16 is rounding, and
1 is plainly wrong. Section 11 of derivations.md explains each scale.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from tsvr_ref.equations import Dual, down_bound, kkt, up_bound
from tsvr_ref.equations.matrices import AnyMatrices
from tsvr_ref.estimators.certificate import TOLERANCE, Report
from tsvr_ref.estimators.precision import allowed_error
from tsvr_ref.linalg import EPS, Array, centre
from tsvr_ref.qp import Newton

# A number far from zero is stored with an error of EPS times its size. Counting this share of
# such a number in a scale lets a residual be 100 times that error, and no more.
OFFSET_SHARE = 100 * EPS / TOLERANCE


def check_down(
    m: AnyMatrices, g1: Array, c1: float | Array, u1: Array, xi: Array, alpha: Array, beta: Array
) -> Report:
    """Test a claimed solution u1 = [w1; b1], xi, alpha, beta of (12)."""
    c1, beta = _finite(c1, alpha, beta)
    g, u = _about_zero(g1, u1)
    primal, dual = down_bound.primal(m, g, c1, u, xi), down_bound.dual(m, g, c1)
    error = _distance(m, u, alpha, dual, partial(down_bound.weights, m, g))
    values = float(primal), dual.value(alpha)
    residuals = _residuals(m, g1, c1, u1, xi, alpha, beta, np.zeros_like(u1), *values)
    return Report(residuals, *values, error, allowed_error(g1))


def check_up(
    m: AnyMatrices,
    g2: Array,
    c2: float | Array,
    u1: Array,
    u2: Array,
    eta: Array,
    gamma: Array,
    delta: Array,
) -> Report:
    """Test a claimed solution u2 = [w2; b2], eta, gamma, delta of (13). For TSVR, u1 is zero."""
    c2, delta = _finite(c2, gamma, delta)
    g, u = _about_zero(g2, u2)
    primal, dual = up_bound.primal(m, g, c2, u1, u, eta), up_bound.dual(m, g, c2, u1)
    error = _distance(m, u, gamma, dual, partial(up_bound.weights, m, g, u1))
    values = float(primal), dual.value(gamma)
    # The paper prints no conditions for (13), and it needs no new ones. Turn the picture upside
    # down: -f2 stays under the targets -g2, just as f1 stays under g1. The only difference
    # is that its penalty measures the weights from -w1, and not from zero.
    residuals = _residuals(m, -g2, c2, -u2, eta, gamma, delta, -u1, *values)
    return Report(residuals, *values, error, allowed_error(g2))


def _residuals(
    m: AnyMatrices,
    g: Array,
    c: Array,
    u: Array,
    xi: Array,
    alpha: Array,
    beta: Array,
    u0: Array,
    primal: float,
    dual: float,
) -> dict[str, float]:
    """The relative residuals of a down-bound whose penalty is on w - w0."""
    r, w, w0 = g - m.G @ u, u[:-1], u0[:-1]
    # Sizes are measured from the means, so that a large offset cannot hide an error. Centring A
    # changes (15) only by a multiple of (16), so the two together still say the same.
    A, mean = centre(m.A)
    entries, weights = np.abs(A) + OFFSET_SHARE * np.abs(mean), np.abs(w) + np.abs(w0)
    offset = OFFSET_SHARE * (np.abs(g) + np.abs(mean) @ weights + abs(u[-1]) + abs(u0[-1]))
    spread = np.abs(g - g.mean())
    points = spread + np.abs(A) @ weights + abs(r.mean()) + np.abs(alpha) + offset
    # Each entry of (15) is divided by its column's size, so that the columns' units do not matter.
    columns = entries.max(axis=0) + np.sqrt(m.ridge)
    columns[columns == 0] = 1.0
    gradient = kkt.gradient_in_w(A, w - w0, r, alpha, m.ridge) / columns
    gradient_terms = (entries.T @ points + m.ridge * weights) / columns
    # If the weights cancel each other, `points` dwarfs the targets. The gap must be small
    # beside the targets too, or a primal value far below the dual one could pass.
    objective = 100 * max(abs(primal), spread @ spread)
    objective += offset @ (np.abs(r) + np.abs(alpha) + TOLERANCE * offset)

    size, (beta_xi, _) = points.max(), kkt.slackness_of_beta(xi, beta)
    return {
        "15": relative(np.abs(gradient).max(), gradient_terms.max()),
        "16": relative(kkt.gradient_in_b(r, alpha), points.sum()),
        "17": float(np.abs(kkt.gradient_in_xi(c, alpha, beta) / c).max()),
        "18": relative(min(np.min(kkt.feasibility(r, xi)), 0), size),
        "19": relative(kkt.slackness_of_alpha(r, xi, alpha), np.abs(alpha).sum() * size),
        "20": max(relative(beta_xi, np.abs(beta).sum() * size), -min((beta / c).min(), 0.0)),
        "sign": relative(min(alpha.min(), 0), min(c.max(), size)),
        "gap": relative(primal - dual, min(points @ points, objective)),
    }


def _distance(
    m: AnyMatrices, u: Array, multipliers: Array, dual: Dual, weights: Callable[[Array], Array]
) -> float:
    """How far the fitted values move if Newton's method carries on from these multipliers."""
    best = Newton().solve(dual.qp, np.clip(multipliers, 0, dual.at_most))
    return float(np.abs(m.G @ (u - weights(best.x))).max()) if best.converged else np.inf


def _about_zero(g: Array, u: Array) -> tuple[Array, Array]:
    """The targets and the bound, both lowered by the targets' mean. No objective changes."""
    centred, level = centre(g[:, None])
    return centred[:, 0], np.append(u[:-1], u[-1] - level)


def _finite(c: float | Array, alpha: Array, beta: Array) -> tuple[Array, Array]:
    """c and beta, with an infinite c replaced by one that no multiplier comes near."""
    # If no multiplier reaches c, there is no slack, and a larger c has the same solution.
    enough = 1e6 * (np.abs(alpha).max() or 1.0)
    return np.where(np.isinf(c), enough, c), np.where(np.isinf(c), enough - alpha, beta)


def relative(error: float, scale: float) -> float:
    """|error| / scale, where a zero scale forgives only a zero error."""
    return abs(float(error)) / float(scale) if scale else (np.inf if error else 0.0)
