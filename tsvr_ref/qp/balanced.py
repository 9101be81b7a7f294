"""A box QP with a kink at zero and one equality constraint, as SVR's dual has.

    minimise  1/2 x'Qx + q'x + kink * sum|x|   over  -c <= x <= c,  sum(x) = 0

Once each variable's sign is fixed, |x| is linear and this is a box QP on a
plane. So the method is that of `newton.py`, with the signs chosen afresh at each
step, and with projections onto the plane's part of the box in place of clipping.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tsvr_ref.linalg import Array, Indices, Operator
from tsvr_ref.qp.interior import interior_points
from tsvr_ref.qp.newton import PATIENCE, Newton
from tsvr_ref.qp.problem import BoxQP, Iterates


class BalancedQP(BoxQP):
    """The problem's data. `gradient` is that of the smooth part, g = Qx + q."""

    def __init__(self, Q: Operator, q: Array, c: float, kink: float) -> None:
        super().__init__(Q, q, c)
        self.kink = kink

    def objective(self, x: Array, g: Array) -> float:
        """The smooth part, plus the kink's."""
        return super().objective(x, g) + self.kink * float(np.abs(x).sum())

    def interval(self, x: Array, g: Array) -> tuple[float, float]:
        """The least and most that the equality's multiplier b may be, if x is optimal."""
        # No variable that can rise may gain by it, slope + b >= 0; nor any that can fall.
        rising = g + np.where(x < 0, -self.kink, self.kink)
        falling = g + np.where(x > 0, self.kink, -self.kink)
        return -float(rising[x < self.c].min()), -float(falling[x > -self.c].max())

    def residual(self, x: Array, g: Array) -> float:
        """How far that interval is from holding a point, relative to the scale."""
        least, most = self.interval(x, g)
        return max(least - most, 0.0) / (self.pull + self.rounding(x))


@dataclass(frozen=True)
class BalancedNewton(Newton):
    """Projected Newton for a `BalancedQP`. A warm start must be feasible."""

    max_iter: int = 200

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield Newton's steps, with one restart if they are slow to finish."""
        assert isinstance(problem, BalancedQP)
        q, c = problem.q, problem.c
        yield from islice(_steps(problem, np.zeros(len(q)) if x is None else x), PATIENCE + 1)

        # Write x as a difference of two parts in [0, c]: then the kink is linear.
        q_split = np.concatenate([q, -q]) + problem.kink
        for parts in interior_points(_Split(problem.Q), q_split, c, problem.curvature):
            x = parts[: len(q)] - parts[len(q) :]
            yield x, problem.gradient(x)
        yield from _steps(problem, x)

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return "Scale the inputs (see Scaled), or lower c."


def _steps(problem: BalancedQP, x: Array) -> Iterates:
    """Yield x, then each damped, projected Newton step, until one fails to descend."""
    Q, c, h = problem.Q, problem.c, problem.curvature
    g = problem.gradient(x)
    while True:
        yield x, g

        # 1. Choose sides. A variable keeps its sign; one at zero faces downhill.
        b = sum(problem.interval(x, g)) / 2
        sign = np.sign(np.where(x == 0, -(g + b), x))
        low, high = np.where(sign < 0, -c, 0.0), np.where(sign < 0, 0.0, c)
        slope = g + b + np.where(sign < 0, -problem.kink, problem.kink)

        # 2. Guess. Hold the variables that a projected gradient step puts at a bound.
        slope += h * _offset(x - slope / h, low, high)  # a better b
        reach = problem.reach(x)
        d = np.minimum(np.maximum(slope / -h, -2 * c), 2 * c)
        target = np.minimum(np.maximum(x + d, low), high)
        (free,) = ((target > low) & (target < high)).nonzero()

        # 3. Solve for the free ones, allowing for the moves of the held ones.
        if len(free) > 1:
            move = target - x
            mu = DAMP * h * math.sqrt(move.dot(move) / len(x)) / reach
            move[free] = 0.0
            rhs = -(slope + Q @ move)[free]
            d[free] = _solve_on_plane(Q, free, max(mu, 1e-14 * h), rhs, -(x + move).sum())

        # 4. Backtrack, by Armijo's rule.
        for _ in range(30):
            x_new = project(x + d, low, high)
            g_new = problem.gradient(x_new)
            step = x_new - x
            descent = step.dot(slope)
            if descent + step.dot(g_new - g) / 2 <= 1e-4 * descent < 0:
                break
            d *= 0.5
        else:
            return
        x, g = x_new, g_new

DAMP=1.0

def project(v: Array, low: Array, high: Array) -> Array:
    """The nearest point to v that has low <= x <= high and sum(x) = 0."""
    x = np.minimum(np.maximum(v, low), high)
    dust = 1e-14 * np.abs(x).sum()
    if abs(x.sum()) > dust:
        x = np.minimum(np.maximum(v - _offset(v, low, high), low), high)
    # What rounding leaves beside a bound would count as free, and so would fix b.
    return np.where(x - low <= dust, low, np.where(high - x <= dust, high, x))


def _offset(v: Array, low: Array, high: Array) -> float:
    """The t for which v - t, once clipped, adds up to zero."""
    # As t grows, the sum falls along straight lines, bending where a variable
    # leaves `high` or meets `low`. Find the piece on which it crosses zero.
    limit = 4 * np.abs(v).max()  # no bound beyond this is reached; a vast one would cost digits
    top = np.minimum(high, limit)
    bends = np.concatenate([v - top, v - np.maximum(low, -limit)])
    order = bends.argsort()
    bends = bends[order]
    moving = np.where(order < len(v), 1.0, -1.0).cumsum()[:-1]
    total = top.sum() - (moving * (bends[1:] - bends[:-1])).cumsum()
    k = min(np.count_nonzero(total > 0), len(total) - 1)
    return float(bends[k + 1] + total[k] / max(moving[k], 1.0))


def _solve_on_plane(
    Q: Operator, rows: Indices, shift: float | Array, rhs: Array, total: float
) -> Array:
    """Solve (Q[rows, rows] + diag(shift)) d = rhs - b e, with the b that makes sum(d) = total."""
    d, per_b = Q.solve(rows, shift, np.column_stack([rhs, np.ones(len(rows))])).T
    return d - per_b * ((d.sum() - total) / per_b.sum())


class _Split:
    """The Hessian [[Q, -Q], [-Q, Q]] of the two parts, with steps kept on the plane."""

    def __init__(self, Q: Operator) -> None:
        self.Q, self.n = Q, len(Q.diagonal)

    def __matmul__(self, parts: Array) -> Array:
        product = self.Q @ (parts[: self.n] - parts[self.n :])
        return np.concatenate([product, -product])

    def solve(self, rows: Indices, shift: Array, rhs: Array) -> Array:
        # Adding the two block rows removes Q, and leaves one system of order n.
        (s1, s2), (r1, r2) = shift.reshape(2, -1), rhs.reshape(2, -1)
        s = s1 + s2
        d = _solve_on_plane(self.Q, rows[: self.n], s1 * s2 / s, (s2 * r1 - s1 * r2) / s, 0.0)
        return np.concatenate([r1 + r2 + s2 * d, r1 + r2 - s1 * d]) / np.tile(s, 2)
