"""The down-bound f1: a ridge fit that pays for every point it fails to stay under.

Throughout, g1 = Y - e epsilon1 holds the lowered targets and u1 = [w1; b1], so
the paper's recurring Y - e epsilon1 - (A w1 + e b1) is r = g1 - G u1. It is
positive where f1 passes under the lowered target, as it should.

The second number of each pair is the kernel version, with K(A, A') for A.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.equations.design import Design
from tsvr_ref.equations.records import Bound, Dual
from tsvr_ref.linalg import Array
from tsvr_ref.qp import BoxQP, Method


def primal(design: Design, g1: Array, c1: float, u1: Array, xi: Array) -> float:
    """The objective that defines the down-bound."""
    # Eq. (12), Eq. (30):  min  1/2 |w1|^2 + 1/2 |r|^2 + c1 e'xi
    #                      subject to  r >= -xi  and  xi >= 0.
    # Be flat, be near the lowered targets, and pay c1 for each unit xi by which
    # f1 rises above one of them.
    r = g1 - design.values(u1)
    return float(design.penalty(u1) / 2 + r @ r / 2 + c1 * xi.sum())


def lagrangian(
    design: Design, g1: Array, c1: float, u1: Array, xi: Array, alpha: Array, beta: Array
) -> float:
    """The objective with its constraints turned into prices."""
    # Eq. (14), Eq. (32):  L1 = primal - alpha'(r + xi) - beta'xi.
    # Each constraint gets a multiplier >= 0: alpha for r + xi >= 0, beta for
    # xi >= 0. Breaking a constraint now raises L1. Its derivatives are in kkt.py.
    r = g1 - design.values(u1)
    return primal(design, g1, c1, u1, xi) - float(alpha @ (r + xi) + beta @ xi)


def stationarity(design: Design, g1: Array, u1: Array, alpha: Array) -> Array:
    """The Lagrangian's gradient in u1, which is zero at the solution."""
    # Eq. (21):  -G'(g1 - G u1) + G'alpha + [w1; 0] = 0.
    # The derivatives in w1 and in b1, (15) and (16), stacked. [w1; 0] is M u1.
    G, M = design.G, design.M
    return -G.T @ (g1 - G @ u1) + G.T @ alpha + M @ u1


def normal_equations(design: Design, g1: Array, alpha: Array) -> tuple[Array, Array]:
    """The matrix and the right side of the linear system for u1."""
    # Eq. (22):  (G'G + M) u1 = G'(g1 - alpha).
    # It is (21) with the terms in u1 gathered on the left.
    return design.N, design.G.T @ (g1 - alpha)


def weights(design: Design, g1: Array, alpha: Array) -> Array:
    """u1 = [w1; b1], from the multipliers."""
    # Eq. (23), Eq. (35):  u1 = N^-1 G'(g1 - alpha).
    # The solution of (22): a ridge fit to targets that each multiplier has pulled down.
    return design.ridge_fit(g1 - alpha)


def dual(design: Design, g1: Array, c1: float) -> Dual:
    """The problem in alpha alone: what is left of L1 once (23) is put into it."""
    # Eq. (24), Eq. (33):  max  -1/2 alpha'H alpha + g1'(H - I) alpha - 1/2 g1'(H - I) g1
    #                      over  0 <= alpha <= c1.
    # The paper prints a minus before the second term; derivations.md shows why it
    # is a plus. With q = (I - H) g1, the ridge residual of g1, this reads
    #   1/2 g1'q - (1/2 alpha'H alpha + q'alpha):
    # a constant, less the objective of a box QP.
    q = design.ridge_residual(g1)
    # H e = e gives e'q = 0. So subtracting g1[0] from g1 changes nothing, but saves
    # digits when the targets are far from zero.
    constant = (g1 - g1[0]).dot(q) / 2
    return Dual(BoxQP(design.H, q, c1), float(constant))


def slack(r: Array, c1: float, alpha: Array) -> Array:
    """xi, from the multipliers."""
    # By (17) and (20), xi is zero unless alpha = c1. There (19) makes it -r.
    # The maximum only guards against rounding.
    return np.where(alpha == c1, np.maximum(-r, 0.0), 0.0)


def solve(design: Design, g1: Array, c1: float, method: Method) -> Bound:
    """Solve (12): maximise the dual, then recover the primal variables."""
    alpha, _, history = method.require(dual(design, g1, c1).qp)
    u1 = weights(design, g1, alpha)
    xi = slack(g1 - design.values(u1), c1, alpha)
    return Bound(u1, alpha, xi, history)
