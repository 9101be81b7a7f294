"""Successive over-relaxation (SOR): minimise along one coordinate at a time.

It is the simplest method that works, and the classic one for twin SVMs. Its
rate depends on Q's conditioning, so it can need thousands of sweeps where
Newton's method needs ten steps.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

import numpy as np

from tsvr_ref import checks
from tsvr_ref.linalg.operators import Array
from tsvr_ref.qp.method import Iterates, Method
from tsvr_ref.qp.problem import BoxQP

PLAIN_SWEEPS = 1000  # sweeps before `extrapolate` begins to help


def sweep(problem: BoxQP, x: Array, g: Array, omega: float) -> Array:
    """The point after one pass over the variables."""
    # Along coordinate i the objective is a parabola with slope g[i] and curvature Q[i, i].
    # A zero curvature is raised a little, so that the step ends at a bound.
    curvature = np.maximum(problem.Q.diagonal, 1e-30 * problem.curvature)
    x, q, c = x.copy(), problem.q, np.full(len(x), problem.c)
    Qx, move = problem.Q.track(x)  # Qx(i) is (Qx)[i], and `move` keeps it up to date

    # Skip the active variables: those that the gradient presses against a bound.
    active = ((x == 0) & (g > 0)) | ((x == c) & (g < 0))
    for i in (~active).nonzero()[0].tolist():
        # The parabola's lowest point is g[i] / Q[i, i] away. Go omega times as far,
        # but stay in the box. Later coordinates see this move at once.
        old = x.item(i)
        new = min(max(old - omega * (Qx(i) + q.item(i)) / curvature.item(i), 0.0), c.item(i))
        if new != old:
            x[i] = new
            move(i, new - old)
    return x


def extrapolate(problem: BoxQP, earlier: Array, x: Array) -> Array:
    """The lowest point in the box on the line from `earlier` on through x.

    With Q = [[1, 0.99999], [0.99999, 1]] and q = (-1, -1), the objective is a narrow valley,
    and sweeps zigzag down it for half a million turns. But the zigzag as a whole points
    along the valley, so follow that. This is the method of parallel tangents.
    """
    d = np.where((x > 0) & (x < problem.c), x - earlier, 0.0)
    slope, curvature = problem.gradient(x) @ d, d @ (problem.Q @ d)
    if slope >= 0:
        return x
    to_bound = np.where(d > 0, problem.c - x, -x)[d != 0] / d[d != 0]
    t = min(-slope / max(curvature, 1e-30 * problem.curvature * (d @ d)), to_bound.min())
    return problem.clip(x + t * d)


@dataclass(frozen=True, init=False)
class SOR(Method):
    """Projected SOR.

    Parameters
    ----------
    omega : float in (0, 2)
        The relaxation. 1 moves each variable to its own minimum; more overshoots.
    tol : float
        The relative residual at which to stop.
    max_iter : int
        The most sweeps.
    """

    omega: float = 1.0

    def __init__(self, omega: float = 1.0, tol: float = 1e-10, max_iter: int = 20_000) -> None:
        super().__init__(tol, max_iter)
        object.__setattr__(self, "omega", checks.between("omega", omega, 0, 2))

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield the start, then the point after each sweep."""
        x = previous = np.zeros(len(problem.q)) if x is None else x
        for sweeps in count():
            g = problem.gradient(x)
            yield x, g
            earlier, previous, x = previous, x, sweep(problem, x, g, self.omega)
            if sweeps >= PLAIN_SWEEPS:
                x = extrapolate(problem, earlier, x)
