"""Splitting rows into training and test sets."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.linalg import Indices

Split = tuple[Indices, Indices]
Folds = Any  # a number, a scikit-learn splitter, or (train, test) pairs of row numbers


def make_folds(
    rows: int,
    folds: Folds = 5,
    seed: int = 0,
    *,
    groups: ArrayLike | None = None,
    X: Any = None,
    y: Any = None,
) -> list[Split]:
    """(train, test) row numbers: random folds for a number, or the caller's own, checked.

    `groups` has a label for each row. No fold may train and test on the same group.
    X and y are only for a splitter that looks at them.
    """
    labels = None if groups is None else _group_numbers(groups, rows)
    if isinstance(folds, numbers.Number | str):
        return _random_folds(rows, checks.count("folds", folds, least=2), seed, labels)
    if hasattr(folds, "split") and not isinstance(folds, type):
        folds = folds.split(np.zeros((rows, 1)) if X is None else X, y, groups)

    pairs = list(folds) if isinstance(folds, Iterable) else []
    if not pairs or not all(hasattr(pair, "__len__") and len(pair) == 2 for pair in pairs):
        raise ValueError(
            "folds must be a number, a splitter such as scikit-learn's GroupKFold(4), or "
            "(train, test) pairs of row numbers."
        )
    splits = [(_row_numbers(train, rows), _row_numbers(test, rows)) for train, test in pairs]
    for number, (train, test) in enumerate(splits):
        if np.isin(test, train).any():
            raise ValueError(f"Fold {number} tests on rows that it trains on. Keep them apart.")
        if labels is not None and np.isin(labels[test], labels[train]).any():
            raise ValueError(
                f"Fold {number} tests on a group that it trains on. Give folds as a number, or "
                "a splitter that keeps groups apart, such as GroupKFold; or leave out groups."
            )
    return splits


def take(X: Any, rows: Indices) -> Any:
    """Some rows of X, in X's own form: a data frame stays a data frame."""
    if isinstance(X, list | tuple):
        return [X[row] for row in rows]
    if hasattr(type(X), "tocsr"):  # a sparse matrix
        return X.tocsr()[rows]
    if hasattr(type(X), "take") and not isinstance(X, np.ndarray):  # pandas and Arrow
        return X.take(rows)
    return X[rows] if hasattr(type(X), "__getitem__") else np.asarray(X)[rows]


def _random_folds(rows: int, count: int, seed: int, labels: Indices | None) -> list[Split]:
    units, name = (rows, "row(s)") if labels is None else (labels.max() + 1, "group(s)")
    if count > units:
        raise ValueError(
            f"Cannot make {count} folds from {units} {name}. Use fewer folds or more data."
        )
    order = np.random.RandomState(checks.count("seed", seed, least=0)).permutation(units)
    fold_of = np.empty(units, int)
    for fold, members in enumerate(np.array_split(order, count)):
        fold_of[members] = fold
    if labels is not None:
        fold_of = fold_of[labels]
    return [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in range(count)]


def _group_numbers(groups: ArrayLike, rows: int) -> Indices:
    """The groups' labels, replaced by 0, 1, 2, ..."""
    labels = np.asarray(groups)
    if labels.shape != (rows,):
        raise ValueError(f"groups must have a label for each of {rows} rows, not {labels.shape}.")
    try:
        if (labels == labels).all():  # NaN differs from itself
            return np.unique(labels, return_inverse=True)[1]
    except TypeError:  # None, pandas' NA, or text mixed with numbers
        pass
    raise ValueError("groups has a missing label, or mixes text and numbers. Label every row.")


def _row_numbers(given: ArrayLike, rows: int) -> Indices:
    values = np.asarray(given)
    listed = values.ndim == 1 and values.size > 0 and values.dtype.kind in "iu"
    if not (listed and values.min() >= 0 and values.max() < rows):
        raise ValueError(
            f"Each part of a fold must list one or more row numbers from 0 to {rows - 1}. "
            "Turn a mask into row numbers with np.flatnonzero."
        )
    return values.astype(np.intp)
