"""Average ranks, as in the paper's Tables 3 and 4, and whether they could be chance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from tsvr_ref.linalg import Array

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
