"""The box QP, and the one test by which every solver stops.

    minimise  1/2 x'Qx + q'x   over  0 <= x <= c

Its gradient is g = Qx + q. Because the objective is convex, x is optimal exactly
when no variable can move downhill: g = 0 inside the box, g >= 0 where x = 0,
and g <= 0 where x = c.

Section 10 of derivations.md derives the test and the solvers. Its sigma, s, v and
rho are `curvature`, `scale`, `downhill` and `reach` here.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsvr_ref import checks
from tsvr_ref.linalg import Array, Dense, Operator

Iterates = Iterator[tuple[Array, Array]]  # what a solver yields: x, and g at x
Callback = Callable[[Array], object]

HISTORY = np.dtype([("objective", float), ("residual", float)])


class ConvergenceError(RuntimeError):
    """A solver stopped short of the optimum. The message says what to change."""


class Result(NamedTuple):
    """The outcome of a solve.

    `history` has a record for the start and for each iteration, with the fields
    "objective" and "residual". `converged` says that the last residual is within
    the solver's tolerance.
    """

    x: Array
    converged: bool
    history: NDArray[Any]

    @property
    def iterations(self) -> int:
        """Steps or sweeps taken, with those of a restart but not those of screening."""
        return len(self.history) - 1


class BoxQP:
    """The problem's data, and the sizes against which progress is measured."""

    def __init__(self, Q: Array | Operator, q: Array, c: float) -> None:
        Q = getattr(Q, "stored", Q)
        Q = Dense(Q) if isinstance(Q, np.ndarray) else Q
        self.Q, self.q, self.c = Q, q, c
        self.pull = _largest(np.abs(q)) or 1.0  # the size of the gradient at 0
        # The largest entry of Q turns a distance into a gradient. If Q = 0, pull / c does.
        self.curvature = Q.largest or self.pull / c
        # The gradient that counts as large: the pull or, if less, the most that one variable
        # can change g by crossing the box. It scales with the data, so the test has no units.
        self.scale = min(self.pull, self.curvature * c)

    def gradient(self, x: Array) -> Array:
        """g = Qx + q, computed afresh so that no error builds up."""
        return self.Q @ x + self.q

    def objective(self, x: Array, g: Array) -> float:
        """1/2 x'Qx + q'x, using Qx = g - q."""
        return 0.5 * float(x.dot(g + self.q))

    def clip(self, x: Array) -> Array:
        """The nearest point of the box."""
        return np.minimum(np.maximum(x, 0.0), self.c)

    def downhill(self, x: Array, g: Array) -> Array:
        """|g| for each variable that has room to move against g, else 0."""
        return np.maximum(g * (x > 0.0), -g * (x < self.c))

    def residual(self, x: Array, g: Array) -> float:
        """The steepest downhill slope, relative to the scale. Zero at the optimum."""
        return _largest(self.downhill(x, g)) / (self.scale + self.rounding(x))

    def rounding(self, x: Array) -> float:
        """A share of the scale for the rounding error in Qx, which grows with x.

        The sizes of the terms summed in (Qx)[i] add up to at most curvature * sum(x).
        A tolerance of 1e-10 thus forgives a slope of 1e-15 of that. The cap holds it
        to 1e-3 of the scale, so that a huge x cannot pass on rounding alone.
        """
        return min(1e-5 * self.curvature * float(x.sum()), 1e7 * self.scale)

    def reach(self, x: Array) -> float:
        """How far a variable may plausibly travel: across the box, unless c is huge."""
        return min(self.c, 10 * max(self.pull / self.curvature, _largest(x)))


def _largest(values: Array) -> float:
    return values.item(values.argmax())  # on short arrays, several times quicker than max()


@dataclass(frozen=True)
class Method:
    """What the solvers share. Each supplies `iterates`; this decides when to stop."""

    tol: float = 1e-10
    max_iter: int = 100

    def __post_init__(self) -> None:
        checks.between("tol", self.tol, 0, 1)
        checks.count("max_iter", self.max_iter)

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield the start (x, or one of the method's choice), then each iterate."""
        raise NotImplementedError

    def solve(
        self, problem: BoxQP, x0: Array | None = None, callback: Callback | None = None
    ) -> Result:
        """Iterate until the residual is within `tol`, `max_iter` is used up, or no step is left."""
        history = []
        for x, g in self.iterates(problem, x0):
            residual = problem.residual(x, g)
            history.append((problem.objective(x, g), residual))
            if callback is not None:
                callback(x.copy())
            if residual <= self.tol or len(history) > self.max_iter:
                break
        return Result(x, residual <= self.tol, np.array(history, HISTORY))

    def require(self, problem: BoxQP, x0: Array | None = None) -> Result:
        """As `solve`, but raise rather than return a point that is not optimal."""
        result = self.solve(problem, x0)
        if not result.converged:
            raise ConvergenceError(
                f"The solver did not converge with c = {problem.c:g}: after "
                f"{result.iterations} iteration(s) its residual is "
                f"{result.history['residual'][-1]:.1e}, above {self.tol:g}. {self.advice()}"
            )
        return result

    def minimise(self, Q: Array | Operator, q: Array, c: float) -> Result:
        """As `require`, from the problem's data."""
        return self.require(BoxQP(Q, q, c))

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return f"Use solver='newton', or raise max_iter in {self!r}."
