"""What the twin models and SVR share once fitted: a function linear in some features."""

from __future__ import annotations

from typing import Any

from tsvr_ref.estimators.features import centre_rows, evaluate, features
from tsvr_ref.estimators.protocol import Regressor
from tsvr_ref.linalg import Array, Indices

FORMAT = 1  # the version of a fitted model's state, for later releases to read


class KernelModel(Regressor):
    """A fitted model is its parameters and plain arrays.

    Attributes
    ----------
    X_, y_ : the one copy of the training data, which the certificate needs
    center_rows_ : the rows of X_ that are the kernel's centres
    u_ : the regressor's weights, then its intercept
    params_ : the parameters as they were at `fit`
    """

    X_: Array
    y_: Array
    center_rows_: Indices | slice
    u_: Array
    params_: dict[str, Any]

    @property
    def coef_(self) -> Array:
        """The (d,) weights of a linear model."""
        self._require_fitted()
        if self.params_["kernel"] is not None:
            raise AttributeError(
                "coef_ exists only for kernel=None. See u_ for a kernel's weights."
            )
        return self.u_[:-1]

    @property
    def intercept_(self) -> float:
        """The regressor's constant term."""
        self._require_fitted()
        return float(self.u_[-1])

    def _state(self, X: Array, y: Array, **arrays: Any) -> dict[str, Any]:
        params = self.clone().get_params(deep=False)
        rows = centre_rows(len(X), params.get("n_centers"))
        data = {"X_": X.copy(), "y_": y.copy(), "center_rows_": rows}
        return {"format_": FORMAT, "params_": params} | data | arrays

    def _predict(self, X: Array) -> Array:
        return self._evaluate(X, self.u_)

    def _evaluate(self, X: Array, u: Array) -> Array:
        return evaluate(X, self.params_["kernel"], self.X_[self.center_rows_], u)

    def _training_features(self) -> Array:
        self._require_fitted()
        return features(self.X_, self.params_["kernel"], self.X_[self.center_rows_])
