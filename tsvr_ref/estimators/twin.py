"""The two twin models as estimators: parameters in, `train` called, results kept."""

from __future__ import annotations

import copy
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.equations import Bound, regressor, train
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.features import (
    KernelFunction,
    centre_rows,
    check_kernel,
    features,
    fixed_kernel,
    in_blocks,
)
from tsvr_ref.estimators.kernel_model import KernelModel
from tsvr_ref.estimators.path import Path, WarmStarts, distinct_pairs, tables
from tsvr_ref.estimators.residuals import check_down, check_up
from tsvr_ref.estimators.training_set import TrainingSet
from tsvr_ref.linalg import Array, Factored, centre
from tsvr_ref.qp import Solver, as_method

PATH_PARAMETERS = ("c1", "c2", "epsilon1", "epsilon2")


class Twin(KernelModel):
    """A down-bound and an up-bound, averaged. See `NovelTSVR` for the parameters."""

    coupled: bool  # whether the up-bound's penalty is on w1 - w2, and not on w2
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

    def train(self, m: Factored, Y: Array) -> tuple[Bound, Bound]:
        """Both bounds, from the training matrices and targets. A variant overrides this."""
        # A constant added to the targets only moves the intercept. A large one would cost the
        # equations digits, so Y's mean, and any epsilon far beyond Y's spread, are kept out.
        centred, (level,) = centre(Y[:, None])
        most = 100 * float(np.abs(centred).max())
        epsilon1, epsilon2 = min(float(self.epsilon1), most), min(float(self.epsilon2), most)
        c1, c2 = (c if isinstance(c, np.ndarray) else float(c) for c in (self.c1, self.c2))
        down, up = train(m, centred[:, 0], c1, c2, epsilon1, epsilon2, self.solver, self.coupled)
        down.u[..., -1] += level - (float(self.epsilon1) - epsilon1)
        up.u[..., -1] += level + (float(self.epsilon2) - epsilon2)
        return down, up

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        data = self._training_set(X, y)
        if lost := data.swamped_by(max(self.epsilon1, self.epsilon2)):
            raise lost
        down, up = self.train(data.m, y)
        if refused := data.refusals(down, up):
            raise refused[0][1]
        chosen = {"kernel_": data.kernel, "center_rows_": data.rows, "ridge_": data.m.ridge}
        del data  # free its factors before X is copied
        u, bounds = (down.u + up.u) / 2, (tuple(down), tuple(up))
        return self._state(X, y, u_=u, bounds_=bounds, **chosen)

    def predict_path(self, X: Array, y: Array, X_new: Array, values: dict[str, Array]) -> Path:
        """What `fit(X, y).predict(X_new)` gives, for arrays of c1, c2, epsilon1 and epsilon2.

        It runs the same `train` as `fit` does, with a table of values in place of each c.
        """
        c1, c2, *epsilons = (values.get(name, getattr(self, name)) for name in PATH_PARAMETERS)
        c1, c2, which = distinct_pairs(c1, c2)
        data, model = self._training_set(X, y), copy.copy(self)
        u1, u2 = np.empty((2, len(c1) + 1, data.m.A.shape[1] + 1))
        failures: dict[int, Exception] = {}
        for table1, table2, numbers in tables(c1, c2, len(y)):
            solver = WarmStarts(method=as_method(self.solver))
            vars(model).update(c1=table1, c2=table2, epsilon1=0, epsilon2=0, solver=solver)
            down, up = model.train(data.m, y)
            u1[numbers], u2[numbers] = down.u, up.u
            for where, error in [*data.refusals(down, up), *solver.failures]:
                failed = numbers[np.broadcast_to(where, numbers.shape)]
                failures |= dict.fromkeys(failed.tolist(), error)

        # Epsilon needs no solve: it lowers f1 or raises f2, and changes nothing else.
        epsilon1, epsilon2, which = np.broadcast_arrays(*epsilons, which)
        for epsilon in np.unique(np.append(epsilons[0], epsilons[1])):
            if lost := data.swamped_by(epsilon):  # the spare last row stands for these candidates
                which = np.where(np.maximum(epsilon1, epsilon2) == epsilon, len(c1), which)
                failures[len(c1)] = lost
        u1[[*failures, -1]] = u2[[*failures, -1]] = np.nan
        predictions = _predict(X_new, data.kernel, X[data.rows], u1.T, u2.T).T
        return Path(predictions, which, (epsilon2 - epsilon1) / 2, failures)

    def _training_set(self, X: Array, y: Array) -> TrainingSet:
        self.check_size(len(X))
        kernel, rows = fixed_kernel(self.kernel, X), centre_rows(X, self.n_centers)
        return TrainingSet(X, y, kernel, rows, self.ridge)

    def _predict(self, X: Array) -> Array:
        return _predict(X, self.kernel_, self.X_[self.center_rows_], self.down_.u, self.up_.u)

    def predict_bounds(self, X: ArrayLike) -> tuple[Array, Array]:
        """f1 and f2 at the (m, d) inputs X. They are not a prediction interval."""
        inputs, down, up = self._inputs(X), self.down_, self.up_
        K, A = partial(features, self.kernel_), self.X_[self.center_rows_]

        def both(x: Array) -> Array:
            return np.column_stack(regressor.bounds(x, K, A, down.w, down.b, up.w, up.b))

        f1, f2 = in_blocks(both, inputs, len(down.u)).T
        return f1, f2

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        checks.positive("c1", self.c1)
        checks.positive("c2", self.c2)
        checks.number("epsilon1", self.epsilon1, least=0)
        checks.number("epsilon2", self.epsilon2, least=0)
        check_kernel(self.kernel)
        if self.ridge is not None or self.coupled:
            if checks.number("ridge", self.ridge, least=0):
                checks.positive("ridge", self.ridge)
            elif self.kernel is not None:
                raise ValueError("With a kernel G'G has no inverse, so ridge must be above 0.")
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

    def certificate(self) -> Certificate:
        """Test both bounds against (15)-(20) and their duals, and estimate their error."""
        down, up, y = self.down_, self.up_, self.y_
        data = TrainingSet(self.X_, y, self.kernel_, self.center_rows_, self.ridge_)
        c1, c2, epsilon1, epsilon2 = (float(self.params_[name]) for name in PATH_PARAMETERS)
        alpha, gamma, u1 = down.multipliers, up.multipliers, down.u * self.coupled
        first = check_down(data.m, y - epsilon1, c1, down.u, down.slack, alpha, c1 - alpha)
        second = check_up(data.m, y + epsilon2, c2, u1, up.u, up.slack, gamma, c2 - gamma)
        # Those reports hold the solver's share of the error. Rounding adds its own.
        rounding = float(data.sensitivity.error(down, up, negligible=first.allowed_error / 1000))
        return Certificate(
            down=first._replace(error=first.error + rounding),
            up=second._replace(error=second.error + rounding),
        )


def _predict(X: Array, kernel: KernelFunction | None, A: Array, u1: Array, u2: Array) -> Array:
    """The regressor's values at X, for one pair of bounds or for columns of them."""
    bounds = {"w1": u1[:-1], "b1": u1[-1], "w2": u2[:-1], "b2": u2[-1]}
    if kernel is None:
        return regressor.linear(X, **bounds)
    K = partial(features, kernel)
    return in_blocks(partial(regressor.nonlinear, K=K, A=A, **bounds), X, len(u1))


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
        Use only this many distinct training rows as the kernel's centres.
    """

    coupled, path_parameters = True, PATH_PARAMETERS


class TSVR(Twin):
    """Peng's twin support vector regression, the paper's section 2.

    The parameters are those of `NovelTSVR`, but `ridge` draws each bound's weights toward
    zero. Left out, it is 0 for a linear model. With a kernel it must be positive, and is
    chosen by leave-one-out error. `ridge_` shows the choice.
    """

    coupled, path_parameters = False, PATH_PARAMETERS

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
