"""Average ranks over data sets, as in the paper's Tables 3 and 4, and whether they are chance."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref.linalg import Array
from tsvr_ref.selection.comparison import Comparison
from tsvr_ref.selection.default_models import BASELINES
from tsvr_ref.table import ShownAsTable, Table, digits

SHUFFLES = 100_000


@dataclass(frozen=True, repr=False)
class Ranking(ShownAsTable):
    """What `rank_models` found. `pandas.DataFrame(ranking)` has a row for each set and model.

    Attributes
    ----------
    table : each score with its rank, and the average ranks
    data_sets : the sets' names
    scores, ranks : by model, an array over the sets. Rank 1 is the lowest error.
    average_ranks : by model
    p_value : by Friedman's test, the chance of average ranks this far apart among equal models
    """

    table: Table
    data_sets: list[str]
    scores: dict[str, Array]
    ranks: dict[str, Array]
    average_ranks: dict[str, float]
    p_value: float

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for i, name in enumerate(self.data_sets):
            for model, ranks in self.ranks.items():
                score = self.scores[model][i]
                yield {"Data set": name, "Model": model, "Score": score, "Rank": ranks[i]}


def rank_models(
    results: Mapping[str, Comparison | Mapping[str, float]],
    criterion: str = "RMSE",
    models: Sequence[str] | None = None,
) -> Ranking:
    """Rank models on each of several data sets, and test whether their average ranks differ.

    Parameters
    ----------
    results : for each data set's name, its `Comparison`, or a dict of errors by model
    criterion : "RMSE", "MAE" or "SSE/SST"
    models : the names to rank, optional
        By default, all but the baselines. The mean loses on every set, and that alone would
        make the test find a difference.
    """
    if criterion not in ("RMSE", "MAE", "SSE/SST"):
        raise ValueError(f"criterion must be 'RMSE', 'MAE' or 'SSE/SST', not {criterion!r}.")
    if not isinstance(results, Mapping):
        raise ValueError(
            "results must be a dict by data set. For a data frame with a row for each set, "
            "pass frame.to_dict('index')."
        )
    errors = {
        str(name): {model: outcome.overall[criterion] for model, outcome in result.outcomes.items()}
        if isinstance(result, Comparison)
        else dict(result)
        for name, result in results.items()
    }
    if models is None:
        models = list({m: None for row in errors.values() for m in row if m not in BASELINES})
    if min(len(errors), len(models)) < 2:
        raise ValueError("Ranks need at least 2 data sets and 2 models.")
    values = np.array([[row.get(m, np.nan) for m in models] for row in errors.values()], float)
    for i, j in np.argwhere(np.isnan(values)):
        raise ValueError(f"{list(errors)[i]!r} has no {criterion} for {models[j]!r}.")

    ranks = rank(values)
    average, p = ranks.mean(axis=0), friedman(ranks)
    rows = [
        [name, *(f"{digits(value)} ({place:g})" for value, place in zip(*row, strict=True))]
        for name, *row in zip(errors, values, ranks, strict=True)
    ]
    table = Table(
        f"{criterion} (rank) on {len(errors)} data sets",
        ["Data set", *map(str, models)],
        [*rows, ["Average rank", *(f"{place:.2f}" for place in average)]],
        f"Friedman's test: {f'p = {p:.3f}' if p >= 0.001 else 'p < 0.001'}.",
    )

    def by_model(columns: Any) -> dict[str, Any]:
        return dict(zip(models, columns, strict=True))

    averages = by_model(average.tolist())
    return Ranking(table, list(errors), by_model(values.T), by_model(ranks.T), averages, p)


def rank(scores: ArrayLike) -> Array:
    """Ranks along the last axis, from 1. Scores equal to eight digits share their ranks."""
    values = np.asarray(scores, float)
    own, other = values[..., :, None], values[..., None, :]
    tied = np.isclose(own, other, rtol=1e-8, atol=0)
    return ((other < own) & ~tied).sum(axis=-1) + (tied.sum(axis=-1) + 1) / 2


def friedman(ranks: Array) -> float:
    """The p-value of Friedman's test, for ranks with a row for each set and a column a model.

    The usual chi-squared approximation is poor for a few sets. So shuffle each set's ranks,
    as equally good models would, and count how often their sums are as far apart as these.
    """
    random, observed, count = np.random.RandomState(0), np.square(ranks.sum(axis=0)).sum(), 0
    for _ in range(100):  # in batches, to bound the memory
        order = random.rand(SHUFFLES // 100, *ranks.shape).argsort(axis=2)
        sums = np.take_along_axis(ranks[None], order, axis=2).sum(axis=1)
        count += int(np.sum(np.square(sums).sum(axis=1) >= observed))
    return max(count, 1) / SHUFFLES
