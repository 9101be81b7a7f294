"""Tune every kernel on one sample's training rows, in the same way, and test it.

First the leave-one-out criterion of `adapt_chebyshev` picks a family's parameters and
scale. Then five-fold cross-validation picks each model's c. So the contenders differ
in their kernels, and not in how they were tuned.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsvr_ref.estimators import SVR, NovelTSVR
from tsvr_ref.experiments.chebyshev.samples import Sample
from tsvr_ref.kernels import (
    Chebyshev,
    Gaussian,
    Kernel,
    ModifiedChebyshev,
    Polynomial,
    Sigmoid,
    UnifiedChebyshev,
    Wavelet,
)
from tsvr_ref.linalg import Array
from tsvr_ref.selection import criteria, grid_search
from tsvr_ref.selection.adapt import COEFFICIENTS, MARGIN, ORDERS, choose

REGRESSORS = ("Novel TSVR", "SVR")
INDEFINITE = ("Second kind", "Sigmoid")  # SVR refuses these
TWIN_C = 2.0 ** np.array([-4, -2, 0])  # times y's standard deviation
SVR_C = 2.0 ** np.arange(-2, 9, 2)  # times that too, and over the mean k(x, x)


class Score(NamedTuple):
    """One kernel under one model, on one sample."""

    model: str
    family: str
    kernel: Kernel
    error: float  # the relative test RMSE


def families(columns: int) -> dict[str, Sequence[Kernel]]:
    """The candidates of each family. Distances in the cube grow as the root of `columns`."""
    widths = columns**0.5 * 2.0 ** np.arange(-3, 3.1, 0.5)
    slopes = 2.0 ** np.arange(-2, 3) / columns
    return {
        "Adaptive": [UnifiedChebyshev(n, a, MARGIN, scale=1) for n in ORDERS for a in COEFFICIENTS],
        "First kind": [Chebyshev(n, 1, MARGIN) for n in ORDERS],
        "Second kind": [Chebyshev(n, 2, MARGIN) for n in ORDERS],
        "Modified": [ModifiedChebyshev(n, width) for n in ORDERS[1:5] for width in widths[2::2]],
        "Gaussian": [Gaussian(width) for width in widths],
        "Wavelet": [Wavelet(2 * width) for width in widths],
        "Polynomial": [Polynomial(degree, beta=1) for degree in ORDERS[1:]],
        "Sigmoid": [Sigmoid(a, r) for a in slopes for r in (-1, 0, 1)],
    }


def trial(sample: Sample) -> list[Score]:
    """Every family's test error under each model that accepts it."""
    sample = sample.scaled()
    scores = []
    for family, candidates in families(sample.X.shape[1]).items():
        best, scale, _ = choose(candidates, sample.X, sample.y)
        for model in REGRESSORS:
            if model != "SVR" or family not in INDEFINITE:
                error = held_out_error(model, candidates[best], scale, sample)
                scores.append(Score(model, family, candidates[best], error))
    return scores


def held_out_error(model: str, kernel: Kernel, scale: float, sample: Sample) -> float:
    """The relative test RMSE on a scaled sample, once c is tuned."""
    fitted = _tuned(model, kernel, scale, sample.X, sample.y)
    return sample.relative(criteria(sample.y_test, fitted.predict(sample.X_test))["RMSE"])


def _tuned(model: str, kernel: Kernel, scale: float, X: Array, y: Array) -> NovelTSVR | SVR:
    spread = float(y.std())
    if model == "SVR":  # its c does the work of a scale
        c = SVR_C * spread / kernel.matrix(X, X).diagonal().mean()
        return grid_search(SVR(spread, spread / 10, kernel), {"c": c}, X, y).best_model
    # The kernel times s with a ridge of 1 is the kernel itself with a ridge of 1/s^2.
    twin = NovelTSVR(epsilon1=spread / 10, epsilon2=spread / 10, kernel=kernel, ridge=scale**-2)
    return grid_search(twin, {("c1", "c2"): TWIN_C * spread}, X, y).best_model
