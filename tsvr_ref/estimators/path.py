"""A regularisation path: the same model at many values of c, for little more than one fit.

Changing c changes no matrix, so one factorisation serves every value. And the solution at
one value is a good *warm start* for the solver at the next.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tsvr_ref.linalg import Array, Indices
from tsvr_ref.qp import BoxQP, ConvergenceError, Method, Result

TABLE_ENTRIES = 2_000_000  # the most multipliers that are held at a time


class Path(NamedTuple):
    """The predictions of many candidates. Candidate i's are predictions[which[i]] + shift[i]."""

    predictions: Array  # (k, m): a row for each different fit, which is NaN if the fit failed
    which: Indices
    shift: Array
    failures: dict[int, Exception]  # by row of `predictions`


def distinct_pairs(first: Any, second: Any) -> tuple[Array, Array, Indices]:
    """The different pairs of two arrays, sorted, and where each of the arrays' pairs went."""
    a, b = np.broadcast_arrays(np.asarray(first, float), np.asarray(second, float))
    pairs, position = np.unique(a + 1j * b, return_inverse=True)  # complex numbers sort as pairs
    return pairs.real, pairs.imag, position.reshape(a.shape)


def tables(c1: Array, c2: Array, n: int) -> Iterator[tuple[Array, Array, Indices]]:
    """Lay sorted pairs (c1, c2) out as tables for `train`. Yield c1, c2 and the pairs' numbers.

    If every c1 goes with every c2, a table has a row for each c1 and a column for each c2, so
    that each down-bound is solved once. Otherwise it is one column. The last axis is the points'.
    """
    across = len(np.unique(c2))
    if len(np.unique(c1)) * across != len(c1):
        across = 1
    numbers = np.arange(len(c1)).reshape(-1, across)
    width = min(across, max(TABLE_ENTRIES // n, 1))
    height = max(TABLE_ENTRIES // (n * width), 1)
    for i, j in product(range(0, len(numbers), height), range(0, across, width)):
        part = numbers[i : i + height, j : j + width]
        yield c1[part[:, :1], None], c2[part if across == 1 else part[:1], None], part


@dataclass(frozen=True)
class WarmStarts(Method):
    """Solves a table of box QPs that share Q, each from a neighbour's solution.

    A problem that fails is left at zero, and `failures` lists its exception with a table of
    booleans that marks it.
    """

    method: Method = field(kw_only=True)
    failures: list[tuple[Any, Exception]] = field(default_factory=list)

    def minimise(self, Q: Any, q: Array, c: Any) -> Result:
        """q and c broadcast to (rows, columns, n). Along a row, q stays and c rises."""
        x = np.zeros(np.broadcast_shapes(q.shape, c.shape))
        qs, cs = np.broadcast_to(q, x.shape)[:, 0], np.broadcast_to(c, x.shape)[..., 0].tolist()
        # Rows repeat once the down-bound has stopped changing, but for rounding in the products.
        repeats = np.abs(np.diff(qs, axis=0)).max(axis=1) <= 1e-14 * np.abs(qs[1:]).max(axis=1)
        largest: dict[tuple[int, int], float] = {}  # the largest multiplier of each solved problem

        for here in np.ndindex(x.shape[:2]):
            (i, j), start = here, None
            for there, same_q in [((i, j - 1), True), ((i - 1, j), i and repeats[i - 1])]:
                if there not in largest:
                    continue
                old_c, new_c = cs[there[0]][there[1]], cs[i][j]
                # If no multiplier has reached c, then any c above them has the same solution.
                if same_q and (old_c == new_c or largest[there] < min(old_c, new_c)):
                    x[here], largest[here] = x[there], largest[there]
                    break
                start = np.where(x[there] == old_c, new_c, np.minimum(x[there], new_c))
            else:
                try:
                    x[here] = self._solve(BoxQP(Q, qs[i], cs[i][j]), start)
                    largest[here] = x[here].max()
                except ConvergenceError as error:
                    failed = np.zeros(x.shape[:2], bool)
                    failed[here] = True
                    self.failures.append((failed, error))
        return Result(x, not self.failures, np.empty(0))

    def _solve(self, problem: BoxQP, start: Array | None) -> Array:
        if start is not None:
            with suppress(ConvergenceError):  # a path must not fail where a plain fit would pass
                return self.method.require(problem, start).x
        return self.method.require(problem).x
