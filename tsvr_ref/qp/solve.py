"""The public entry to the solvers: check the problem, choose a method, and run it."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.linalg.operators import Array, Dense, LowRank, Operator, is_semidefinite
from tsvr_ref.qp.method import Callback, Iterates, Method, Result
from tsvr_ref.qp.newton import Newton
from tsvr_ref.qp.problem import BoxQP
from tsvr_ref.qp.sor import SOR

Solver = str | Method | Callable[[Array, Array, Any], Any]

NAMED = {"newton": Newton(), "sor": SOR()}
DENSE_ROWS = 10_000  # the most variables for which a solver of your own is given Q


def solve_box_qp(
    Q: ArrayLike | LowRank,
    q: ArrayLike,
    c: ArrayLike,
    solver: Solver = "newton",
    x0: ArrayLike | None = None,
    callback: Callback | None = None,
    check_convex: bool = True,
) -> Result:
    """Minimise 1/2 x'Qx + q'x over 0 <= x <= c.

    Parameters
    ----------
    Q : (n, n) array, or LowRank(Z) for Q = Z Z'
        Symmetric and positive semi-definite.
    q : (n,) array
    c : float or (n,) array
        The upper bound, or one for each variable. It may be infinite.
    solver : "newton", "sor", a `Method` such as SOR(...), or a function (Q, q, c) -> x
    x0 : (n,) array, optional
        A warm start. It is clipped to the box. A function is not given it.
    callback : function of x, optional
        Called with the start and with each iterate.
    check_convex : bool
        Whether to check that an array Q is as required, which can cost more than the solve.

    Returns
    -------
    Result
        With `x`, `converged`, `iterations` and `history`. A problem with no minimum,
        which an infinite c allows, ends with `converged` false.
    """
    method, hessian = as_method(solver), _hessian(Q, check_convex)
    n = len(hessian.diagonal)
    problem = BoxQP(hessian, _vector("q", q, n), _bounds(c, n))
    start = None if x0 is None else problem.clip(_vector("x0", x0, n))
    return method.solve(problem, start, callback)


def as_method(solver: Solver) -> Method:
    """The method that a `solver` argument stands for."""
    if isinstance(solver, Method):
        return solver
    if isinstance(solver, str) and solver in NAMED:
        return NAMED[solver]
    if callable(solver) and not isinstance(solver, type):
        return FunctionSolver(function=solver)
    raise ValueError(
        "solver must be 'newton', 'sor', Newton(...), SOR(...) or a function "
        f"(Q, q, c) -> x, not {solver!r}."
    )


@dataclass(frozen=True)
class FunctionSolver(Method):
    """A caller's function (Q, q, c) -> x, judged by our solvers' test at a looser tolerance."""

    tol: float = 1e-8
    function: Callable[[Array, Array, Any], Any] = field(kw_only=True)

    def iterates(self, problem: BoxQP, x: Array | None) -> Iterates:
        """Yield zero as the start, then the function's answer."""
        q, c = problem.q, problem.c
        if len(q) > DENSE_ROWS:
            raise ValueError(
                f"A solver of your own is given Q as an array, so it is limited to "
                f"{DENSE_ROWS:,} variables; this problem has {len(q):,}. Use solver='newton'."
            )
        yield np.zeros(len(q)), q
        answer = self.function(problem.Q.toarray().copy(), q.copy(), copy(c))
        x = _vector("The solver's answer", getattr(answer, "x", answer), len(q))

        # Interior-point solvers stop just short of the bounds, where the test would see room
        # to move. Put a variable on its bound if it is that near and g presses it there.
        near = self.tol * problem.scale / problem.curvature
        x = problem.clip(x)
        g = problem.gradient(x)
        x = np.where((x < near) & (problem.curvature * x < g), 0.0, x)
        x = np.where((c - x < near) & (problem.curvature * (c - x) < -g), c, x)
        yield x, problem.gradient(x)

    def advice(self) -> str:
        """What to change when this method has not converged."""
        return "Give your solver more iterations or a tighter tolerance, or check its signs."


def _hessian(Q: ArrayLike | LowRank, check_convex: bool) -> Operator:
    if isinstance(Q, LowRank):
        return LowRank(Q.Z if _is_clean(Q.Z) and Q.Z.ndim == 2 else checks.matrix("Z", Q.Z))
    matrix = Q if _is_clean(Q) else checks.array("Q", Q)
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
        raise ValueError(
            f"Q must be square, but has shape {matrix.shape}. For Q = Z Z', pass LowRank(Z)."
        )
    if check_convex and not is_semidefinite(matrix):
        raise ValueError(
            "Q is not symmetric and positive semi-definite, so the problem may not be convex and "
            "a point with no way down need not be the minimum. If Q is Z Z' but for rounding, "
            "pass LowRank(Z)."
        )
    return Dense(matrix)


def _bounds(c: Any, n: int) -> float | Array:
    if isinstance(c, float) or np.ndim(c) == 0:
        return np.inf if c == np.inf else checks.positive("c", c)
    infinite = np.asarray(c, dtype=object) == np.inf
    values = _vector("c", np.where(infinite, 0, c) if infinite.any() else c, n)
    if values.min() < 0:
        raise ValueError(f"c must not be negative, but c[{values.argmin()}] is {values.min():g}.")
    return np.where(infinite, np.inf, values)


def _vector(name: str, data: ArrayLike, n: int) -> Array:
    values = data if _is_clean(data) else checks.array(name, data)
    if values.shape != (n,):
        raise ValueError(f"{name} must have shape ({n},), to match Q, not {values.shape}.")
    return values


def _is_clean(data: Any) -> TypeGuard[Array]:
    """Whether `checks.array` would find nothing to do. One pass, where that makes two or three."""
    if type(data) is not np.ndarray or data.dtype != float or not data.size or not data.flags.forc:
        return False
    entries = data.ravel("K")
    return bool(np.vdot(entries, entries) <= checks.LARGEST**2)  # false for NaN too
