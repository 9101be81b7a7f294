"""Projected Newton: guess which variables end at a bound, and solve for the rest.

If the guess is right, one linear system gives the optimum. If not, the step
still lowers the objective, and the next guess is better.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import islice

from tsvr_ref.linalg import Array
from tsvr_ref.qp.interior import interior_points
from tsvr_ref.qp.problem import BoxQP, Iterates, Method
from tsvr_ref.qp.screening import screened_start

PATIENCE = 30  # Newton steps before a restart from inside the box


@dataclass(frozen=True)
class Newton(Method):
    """The default solver.

    Parameters
    ----------
    tol : float
        The relative residual at which to stop.
    max_iter : int
        The most steps.
    """

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield Newton's steps, with one restart if they are slow to finish."""
        if x is None:
            x = screened_start(problem, self)
        yield from islice(newton_steps(problem, x), PATIENCE + 1)

        # Still here: a step failed to descend, or the steps have jammed, as on outliers and
        # ties, and gain one bound at a time. An interior path has no corners to catch on.
        for x in interior_points(problem.Q, problem.q, problem.c, problem.curvature):
            yield x, problem.gradient(x)
        yield from islice(newton_steps(problem, x), 1, None)  # skip x; land on the bounds

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return f"Scale the inputs (see Scaled), lower c, or raise max_iter in {self!r}."


def newton_steps(problem: BoxQP, x: Array) -> Iterates:
    """Yield x, then each damped, projected Newton step, until one fails to descend."""
    Q, c, h = problem.Q, problem.c, problem.curvature  # h is Q's largest entry
    g = problem.gradient(x)
    caution = 1.0  # grows after a step that was too long, and shortens the next ones
    while True:
        yield x, g

        # 1. Guess. A variable whose gradient step would leave the box is held: it
        #    just takes that step, toward its bound. The others are free. Alone, a
        #    variable could go g / h; as many move at once, each goes a fifth of that.
        d = g / (-5 * h * caution)
        target = x + d
        (free,) = ((target > 0.0) & (target < c)).nonzero()

        # 2. Solve (Q_FF + mu I) d_F = -g_F for the free variables. Q_FF may be
        #    singular; the damping mu keeps the step within reach, and it shrinks with
        #    the gradient (to a tiny floor), so the last steps are Newton's own.
        if len(free):
            g_free = g[free]
            mu = math.sqrt(g_free.dot(g_free) / len(x)) / problem.reach(x)
            d[free] = Q.solve(free, caution * max(mu, 1e-14 * h), -g_free)

        # 3. Backtrack. Clipping bends the step, so halve it until the objective
        #    falls by a fair part of what its slope promises (Armijo's rule). For a
        #    quadratic, the change is exactly the step times (g + g_new) / 2.
        for _ in range(50):
            x_new = problem.clip(x + d)
            g_new = problem.gradient(x_new)
            step = x_new - x
            slope = step.dot(g)
            if (slope + step.dot(g_new)) / 2 <= 1e-4 * slope < 0:
                break
            d, caution = d / 2, caution * 2
        else:
            return
        x, g, caution = x_new, g_new, max(caution / 2, 1.0)
