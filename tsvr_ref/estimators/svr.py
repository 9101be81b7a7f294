"""The standard support vector regression as an estimator."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsvr_ref import checks
from tsvr_ref.equations import svr
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.features import (
    KernelFunction,
    check_kernel,
    features,
    fixed_kernel,
    has_basis,
    in_blocks,
)
from tsvr_ref.estimators.kernel_model import KernelModel
from tsvr_ref.estimators.path import Path, distinct_pairs
from tsvr_ref.estimators.precision import PrecisionError
from tsvr_ref.estimators.svr_problem import Solution, SVRProblem
from tsvr_ref.linalg import Array
from tsvr_ref.qp import ConvergenceError
from tsvr_ref.qp.admm import warm_starts


class SVR(KernelModel):
    """The epsilon-insensitive SVR with an unpenalised intercept: the paper's baseline.

    Parameters
    ----------
    c : float, optional
        The price per unit by which a point lies outside the tube. Left out, it is y's
        standard deviation.
    epsilon : float, optional
        The tube's half-width, in y's units. Left out, it is a tenth of that deviation.
    kernel : None, a kernel from `tsvr_ref.kernels`, or a function k(A, B)
        Its matrix on the training rows must be positive semi-definite.

    Attributes
    ----------
    c_, epsilon_ : the values that were used
    multipliers_ : (n,) array
        In [-c, c], and zero but for the support vectors.
    history_ : the solver's "objective" and "residual" at each iteration
    """

    path_parameters = ("c", "epsilon")
    c_: float
    epsilon_: float
    multipliers_: Array
    history_: NDArray[Any]

    def __init__(
        self,
        c: float | None = None,
        epsilon: float | None = None,
        kernel: KernelFunction | None = None,
    ) -> None:
        self.c, self.epsilon, self.kernel = c, epsilon, kernel

    def check_params(self) -> None:
        """Raise ValueError if a parameter is invalid. `fit` calls this first."""
        if self.c is not None:
            checks.positive("c", self.c)
        if self.epsilon is not None:
            checks.number("epsilon", self.epsilon, least=0)
        check_kernel(self.kernel)

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        problem, (c, epsilon) = self._problem(X, y), self._parameters(y)
        u, a, history = problem.solve(c, epsilon)
        chosen = {"c_": c, "epsilon_": epsilon, "kernel_": problem.kernel}
        fitted = {"u_": u, "multipliers_": a, "history_": history, "center_rows_": slice(None)}
        return self._state(X, y, **chosen, **fitted)

    def predict_path(self, X: Array, y: Array, X_new: Array, values: dict[str, Array]) -> Path:
        """What `fit(X, y).predict(X_new)` gives, for arrays of c and epsilon."""
        problem, (c, epsilon) = self._problem(X, y), self._parameters(y)
        cs, epsilons, which = distinct_pairs(values.get("c", c), values.get("epsilon", epsilon))
        u, failures = np.full((len(cs), problem.A.shape[1] + 1), np.nan), {}
        for i, solution in enumerate(_along(problem, cs, epsilons)):
            if isinstance(solution, Exception):
                failures[i] = solution
            else:
                u[i] = solution.u
        predictions = _values(X_new, problem.kernel, X, u.T).T
        return Path(predictions, which, np.zeros(which.shape), failures)

    def _problem(self, X: Array, y: Array) -> SVRProblem:
        self.check_size(len(X))
        return SVRProblem(X, y, fixed_kernel(self.kernel, X))

    def _parameters(self, y: Array) -> tuple[float, float]:
        spread = max(float(y.std()), 1 / checks.LARGEST) if np.ptp(y) else 1.0
        c = spread if self.c is None else float(self.c)
        return c, spread / 10 if self.epsilon is None else float(self.epsilon)

    def _predict(self, X: Array) -> Array:
        if self.kernel_ is None or has_basis(self.kernel_):
            return _values(X, self.kernel_, self.X_, self.u_)
        # Only the support vectors count. The first row keeps the list from being empty.
        rows = np.union1d(np.flatnonzero(self.multipliers_), 0)
        return _values(X, self.kernel_, self.X_[rows], self.u_[np.append(rows, -1)])

    def certificate(self) -> Certificate:
        """Test the solution against SVR's own optimality conditions and its dual."""
        self._require_fitted()
        problem = SVRProblem(self.X_, self.y_, self.kernel_)
        return Certificate(svr=problem.check(self.c_, self.epsilon_, self.u_, self.multipliers_))


def _values(X: Array, kernel: KernelFunction | None, centres: Array, u: Array) -> Array:
    return in_blocks(lambda x: features(kernel, x, centres) @ u[:-1] + u[-1], X, len(u))


def _along(problem: SVRProblem, cs: Array, epsilons: Array) -> Iterator[Any]:
    """The solution for each sorted pair of c and epsilon, from a warm start; or the exception."""
    K, Y = problem.K, problem.Y
    last = np.zeros(len(Y))  # the latest multipliers, over their c
    starts = warm_starts(K, -Y, cs, epsilons)
    for c, epsilon, start in zip(cs.tolist(), epsilons.tolist(), starts, strict=True):
        # Where c is very small, the last solution is the better start. The dual says which is.
        start = max(start, c * last, key=partial(svr.dual, K, Y, epsilon))
        solution: Solution | None = None
        try:
            with suppress(ConvergenceError, PrecisionError):  # a plain fit might still pass
                solution = problem.solve(c, epsilon, start)
            solution = solution or problem.solve(c, epsilon)
        except (ConvergenceError, PrecisionError) as error:
            yield error
        else:
            last = solution.a / c
            yield solution
