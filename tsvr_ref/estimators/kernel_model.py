"""What the twin models and SVR share once fitted: a function linear in some features."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from tsvr_ref.estimators.features import KernelFunction, check_size, features
from tsvr_ref.estimators.protocol import Regressor
from tsvr_ref.linalg import Array, Indices

FORMAT = 2  # the version of a fitted model's state. `__setstate__` upgrades the older ones.


class KernelModel(Regressor):
    """A fitted model is its parameters and plain arrays.

    Attributes
    ----------
    X_, y_ : the one copy of the training data, which the certificate needs
    kernel_ : the kernel that was used, with any field that was left out filled in
    center_rows_ : the rows of X_ that are the kernel's centres
    u_ : the regressor's weights, then its intercept
    params_ : the parameters as they were at `fit`
    """

    kernel: KernelFunction | None
    X_: Array
    y_: Array
    kernel_: KernelFunction | None
    center_rows_: Indices | slice
    u_: Array
    params_: dict[str, Any]

    @property
    def coef_(self) -> Array:
        """The (d,) weights of a linear model."""
        self._require_fitted()
        if self.kernel_ is not None:
            raise AttributeError(
                "coef_ exists only for kernel=None. See u_ for a kernel's weights."
            )
        return self.u_[:-1]

    @property
    def intercept_(self) -> float:
        """The regressor's constant term."""
        self._require_fitted()
        return float(self.u_[-1])

    def features(self, X: ArrayLike) -> Array:
        """The rows in which the model is linear. At the training inputs, the paper's A or K."""
        inputs = self._inputs(X)
        return features(self.kernel_, inputs, self.X_[self.center_rows_])

    def check_size(self, rows: int) -> None:
        """Raise ValueError if a fit to this many rows would be past the limits."""
        check_size(self.kernel, rows, getattr(self, "n_centers", None))

    def _state(self, X: Array, y: Array, **fitted: Any) -> dict[str, Any]:
        params = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        return {"format_": FORMAT, "params_": params, "X_": X.copy(), "y_": y.copy()} | fitted

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state.get("format_") == 1:  # no parameter followed the data then
            params = self.params_
            vars(self).update(format_=2, kernel_=params["kernel"])
            vars(self).update({f"{key}_": params[key] for key in ("c", "epsilon") if key in params})
            if getattr(self, "ridge", 0) is None and self.kernel is not None:
                vars(self)["ridge"] = 1e-7  # what None stood for, so that a refit is the same
