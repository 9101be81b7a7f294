"""Successive over-relaxation (SOR): minimise along one coordinate at a time.

It is the simplest method that works, and the classic one for twin SVMs. Its
rate depends on Q's conditioning, so it can need thousands of sweeps where
Newton's method needs ten steps.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tsvr_ref import checks
from tsvr_ref.linalg import Array
from tsvr_ref.qp.problem import BoxQP, Iterates, Method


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
        c, q = problem.c, problem.q.tolist()
        x = np.zeros(len(q)) if x is None else x
        # Along coordinate i the objective is a parabola with slope g[i] and
        # curvature Q[i, i]. A zero curvature is floored: the step then ends at a bound.
        curvature = np.maximum(problem.Q.diagonal, 1e-30 * problem.curvature).tolist()

        while True:
            g = problem.gradient(x)
            yield x, g

            x = x.copy()
            Qx, move = problem.Q.track(x)  # Qx(i) is (Qx)[i]; move keeps it current
            # Skip the variables that the gradient presses against a bound.
            held = ((x == 0) & (g > 0)) | ((x == c) & (g < 0))
            for i in np.flatnonzero(~held).tolist():
                # The parabola's lowest point is g[i] / Q[i, i] away. Go omega times
                # as far, but stay in the box. Later coordinates see this move at once.
                old = x.item(i)
                new = min(max(old - self.omega * (Qx(i) + q[i]) / curvature[i], 0.0), c)
                if new != old:
                    x[i] = new
                    move(i, new - old)
