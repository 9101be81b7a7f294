"""Average ranks, as in the paper's Tables 3 and 4, and whether they could be chance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from tsvr_ref.linalg import Array
from tsvr_ref.table import Table

Scores = Mapping[str, Mapping[str, float]]  # by data set, then by model; lower is better


def rank(scores: Scores, models: Sequence[str]) -> Array:
    """Each model's rank on each set, from 1. Scores equal to eight digits share their ranks."""
    values = np.array([[row[model] for model in models] for row in scores.values()])
    own, other = values[:, :, None], values[:, None, :]
    tied = np.isclose(own, other, rtol=1e-8, atol=0)
    return ((other < own) & ~tied).sum(axis=2) + (tied.sum(axis=2) + 1) / 2


def friedman(ranks: Array, shuffles: int = 100_000) -> float:
    """The chance of average ranks this far apart, if all the models were equally good.

    It is Friedman's test. Six sets are too few for its chi-squared approximation,
    so shuffle each set's ranks, and count.
    """
    order = np.random.RandomState(0).rand(shuffles, *ranks.shape).argsort(axis=2)
    shuffled = np.take_along_axis(ranks[None], order, axis=2)
    spread = np.square(shuffled.sum(axis=1)).sum(axis=1)
    return float(np.mean(spread >= np.square(ranks.sum(axis=0)).sum()))


def rank_table(title: str, ours: Scores, papers: Scores) -> Table:
    """Our ranks of the paper's models with its own in brackets, then ours of every model."""
    three, every = (list(next(iter(scores.values()))) for scores in (papers, ours))
    blocks = [rank(ours, three), rank(papers, three), rank(ours, every)]

    def cells(form: str, mine: Array, printed: Array, wider: Array) -> list[str]:
        pairs = [f"{a:{form}} ({b:{form}})" for a, b in zip(mine, printed, strict=True)]
        return [*pairs, " / ".join(f"{value:{form}}" for value in wider)]

    rows = [[name, *cells("g", *ranks)] for name, *ranks in zip(ours, *blocks, strict=True)]
    rows.append(["Average rank", *cells(".2f", *(ranks.mean(axis=0) for ranks in blocks))])
    p, printed_p, wider_p = map(friedman, blocks)
    note = (
        f"The paper's ranks are in brackets. The last column adds '{every[-1]}'. "
        f"Friedman's test: p = {p:.3f} ({printed_p:.3f}), and {wider_p:.3f} for the last column."
    )
    return Table(title, ["Data set", *three, f"Among all {len(every)}"], rows, note)
