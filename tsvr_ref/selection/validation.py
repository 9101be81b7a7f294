"""Two ways to report a tuned model's error: the paper's, and nested cross-validation.

The paper appears to choose parameters on the folds that it reports. The least of
many noisy scores is too low, and a larger grid has more to pick from. Nesting makes
a fresh choice inside each fold's training rows, so no test row has a say in it.
"""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsvr_ref.linalg import Array
from tsvr_ref.selection.criteria import criteria
from tsvr_ref.selection.folds import Split, make_folds

Tune = Callable[[Array, Array, list[Split]], Any]  # a search: its result has a `best_model`

CRITERIA = ("MAE", "RMSE", "SSE/SST", "SSR/SST")
TIME = "Time (s)"
ENOUGH_ROWS = 400  # a nested search adds no more folds once they test this many rows


@dataclass(frozen=True, repr=False)
class Outcome:
    """One model's results on held-out rows.

    Attributes
    ----------
    scores : each of the paper's five criteria by name, as an array over the folds
    predicted : each row's prediction from the last fold that held it out, or else NaN
    fold_models : the model that each fold trained
    """

    scores: dict[str, Array]
    predicted: Array
    fold_models: list[Any]

    def cells(self) -> list[str]:
        """Each criterion's mean and deviation over the folds, then their total time."""
        return [*(plus_minus(self.scores[c]) for c in CRITERIA), f"{self.scores[TIME].sum():.3f}"]

    def __repr__(self) -> str:
        return f"Outcome(RMSE={plus_minus(self.scores['RMSE'])})"


def hold_out(models: Sequence[Any], X: Array, y: Array, splits: list[Split]) -> Outcome:
    """Train a copy of each model on its own fold, and test it there."""
    copies, scores, predicted = [copy.deepcopy(m) for m in models], [], np.full(len(y), np.nan)
    for model, (train, test) in zip(copies, splits, strict=True):
        start = time.perf_counter()
        predicted[test] = model.fit(X[train], y[train]).predict(X[test])
        seconds = time.perf_counter() - start
        scores.append(criteria(y[test], predicted[test]) | {TIME: seconds})
    return Outcome({c: np.array([s[c] for s in scores]) for c in scores[0]}, predicted, copies)


def validate(
    tune: Tune, X: Array, y: Array, splits: list[Split], nested: bool, seed: int
) -> tuple[Any, Outcome]:
    """The search on all the rows, and the held-out results of searching in that way."""
    if not nested:
        search = tune(X, y, splits)
        return search, hold_out([search.best_model] * len(splits), X, y, splits)

    if min(len(train) for train, _ in splits) < 2:
        raise ValueError(
            "A nested search needs at least 2 training rows in each fold. Give more rows, "
            "or pass nested=False."
        )
    chosen = []
    for train, _ in splits:
        inner = make_folds(len(train), min(5, len(train)), seed)
        chosen.append(tune(X[train], y[train], _enough(inner)).best_model)
    return tune(X, y, _enough(splits)), hold_out(chosen, X, y, splits)


def _enough(splits: list[Split]) -> list[Split]:
    tested = np.cumsum([len(test) for _, test in splits])
    return splits[: np.searchsorted(tested, ENOUGH_ROWS) + 1]


def plus_minus(values: Array) -> str:
    """The mean, and the sample standard deviation to the same decimal place."""
    mean = float(np.mean(values))
    if np.isnan(mean) or len(values) == 1:
        return digits(mean)
    return f"{digits(mean)} ± {digits(float(np.std(values, ddof=1)), like=mean)}"


def digits(value: float, like: float | None = None) -> str:
    """A number to three digits below 1 and four above, or to the same place as `like`."""
    size = abs(value if like is None else like)
    if not 1e-3 <= size < 1e6:
        return "n/a" if np.isnan(value) else f"{value:.3g}"
    return f"{value:.{max(0, 2 + (size >= 1) - int(np.floor(np.log10(size))))}f}"
