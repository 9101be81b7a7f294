"""The paper's Table 2, for any data and models: tune each, and test all on the same folds."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref.estimators import Scaled
from tsvr_ref.linalg import Indices
from tsvr_ref.progress import Progress, progress_bar
from tsvr_ref.selection.default_models import LINEAR, MEAN, LinearRidge, Mean, default_models
from tsvr_ref.selection.folds import Folds, make_folds, take
from tsvr_ref.selection.grid import Grid
from tsvr_ref.selection.measures import CRITERIA, TIME, Outcome, fit_and_predict, pooled, summarise
from tsvr_ref.selection.nested import make_inner_folds, nested_fits
from tsvr_ref.selection.scoring import Data, same_training
from tsvr_ref.selection.search import Search, run_search
from tsvr_ref.table import ShownAsTable, Table

PROTOCOLS = {
    True: "Nested: each fold chose its parameters without its test rows. Those shown were "
    "chosen on all the rows.",
    False: "The paper's protocol: the parameters were chosen on these same folds, so the errors "
    "tend to be too low.",
}


@dataclass(frozen=True, repr=False)
class Comparison(ShownAsTable):
    """What `compare` found. It shows as its table; `pandas.DataFrame(result)` has the numbers.

    Attributes
    ----------
    table : the criteria, as mean ± standard deviation over the folds
    models : by name, each model at its best parameters, fitted on all the rows
    outcomes : by name, each model's `scores` by fold, and its held-out `predicted` values
    searches : by name, the `Search` that chose each model that has a grid
    """

    table: Table
    models: dict[str, Any]
    outcomes: dict[str, Outcome]
    searches: dict[str, Search]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for name, outcome in self.outcomes.items():
            row: dict[str, Any] = {"Model": name}
            for criterion in CRITERIA:
                scores = outcome.scores[criterion]
                single = outcome.pooled or len(scores) == 1
                row[criterion] = outcome.overall[criterion]
                row[f"{criterion} s.d."] = np.nan if single else float(scores.std(ddof=1))
            yield row | {TIME: outcome.overall[TIME]}


def compare(
    X: Any,
    y: ArrayLike,
    folds: Folds = 5,
    *,
    groups: ArrayLike | None = None,
    models: Mapping[str, Any] | Iterable[str] | None = None,
    baselines: bool = True,
    nested: bool = True,
    inner_folds: Folds = None,
    n_centers: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | bool | None = None,
) -> Comparison:
    """Tune some models, and test them on the same folds.

    Parameters
    ----------
    X, y, folds, groups, seed, executor, progress : as in `grid_search`
    models : dict, or a list of default models' names, optional
        For each name: a regressor, a pair (regressor, grid), or a default model's name. A grid
        may be a function (X, y) that makes one from the training rows. The defaults are "SVR",
        "TSVR", "Novel TSVR", "TSVR, ridge tuned" and "Novel, ridge tuned". They have a Gaussian
        kernel on scaled inputs, and grids that follow the data, so units do not affect them.
    baselines : bool
        Whether to add the rows "Mean" and "Linear ridge", which a useful model must beat.
    nested : bool
        False is the paper's protocol: a few times faster, but it flatters.
    inner_folds : int or a scikit-learn splitter, optional
        Splits each fold's training rows for the nested search. By default the inner folds
        follow the outer ones: groups stay apart, and time runs forward.
    n_centers : int, optional
        Gives the default twin models a reduced kernel, and leaves out SVR, which has none.
    """
    for name, flag in {"nested": nested, "baselines": baselines}.items():
        if flag not in (True, False):
            raise ValueError(f"{name} must be True or False, not {flag!r}.")
    data = Data(X, y)
    rows = len(data.y)
    splits = make_folds(rows, folds, seed, groups=groups, X=X, y=data.y)
    entries = _entries(models, n_centers)
    if baselines:
        entries = {k: v for k, v in _baselines(data).items() if k not in entries} | entries
    grids = {
        name: Grid(model, grid(X, data.y) if callable(grid) else grid)
        for name, (model, grid) in entries.items()
    }
    tuned = [name for name, grid in grids.items() if grid.values]
    inner = []
    if nested and tuned:
        inner = make_inner_folds(data, splits, folds, inner_folds, groups, seed)
    every_inner = list(itertools.chain(*inner))
    for grid in grids.values():
        grid.check(rows, max(len(splits), len(every_inner)))

    trainings = len(same_training(splits)) + len(same_training(every_inner))
    total = len(grids) * len(splits) + trainings * sum(len(grids[n].settings) for n in tuned)
    fitted, outcomes, searches, done = {}, {}, {}, itertools.count(1)
    with progress_bar("compare", progress) as report:

        def advance() -> None:
            report(next(done), total)

        for name, grid in grids.items():
            try:
                if name in tuned:
                    searches[name] = run_search(grid, data, splits, executor, advance)
                    fitted[name] = searches[name].best_model
                else:
                    fitted[name] = grid.candidate(())
                    fitted[name].fit(X, data.y)
                if nested and name in tuned:
                    grid_on = partial(_grid_on, grid, entries[name][1], data)
                    fits = nested_fits(grid_on, data, splits, inner, executor, advance)
                else:
                    fits = (fit_and_predict(fitted[name], X, data.y, split) for split in splits)
                outcomes[name] = summarise(_counted(fits, advance), data.y, splits)
            except (ValueError, RuntimeError) as error:
                error.args = (f"{name}: {error}",)
                raise

    notes = [PROTOCOLS[nested]] if tuned else []
    if any(search.edges for search in searches.values()):
        notes.append("A value with * is at the end of its grid, so a wider grid may do better.")
    for name in (name for name in tuned if searches[name].failures):
        notes.append(f"{name}: {len(searches[name].failures):,} candidates failed.")
    if baselines and LINEAR not in grids:
        notes.append("X is not all numbers, so there is no linear baseline.")
    if n_centers is not None:
        notes.append(f"The default twins have at most {n_centers} centres; SVR has no such form.")
    figures = "all the held-out rows of" if pooled(splits) else "mean ± s.d. over"
    table = Table(
        f"{rows:,} rows: {figures} {len(splits)} folds",
        ["Model", "Parameters", *CRITERIA, TIME],
        [[name, _chosen(searches.get(name)), *outcomes[name].cells()] for name in grids],
        " ".join(notes),
        labels=2,
    )
    return Comparison(table, fitted, outcomes, searches)


def _entries(models: Any, n_centers: int | None) -> dict[str, tuple[Any, Any]]:
    """The caller's `models`, as a regressor and a grid for each name."""
    defaults = default_models(n_centers)
    if models is None:
        models = [name for name in defaults if name != "SVR" or n_centers is None]
    if isinstance(models, list | tuple) and all(isinstance(name, str) for name in models):
        models = {name: name for name in models}
    if not isinstance(models, Mapping) or not models:
        raise ValueError(
            "models must be a dict such as {'mine': (model, grid), 'ridge': Ridge(), "
            f"'SVR': 'SVR'}}, or a list of default models' names, not {models!r}."
        )
    entries = {}
    for name, entry in models.items():
        if isinstance(entry, str):
            if entry not in defaults:
                raise ValueError(f"{entry!r} is no default model. Those are {list(defaults)}.")
            entry = defaults[entry]
        pair = isinstance(entry, tuple | list) and len(entry) == 2
        entries[str(name)] = (entry[0], entry[1]) if pair else (entry, {})
    return entries


def _baselines(data: Data) -> dict[str, tuple[Any, Any]]:
    try:
        _ = data.numbers
    except (ValueError, TypeError):  # text or gaps, which the caller's own models may handle
        return {MEAN: (Mean(), {})}
    return {MEAN: (Mean(), {}), LINEAR: (Scaled(LinearRidge()), {})}


def _grid_on(whole: Grid, given: Any, data: Data, rows: Indices) -> Grid:
    """The grid for some of the rows: made from them alone, if it was given as a function."""
    if not callable(given):
        return whole
    grid = Grid(whole.model, given(take(data.X, rows), data.y[rows]))
    if (list(grid.values), grid.shape) != (list(whole.values), whole.shape):
        raise ValueError("A grid's function must give the same keys and lengths for any rows.")
    return grid


def _counted(items: Iterable[Any], advance: Callable[[], object]) -> Iterator[Any]:
    for item in items:
        advance()
        yield item


def _chosen(search: Search | None) -> str:
    """The best parameters in brief, such as "width=0.5 c1=c2=8*"."""
    if search is None:
        return ""
    parts, edges = [], search.edges
    for key in search.grid:
        names = key if isinstance(key, tuple) else (key,)
        value = search.best_params[names[0]]
        text = f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)
        short = [name.rpartition("__")[2].replace("epsilon", "eps") for name in names]
        parts.append("=".join([*short, text]) + "*" * (key in edges))
    return " ".join(parts)
