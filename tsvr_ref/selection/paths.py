"""Score every c and epsilon on one fold, for little more than the price of one fit.

Changing c or epsilon changes no matrix, so one factorisation serves them all, and
each solve starts from its neighbour's solution. For the twin models epsilon needs
no solve at all, because it only moves the intercepts.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tsvr_ref.equations import down_bound, regressor, svr, up_bound
from tsvr_ref.estimators import SVR, Twin
from tsvr_ref.estimators.features import centre_rows, evaluate
from tsvr_ref.estimators.twin import check_digits
from tsvr_ref.linalg import Array
from tsvr_ref.qp import as_method

Data = tuple[Array, Array]  # inputs and targets


def twin_errors(model: Twin, train: Data, test: Data, values: dict[str, Any]) -> Array:
    """The test RMSE for arrays c1, c2, epsilon1 and epsilon2, which broadcast together."""
    (X, y), (X_test, y_test) = train, test
    check_digits(y, max(np.max(values["epsilon1"]), np.max(values["epsilon2"])))
    design, method = model.design(X), as_method(model.solver)

    c1s, c2s = np.broadcast_arrays(values["c1"], values["c2"])
    pairs, position = np.unique(np.stack([c1s.ravel(), c2s.ravel()], 1).astype(float), axis=0, return_inverse=True)
    fits = []
    alpha, c_before = None, np.inf
    known: dict[float, Array] = {}
    for c1 in np.unique(pairs[:, 0]).tolist():
        if alpha is None or alpha.max() == c_before:
            start = None if alpha is None else np.where(alpha == c_before, c1, alpha)
            alpha = method.require(down_bound.dual(design, y, c1).qp, start).x
            u1 = down_bound.weights(design, y, alpha)
        c_before = c1
        anchor = model.anchor(design, u1)
        gamma, c2_before = None, np.inf
        for c2 in pairs[pairs[:, 0] == c1, 1].tolist():
            if gamma is None or gamma.max() == c2_before:
                start = known.get(c2)
                if start is None and gamma is not None:
                    start = np.where(gamma == c2_before, c2, gamma)
                gamma = method.require(up_bound.dual(design, y, c2, anchor).qp, start).x
                known[c2] = gamma
                u2 = up_bound.weights(design, y, anchor, gamma)
            c2_before = c2
            fits.append(regressor.average(u1, u2))

    centres = X[centre_rows(len(X), model.n_centers)]
    errors = evaluate(X_test, model.kernel, centres, np.array(fits).T) - y_test[:, None]
    # f1 falls by epsilon1 and f2 rises by epsilon2, so their mean rises by `shift`.
    # A mean squared error is the errors' variance plus their mean, squared.
    shift = (values["epsilon2"] - values["epsilon1"]) / 2
    position = position.reshape(c1s.shape)
    return np.hypot(errors.std(axis=0)[position], errors.mean(axis=0)[position] + shift)


def svr_errors(model: SVR, train: Data, test: Data, values: dict[str, Any]) -> Array:
    """The test RMSE for arrays c and epsilon, which broadcast together."""
    (X, y), (X_test, y_test) = train, test
    gram = model.design(X)
    cs, epsilons = np.broadcast_arrays(values["c"], values["epsilon"])
    pairs, position = np.unique(np.stack([cs.ravel(), epsilons.ravel()], 1).astype(float), axis=0, return_inverse=True)
    fits = []
    beta, c_before, first = None, np.inf, None
    for c, epsilon in pairs.tolist():
        if c != c_before and first is not None:
            beta = first * (c / c_before) if np.abs(first).max() == c_before else first
            beta = np.clip(beta, -c, c)
        u, result = svr.solve(gram, y, c, epsilon, beta)
        STAT.append(result.iterations)
        beta = result.x
        if c != c_before:
            first = beta
        c_before = c
        fits.append(u)
    errors = evaluate(X_test, model.kernel, X, np.array(fits).T) - y_test[:, None]
    return np.sqrt(np.mean(errors**2, axis=0))[position.reshape(cs.shape)]
STAT=[]
