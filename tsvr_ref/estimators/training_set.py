"""One training set, made ready for a twin model: its matrices, its ridge and its precision."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.equations import Bound
from tsvr_ref.estimators.features import KernelFunction, features
from tsvr_ref.estimators.precision import (
    PrecisionError,
    Sensitivity,
    allowed_error,
    least_ridge,
    refusal,
)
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
        self.X, self.y, self.kernel, self.rows = X, y, kernel, rows
        self.features = None if kernel is None else partial(features, kernel, centres=X[rows])
        A = X if self.features is None else self.features(X)
        if ridge is None:
            ridge = 0.0 if kernel is None else best_ridge(A, y)
        self.m = Factored(A, float(ridge))
        self.rounding_error = partial(Sensitivity(self.m, X, self.features).error, y)

    def refusals(self, down: Bound, up: Bound) -> list[tuple[Any, Exception]]:
        """Nothing if float64 determines these bounds. Else those it does not, and the exception."""
        error = np.maximum(self.rounding_error(down), self.rounding_error(up))
        refused = ~(error <= allowed_error(self.y))
        if not refused.any():
            return []
        if self.kernel is None:
            remedy = "Scale the inputs (see Scaled), drop columns that nearly repeat others"
        else:
            remedy = (
                f"The kernel's values reach {np.abs(self.m.A).max():.1g}, beside a ridge of "
                f"{self.m.ridge:.1g}. Scale the inputs (see Scaled), use a lower order or degree"
            )
        remedy += least_ridge(self.m, self.X, self.y, self.features) + "."
        return [(refused, refusal(self.y, float(error.max()), remedy))]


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


def swamps(epsilon: float, y: Array) -> PrecisionError | None:
    """The exception for an epsilon beside which the targets would be lost to rounding."""
    largest = float(np.abs(y).max())
    size = float(y.std()) if np.ptp(y) > 100 * EPS * largest else largest  # a constant's own size
    if not largest or size >= max(1e-10 * epsilon, 1 / checks.LARGEST):
        return None
    return PrecisionError(
        f"float64 cannot determine this fit: the targets' scale is {size:.1g}, too small to keep "
        f"their digits beside epsilon = {epsilon:g}. Rescale y, or give epsilon in y's units."
    )
