"""Cross-validated search over a grid of parameters."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref.linalg import Array
from tsvr_ref.progress import Progress, progress_bar
from tsvr_ref.selection.folds import Folds, Split, make_folds
from tsvr_ref.selection.grid import Grid, Key, Position
from tsvr_ref.selection.measures import pooled
from tsvr_ref.selection.scoring import Data, Reasons, refusal, same_training, score_folds

T = TypeVar("T")

TIE = 1 + 1e-8  # many candidates give one model, and rounding must not decide among them


class Failure(NamedTuple):
    """A candidate that was refused, or did not converge, on some fold or on all the rows."""

    params: dict[str, Any]
    reason: str


@dataclass(frozen=True, repr=False)
class Search:
    """What `grid_search` found. `pandas.DataFrame(search)` has a row for each candidate.

    Attributes
    ----------
    best_params : the best candidate; among ties, the first in the grid's order
    best_score : its RMSE, averaged over the folds
    best_model : that candidate, fitted on all the rows
    grid : the values tried, by key
    scores : every candidate's mean RMSE, with an axis for each key of `grid`. If a fold
        tests a single row, it is the RMSE of all the held-out rows together.
    fold_scores : the same before averaging, with the folds as a last axis
    failures : the `params` and `reason` of each candidate that failed. Its score is infinite.
    """

    best_params: dict[str, Any]
    best_score: float
    best_model: Any
    grid: dict[Key, list[Any]]
    scores: Array
    fold_scores: Array
    failures: list[Failure]

    @property
    def edges(self) -> dict[Key, str]:
        """The keys whose "lowest" or "highest" value won outright. A wider grid may do better."""
        best, edges = first_least(self.scores), {}
        for axis, (key, values) in enumerate(self.grid.items()):
            if not all(isinstance(v, numbers.Real) and not isinstance(v, bool) for v in values):
                continue
            won = values[best[axis]]
            others = self.scores.compress([value != won for value in values], axis)
            outright = others.size and others.min() > self.best_score * TIE
            if outright and won != 0 and won in (min(values), max(values)):  # 0 is a natural end
                edges[key] = "lowest" if won == min(values) else "highest"
        return edges

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = [", ".join(key) if isinstance(key, tuple) else key for key in self.grid]
        for values, score in zip(
            itertools.product(*self.grid.values()), self.scores.flat, strict=True
        ):
            yield dict(zip(names, values, strict=True)) | {"RMSE": float(score)}

    def __repr__(self) -> str:
        failed = f", {len(self.failures):,} failures" if self.failures else ""
        edges = f", on the grid's edge: {self.edges}" if self.edges else ""
        return (
            f"Search({self.scores.size:,} candidates{failed}, best_score={self.best_score:.6g}, "
            f"best_params={self.best_params}{edges})"
        )


def grid_search(
    model: Any,
    grid: Mapping[Any, Iterable[Any]],
    X: Any,
    y: ArrayLike,
    folds: Folds = 5,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | bool | None = None,
) -> Search:
    """Find the parameters with the lowest cross-validated RMSE.

    Parameters
    ----------
    model : any regressor: ours, your own, or a scikit-learn model or pipeline
        It supplies the parameters that the grid leaves out, and is not changed.
    grid : dict
        A list of values for each name, such as "c1" or "kernel__width". Every
        combination is tried. A tuple of names, ("c1", "c2"), gives them one value.
    X, y : (n, d) and (n,) arrays, or a data frame and a series
    folds : int, a scikit-learn splitter, or (train, test) pairs of row numbers
    groups : (n,) labels, optional
        Rows with one label, such as a subject's, are never on both sides of a fold.
    seed : int
        Shuffles the rows into folds.
    executor : concurrent.futures.Executor or a Dask Client, optional
        Runs the fits.
    progress : bool, or a function (done, total), optional
        By default a long search shows a bar in a terminal and in Jupyter.
    """
    data, candidates = Data(X, y), Grid(model, grid)
    splits = make_folds(len(data.y), folds, seed, groups=groups, X=X, y=data.y)
    candidates.check(len(data.y), len(splits))
    total, done = len(candidates.settings) * len(same_training(splits)), itertools.count(1)
    with progress_bar("grid_search", progress) as report:
        return run_search(candidates, data, splits, executor, lambda: report(next(done), total))


def run_search(
    grid: Grid, data: Data, splits: list[Split], executor: Any, advance: Callable[[], object]
) -> Search:
    """`grid_search`, once its arguments are checked."""

    def fit(model: Any) -> Any:
        model.fit(data.X, data.y)
        return model

    fold_scores, reasons = score_folds(lambda _: grid, data, splits, executor, advance)
    scores = average(fold_scores, splits)
    best, model = fit_best(grid, scores, reasons, fit)
    failures = [Failure(grid.params(position), reasons[position]) for position in sorted(reasons)]
    return Search(
        grid.params(best), float(scores[best]), model, grid.values, scores, fold_scores, failures
    )


def average(fold_scores: Array, splits: list[Split]) -> Array:
    """One RMSE for each candidate, from those of its folds."""
    if not pooled(splits):
        return np.asarray(fold_scores.mean(axis=-1))
    sizes = [len(test) for _, test in splits]
    return np.asarray(np.sqrt(np.average(fold_scores**2, axis=-1, weights=sizes)))


def first_least(scores: Array) -> Position:
    """The position of the lowest score. Among ties it is the first."""
    return np.unravel_index(np.argmax(scores <= scores.min() * TIE), scores.shape)


def fit_best(
    grid: Grid, scores: Array, reasons: Reasons, fit: Callable[[Any], T]
) -> tuple[Position, T]:
    """Fit the best candidate. If it fails now, on more rows, record that and take the next."""
    while np.isfinite(scores[best := first_least(scores)]):
        try:
            return best, fit(grid.candidate(best))
        except Exception as error:
            scores[best], reasons[best] = np.inf, refusal(error)

    # A fault in the data fails every candidate. A plain fit reports it by the caller's own
    # row numbers, and not by a fold's.
    fit(grid.candidate(best))
    raise ValueError(f"Every candidate failed on some fold. {next(iter(reasons.values()))}")
