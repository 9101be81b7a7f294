"""Cross-validated search over a grid of parameters."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref.estimators import SVR, Regressor, Scaled, Twin, training_data
from tsvr_ref.estimators.features import check_size
from tsvr_ref.estimators.scaled import rescale
from tsvr_ref.linalg import Array
from tsvr_ref.qp import ConvergenceError
from tsvr_ref.selection.folds import Folds, Split, make_folds
from tsvr_ref.selection.grid import Grid, Key, configure, unwrap
from tsvr_ref.selection.paths import svr_errors, twin_errors

Progress = Callable[[int, int], object]  # called with the tasks done, and their total


@dataclass(frozen=True, repr=False)
class Search:
    """What `grid_search` found.

    Attributes
    ----------
    best_params : the best candidate; among ties, the first in the grid's order
    best_score : its RMSE, averaged over the folds
    best_model : that candidate, fitted on all the rows
    grid : the values tried, by key
    scores : every candidate's mean RMSE, with an axis for each key of `grid`
    fold_scores : the same before averaging, with the folds as a last axis
    """

    best_params: dict[str, Any]
    best_score: float
    best_model: Any
    grid: dict[Key, list[Any]]
    scores: Array
    fold_scores: Array

    def __repr__(self) -> str:
        return (
            f"Search({self.scores.size:,} candidates, best_score={self.best_score:.6g}, "
            f"best_params={self.best_params})"
        )


def grid_search(
    model: Regressor,
    grid: Mapping[Any, Iterable[Any]],
    X: ArrayLike,
    y: ArrayLike,
    folds: Folds = 5,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Search:
    """Find the parameters with the lowest cross-validated RMSE.

    Parameters
    ----------
    model : NovelTSVR, TSVR or SVR, bare or in Scaled
        It supplies the parameters that the grid leaves out, and is not changed.
    grid : dict
        A list of values for each name, such as "c1" or "kernel__width". Every
        combination is tried. A tuple of names, ("c1", "c2"), gives them one value.
    X, y : (n, d) and (n,) arrays
    folds : int, or (train, test) pairs of row numbers
    seed : int
        Shuffles the rows into folds.
    executor : concurrent.futures.Executor, optional
        Runs the tasks: one for each fold and each setting other than c and epsilon.
    progress : function (done, total), optional
        Called after each task.
    """
    inputs, targets = training_data(X, y)
    splits = make_folds(len(inputs), folds, seed)
    axes = Grid(model, grid, len(splits))
    for setting in axes.settings():  # the winner will be fitted on every row
        params = unwrap(configure(model, setting)).get_params(deep=False)
        check_size(params["kernel"], len(inputs), params.get("n_centers"))
    tasks = [
        (model, setting, axes.path_values, inputs, targets, split)
        for setting, split in itertools.product(axes.settings(), splits)
    ]
    errors = []
    for error in executor.map(_score, tasks) if executor else map(_score, tasks):
        errors.append(error)
        if progress is not None:
            progress(len(errors), len(tasks))

    fold_scores = axes.arrange(errors)
    scores = fold_scores.mean(axis=-1)
    # Many candidates give one model. Rounding must not decide among them.
    best = np.unravel_index(np.argmax(scores <= scores.min() * (1 + 1e-8)), scores.shape)
    params = axes.candidate(best)
    best_model = configure(model, params).fit(X, targets)
    return Search(params, float(scores[best]), best_model, axes.values, scores, fold_scores)


def _score(task: tuple[Regressor, dict[str, Any], dict[str, Array], Array, Array, Split]) -> Array:
    """The test RMSE of every c and epsilon, for one setting of the rest on one fold."""
    model, setting, values, X, y, (train, test) = task
    model = configure(model, setting)
    try:
        while isinstance(model, Scaled):
            X, model = rescale(X, **model.scaling(X[train])), model.model
        data = (X[train], y[train]), (X[test], y[test])
        values = model.get_params(deep=False) | values
        if isinstance(model, SVR):
            return svr_errors(model, *data, values)
        assert isinstance(model, Twin)
        return twin_errors(model, *data, values)
    except (ValueError, ConvergenceError) as error:
        raise type(error)(f"The candidate {model!r} failed. {error}") from error
