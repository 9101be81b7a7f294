"""The two twin models as estimators: parameters in, equations called, results kept."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.equations import down_bound, kkt, regressor, tsvr, up_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.equations.records import Bound
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.features import (
    KernelFunction,
    centre_rows,
    check_kernel,
    check_size,
    features,
)
from tsvr_ref.estimators.kernel_model import KernelModel
from tsvr_ref.linalg import Array
from tsvr_ref.qp import Solver, as_method


class Twin(KernelModel):
    """A down-bound and an up-bound, averaged. See `NovelTSVR` for the parameters."""

    bounds_: tuple[tuple[Any, ...], tuple[Any, ...]]  # the arrays of `down_` and `up_`
    ridge_: float  # the ridge that was used

    def __init__(
        self,
        c1: float = 1.0,
        c2: float = 1.0,
        epsilon1: float = 0.1,
        epsilon2: float = 0.1,
        kernel: KernelFunction | None = None,
        ridge: float | None = 1.0,
        solver: Solver = "newton",
        n_centers: int | None = None,
    ) -> None:
        self.c1, self.c2, self.epsilon1, self.epsilon2 = c1, c2, epsilon1, epsilon2
        self.kernel, self.ridge, self.solver, self.n_centers = kernel, ridge, solver, n_centers

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        check_digits(y, max(self.epsilon1, self.epsilon2))
        design, method = self.design(X), as_method(self.solver)
        g1, g2 = y - float(self.epsilon1), y + float(self.epsilon2)

        down = down_bound.solve(design, g1, float(self.c1), method)
        up = up_bound.solve(design, g2, float(self.c2), self.anchor(design, down.u), method)
        u = regressor.average(down.u, up.u)

        ridge = design.ridge
        del design  # free its factors before the data is copied
        return self._state(X, y, u_=u, bounds_=(tuple(down), tuple(up)), ridge_=ridge)

    def design(self, X: Array) -> Design:
        """The matrices of the paper for the training inputs X, under these parameters."""
        check_size(self.kernel, len(X), self.n_centers)
        centres = X[centre_rows(len(X), self.n_centers)]
        return Design(features(X, self.kernel, centres), self._ridge())

    def anchor(self, design: Design, u1: Array) -> Array:
        """What the up-bound's weights are drawn toward."""
        return u1

    def _ridge(self) -> float:
        ridge = checks.number("ridge", self.ridge, least=0)
        if self.kernel is not None and ridge == 0:
            raise ValueError("With a kernel G'G has no inverse, so ridge must be above 0.")
        return ridge and checks.positive("ridge", ridge)

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        checks.positive("c1", self.c1)
        checks.positive("c2", self.c2)
        checks.number("epsilon1", self.epsilon1, least=0)
        checks.number("epsilon2", self.epsilon2, least=0)
        check_kernel(self.kernel)
        self._ridge()
        as_method(self.solver)
        if self.n_centers is not None:
            checks.count("n_centers", self.n_centers)
            if self.kernel is None:
                raise ValueError("n_centers reduces a kernel. Give a kernel, or leave it None.")

    @property
    def down_(self) -> Bound:
        """The down-bound f1, with `w`, `b`, `multipliers`, `slack` and `history`."""
        self._require_fitted()
        return Bound(*self.bounds_[0])

    @property
    def up_(self) -> Bound:
        """The up-bound f2, with the same fields."""
        self._require_fitted()
        return Bound(*self.bounds_[1])

    def predict_bounds(self, X: ArrayLike) -> tuple[Array, Array]:
        """f1 and f2 at the (m, d) inputs X. They are not a prediction interval."""
        inputs = self._inputs(X)
        f1, f2 = self._evaluate(inputs, np.column_stack([self.down_.u, self.up_.u])).T
        return f1, f2

    def certificate(self) -> Certificate:
        """Test both bounds against (15)-(20) and their duals, on the training data."""
        design, down, up = Design(self._training_features(), self.ridge_), self.down_, self.up_
        c1, c2 = float(self.params_["c1"]), float(self.params_["c2"])
        g1 = self.y_ - float(self.params_["epsilon1"])
        g2 = self.y_ + float(self.params_["epsilon2"])
        alpha, gamma, u1 = down.multipliers, up.multipliers, self.anchor(design, down.u)
        return Certificate(
            down=kkt.check_down(design, g1, c1, down.u, down.slack, alpha, c1 - alpha),
            up=kkt.check_up(design, g2, c2, u1, up.u, up.slack, gamma, c2 - gamma),
        )


class NovelTSVR(Twin):
    """The paper's regularised twin support vector regression, section 3.

    Parameters
    ----------
    c1, c2 : float
        The price per unit by which the down-bound or the up-bound crosses a
        point. They are in y's units.
    epsilon1, epsilon2 : float
        How far below and above the targets the bounds aim, in y's units.
    kernel : None, a kernel from `tsvr_ref.kernels`, or a function k(A, B)
        None is the linear model of section 3.1.
    ridge : float
        The weight of the penalties on w1 and on w1 - w2. The paper fixes it at 1.
    solver : "newton", "sor", Newton(...), SOR(...) or a function (Q, q, c) -> x
    n_centers : int, optional
        Use only this many training rows as the kernel's centres.
    """


class TSVR(Twin):
    """Peng's twin support vector regression, the paper's section 2.

    The parameters are those of `NovelTSVR`, but `ridge` draws each bound's weights
    toward zero. By default it is 0 for a linear model and 1e-7 with a kernel.
    """

    def __init__(
        self,
        c1: float = 1.0,
        c2: float = 1.0,
        epsilon1: float = 0.1,
        epsilon2: float = 0.1,
        kernel: KernelFunction | None = None,
        ridge: float | None = None,
        solver: Solver = "newton",
        n_centers: int | None = None,
    ) -> None:
        super().__init__(c1, c2, epsilon1, epsilon2, kernel, ridge, solver, n_centers)

    def anchor(self, design: Design, u1: Array) -> Array:
        """What the up-bound's weights are drawn toward: zero, whatever u1 is."""
        return tsvr.uncoupled(design)

    def _ridge(self) -> float:
        if self.ridge is None:
            return 0.0 if self.kernel is None else tsvr.KERNEL_RIDGE
        return super()._ridge()


def check_digits(y: Array, epsilon: float) -> None:
    """Refuse an epsilon beside which the targets would be lost to rounding."""
    largest = float(np.abs(y).max())
    if 0 < largest < max(1e-10 * epsilon, 1 / checks.LARGEST):
        raise ValueError(
            f"The targets are at most {largest:g} in size, too small to keep their digits with "
            f"epsilon = {epsilon:g}. Rescale y, or give epsilon and c in y's units."
        )
