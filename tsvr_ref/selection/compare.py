"""The paper's Table 2, for any data: tune each model, and test them all on the same folds."""

from __future__ import annotations

import itertools
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators import training_data
from tsvr_ref.linalg import Array
from tsvr_ref.selection.contenders import PARAMETERS, Recipe, data_grids, describe
from tsvr_ref.selection.folds import Folds, Split, make_folds
from tsvr_ref.selection.search import Progress, Search, grid_search
from tsvr_ref.selection.validation import CRITERIA, TIME, Outcome, validate
from tsvr_ref.table import Table

# A comparison is some ten thousand fits, so its limits are far below those of one fit.
FULL_ROWS = 1_000
MOST_ENTRIES = FULL_ROWS**2  # rows times centres

PROTOCOLS = {
    True: "Nested: each fold chose its parameters without its test rows. Those shown were "
    "chosen on all the rows.",
    False: "The paper's protocol: the parameters were chosen on these same folds, so the errors "
    "tend to be too low.",
}


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found. It shows as its table. The dicts are keyed by the table's names.

    Attributes
    ----------
    table : the criteria, as mean ± standard deviation over the folds
    models : each model at its best parameters, fitted on all the rows. They take raw X.
    outcomes : each model's `scores` by fold, and its held-out `predicted` values
    searches : the `Search` that chose each of `models`
    """

    table: Table
    models: dict[str, Any]
    outcomes: dict[str, Outcome]
    searches: dict[str, Search]

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def compare(
    X: ArrayLike,
    y: ArrayLike,
    folds: Folds = 5,
    *,
    nested: bool = True,
    n_centers: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Tune and test SVR, TSVR, novel TSVR, and novel TSVR with its ridge tuned too.

    All use a Gaussian kernel, on inputs that `Scaled` maps to [0, 1]. The grids
    follow the data, so neither X's units nor y's affect the comparison.

    Parameters
    ----------
    X, y : (n, d) and (n,) arrays, or a data frame and a series
    folds : int, or (train, test) pairs of row numbers
    nested : bool
        False is the paper's protocol: several times faster, but it flatters.
    n_centers : int, optional
        Gives the twin models a reduced kernel, and leaves out SVR, which has none.
        It is needed past 1,000 rows.
    seed : int
        Shuffles the rows into folds.
    executor : concurrent.futures.Executor, optional
        Runs the searches' tasks.
    progress : function (done, total), optional
        Called as the work advances.
    """
    inputs, targets = training_data(X, y)
    if nested not in (True, False):
        raise ValueError(f"nested must be True or False, not {nested!r}.")
    _check_size(len(targets), n_centers)
    splits = make_folds(len(targets), folds, seed)
    recipe = partial(data_grids, n_centers=n_centers)
    searches, outcomes = contest(recipe, inputs, targets, splits, nested, seed, executor, progress)

    # Fitted on X as it was given, so that the models know a frame's columns.
    models = {name: s.best_model.clone().fit(X, targets) for name, s in searches.items()}
    note = f"{PROTOCOLS[nested]} Inputs are scaled to [0, 1] on each fold's training rows."
    if n_centers is not None:
        note += f" The kernels have at most {n_centers} centres; SVR has no such form."
    table = Table(
        f"{len(targets):,} rows x {inputs.shape[1]} inputs: mean ± s.d. over {len(splits)} folds",
        ["Model", PARAMETERS, *CRITERIA, TIME],
        [[name, describe(models[name]), *outcomes[name].cells()] for name in models],
        note,
        labels=2,
    )
    return Comparison(table, models, outcomes, searches)


def contest(
    recipe: Recipe,
    X: Array,
    y: Array,
    splits: list[Split],
    nested: bool,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> tuple[dict[str, Search], dict[str, Outcome]]:
    """Validate each of a recipe's models on the same folds. Progress is 100 for each search."""
    names, started = list(recipe(X, y)), itertools.count()
    total = 100 * len(names) * (1 + len(splits) * int(nested))

    def tune(name: str, X: Array, y: Array, folds: list[Split]) -> Search:
        before = 100 * next(started)

        def report(done: int, tasks: int) -> None:
            if progress is not None:
                progress(before + 100 * done // tasks, total)

        # The grid is made anew from these rows, so that test rows do not set its scale.
        return grid_search(*recipe(X, y)[name], X, y, folds, executor=executor, progress=report)

    searches, outcomes = {}, {}
    for name in names:
        searches[name], outcomes[name] = validate(partial(tune, name), X, y, splits, nested, seed)
    return searches, outcomes


def _check_size(rows: int, n_centers: int | None) -> None:
    centres = rows if n_centers is None else min(checks.count("n_centers", n_centers), rows)
    if rows * centres > MOST_ENTRIES:
        most = MOST_ENTRIES // rows
        reduced = f"Pass n_centers={min(most, 100)} (at most {most:,}) for reduced kernels, or c"
        raise ValueError(
            f"Comparing on {rows:,} rows by {centres:,} centres would take too long; the limit is "
            f"{MOST_ENTRIES:,} entries. {reduced if most >= 20 else 'C'}ompare on a sample of "
            f"{FULL_ROWS:,} rows, then fit the winner on them all with n_centers."
        )
