"""SVR's problem on one training set: solve it without losing digits, and judge a solution."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsvr_ref.equations import svr
from tsvr_ref.estimators.certificate import Report
from tsvr_ref.estimators.features import KernelFunction, features, has_basis
from tsvr_ref.estimators.precision import SAFETY, allowed_error, refusal
from tsvr_ref.estimators.residuals import OFFSET_SHARE, relative
from tsvr_ref.linalg import EPS, Array, Dense, Operator, centre, gram, is_semidefinite
from tsvr_ref.qp import ConvergenceError


class Solution(NamedTuple):
    """The weights and intercept, the multipliers, and the solver's history."""

    u: Array
    beta: Array
    history: NDArray[Any]


class SVRProblem:
    """The inner products K of the inputs X under a kernel, and the targets y."""

    def __init__(self, X: Array, y: Array, kernel: KernelFunction | None) -> None:
        self.y, self.kernel, self.A = y, kernel, features(kernel, X, X)
        self.linear = kernel is None or has_basis(kernel)  # A holds features, and K is A A'
        if not self.linear and not is_semidefinite(self.A):
            raise ValueError(
                f"The matrix of {kernel!r} on these rows is not symmetric and positive "
                "semi-definite, so SVR's dual is not convex. Choose another kernel, or use "
                "NovelTSVR or TSVR, which accept any."
            )
        # Because e'beta = 0, moving the origin of y or of the features changes only b. Both
        # are moved to their means, so that large offsets cost no digits.
        self.centred, self.mean = centre(self.A)
        self.Y, self.allowed = y - y.mean(), allowed_error(y)
        self.K: Operator = gram(self.centred) if self.linear else Dense(centre(self.centred.T)[0].T)
        # K[i, j] is at most lengths[i] * lengths[j], and its rounding error is EPS of that.
        self.lengths = np.sqrt(np.abs(self.K.diagonal if self.linear else self.A.diagonal()))

    def solve(self, c: float, epsilon: float, start: Array | None = None) -> Solution:
        """The solution, if float64 can determine it."""
        try:
            (beta, _, history), b = svr.train(self.K, self.Y, c, epsilon, start)
        except ConvergenceError:
            error = self._rounding(np.full(len(self.y), c))  # as if every multiplier were c
            if error <= self.allowed:
                raise
        else:
            w = self._weights(beta)
            u = np.append(w, b + self.y.mean() - self.mean @ w)
            error = self._error(c, epsilon, u, beta)
            if error <= self.allowed:
                return Solution(u, beta, history)
        remedy = (
            f"The inner products reach {self.lengths.max() ** 2:.1g}, and c is {c:.1g}. Scale "
            "the inputs (see Scaled), use a lower order or degree, or lower c."
        )
        raise refusal(self.y, error, remedy)

    def check(self, c: float, epsilon: float, u: Array, beta: Array) -> Report:
        """Test a claimed solution, as `residuals.py` does for the twin models."""
        w, total = u[:-1], float(np.abs(beta).sum())
        r = self.y - (self.A @ w + u[-1])
        # The size of a residual's terms, with a share for the large ones that cancel.
        offset = OFFSET_SHARE * (np.abs(self.y).max() + np.abs(self.mean) @ np.abs(w))
        size = np.abs(self.Y).max() + offset + OFFSET_SHARE * self.K.largest * total
        # As in the twin models, slack counts only where a multiplier has reached c.
        slack = np.maximum(np.abs(r) - epsilon, 0)[np.abs(beta) == c]
        primal, dual = svr.primal(self.K, c, beta, slack), svr.dual(self.K, self.Y, epsilon, beta)
        objective = 100 * max(abs(primal), total * np.abs(self.Y).max()) + total * offset
        residuals = {
            "weights": relative(np.abs(self.centred @ (w - self._weights(beta))).max(), size),
            "balance": relative(beta.sum(), total),
            "box": relative(max(np.abs(beta).max() - c, 0), c),
            "tube": relative(self._violation(c, epsilon, u, beta), size),
            "gap": relative(primal - dual, min(total * size, objective)),
        }
        return Report(residuals, primal, dual, self._error(c, epsilon, u, beta), self.allowed)

    def _weights(self, beta: Array) -> Array:
        """The weights on A's columns: A'beta for inputs, and beta itself for kernel values."""
        return self.centred.T @ beta if self.linear else beta

    def _violation(self, c: float, epsilon: float, u: Array, beta: Array) -> float:
        """The most by which a residual misses what its multiplier allows, in y's units."""
        r = self.y - (self.A @ u[:-1] + u[-1])
        lowest, highest = svr.allowed_residuals(c, epsilon, beta)
        return float(max((r - highest).max(), (lowest - r).max(), 0))

    def _rounding(self, beta: Array) -> float:
        """The estimated effect of the rounding errors in K beta."""
        return float(SAFETY * EPS * self.lengths.max() * np.linalg.norm(self.lengths * beta))

    def _error(self, c: float, epsilon: float, u: Array, beta: Array) -> float:
        """The estimated error in the fitted values. See section 11 of derivations.md."""
        # This solution is the exact one for targets that differ from y by the violation, and
        # by the rounding in K beta. The rounding of y's offset is the same at every point.
        offset = EPS * (np.abs(self.y).max() + np.abs(self.mean) @ np.abs(u[:-1]))
        violation = max(self._violation(c, epsilon, u, beta) - 2 * offset, 0)
        return float(SAFETY * violation + self._rounding(beta) + 2 * offset)
