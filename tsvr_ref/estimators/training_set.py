"""One training set, made ready for a twin model: its matrices, its ridge and its precision."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.equations import Bound
from tsvr_ref.estimators.features import KernelFunction, features
from tsvr_ref.estimators.precision import PrecisionError, Sensitivity, refusal
from tsvr_ref.linalg import EPS, Array, Factored, Indices, leave_one_out_errors

RIDGES = np.logspace(1, -12, 27)  # those that leave-one-out tries, over the sum of K's squares
MOST_COLUMNS = 2_000  # of K, in that search


class TrainingSet:
    """The factored matrices `m` of the inputs X. `rows` are the kernel's centres."""

    def __init__(
        self,
        X: Array,
        y: Array,
        kernel: KernelFunction | None,
        rows: Indices | slice,
        ridge: float | None,
    ) -> None:
        self.y, self.kernel, self.rows = y, kernel, rows
        self.features = None if kernel is None else partial(features, kernel, centres=X[rows])
        A = X if self.features is None else self.features(X)
        chosen = ridge is None and kernel is not None
        first = best_ridge(A, y) if chosen else float(ridge or 0)
        for factor in (1, 10, 100, 1e4):  # a ridge that we chose must not get the fit refused
            self.m = Factored(A, first * factor)
            self.sensitivity = Sensitivity(self.m, X, y, self.features)
            if not chosen or self.sensitivity.is_safe():
                break

    def refusals(self, down: Bound, up: Bound) -> list[tuple[Any, Exception]]:
        """Nothing if float64 determines these bounds. Else those it does not, and the exception."""
        allowed = self.sensitivity.allowed
        # Rounding may use half of what is allowed. The other half is the solver's.
        error = 2 * self.sensitivity.error(down, up, negligible=allowed / 2)
        if error.max() <= allowed:
            return []
        if self.kernel is None:
            remedy = "Scale the inputs (see Scaled), drop columns that nearly repeat others"
        else:
            remedy = (
                f"The kernel's values reach {np.abs(self.m.A).max():.1g}, beside a ridge of "
                f"{self.m.ridge:.1g}. Scale the inputs (see Scaled), use a lower order or degree"
            )
        remedy += self.sensitivity.least_ridge() + "."
        return [(~(error <= allowed), refusal(self.y, float(error.max()), remedy))]

    def swamped_by(self, epsilon: float) -> PrecisionError | None:
        """The exception for an epsilon beside which the targets would be lost to rounding."""
        least, size = max(1e-10 * epsilon, 1 / checks.LARGEST), self.sensitivity.deviation
        if size < least and np.ptp(self.y) <= 100 * EPS * np.abs(self.y).max():
            size = float(np.abs(self.y).max()) or least  # a constant is measured by its own size
        if size >= least:
            return None
        return PrecisionError(
            f"float64 cannot determine this fit: the targets' scale is {size:.1g}, too small to "
            f"keep their digits beside epsilon = {epsilon:g}. Rescale y, or lower epsilon."
        )


def best_ridge(K: Array, y: Array) -> float:
    """A ridge chosen by the leave-one-out error of ridge regression on K's columns."""
    # At a small c a twin model is nearly that regression. On a large K, every k-th column
    # stands for k of them, which needs a ridge k times smaller to give much the same fit.
    k = -(-K.shape[1] // MOST_COLUMNS)
    ridges = (float(np.einsum("ij,ij->", K, K)) or 1.0) * RIDGES
    if len(y) < 3 or not np.ptp(y):  # there is nothing to choose by
        return float(np.median(ridges))
    squares = leave_one_out_errors(K[:, ::k], y / np.ptp(y), ridges / k) ** 2
    # The constraints make a twin model vary more than that regression does. So take the largest
    # ridge that is worse than the best by no more than half a standard error.
    excess = squares - squares[:, [squares.mean(axis=0).argmin()]]
    close = excess.mean(axis=0) <= 0.5 * excess.std(axis=0) / np.sqrt(len(y)) + 1e-20
    return float(ridges[close.argmax()])
