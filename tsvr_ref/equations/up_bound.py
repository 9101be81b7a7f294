"""The up-bound f2: it stays over the points, and its weights stay near those of f1.

As in the paper, g2 = Y + e epsilon2 holds the raised targets, and u2 = [w2; b2]. The
down-bound is solved first, so u1 = [w1; b1] is a constant here. We write s for the residual
(A w2 + e b2) - Y - e epsilon2. An entry of s is positive where f2 passes over the raised
target, as it should.

With a kernel, A below is the matrix K(A, A'), and the same statements are (31), (34) and (36).

A fit runs only `dual` and `weights`, and the certificate also evaluates `primal`.
"""

from __future__ import annotations

from tsvr_ref.equations.matrices import AnyMatrices
from tsvr_ref.equations.records import Dual
from tsvr_ref.linalg import Array


def primal(m: AnyMatrices, g2: Array, c2: float | Array, u1: Array, u2: Array, eta: Array) -> float:
    """The objective that defines the up-bound. `kkt.feasibility(s, eta)` has its constraints."""
    A, e, ridge, w1, w2, b2 = m.A, m.e, m.ridge, u1[:-1], u2[:-1], u2[-1]
    # Eq. (13), Eq. (31), Eq. (3), Eq. (9):  minimise  1/2 |w1 - w2|^2 + 1/2 s's + c2 e'eta
    #     subject to  s >= -eta  and  eta >= 0.
    # The first term keeps f2 near to parallel with f1, and the second keeps it near the raised
    # targets. The third charges c2 for each unit of slack eta, the depth by which f2 sinks below
    # a target. The paper has ridge = 1. With ridge = 0 the first term goes: that is (3) and (9).
    s = (A @ w2 + e * b2) - g2
    return ridge / 2 * (w1 - w2) @ (w1 - w2) + 1 / 2 * s @ s + c2 * e @ eta


def lagrangian(
    m: AnyMatrices,
    g2: Array,
    c2: float | Array,
    u1: Array,
    u2: Array,
    eta: Array,
    gamma: Array,
    delta: Array,
) -> float:
    """A step of the derivation, which no fit runs: the Lagrangian of (13)."""
    A, e, ridge, w1, w2, b2 = m.A, m.e, m.ridge, u1[:-1], u2[:-1], u2[-1]
    # Eq. (25):  L2 = 1/2 |w1 - w2|^2 + 1/2 s's + c2 e'eta - gamma'(s + eta) - delta'eta.
    # gamma is the Lagrange multiplier of s + eta >= 0, and delta is that of eta >= 0. This
    # gamma has nothing to do with the kernel's width, which section 4.2 also calls gamma.
    s = (A @ w2 + e * b2) - g2
    return (
        ridge / 2 * (w1 - w2) @ (w1 - w2)
        + 1 / 2 * s @ s
        + c2 * e @ eta
        - gamma @ (s + eta)
        - delta @ eta
    )


def dual(m: AnyMatrices, g2: Array, c2: float | Array, u1: Array) -> Dual:
    """The problem in gamma alone.

    As in (17), L2's derivative in eta must vanish: c2 e - gamma - delta = 0. That removes eta
    and delta, and limits gamma to c2. Putting in (27) then removes u2.
    """
    H, M, N_inv_Gt, N_inv_M = m.H, m.M, m.N_inv_Gt, m.N_inv_M
    # Eq. (26), Eq. (34), Eq. (5), Eq. (11):  maximise
    #     -1/2 gamma'H gamma - g2'H gamma - u1'M N^-1 G'gamma + g2'gamma
    #     - u1'M N^-1 G'g2 + 1/2 u1'M u1 + 1/2 g2'g2 - 1/2 u1'M N^-1 M u1 - 1/2 g2'H g2
    #     subject to  0 <= gamma <= c2,   where H = G N^-1 G'.
    # Of the nine terms, one is quadratic in gamma, three are linear and five are constant. The
    # gradient is -s, so climbing raises gamma where f2 is below its target. In the second term
    # the paper prints M N^-1 G' for H, a misprint whose shapes do not fit. With M = 0 every
    # term in u1 goes, which leaves (5) and (11); they call the multipliers beta.
    return Dual(
        quadratic=-1 / 2 * H,
        linear=-g2 @ H - u1 @ M @ N_inv_Gt + g2,
        constant=lambda: (
            -u1 @ M @ N_inv_Gt @ g2
            + 1 / 2 * u1 @ M @ u1
            + 1 / 2 * g2 @ g2
            - 1 / 2 * u1 @ M @ N_inv_M @ u1
            - 1 / 2 * g2 @ H @ g2
        ),
        at_most=c2,
    )


def weights(m: AnyMatrices, g2: Array, u1: Array, gamma: Array) -> Array:
    """u2 = [w2; b2], from the multipliers."""
    N_inv_Gt, N_inv_M = m.N_inv_Gt, m.N_inv_M
    # Eq. (27), Eq. (36), Eq. (7):  u2 = N^-1 [G'(g2 + gamma) + M u1],   where N = G'G + M.
    # This is a ridge regression on targets that the multipliers have pushed up. The term M u1
    # comes from the penalty on w1 - w2: it draws the new weights toward those of f1. With
    # M = 0 that term goes, and what is left is (7).
    u2 = N_inv_Gt @ (g2 + gamma) + N_inv_M @ u1
    return u2
