"""Peng's TSVR, the paper's section 2: the same two problems with no regulariser.

Two changes turn the novel TSVR into this one.

  * The ridge is zero, so M = 0, N = G'G and H = G (G'G)^-1 G': least squares.
    If columns of G depend on each other, `Design` uses a pseudo-inverse.
  * The up-bound does not know of the down-bound: put u1 = 0 in its equations.

With a kernel, G = [K(A, A') e] has n + 1 columns and only n rows, so the inverse
printed in (10) and (11) never exists. A tiny ridge stands in. It pulls both bounds
toward w = 0, and it is then the model's real regulariser.

Each function shows Peng's equation, and passes it to the general one. `TSVR.fit`
calls the general ones directly, with `uncoupled` for u1.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.equations.records import Dual
from tsvr_ref.linalg import Array

KERNEL_RIDGE = 1e-7


def uncoupled(design: Design) -> Array:
    """The u1 that the up-bound sees in this model: zero."""
    return np.zeros(design.A.shape[1] + 1)


def down_primal(design: Design, g1: Array, c1: float, u1: Array, xi: Array) -> float:
    """The objective that defines the down-bound."""
    # Eq. (2), Eq. (8):  min  1/2 |g1 - G u1|^2 + c1 e'xi
    #                    subject to  g1 - G u1 >= -xi  and  xi >= 0.
    # Both terms measure training error. This is (12) without 1/2 |w1|^2.
    return down_bound.primal(design, g1, c1, u1, xi)


def up_primal(design: Design, g2: Array, c2: float, u2: Array, eta: Array) -> float:
    """The objective that defines the up-bound."""
    # Eq. (3), Eq. (9):  min  1/2 |g2 - G u2|^2 + c2 e'eta
    #                    subject to  G u2 - g2 >= -eta  and  eta >= 0.
    # This is (13) without 1/2 |w1 - w2|^2, so nothing keeps the bounds parallel.
    return up_bound.primal(design, g2, c2, uncoupled(design), u2, eta)


def down_dual(design: Design, g1: Array, c1: float) -> Dual:
    """The down-bound's problem in alpha alone."""
    # Eq. (4), Eq. (10):  max  -1/2 alpha'H alpha + g1'H alpha - g1'alpha
    #                     over  0 <= alpha <= c1.
    # This is (24), and here the paper has the sign right. We keep the constant
    # 1/2 g1'(I - H) g1 that it drops, so that the optimum equals the primal's.
    return down_bound.dual(design, g1, c1)


def up_dual(design: Design, g2: Array, c2: float) -> Dual:
    """The up-bound's problem in its multipliers, called beta in section 2."""
    # Eq. (5), Eq. (11):  max  -1/2 beta'H beta - g2'H beta + g2'beta
    #                     over  0 <= beta <= c2.
    # This is (26) at u1 = 0, where h = g2. We keep the constant 1/2 g2'(I - H) g2.
    return up_bound.dual(design, g2, c2, uncoupled(design))


def down_weights(design: Design, g1: Array, alpha: Array) -> Array:
    """u1 = [w1; b1], from the multipliers."""
    # Eq. (6):  u1 = (G'G)^-1 G'(g1 - alpha).
    # Least squares on targets that the multipliers have pulled down: (23) at M = 0.
    return down_bound.weights(design, g1, alpha)


def up_weights(design: Design, g2: Array, beta: Array) -> Array:
    """u2 = [w2; b2], from the multipliers."""
    # Eq. (7):  u2 = (G'G)^-1 G'(g2 + beta).
    # Least squares on targets that the multipliers have pushed up: (27) at M = 0.
    return up_bound.weights(design, g2, uncoupled(design), beta)
