"""The proximal point method: the restart for a Newton solve that has jammed.

Take six variables, with Q[i, j] = cos(i) cos(j), q[i] = cos(7 i) and c = 1e6. Q is flat
in five directions, and Newton's step runs far along those. The box clips the step, which
spoils it, so the line search keeps only a sliver. That goes on for hundreds of steps;
the restart needs under ten. Outliers, ties and a large c do the same to a twin's dual.

Each round of the restart solves an easier problem, tied to the last point:

    minimise  1/2 x'Qx + q'x + mu/2 |x - anchor|^2   over the box.

Then the anchor moves to the answer, and mu is lowered. If we knew the gradient g at
a round's answer, we could place every variable at once, with no guess:

    x = clip(anchor - g / mu).

So keep an estimate v of the answer, use its gradient Qv + q for g, and seek the v
whose x is v itself. That v maximises the round's dual function,

    dual(v) = -1/2 v'Qv + (Qv + q)'x + mu/2 |x - anchor|^2,   with that x.

The clip gives the x in the box that makes this least, so x's own change adds nothing to
the gradient, which is Q (x - v). And v may be any vector. So Newton's method can climb
the dual without clipping its steps, and any number of variables can reach or leave
their bounds in one of them.

A variable's *status* says whether it is at zero, free, or at c.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tsvr_ref.linalg.operators import Array
from tsvr_ref.qp.method import Iterates
from tsvr_ref.qp.problem import BoxQP

MOST_STEPS = 50  # in one round; two or three is usual


def restart(problem: BoxQP, x: Array, g: Array, b: float = 0.0) -> Iterates:
    """Yield the point after each round.

    b is the multiplier of SVR's equality, which adds to every gradient. For a box QP
    it stays zero, and can be ignored throughout this file.
    """
    # A variable moves by up to g / mu, so begin with the mu that keeps that within reach.
    # Even from a nearly optimal x begin gently, or rounding errors in g would scatter it.
    mu = max(problem.residual(x, g), 1e-4) * problem.scale / problem.reach(np.abs(x))
    least_factor = 1e-3  # one round multiplies mu by no less than this
    while True:
        anchor, mu = x, max(mu, 1e-15 * problem.curvature)  # a smaller one is lost in rounding
        if answer := _round(problem, anchor, g, b, mu):
            x, b, exact = answer
            g = problem.gradient(x)
            # Lower mu to a third. If the answer was exact and x hardly moved, the free
            # variables have probably been found, so lower it as far as keeps x within reach.
            # The anchor leaves a slope of mu * moved. Once that is mere rounding, keep mu.
            moved, size = np.abs(x - anchor).max(), np.abs(x)
            if not 0 < mu * moved < 1e-16 * problem.curvature * size.sum():
                mu *= min(max(moved / problem.reach(size), least_factor), 1 / 3) if exact else 1 / 3
        else:  # The round was too hard. Try an easier one, and go slowly from now on.
            mu, least_factor = 30 * mu, 1 / 3
        yield x, g


def _round(
    problem: BoxQP, anchor: Array, g: Array, b: float, mu: float
) -> tuple[Array, float, bool] | None:
    """The round's x and b, and whether they are exact. g is the gradient at the anchor."""
    x = v = anchor
    g_v, statuses = g, _statuses(problem, x)
    for step in range(MOST_STEPS):
        # 1. Newton's step d takes v to the round's answer, if no variable changes status.
        (free,) = (np.abs(statuses) == 1).nonzero()
        d_free, d_b = problem.reduced_step(x, g + b + mu * (x - anchor), free, mu)
        d = x - v
        d[free] += d_free
        Qd = problem.Q @ d

        # 2. If none does, the round is solved. If not, go only as far as the dual function
        #    keeps rising. z is x before clipping. As v moves by t d, z moves by t dz.
        line = _Line(problem, mu, v, d, Qd, d_b, z=anchor - (g_v + b) / mu, dz=(Qd + d_b) / -mu)
        x = line.x(1.0)
        exact = (_statuses(problem, x) == statuses).all() and (len(free) > 0 or d_b == 0)
        t = 1.0 if exact else line.search()
        # After the first step d leads uphill, so t = 0 means that only rounding is left.
        if exact or (t == 0 and step > 0):
            x[free] = (v + d)[free]  # the same values, but never divided by a tiny mu
            return problem.clip(x), b + d_b, True
        x, v, g_v, b = line.x(t), v + t * d, g_v + t * Qd, b + t * d_b
        statuses = _statuses(problem, x)

        # 3. A rough answer will do if it is surely lower than the anchor. Section 10 of
        #    derivations.md shows that it is, once (x - v)'Q (x - v) < mu |x - anchor|^2.
        g = g_v + problem.Q @ (x - v)
        if (x - v).dot(g - g_v) < mu * (x - anchor).dot(x - anchor):
            return x, b, False
    return None


def _statuses(problem: BoxQP, x: Array) -> Array:
    """For each variable: 0 at zero, 1 if it is free, and 2 at c. Negated if x is negative."""
    return np.sign(x) * (1 + (np.abs(x) == problem.c))


class _Line(NamedTuple):
    """Minus the round's dual function, along v + t d. It is convex: its slope rises with t."""

    problem: BoxQP
    mu: float
    v: Array
    d: Array
    Qd: Array
    d_b: float
    z: Array
    dz: Array

    def x(self, t: float) -> Array:
        """The x that belongs to v + t d."""
        return self.problem.proximal(self.z + t * self.dz, self.mu)

    def slope(self, t: float) -> float:
        """The gradient Q (v - x) times d, and the gradient in b, -sum(x), times d_b."""
        x = self.x(t)
        return float(self.Qd.dot(self.v + t * self.d - x) - self.d_b * x.sum())

    def search(self) -> float:
        """A t in [0, 1] near the lowest point: the slope has shrunk to a tenth, or t is an end."""
        low, high = 0.0, 1.0
        slope_low, slope_high = self.slope(low), self.slope(high)
        small = -slope_low / 10
        if slope_high <= max(small, 0):
            return high
        if slope_low >= 0:
            return low
        for _ in range(40):
            # Regula falsi: try where a straight line through the two slopes crosses zero.
            t = low + (high - low) * min(max(slope_low / (slope_low - slope_high), 0.1), 0.9)
            slope = self.slope(t)
            if abs(slope) <= small:
                break
            if slope < 0:
                low, slope_low = t, slope
            else:
                high, slope_high = t, slope
        return t
