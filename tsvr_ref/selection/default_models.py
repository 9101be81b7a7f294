"""The models that `compare` takes when it is given none, their grids, and two baselines."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref.estimators import SVR, TSVR, NovelTSVR, Regressor, Scaled, training_data
from tsvr_ref.estimators.scaled import Scaling
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Array, leave_one_out_errors
from tsvr_ref.selection.grid import Key

MEAN, LINEAR = BASELINES = "Mean", "Linear ridge"


def default_models(n_centers: int | None = None) -> dict[str, tuple[Scaled, Callable[..., Any]]]:
    """By name: a model, and the function that makes its grid from training rows X and y."""
    width, c, epsilon = "kernel__width", ("c1", "c2"), ("epsilon1", "epsilon2")
    # The paper's TSVR has a ridge too, just large enough for the inverse in (10) to exist.
    tsvr = Scaled(TSVR(kernel=Gaussian(), ridge=1e-7, n_centers=n_centers))
    novel = Scaled(NovelTSVR(kernel=Gaussian(), n_centers=n_centers))
    return {
        "SVR": (Scaled(SVR(kernel=Gaussian())), partial(_grid, [width, "c", "epsilon"])),
        "TSVR": (tsvr, partial(_grid, [width, c, epsilon])),
        "Novel TSVR": (novel, partial(_grid, [width, *c, *epsilon])),
        "TSVR, ridge tuned": (tsvr, partial(_grid, [width, c, epsilon, "ridge"])),
        "Novel, ridge tuned": (novel, partial(_grid, [width, c, epsilon, "ridge"])),
    }


def _grid(keys: list[Key], X: ArrayLike, y: ArrayLike) -> dict[Key, Array]:
    """Values for these keys, in units of y's spread and of the distance between scaled rows."""
    X, y = training_data(X, y)
    spread = float(y.std() if np.ptp(y) else abs(y[0]) or 1)
    if not 1e-90 <= spread <= 1e90:
        raise ValueError(
            f"The targets are of size {np.abs(y).max():g}, and c and epsilon cannot follow a "
            "spread outside 1e-90 to 1e90. Rescale y."
        )
    distance = float(np.sqrt(2 * Scaling.of(X)(X).var(axis=0).sum())) or 1.0  # root mean square
    twin_c, epsilon = spread * 8.0 ** np.arange(-2, 2), spread * np.array([0.03, 0.1, 0.3])
    values: dict[Key, Any] = {
        "kernel__width": distance * 2.0 ** np.arange(-3, 5),
        "ridge": 100.0 ** np.arange(-3, 1),
        # A twin's c only adjusts a least-squares fit. SVR fits the data through c alone,
        # so it needs larger values.
        "c": spread * 4.0 ** np.arange(-1, 5),
        **dict.fromkeys(["c1", "c2", ("c1", "c2")], twin_c),
        **dict.fromkeys(["epsilon", "epsilon1", "epsilon2"], epsilon),
        # Equal epsilons cancel in the prediction, so one value stands for them all.
        ("epsilon1", "epsilon2"): epsilon[:1],
    }
    return {key: values[key] for key in keys}


class Mean(Regressor):
    """The baseline that predicts the training targets' mean. It ignores X, so any X will do."""

    def __init__(self) -> None:
        pass

    def check_params(self) -> None:
        """It has no parameters."""

    def fit(self, X: Any, y: ArrayLike) -> Mean:
        """Keep the mean of y."""
        self.mean_ = float(np.mean(np.asarray(y, float)))
        return self

    def predict(self, X: Any) -> Array:
        """That mean, for each row of X."""
        return np.full(X.shape[0] if hasattr(X, "shape") else len(X), self.mean_)


class LinearRidge(Regressor):
    """The baseline of linear ridge regression, with its `ridge_` chosen by leave-one-out."""

    u_: Array

    def __init__(self) -> None:
        pass

    def check_params(self) -> None:
        """It has no parameters."""

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        ridges = np.logspace(-4, 4, 17)
        U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        # U s has the same ridge fits as X, and never more columns than rows.
        errors = leave_one_out_errors(U * s, y, ridges) if len(y) > 1 else np.zeros((1, 1))
        ridge = ridges[np.argmin(np.sum(errors**2, axis=0))]
        w = Vt.T @ (s / (s**2 + ridge) * (U.T @ (y - y.mean())))
        return {"ridge_": float(ridge), "u_": np.append(w, y.mean() - X.mean(axis=0) @ w)}

    def _predict(self, X: Array) -> Array:
        return X @ self.u_[:-1] + self.u_[-1]
