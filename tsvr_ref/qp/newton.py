"""Projected Newton: guess which variables end at a bound, and solve for the rest.

If the guess is right, one linear system gives the optimum. If not, the step
still lowers the objective, and the next guess is usually better.

`newton_step` is the textbook method. Three safeguards are laid around it:
`damping`, below; then the restart and screening, which have a file each.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tsvr_ref.linalg.operators import Array
from tsvr_ref.qp.method import Iterates, Method
from tsvr_ref.qp.problem import BoxQP
from tsvr_ref.qp.restart import restart
from tsvr_ref.qp.screening import is_tall, screened_start

PATIENCE = 12  # Newton steps before the restart takes over


def newton_step(problem: BoxQP, x: Array, g: Array) -> tuple[Array, Array] | None:
    """The next point and its gradient, or None if the line search finds no lower point."""
    # 1. The active set. A variable is active if a short gradient step would bring it to a
    #    bound. Active variables take only this gradient step. The others, F, are free.
    #    (Alone, a variable could safely go g / curvature. The 5, found by trial, allows
    #    for many moving at once.)
    d = g / (-5 * problem.curvature)
    target = x + d
    (free,) = ((target > 0.0) & (target < problem.c)).nonzero()

    # 2. The reduced system, (Q_FF + mu I) d_F = -g_F. With mu = 0 it is Newton's step
    #    for the free variables, which takes their gradient to zero.
    if len(free):
        g_free = g[free]
        d[free] = problem.Q.solve(free, damping(problem, x, g_free), -g_free)

    # 3. The projected line search. Clipping bends the step, so shorten it until the
    #    objective falls by a fair part of what its slope promises (Armijo's rule).
    for _ in range(6):
        x_new = problem.clip(x + d)
        g_new = problem.gradient(x_new)
        step = x_new - x
        promised = step.dot(g)
        change = (promised + step.dot(g_new)) / 2  # exact, for a quadratic
        if change <= 1e-4 * promised < 0:
            return x_new, g_new
        d /= 4
    return None


def damping(problem: BoxQP, x: Array, g_free: Array) -> float:
    """The mu that is added to the reduced system's diagonal (Levenberg and Marquardt's idea).

    Take Q = [[1, -1], [-1, 1]] and q = (-1, -1). Along (1, 1) the objective is a straight
    line, so Q is singular and Newton's step does not exist. A twin's dual has such
    directions whenever it has more free multipliers than weights.

    With mu > 0 the step exists, and is no longer than |g_F| / mu. While the gradient is
    large, choose mu to keep the step within reach. After that take a mu so small that the
    step is Newton's own, yet not so small that rounding loses it.
    """
    slope, least = math.sqrt(g_free.dot(g_free)), 1e-12 * problem.curvature
    if slope < problem.scale / 2:
        return least
    return max(2 * slope / (math.sqrt(len(x)) * problem.reach(x)), least)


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
        """Yield Newton's steps, then the restart's if those are slow to finish."""
        if is_tall(problem):
            if x is not None:  # keep a warm start only if it is optimal: screening beats the rest
                yield x, problem.gradient(x)
            x = screened_start(problem, self)
        x, g = (np.zeros(len(problem.q)), problem.q) if x is None else (x, problem.gradient(x))
        yield x, g

        # If rounding error has spoilt Q, a system can be singular. Stop there, unconverged.
        with suppress(np.linalg.LinAlgError):
            for _ in range(PATIENCE):
                if (point := newton_step(problem, x, g)) is None:
                    break
                x, g = point
                yield point
            yield from restart(problem, x, g)

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return f"Scale the inputs (see Scaled), lower c, or raise max_iter in {self!r}."
