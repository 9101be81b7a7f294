"""The Karush-Kuhn-Tucker (KKT) conditions of the down-bound's problem (12).

Each function returns the left side of one condition. The problem is convex, so a point that
meets them all is a global minimum, whoever found it. One more condition is needed, which the
paper leaves out: alpha >= 0. As in down_bound.py, r = Y - e epsilon1 - (A w1 + e b1).

Not every condition can catch a wrong alpha. `train` computes u1 from (23), and that makes
(15) and (16) hold for any alpha. We define beta by (17). And `train` gives slack only to
points with alpha = c1, where beta = 0, so (20) holds for any alpha from 0 to c1. That
leaves (18), which fails if a multiplier is too small, and (19), which fails if one is too large.

A fitted model's `certificate()` evaluates all six for both bounds.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import Array


def gradient_in_w(A: Array, w1: Array, r: Array, alpha: Array, ridge: float = 1.0) -> Array:
    """The derivative of the Lagrangian L1 in w1. It must be zero."""
    # Eq. (15):  w1 - A'r + A'alpha = 0.
    # Stationarity in the weights: no small change of w1 can lower L1. The paper has ridge = 1.
    return ridge * w1 - A.T @ r + A.T @ alpha


def gradient_in_b(r: Array, alpha: Array) -> float:
    """The derivative of the Lagrangian L1 in b1. It must be zero."""
    e = np.ones(len(r))
    # Eq. (16):  -e'r + e'alpha = 0.
    # Stationarity in the intercept: moving f1 up or down cannot lower L1. So the multipliers
    # add up to the same total as the residuals.
    return float(-e @ r + e @ alpha)


def gradient_in_xi(c1: float | Array, alpha: Array, beta: Array) -> Array:
    """The derivative of the Lagrangian L1 in xi. It must be zero."""
    e = np.ones(len(alpha))
    # Eq. (17):  c1 e - alpha - beta = 0.
    # Stationarity in the slack: each point's two multipliers add up to c1. Since beta cannot
    # be negative, alpha is at most c1. That is where the dual's upper limit comes from.
    return c1 * e - alpha - beta


def feasibility(r: Array, xi: Array) -> tuple[Array, Array]:
    """The two constraints of (12). No entry of either may be negative."""
    # Eq. (18):  r + xi >= 0,   xi >= 0.
    # Primal feasibility: wherever f1 rises above a lowered target, the slack covers the
    # excess. The paper writes the first constraint as Y - (A w1 + e b1) >= e epsilon1 - xi.
    return r + xi, xi


def slackness_of_alpha(r: Array, xi: Array, alpha: Array) -> float:
    """The multipliers alpha times their constraints. It must be zero."""
    # Eq. (19):  alpha'(r + xi) = 0.
    # Complementary slackness: a constraint with room to spare has a zero multiplier. No term
    # of this sum can be negative, so the sum is zero only if every term is.
    return float(alpha @ (r + xi))


def slackness_of_beta(xi: Array, beta: Array) -> tuple[float, Array]:
    """The multipliers beta times their constraints, which must be zero; and beta itself."""
    # Eq. (20):  beta'xi = 0,   beta >= 0.
    # Complementary slackness for xi >= 0: a point with slack has beta = 0. By (17), its alpha
    # has then reached c1.
    return float(beta @ xi), beta
