"""A box QP with a kink at zero and one equality constraint, as SVR's dual has.

    minimise  1/2 x'Qx + q'x + kink * sum|x|   over  -c <= x <= c,  sum(x) = 0

Once each variable's sign is fixed, |x| is linear and this is a box QP on a
plane, so the method is like that of `newton.py`, with the signs chosen afresh at
each step. Clipping would leave the plane, so a step that leaves the box is not
halved but solved again, with the offenders held at their bounds.

The equality has a multiplier b, which adds to every slope. It is the theta of
section 12 of derivations.md, and it gives SVR's intercept.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tsvr_ref.linalg import Array, Indices, Operator
from tsvr_ref.qp.interior import interior_points
from tsvr_ref.qp.newton import Newton
from tsvr_ref.qp.problem import BoxQP, Iterates

PATIENCE = 15  # Newton steps before a restart from inside the box
LEAST_DAMPING = 0.01  # as a share of the damping that would keep a step within reach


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
        """How far `least` exceeds `most`, or x lies off the plane, relatively. 0 at the optimum."""
        least, most = self.interval(x, g)
        size = np.abs(x)
        off_plane = abs(float(x.sum())) / (float(size.sum()) or 1.0)
        # Staying on the plane adds rounding error of its own to that of Qx.
        return max((least - most) / (self.pull + 10 * self.rounding(size)), off_plane)


@dataclass(frozen=True)
class BalancedNewton(Newton):
    """Projected Newton for a `BalancedQP`. A warm start must be feasible."""

    max_iter: int = 100

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield Newton's steps, with one restart if they are slow to finish."""
        assert isinstance(problem, BalancedQP)
        q, c = problem.q, problem.c
        # If Q is all rounding error, a system can be singular. Stop, unconverged.
        with suppress(np.linalg.LinAlgError):
            yield from islice(_steps(problem, np.zeros(len(q)) if x is None else x), PATIENCE + 1)

            # Write x as a difference of two parts in [0, c]: then the kink is linear.
            q_split = np.concatenate([q, -q]) + problem.kink
            for parts in interior_points(_Split(problem.Q), q_split, c, problem.curvature):
                landed = _land(problem, parts[: len(q)] - parts[len(q) :])
                yield landed, problem.gradient(landed)
            yield from islice(_steps(problem, landed), 1, None)

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return "Scale the inputs (see Scaled), or lower c."


def _land(problem: BalancedQP, x: Array) -> Array:
    """Round to zero or to a bound what has all but reached it, and return to the plane."""
    c, size = problem.c, np.abs(x)
    hair = 1e-9 * min(c, problem.pull / problem.curvature)
    x = np.sign(x) * np.where(size < c - hair, size * (size > hair), c)
    return project(x, np.where(x < 0, -c, 0.0), np.where(x > 0, c, 0.0))


def _steps(problem: BalancedQP, x: Array) -> Iterates:
    """Yield x, then each damped Newton step, until one fails to descend."""
    Q, c, h = problem.Q, problem.c, problem.curvature
    g, damping = problem.gradient(x), LEAST_DAMPING
    while True:
        yield x, g

        # 1. Choose sides. A variable keeps its sign; one at zero faces downhill.
        #    Slopes include b, taken midway between its two limits.
        least, most = problem.interval(x, g)
        slope = g + (least + most) / 2
        negative = np.where(x == 0, slope > 0, x < 0)
        slope += np.where(negative, -problem.kink, problem.kink)
        low = -c * negative
        high = low + c

        for _ in range(20):
            # 2. Guess. Hold the variables that a gradient step puts at a bound.
            mu = max(damping * (least - most) / problem.reach(np.abs(x)), 1e-14 * h)
            x_new = project(x - slope / (h + mu), low, high)

            # 3. Solve for the rest. Hold any that leave the box too, and solve again.
            while len(free := ((x_new > low) & (x_new < high)).nonzero()[0]):
                x_new[free] = x[free]
                rhs = -(slope + Q @ (x_new - x))[free]
                x_new[free] += _solve_on_plane(Q, free, mu, rhs, -x_new.sum())
                unclipped, x_new = x_new, np.minimum(np.maximum(x_new, low), high)
                if (x_new == unclipped).all():
                    break

            # 4. Accept the point by Armijo's rule, or else try a more cautious step.
            x_new = project(x_new, low, high)
            g_new = problem.gradient(x_new)
            step = x_new - x
            descent = step.dot(slope)
            if descent + step.dot(g_new - g) / 2 <= 1e-4 * descent < 0:
                break
            damping *= 10
        else:
            return
        x, g, damping = x_new, g_new, max(damping / 3, LEAST_DAMPING)


def project(v: Array, low: Array, high: Array) -> Array:
    """The nearest point to v that has low <= x <= high and sum(x) = 0."""
    x = np.minimum(np.maximum(v, low), high)
    dust = 2e-15 * np.abs(x).sum()
    if abs(x.sum()) > dust:
        x = np.minimum(np.maximum(v - _offset(v, low, high), low), high)
    # Snap what rounding leaves beside a bound: it would count as free, and so pin b.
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
    moving = np.where(order < len(v), 1.0, -1.0).cumsum()[:-1]  # how many are unclipped
    total = top.sum() - (moving * (bends[1:] - bends[:-1])).cumsum()  # the sum at bends[1:]
    k = min(int((total > 0).sum()), len(total) - 1)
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
