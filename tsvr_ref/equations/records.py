"""What the two bounds have in common: the form of a dual, and of a solution."""

from __future__ import annotations

from typing import Any, NamedTuple

from numpy.typing import NDArray

from tsvr_ref.linalg import Array
from tsvr_ref.qp import BoxQP


class Dual(NamedTuple):
    """Maximise `constant` less the objective of `qp`. So: minimise `qp`."""

    qp: BoxQP
    constant: float

    def value(self, multipliers: Array) -> float:
        """The dual objective. Inside the box it is a lower bound on the primal's."""
        return self.constant - self.qp.objective(multipliers, self.qp.gradient(multipliers))


class Bound(NamedTuple):
    """A fitted down-bound or up-bound."""

    u: Array  # (p+1,): the weights w, then the intercept b
    multipliers: Array  # (n,): alpha for the down-bound, gamma for the up-bound
    slack: Array  # (n,): xi for the down-bound, eta for the up-bound
    history: NDArray[Any]  # the solver's "objective" and "residual" at each iteration

    @property
    def w(self) -> Array:
        """The weights."""
        return self.u[:-1]

    @property
    def b(self) -> float:
        """The intercept."""
        return float(self.u[-1])
