"""Splitting rows into training and test sets."""

from __future__ import annotations

import numbers
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.linalg import Indices

Split = tuple[Indices, Indices]
Folds = int | Iterable[tuple[ArrayLike, ArrayLike]]


def make_folds(rows: int, folds: Folds = 5, seed: int = 0) -> list[Split]:
    """(train, test) row numbers: random folds for a number, or the caller's own, checked."""
    if isinstance(folds, numbers.Number | str):
        count = checks.count("folds", folds, least=2)
        if count > rows:
            raise ValueError(
                f"Cannot make {count} folds from {rows} row(s). Use fewer folds or more rows."
            )
        order = np.random.RandomState(checks.count("seed", seed, least=0)).permutation(rows)
        tests = np.array_split(order, count)
        return [(np.setdiff1d(order, test), np.sort(test)) for test in tests]

    pairs = list(folds) if isinstance(folds, Iterable) else []
    if not pairs or not all(hasattr(pair, "__len__") and len(pair) == 2 for pair in pairs):
        raise ValueError(
            "folds must be a number, or (train, test) pairs of row numbers, such as "
            "list(splitter.split(X)) for a scikit-learn splitter."
        )
    splits = [(_row_numbers(train, rows), _row_numbers(test, rows)) for train, test in pairs]
    for number, (train, test) in enumerate(splits):
        if np.intersect1d(train, test).size:
            raise ValueError(f"Fold {number} tests on rows that it trains on. Keep them apart.")
    return splits


def _row_numbers(given: ArrayLike, rows: int) -> Indices:
    values = np.asarray(given)
    listed = values.ndim == 1 and values.size > 0 and values.dtype.kind in "iu"
    if not (listed and values.min() >= 0 and values.max() < rows):
        raise ValueError(
            f"Each part of a fold must list one or more row numbers from 0 to {rows - 1}. "
            "Turn a mask into row numbers with np.flatnonzero."
        )
    return values.astype(np.intp)
