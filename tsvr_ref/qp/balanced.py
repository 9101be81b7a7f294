"""A box QP with a kink at zero and one equality constraint, as SVR's dual has.

    minimise  1/2 x'Qx + q'x + kink * sum|x|   over  -c <= x <= c,  sum(x) = 0

The equality has a multiplier b, which adds to every slope and gives SVR's intercept.

Projected Newton does not suit this problem, because clipping a step would break
the equality. The method of `restart.py` does, and solves it from the first step.
Two things change: the clip gains a flat part at zero, and the reduced system
gains the unknown b. Section 12 of derivations.md derives both.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tsvr_ref.linalg.operators import Array, Indices, Operator
from tsvr_ref.qp.method import Iterates, Method
from tsvr_ref.qp.problem import BoxQP
from tsvr_ref.qp.restart import restart


class BalancedQP(BoxQP):
    """The problem's data. `gradient` is that of the smooth part, g = Qx + q."""

    def __init__(self, Q: Array | Operator, q: Array, c: float, kink: float) -> None:
        super().__init__(Q, q, c)
        self.kink, self.scale = kink, self.largest_q

    def objective(self, x: Array, g: Array) -> float:
        """The smooth part, plus the kink's."""
        return super().objective(x, g) + self.kink * float(np.abs(x).sum())

    def clip(self, x: Array) -> Array:
        """The nearest point of the box, which here runs from -c to c."""
        return np.minimum(np.maximum(x, -self.c), self.c)

    def interval(self, x: Array, g: Array) -> tuple[float, float]:
        """The least and the most that b may be, if x is optimal."""
        # A variable that can rise must not gain by it, so its slope + b >= 0. For one
        # that can fall, slope + b <= 0. At x = 0, the kink makes these two slopes differ.
        rising = g + np.where(x < 0, -self.kink, self.kink)
        falling = g + np.where(x > 0, self.kink, -self.kink)
        least = -rising[x < self.c].min(initial=np.inf)
        most = -falling[x > -self.c].max(initial=-np.inf)
        return float(least), float(most)

    def residual(self, x: Array, g: Array) -> float:
        """How far `least` exceeds `most`, or sum(x) is from zero, relatively. 0 at the optimum."""
        least, most = self.interval(x, g)
        total = float(np.abs(x).sum())
        # Allow ten times the rounding of a small box QP: keeping the equality adds its own.
        rounding = min(1e-4 * self.curvature * total, 1e8 * self.scale)
        return max((least - most) / (self.scale + rounding), abs(float(x.sum())) / (total or 1.0))

    def proximal(self, z: Array, mu: float) -> Array:
        """The x in the box that minimises mu/2 |x - z|^2 + kink * sum|x|."""
        # Soft thresholding: move z toward zero by kink / mu, but not past it.
        limit = self.kink / mu
        return self.clip(z - np.minimum(np.maximum(z, -limit), limit))

    def reduced_step(self, x: Array, g: Array, free: Indices, mu: float) -> tuple[Array, float]:
        """Newton's step for the free variables, and the change in b that makes sum(x) zero."""
        if not len(free):  # only b can move: raising it lowers every variable
            return np.zeros(0), mu * float(x.sum())
        # Solve once for the slopes, and once for the effect of a unit change in b.
        sides = np.ones((len(free), 2))
        sides[:, 0] = g[free] + self.kink * np.sign(x[free])
        for_slopes, for_b = self.Q.solve(free, mu, -sides).T
        d_b = -(x.sum() + for_slopes.sum()) / for_b.sum()
        return for_slopes + d_b * for_b, d_b


@dataclass(frozen=True)
class BalancedNewton(Method):
    """The solver for a `BalancedQP`. A warm start must lie in the box."""

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield the start, then the point after each round."""
        assert isinstance(problem, BalancedQP)
        x = np.zeros(len(problem.q)) if x is None else x
        g = problem.gradient(x)
        yield x, g
        # If Q is all rounding error, a system can be singular. Stop, unconverged.
        with suppress(np.linalg.LinAlgError):
            for point, gradient in restart(problem, x, g, b=sum(problem.interval(x, g)) / 2):
                yield _snap(point, problem.largest_c), gradient

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return "Scale the inputs (see Scaled), or lower c."


def _snap(x: Array, c: float) -> Array:
    """Put on its bound, or at zero, a variable that only rounding error keeps from it."""
    # Such a variable would count as free, and so shrink the interval of b to one end.
    size = np.abs(x)
    error = 2e-15 * size.sum()
    return np.sign(x) * np.where(size < c - error, size * (size > error), c)
