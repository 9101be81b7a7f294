"""The paper's training algorithm: solve two duals, and recover a bound from each."""

from __future__ import annotations

import numpy as np

from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.equations.matrices import AnyMatrices
from tsvr_ref.equations.records import Bound
from tsvr_ref.linalg import Array
from tsvr_ref.qp import Solver


def train(
    m: AnyMatrices,
    Y: Array,
    c1: float | Array = 1.0,
    c2: float | Array = 1.0,
    epsilon1: float = 0.1,
    epsilon2: float = 0.1,
    solver: Solver = "newton",
    coupled: bool = True,
) -> tuple[Bound, Bound]:
    """Fit the down-bound f1 and the up-bound f2 to the (n,) targets Y.

    c1 and c2 are the costs of a unit of slack: a number, or one for each point. An infinite
    cost allows no slack. With `coupled=False`, f2 ignores f1; with ridge = 0 in `m` as well,
    that is Peng's TSVR.
    """
    G, e = m.G, m.e
    g1 = Y - e * epsilon1  # the down-bound aims at lowered targets,
    g2 = Y + e * epsilon2  # and the up-bound at raised ones

    # The down-bound: solve the dual (24) for alpha, and then (23) gives u1 = [w1; b1].
    alpha, history = down_bound.dual(m, g1, c1).maximise(solver)
    u1 = down_bound.weights(m, g1, alpha)
    xi = slack(g1 - G @ u1, alpha, c1)
    down = Bound(u1, alpha, xi, history)

    if not coupled:
        u1 = np.zeros(u1.shape[-1])  # so that any penalty is on w2 itself, and not on w1 - w2

    # The up-bound: solve the dual (26) for gamma, and then (27) gives u2 = [w2; b2].
    gamma, history = up_bound.dual(m, g2, c2, u1).maximise(solver)
    u2 = up_bound.weights(m, g2, u1, gamma)
    eta = slack(G @ u2 - g2, gamma, c2)
    up = Bound(u2, gamma, eta, history)

    return down, up


def slack(r: Array, alpha: Array, c: float | Array) -> Array:
    """How far a bound lies on the wrong side of each shifted target, given its residuals r."""
    # By (17) and (20) in kkt.py, a point has slack only if its multiplier has reached c.
    # There (19) makes the slack -r. The maximum keeps a rounding error from turning it negative.
    return np.where(alpha == c, np.maximum(-r, 0.0), 0.0)
