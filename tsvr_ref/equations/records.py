"""Two containers that both bounds use: one for a dual problem, and one for a solution."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from numpy.typing import NDArray

from tsvr_ref.linalg import Array
from tsvr_ref.qp import BoxQP, Solver, as_method


class Dual(NamedTuple):
    """A dual problem in the multipliers x, given by its coefficients:

        maximise  x'(quadratic) x + (linear)'x + constant    subject to  0 <= x <= at_most.

    The constant does not move the maximiser, as the paper notes after (37). So it is given
    as a function with no arguments, which runs only when the dual's value is wanted.
    """

    quadratic: Any  # an (n, n) matrix
    linear: Array
    constant: Callable[[], Any]
    at_most: float | Array

    def maximise(self, solver: Solver = "newton") -> tuple[Array, NDArray[Any]]:
        """The best multipliers, and the solver's record of its iterations."""
        # Our solvers minimise 1/2 x'Q x + q'x, so they are given the objective's negative.
        result = as_method(solver).minimise(-2 * self.quadratic, -self.linear, self.at_most)
        return result.x, result.history

    @property
    def qp(self) -> BoxQP:
        """The box-constrained quadratic program (QP) that `maximise` hands to the solver."""
        return BoxQP(-2 * self.quadratic, -self.linear, self.at_most)

    def value(self, x: Array) -> float:
        """The objective at x. In the box, it is never above any feasible primal objective."""
        return float(x @ self.quadratic @ x + self.linear @ x + self.constant())


class Bound(NamedTuple):
    """A fitted down-bound or up-bound."""

    u: Array  # (p+1,): the weights w, then the intercept b
    multipliers: Array  # (n,): alpha for the down-bound, gamma for the up-bound
    slack: Array  # (n,): xi for the down-bound, eta for the up-bound
    history: NDArray[Any]  # the solver's "objective" and stopping "residual" at each iteration

    @property
    def w(self) -> Array:
        """The weights."""
        return self.u[:-1]

    @property
    def b(self) -> float:
        """The intercept."""
        return float(self.u[-1])
