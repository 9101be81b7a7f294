"""Measuring a model on held-out rows, by the criteria of the paper's section 4.1."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators.protocol import unfitted
from tsvr_ref.linalg import Array
from tsvr_ref.selection.folds import Split, take
from tsvr_ref.table import digits, plus_minus

CRITERIA = ("MAE", "RMSE", "SSE/SST", "SSR/SST")
TIME = "Time (s)"


def criteria(y: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """MAE, RMSE, SSE/SST and SSR/SST. The ratios are NaN if y is constant.

    The paper's fifth criterion is the time to train and test.
    """
    true, estimate = checks.array("y", y), checks.array("predicted", predicted)
    if true.ndim != 1 or true.shape != estimate.shape or not true.size:
        raise ValueError(
            f"y and predicted must be 1-D and equally long, not {true.shape} and {estimate.shape}."
        )
    mean = true.mean()  # the paper prints the sum, without the 1/m
    sse, ssr = np.sum((true - estimate) ** 2), np.sum((estimate - mean) ** 2)
    sst = np.sum((true - mean) ** 2) if np.ptp(true) else np.nan
    return {
        "MAE": float(np.abs(true - estimate).mean()),
        "RMSE": float(np.sqrt(sse / len(true))),
        "SSE/SST": float(sse / sst),
        "SSR/SST": float(ssr / sst),  # the paper heads this one "SSR/SSE"
    }


def pooled(splits: list[Split]) -> bool:
    """Whether a criterion is taken over all the held-out rows at once, and not fold by fold.

    It must be if a fold tests a single row. One row's RMSE is just its absolute error, so
    the mean over such folds would be the MAE under another name.
    """
    return any(len(test) == 1 for _, test in splits)


@dataclass(frozen=True, repr=False)
class Outcome:
    """One model's results on held-out rows.

    Attributes
    ----------
    scores : each of the paper's five criteria by name, as an array over the folds
    overall : one figure for each: the mean over the folds, and the total of the times
    pooled : whether `overall` is of all the held-out rows at once, as for leave-one-out
    predicted : each row's prediction from the last fold that held it out, or else NaN
    fold_models : the model that each fold trained
    """

    scores: dict[str, Array]
    overall: dict[str, float]
    pooled: bool
    predicted: Array
    fold_models: list[Any]

    def cells(self) -> list[str]:
        """Each criterion's mean and deviation over the folds, then their total time."""
        figures = [
            digits(self.overall[name]) if self.pooled else plus_minus(self.scores[name])
            for name in CRITERIA
        ]
        return [*figures, f"{self.overall[TIME]:.3f}"]

    def __repr__(self) -> str:
        return f"Outcome(RMSE={self.cells()[1]})"


def fit_and_predict(model: Any, X: Any, y: Array, split: Split) -> tuple[Any, Array, float]:
    """A copy of the model fitted on a fold, its predictions there, and the seconds they took."""
    model, (train, test) = unfitted(model), split
    X_train, X_test = take(X, train), take(X, test)
    start = time.perf_counter()
    model.fit(X_train, y[train])
    predicted = model.predict(X_test)
    seconds = time.perf_counter() - start
    return model, checks.array("The prediction", predicted).reshape(len(test)), seconds


def summarise(fits: Iterable[tuple[Any, Array, float]], y: Array, splits: list[Split]) -> Outcome:
    """The outcome of one `fit_and_predict` for each fold."""
    models, predictions, seconds = zip(*fits, strict=True)
    tests = [test for _, test in splits]
    by_fold = [criteria(y[test], values) for test, values in zip(tests, predictions, strict=True)]
    scores = {name: np.array([fold[name] for fold in by_fold]) for name in CRITERIA}
    tested, values = np.concatenate(tests), np.concatenate(predictions)
    predicted = np.full(len(y), np.nan)
    predicted[tested] = values
    means = {name: float(scores[name].mean()) for name in CRITERIA}
    overall = criteria(y[tested], values) if pooled(splits) else means
    scores[TIME], overall[TIME] = np.array(seconds), sum(seconds)
    return Outcome(scores, overall, pooled(splits), predicted, list(models))


def hold_out(models: Iterable[Any], X: Any, y: Array, splits: list[Split]) -> Outcome:
    """Train a copy of each model on its own fold, and test it there."""
    pairs = zip(models, splits, strict=True)
    return summarise((fit_and_predict(model, X, y, split) for model, split in pairs), y, splits)
