"""The standard support vector regression as an estimator."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsvr_ref import checks
from tsvr_ref.equations import svr
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.features import (
    KernelFunction,
    check_kernel,
    check_size,
    evaluate,
    features,
)
from tsvr_ref.estimators.kernel_model import KernelModel
from tsvr_ref.linalg import Array, is_semidefinite


class SVR(KernelModel):
    """The epsilon-insensitive SVR with an unpenalised intercept: the paper's baseline.

    Parameters
    ----------
    c : float
        The price per unit by which a point lies outside the tube.
    epsilon : float
        The tube's half-width, in y's units.
    kernel : None, a kernel from `tsvr_ref.kernels`, or a function k(A, B)
        Its matrix on the training rows must be positive semi-definite.

    Attributes
    ----------
    multipliers_ : (n,) array
        In [-c, c], and zero but for the support vectors.
    history_ : the solver's "objective" and "residual" at each iteration
    """

    multipliers_: Array
    history_: NDArray[Any]

    def __init__(
        self, c: float = 1.0, epsilon: float = 0.1, kernel: KernelFunction | None = None
    ) -> None:
        self.c, self.epsilon, self.kernel = c, epsilon, kernel

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        checks.positive("c", self.c)
        checks.number("epsilon", self.epsilon, least=0)
        check_kernel(self.kernel)

    def design(self, X: Array) -> svr.Gram:
        """The inner products of the training inputs X, under this kernel."""
        check_size(self.kernel, len(X), None)
        A = features(X, self.kernel, X)
        if self.kernel is not None and not is_semidefinite(A):
            raise ValueError(
                f"The matrix of {self.kernel!r} on these rows is not symmetric and positive "
                "semi-definite, so SVR's dual is not convex. Choose another kernel, or use "
                "NovelTSVR or TSVR, which accept any."
            )
        return svr.Gram(A, linear=self.kernel is None)

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        u, (beta, _, history) = svr.solve(self.design(X), y, float(self.c), float(self.epsilon))
        return self._state(X, y, u_=u, multipliers_=beta, history_=history)

    def _predict(self, X: Array) -> Array:
        if self.params_["kernel"] is None:
            return super()._predict(X)
        # Only the support vectors count. The first row keeps the list from being empty.
        rows = np.union1d(np.flatnonzero(self.multipliers_), 0)
        return evaluate(X, self.params_["kernel"], self.X_[rows], self.u_[np.append(rows, -1)])

    def certificate(self) -> Certificate:
        """Test the solution against SVR's own optimality conditions and its dual."""
        gram = svr.Gram(self._training_features(), linear=self.params_["kernel"] is None)
        c, epsilon = float(self.params_["c"]), float(self.params_["epsilon"])
        return Certificate(svr=svr.check(gram, self.y_, c, epsilon, self.u_, self.multipliers_))
