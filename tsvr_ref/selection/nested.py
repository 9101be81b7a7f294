"""Nested cross-validation: each outer fold chooses its parameters without its test rows.

The paper appears to choose parameters on the folds that it reports. The least of many
noisy scores is too low, and a larger grid has more to pick from. Nesting makes a fresh
choice inside each fold's training rows, which it splits again into *inner* folds.
"""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np

from tsvr_ref.linalg import Array, Indices
from tsvr_ref.selection.folds import Folds, Split, make_folds, take
from tsvr_ref.selection.grid import Grid
from tsvr_ref.selection.measures import fit_and_predict
from tsvr_ref.selection.scoring import Data, score_folds
from tsvr_ref.selection.search import average, fit_best

INNER = 5  # the most inner folds that are made for one outer fold
ENOUGH_ROWS = 400  # random inner folds are alike, so no more are used once they test this many


def nested_fits(
    grid_on: Callable[[Indices], Grid],
    data: Data,
    outer: list[Split],
    inner: list[list[Split]],
    executor: Any,
    advance: Callable[[], object],
) -> Iterator[tuple[Any, Array, float]]:
    """For each outer fold, `fit_and_predict` of the candidate that its inner folds choose.

    `grid_on` gives the grid for some rows, as a grid may follow the size of their targets.
    """
    splits = [split for folds in inner for split in folds]
    owner = np.repeat(np.arange(len(outer)), [len(folds) for folds in inner])

    def grid_for(folds: list[int]) -> Grid:
        # One fit may serve several outer folds. None of their test rows may set its grid.
        return grid_on(reduce(np.intersect1d, [outer[k][0] for k in owner[folds]]))

    fold_scores, reasons = score_folds(grid_for, data, splits, executor, advance)
    for k, split in enumerate(outer):
        scores = average(fold_scores[..., owner == k], inner[k])
        fit = partial(fit_and_predict, X=data.X, y=data.y, split=split)
        yield fit_best(grid_on(split[0]), scores, reasons, fit)[1]


def make_inner_folds(
    data: Data, outer: list[Split], folds: Folds, inner_folds: Folds, groups: Any, seed: int
) -> list[list[Split]]:
    """For each outer fold, folds within its training rows that keep the outer structure.

    `folds` and `inner_folds` are as the caller gave them to `compare`.
    """
    labels = np.arange(len(data.y)) if groups is None else np.asarray(groups)
    if min(len(np.unique(labels[train])) for train, _ in outer) < 2:
        raise ValueError(
            f"A nested search needs at least 2 training {'rows' if groups is None else 'groups'} "
            "in each fold, or no honest inner split exists. Give more, or pass nested=False."
        )

    def split_again(train: Indices, rule: Folds) -> list[Split]:
        rows = np.unique(train)
        if isinstance(rule, numbers.Integral):  # no more folds than there are groups
            rule = min(int(rule), len(np.unique(labels[rows])))
        own = None if groups is None else labels[rows]
        pairs = make_folds(len(rows), rule, seed, groups=own, X=take(data.X, rows), y=data.y[rows])
        return [(rows[a], rows[b]) for a, b in pairs]

    if inner_folds is not None:
        if not (isinstance(inner_folds, numbers.Integral) or hasattr(inner_folds, "split")):
            raise ValueError(f"inner_folds must be a number or a splitter, not {inner_folds!r}.")
        return [split_again(train, inner_folds) for train, _ in outer]

    if isinstance(folds, numbers.Integral):
        if folds == INNER:
            # At turn t, fold k tests on part t - k, and that part's fold tests on part k.
            # So the two share a fit, however few turns are used.
            turns = (outer[-k:] + outer[:-k] for k in range(INNER))
            pairs = zip(outer, turns, strict=True)
            inner = [_other_folds(train, others, len(data.y)) for (train, _), others in pairs]
        else:
            inner = [split_again(train, INNER) for train, _ in outer]
        wanted = None if groups is not None else -(-ENOUGH_ROWS // len(inner[0][0][1]))
        return [splits[:wanted] for splits in inner]

    time = _time_order(outer, len(data.y), groups)
    tested = np.concatenate([test for _, test in outer])

    def within(train: Indices, test: Indices) -> list[Split]:
        inherited = _other_folds(train, outer, len(data.y))
        if sum(len(rows) for _, rows in inherited) >= len(train) / 5:  # enough to choose by
            return inherited
        if time is not None and (groups is not None or not inherited):
            return _forward(train, test, time, groups) or inherited
        if inherited:
            return inherited
        rules = [folds] if hasattr(folds, "split") else []
        # If some rows only ever train, the folds may follow a time that we cannot see, and
        # random folds of groups would ignore it.
        if groups is not None and (len(outer) == 1 or np.isin(train, tested).all()):
            rules.append(INNER)
        for rule in rules:
            try:
                return split_again(train, rule)
            except ValueError:  # too few rows or groups for this rule
                continue
        return []

    inner = [within(train, test) for train, test in outer]
    if [] in inner:
        raise ValueError(
            f"Fold {inner.index([])} has no honest inner split: the other folds do not divide its "
            "training rows, and neither groups nor an order in time does. If the folds run "
            "forward in time, give each row's time as groups, in numbers or dates. If order does "
            "not matter, pass inner_folds=5, with groups if rows belong together. Or pass "
            "nested=False."
        )
    return inner


def _other_folds(train: Indices, outer: list[Split], rows: int) -> list[Split]:
    """The outer folds, cut down to these training rows. What they kept apart stays apart.

    Of five folds, fold 1 then trains on parts 3, 4 and 5 to test on part 2, and fold 2 on
    the same three to test on part 1. So ten fits serve the twenty inner folds.
    """
    kept = np.zeros(rows, bool)
    kept[train] = True
    cut = [(a[kept[a]], b[kept[b]]) for a, b in outer]
    cut = [(a, b) for a, b in cut if len(a) and len(b)]
    if len(cut) <= INNER:
        return cut
    # Merge neighbours: test on all their test rows, and train on the rows that all train on.
    merged = []
    for chunk in np.array_split(range(len(cut)), INNER):
        trains, tests = zip(*(cut[k] for k in chunk), strict=True)
        a, b = reduce(np.intersect1d, trains), np.unique(np.concatenate(tests))
        merged.append((a, b) if 2 * len(a) >= len(trains[0]) else cut[chunk[0]])
    return merged


def _time_order(outer: list[Split], rows: int, groups: Any) -> Indices | None:
    """Each row's place in time, if every fold tests on rows that follow its training rows."""
    orders = [np.arange(rows)]
    if groups is not None:  # The labels may be dates, or ages, which count backwards.
        rank = np.unique(groups, return_inverse=True)[1]
        orders = [rank, *orders, -rank]
    for time in orders:
        if all(time[train].max() < time[test].min() for train, test in outer):
            return time
    # The rows are not sorted by time, but several folds may all list them in one order.
    listed = [np.concatenate(split) for split in outer]
    seen, first = np.unique(np.concatenate(listed), return_index=True)
    place = np.zeros(rows, np.intp)
    place[seen] = first.argsort().argsort()
    advancing = np.isin(outer[0][1], outer[-1][0]).any()  # what was tested is later trained on
    return place if advancing and all((np.diff(place[r]) > 0).all() for r in listed) else None


def _forward(train: Indices, test: Indices, time: Indices, groups: Any) -> list[Split]:
    """Test on each of the last three fifths of the rows, and train on the groups before it.

    Without groups, a cut may fall among the rows of one subject or date. So only the last
    two fifths are tested, and three tenths of the rows are left out before each.
    """
    gap = time[test].min() - time[train].max()  # as the outer fold leaves
    rows, splits = train[np.argsort(time[train])], []
    fifths = np.array_split(rows, min(len(rows), 5))
    for block in fifths[-2:] if groups is None else fifths[-3:]:
        earlier = rows[time[rows] <= time[block[0]] - gap]
        if groups is None:
            before = np.sum(time[rows] < time[block[0]])
            earlier = earlier[: max(1, int(before - 0.3 * len(rows)))]
        else:
            labels = np.asarray(groups)
            earlier = earlier[~np.isin(labels[earlier], labels[block])]
        if len(earlier):
            splits.append((earlier, block))
    return splits
