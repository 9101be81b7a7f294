"""The test RMSE of every candidate on every fold: by the model's own path, or by refits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators import training_data
from tsvr_ref.linalg import Array, Indices
from tsvr_ref.qp import ConvergenceError
from tsvr_ref.selection.folds import Split
from tsvr_ref.selection.grid import Grid, Position
from tsvr_ref.selection.measures import fit_and_predict

Reasons = dict[Position, str]  # why the candidate at each of these positions failed


class Data:
    """The caller's X, left as it is because a pipeline may need its names or its text, and y."""

    def __init__(self, X: Any, y: ArrayLike) -> None:
        shape = getattr(X, "shape", None) or (
            (len(X),) if isinstance(X, list | tuple) else checks.matrix("X", X).shape
        )
        self.X, self.y = X, training_data(np.zeros((shape[0], 1)), y)[1]

    @cached_property
    def numbers(self) -> Array:
        """X as a checked array, for the models that need one."""
        return checks.matrix("X", self.X)


def refusal(error: Exception) -> str:
    """The message of a candidate that could not fit this data. Any other error is raised again.

    scikit-learn marks an invalid parameter by an error that is a TypeError as well.
    """
    refused = isinstance(error, ValueError | ArithmeticError | ConvergenceError)
    if not refused or isinstance(error, TypeError):
        raise error
    return f"{type(error).__name__}: {error}"


class Task(NamedTuple):
    """One setting, to be trained once and tested on one or more sets of rows."""

    model: Any
    path_values: dict[str, Array]
    X: Any
    y: Array
    train: Indices
    tests: list[Indices]


def same_training(splits: list[Split]) -> list[list[int]]:
    """The folds' numbers, with those that train on the same rows listed together."""
    together = defaultdict(list)
    for number, (train, _) in enumerate(splits):
        together[train.tobytes()].append(number)
    return list(together.values())


def score_folds(
    grid_for: Callable[[list[int]], Grid],
    data: Data,
    splits: list[Split],
    executor: Any,
    advance: Callable[[], object],
) -> tuple[Array, Reasons]:
    """The RMSEs, with the grid's axes and then one for the folds. A failure scores infinity.

    Folds that train on the same rows share their fits, and `grid_for` gives the grid for
    such a list of folds. `advance` is called after each task.
    """
    work = [(grid_for(folds), folds) for folds in same_training(splits)]

    def tasks() -> Iterator[Task]:
        for grid, folds in work:
            X = data.numbers if grid.path_keys else data.X
            train, tests = splits[folds[0]][0], [splits[fold][1] for fold in folds]
            for model in grid.setting_models:
                yield Task(model, grid.path_values, X, data.y, train, tests)

    if hasattr(executor, "get_executor"):  # a Dask Client
        executor = executor.get_executor()
    if not (executor is None or hasattr(executor, "map")):
        raise ValueError(f"executor must be one such as ProcessPoolExecutor(4), not {executor!r}.")
    results = map(_run, tasks()) if executor is None else executor.map(_run, list(tasks()))
    places = ((setting, folds) for grid, folds in work for setting in grid.settings)

    scores = np.empty((len(splits), *work[0][0].shape))
    reasons: Reasons = {}
    for (setting, folds), (errors, failed) in zip(places, results, strict=True):
        for fold, rmse in zip(folds, errors, strict=True):
            scores[(fold, *setting)] = rmse
        for on_path, reason in failed.items():
            rest = iter(on_path)
            reasons[tuple(next(rest) if isinstance(i, slice) else i for i in setting)] = reason
        advance()
    return np.moveaxis(scores, 0, -1), reasons


def _run(task: Task) -> tuple[Array, Reasons]:
    """The RMSEs by test set and then by path key, and the failures by position on the path."""
    model, values, X, y, train, tests = task
    rows = np.concatenate(tests)
    try:
        if values:
            path = model.predict_path(X[train], y[train], X[rows], values)
            predictions, which, shift = path.predictions, path.which, path.shift
            failures = path.failures
        else:
            predictions = fit_and_predict(model, X, y, (train, rows))[1][None]
            which, shift, failures = np.array(0), 0.0, {}
    except Exception as error:
        shape = np.broadcast_shapes(*(axis.shape for axis in values.values()))
        reason = refusal(error)
        return np.full((len(tests), *shape), np.inf), dict.fromkeys(np.ndindex(shape), reason)

    # Candidate i predicts predictions[which[i]] + shift[i]. A mean square is a variance plus
    # a squared mean, and a shift changes only the mean, so it needs no pass over the rows.
    parts = np.split(predictions - y[rows], np.cumsum([len(test) for test in tests[:-1]]), axis=1)
    rmse = np.sqrt([e.var(axis=1)[which] + (e.mean(axis=1)[which] + shift) ** 2 for e in parts])
    reasons: Reasons = {}
    for row, failure in failures.items():
        rmse[:, which == row] = np.inf
        reasons |= dict.fromkeys(map(tuple, np.argwhere(which == row)), refusal(failure))
    return rmse, reasons
