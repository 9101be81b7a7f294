"""Score every c and epsilon on one fold, sharing the work among them.

Changing c or epsilon changes no matrix, so one factorisation serves them all, and
each solve starts from a neighbour's solution. For the twin models epsilon needs
no solve at all, because it only moves the intercepts.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from tsvr_ref.equations import down_bound, regressor, svr, up_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.estimators import SVR, Twin
from tsvr_ref.estimators.features import centre_rows, evaluate
from tsvr_ref.estimators.twin import check_digits
from tsvr_ref.linalg import Array, Indices
from tsvr_ref.qp import BoxQP, Method, as_method

Data = tuple[Array, Array]  # inputs and targets
Pairs = list[tuple[float, float]]
Solved = tuple[float, Array]  # c, and the multipliers for it


def twin_errors(model: Twin, train: Data, test: Data, values: dict[str, Any]) -> Array:
    """The test RMSE for arrays c1, c2, epsilon1 and epsilon2, which broadcast together."""
    (X, y), (X_test, y_test) = train, test
    epsilon1, epsilon2 = (np.asarray(values[name], float) for name in ("epsilon1", "epsilon2"))
    check_digits(y, max(epsilon1.max(), epsilon2.max()))
    pairs, position = _distinct(values["c1"], values["c2"])
    fits = np.array(list(_twin_fits(model, model.design(X), y, pairs)))

    centres = X[centre_rows(len(X), model.n_centers)]
    errors = evaluate(X_test, model.kernel, centres, fits.T) - y_test[:, None]
    # f1 falls by epsilon1 and f2 rises by epsilon2, so their mean rises by `shift`.
    # A mean squared error is the errors' variance plus their mean, squared.
    shift = (epsilon2 - epsilon1) / 2
    return np.hypot(errors.std(axis=0)[position], errors.mean(axis=0)[position] + shift)


def _twin_fits(model: Twin, design: Design, y: Array, pairs: Pairs) -> Iterator[Array]:
    """The regressor's u for each (c1, c2) in ascending order, at epsilon = 0."""
    method = as_method(model.solver)
    down: Solved | None = None
    ups: dict[float, tuple[Array, Solved, Array]] = {}  # by c2: the latest anchor, gamma and u2
    for c1, row in groupby(pairs, key=lambda pair: pair[0]):
        if not _serves(down):
            down = _climb(method, down_bound.dual(design, y, c1).qp, down)
            u1 = down_bound.weights(design, y, down[1])
            anchor = model.anchor(design, u1)  # what the up-bound is drawn toward: u1, or 0

        up: Solved | None = None
        for _, c2 in row:
            if _serves(up):
                pass  # the last c2's solution, and its u2, hold for this c2 too
            elif c2 in ups and (ups[c2][0] == anchor).all():  # the very same problem
                _, up, u2 = ups[c2]
            else:
                start = ups[c2][1][1] if c2 in ups else None
                up = _climb(method, up_bound.dual(design, y, c2, anchor).qp, up, start)
                u2 = up_bound.weights(design, y, anchor, up[1])
                ups[c2] = anchor, up, u2
            yield regressor.average(u1, u2)


def _serves(solved: Solved | None) -> bool:
    """Once no multiplier reaches c, the same multipliers are optimal for every larger c."""
    return solved is not None and solved[1].max() < solved[0]


def _climb(method: Method, qp: BoxQP, below: Solved | None, start: Array | None = None) -> Solved:
    """Solve from `start`, or else from `below`, with its multipliers at the old c moved to ours."""
    if start is None and below is not None:
        start = np.where(below[1] == below[0], qp.c, below[1])
    return qp.c, method.require(qp, start).x


def svr_errors(model: SVR, train: Data, test: Data, values: dict[str, Any]) -> Array:
    """The test RMSE for arrays c and epsilon, which broadcast together."""
    (X, y), (X_test, y_test) = train, test
    gram = model.design(X)
    pairs, position = _distinct(values["c"], values["epsilon"])
    fits = []
    first: Solved | None = None  # at the previous c's first epsilon
    for c, row in groupby(pairs, key=lambda pair: pair[0]):
        beta = None if first is None else first[1]
        if first is not None and not _serves((first[0], np.abs(first[1]))):
            beta = c * (first[1] / first[0])  # scaling keeps the sum at zero
        for i, (_, epsilon) in enumerate(row):
            u, (beta, _, _) = svr.solve(gram, y, c, epsilon, beta)
            first = (c, beta) if i == 0 else first
            fits.append(u)
    errors = evaluate(X_test, model.kernel, X, np.array(fits).T) - y_test[:, None]
    return np.sqrt(np.mean(errors**2, axis=0))[position]


def _distinct(first: Any, second: Any) -> tuple[Pairs, Indices]:
    """The different pairs of two arrays, sorted, and where each of the arrays' pairs went."""
    a, b = np.broadcast_arrays(np.asarray(first, float), np.asarray(second, float))
    pairs, position = np.unique(a + 1j * b, return_inverse=True)  # complex numbers sort as pairs
    return [(z.real, z.imag) for z in pairs.tolist()], position.reshape(a.shape)
