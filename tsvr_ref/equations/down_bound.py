"""The down-bound f1: a ridge regression that pays for each point it fails to stay under.

As in the paper, g1 = Y - e epsilon1 holds the lowered targets, and u1 = [w1; b1]. We write r
for the residual Y - e epsilon1 - (A w1 + e b1), which the paper spells out each time. An
entry of r is positive where f1 passes under the lowered target, as it should.

With a kernel, A below is the matrix K(A, A'), and the same statements are (30)-(35).

A fit runs only `weights` and `dual`, and the certificate also evaluates `primal`. The other
three functions are steps of the derivation, in the paper's order, and only tests run them.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.equations.matrices import AnyMatrices
from tsvr_ref.equations.records import Dual
from tsvr_ref.linalg import Array


def primal(m: AnyMatrices, g1: Array, c1: float | Array, u1: Array, xi: Array) -> float:
    """The objective that defines the down-bound. `kkt.feasibility` has its constraints."""
    A, e, ridge, w1, b1 = m.A, m.e, m.ridge, u1[:-1], u1[-1]
    # Eq. (12), Eq. (30), Eq. (2), Eq. (8):  minimise  1/2 |w1|^2 + 1/2 r'r + c1 e'xi
    #     subject to  r >= -xi  and  xi >= 0.
    # The first term keeps f1 flat, and the second keeps it near the lowered targets. The
    # third charges c1 for each unit of slack xi, the height by which f1 rises above a target.
    # The paper has ridge = 1. With ridge = 0 the first term goes, which leaves (2) and (8).
    r = g1 - (A @ w1 + e * b1)
    return ridge / 2 * w1 @ w1 + 1 / 2 * r @ r + c1 * e @ xi


def lagrangian(
    m: AnyMatrices, g1: Array, c1: float | Array, u1: Array, xi: Array, alpha: Array, beta: Array
) -> float:
    """A step of the derivation, which no fit runs: the Lagrangian of (12)."""
    A, e, ridge, w1, b1 = m.A, m.e, m.ridge, u1[:-1], u1[-1]
    # Eq. (14), Eq. (32):  L1 = 1/2 |w1|^2 + 1/2 r'r + c1 e'xi - alpha'(r + xi) - beta'xi.
    # Each constraint joins the objective with a Lagrange multiplier, a price that cannot be
    # negative: alpha for r + xi >= 0, and beta for xi >= 0. Breaking a constraint now raises
    # L1. Setting the derivatives of L1 to zero gives (15)-(17), which are in kkt.py.
    r = g1 - (A @ w1 + e * b1)
    return ridge / 2 * w1 @ w1 + 1 / 2 * r @ r + c1 * e @ xi - alpha @ (r + xi) - beta @ xi


def stationarity(m: AnyMatrices, g1: Array, u1: Array, alpha: Array) -> Array:
    """A step of the derivation, which no fit runs: the Lagrangian's gradient in u1."""
    G, ridge, w1 = m.G, m.ridge, u1[:-1]
    # Eq. (21):  -G'(g1 - G u1) + G'alpha + [w1; 0] = 0,   where G = [A e].
    # This is (15) stacked on (16). The gradient is zero at the solution.
    return -G.T @ (g1 - G @ u1) + G.T @ alpha + np.append(ridge * w1, 0)


def normal_equations(m: AnyMatrices, g1: Array, u1: Array, alpha: Array) -> tuple[Array, Array]:
    """A step of the derivation, which no fit runs: both sides of the linear system for u1."""
    G, M = m.G, m.M
    # Eq. (22):  (G'G + M) u1 = G'(g1 - alpha).
    # Write [w1; 0] as M u1 in (21), and gather the terms in u1 on the left.
    left, right = (G.T @ G + M) @ u1, G.T @ (g1 - alpha)
    return left, right


def weights(m: AnyMatrices, g1: Array, alpha: Array) -> Array:
    """u1 = [w1; b1], from the multipliers."""
    N_inv_Gt = m.N_inv_Gt
    # Eq. (23), Eq. (35), Eq. (6):  u1 = N^-1 G'(g1 - alpha),   where N = G'G + M.
    # This solves (22). It is a ridge regression on targets that the multipliers have pulled
    # down: alpha[i] lowers target i. With M = 0 it is plain least squares, which is (6).
    u1 = N_inv_Gt @ (g1 - alpha)
    return u1


def dual(m: AnyMatrices, g1: Array, c1: float | Array) -> Dual:
    """The problem in alpha alone. It is what remains of L1 once (17) and (23) are put in."""
    H, I = m.H, m.I
    # Eq. (24), Eq. (33), Eq. (4), Eq. (10):  maximise
    #     -1/2 alpha'H alpha + g1'(H - I) alpha - 1/2 g1'(H - I) g1
    #     subject to  0 <= alpha <= c1,   where H = G N^-1 G'.
    # The gradient of this objective is -r. So climbing it raises alpha where f1 is above its
    # lowered target, and lowers alpha where there is room. The paper prints a minus before the
    # second term of (24) and (33), which is a misprint. Its (4) and (10), which are the same
    # dual with M = 0 and without the constant, have the right sign.
    return Dual(
        quadratic=-1 / 2 * H,
        linear=g1 @ (H - I),
        constant=lambda: -1 / 2 * g1 @ (H - I) @ g1,
        at_most=c1,
    )
