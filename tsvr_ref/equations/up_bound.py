"""The up-bound f2: it stays over the points, and near to parallel with f1.

Throughout, g2 = Y + e epsilon2 holds the raised targets, u2 = [w2; b2], and u1 is
the down-bound, already solved. The paper's (A w2 + e b2) - Y - e epsilon2 is
s = G u2 - g2. It is positive where f2 passes over the raised target.

One idea shortens everything here. Write h = g2 - G u1 for the height of the
raised targets over f1. The penalty is on u2 - u1, so that difference is an
ordinary ridge fit to h, which must stay over it: the first problem, upside down.

The second number of each pair is the kernel version, with K(A, A') for A.
"""

from __future__ import annotations

from tsvr_ref.equations import down_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.equations.records import Bound, Dual
from tsvr_ref.linalg import Array
from tsvr_ref.qp import Method


def primal(design: Design, g2: Array, c2: float, u1: Array, u2: Array, eta: Array) -> float:
    """The objective that defines the up-bound."""
    # Eq. (13), Eq. (31):  min  1/2 |w1 - w2|^2 + 1/2 |s|^2 + c2 e'eta
    #                      subject to  s >= -eta  and  eta >= 0.
    # Be parallel to f1, be near the raised targets, and pay c2 for each unit eta
    # by which f2 sinks below one of them.
    s = design.values(u2) - g2
    return float(design.penalty(u1 - u2) / 2 + s @ s / 2 + c2 * eta.sum())


def lagrangian(
    design: Design,
    g2: Array,
    c2: float,
    u1: Array,
    u2: Array,
    eta: Array,
    gamma: Array,
    delta: Array,
) -> float:
    """The objective with its constraints turned into prices."""
    # Eq. (25):  L2 = primal - gamma'(s + eta) - delta'eta.
    # gamma prices s + eta >= 0 and delta prices eta >= 0. This gamma has nothing
    # to do with the kernel's width, which section 4.2 also calls gamma.
    s = design.values(u2) - g2
    return primal(design, g2, c2, u1, u2, eta) - float(gamma @ (s + eta) + delta @ eta)


def dual(design: Design, g2: Array, c2: float, u1: Array) -> Dual:
    """The problem in gamma alone: what is left of L2 once (27) is put into it."""
    # Eq. (26), Eq. (34):  max  -1/2 gamma'H gamma - g2'H gamma - u1'M N^-1 G'gamma + g2'gamma
    #                           - u1'M N^-1 G'g2 + 1/2 u1'M u1 + 1/2 g2'g2
    #                           - 1/2 u1'M N^-1 M u1 - 1/2 g2'H g2
    #                      over  0 <= gamma <= c2.
    # The paper prints M for the first G of H = G N^-1 G' in the second term.
    # Since M = N - G'G, we have G N^-1 M u1 = (I - H) G u1. That folds the three
    # linear terms into one in h = g2 - G u1, and the five constants likewise:
    #   -1/2 gamma'H gamma + h'(I - H) gamma + 1/2 h'(I - H) h.
    # This is (24) with -h for g1.
    h = g2 - design.values(u1)
    return down_bound.dual(design, -h, c2)


def weights(design: Design, g2: Array, u1: Array, gamma: Array) -> Array:
    """u2 = [w2; b2], from the multipliers."""
    # Eq. (27), Eq. (36):  u2 = N^-1 [G'(g2 + gamma) + M u1].
    # With M = N - G'G again, this is u1 + N^-1 G'(h + gamma): the down-bound, plus
    # a ridge fit to heights that each multiplier has pushed up.
    h = g2 - design.values(u1)
    return u1 + design.ridge_fit(h + gamma)


def solve(design: Design, g2: Array, c2: float, u1: Array, method: Method) -> Bound:
    """Solve (13): maximise the dual, then recover the primal variables."""
    gamma, _, history = method.require(dual(design, g2, c2, u1).qp)
    u2 = weights(design, g2, u1, gamma)
    eta = down_bound.slack(design.values(u2) - g2, c2, gamma)
    return Bound(u2, gamma, eta, history)
