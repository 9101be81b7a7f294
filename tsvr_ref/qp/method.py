"""The loop that every solver shares. A solver proposes points, and this judges them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsvr_ref import checks
from tsvr_ref.linalg.operators import Array, Operator
from tsvr_ref.qp.problem import BoxQP

Iterates = Iterator[tuple[Array, Array]]  # what a solver yields: x, and the gradient at x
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
        """Steps or sweeps taken, with a restart's rounds but without screening's solves."""
        return len(self.history) - 1


@dataclass(frozen=True)
class Method:
    """The base class of the solvers. A subclass supplies `iterates`."""

    tol: float = 1e-10
    max_iter: int = 100

    def __post_init__(self) -> None:
        checks.between("tol", self.tol, 0, 1)
        checks.count("max_iter", self.max_iter)

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield (x, g) for the start, then for each iterate. Every x must lie in the box.

        The start is the given x or, if that is None, one of the method's choice.
        """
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
            if not self.tol < residual < math.inf or len(history) > self.max_iter:
                break
        return Result(x, residual <= self.tol, np.array(history, HISTORY))

    def require(self, problem: BoxQP, x0: Array | None = None) -> Result:
        """As `solve`, but raise rather than return a point that is not optimal."""
        result = self.solve(problem, x0)
        if not result.converged:
            unbounded = "With an infinite c, the problem may have no minimum. "
            raise ConvergenceError(
                f"The solver did not converge with c = {problem.largest_c:g}: after "
                f"{result.iterations} iteration(s) its residual is "
                f"{result.history['residual'][-1]:.1e}, above {self.tol:g}. "
                f"{unbounded if problem.largest_c == math.inf else ''}{self.advice()}"
            )
        return result

    def minimise(self, Q: Array | Operator, q: Array, c: float | Array) -> Result:
        """As `require`, from the problem's data. It refuses an array Q that is not convex."""
        Q = getattr(Q, "stored", Q)
        if isinstance(Q, np.ndarray) and Q.any():
            try:  # A Cholesky factor needs positive eigenvalues. The lift allows for rounding.
                np.linalg.cholesky(Q + 1e-4 * np.abs(Q.diagonal()).max() * np.eye(len(Q)))
            except np.linalg.LinAlgError:
                raise ValueError(
                    "Q has a negative eigenvalue, so the problem is not convex and its minimum "
                    "cannot be certified. Check the signs in the dual's quadratic term."
                ) from None
        return self.require(BoxQP(Q, q, c))

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return f"Use solver='newton', or raise max_iter in {self!r}."
