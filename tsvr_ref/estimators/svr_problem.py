"""SVR's problem on one training set: solve it without losing digits, and judge a solution."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsvr_ref.equations import svr
from tsvr_ref.estimators.certificate import Report
from tsvr_ref.estimators.features import KernelFunction, features, has_basis
from tsvr_ref.estimators.precision import allowed_error, probes, refusal
from tsvr_ref.estimators.residuals import OFFSET_SHARE, relative
from tsvr_ref.linalg import EPS, Array, Dense, Indices, Operator, centre, gram, is_semidefinite
from tsvr_ref.qp import ConvergenceError

SAFETY = 10  # the error estimate is for errors of a typical size, so it is multiplied by this


class Solution(NamedTuple):
    """The weights and intercept, the dual coefficients, and the solver's history."""

    u: Array
    a: Array
    history: NDArray[Any]


class SVRProblem:
    """The inner products K of the inputs X under a kernel, and the targets y."""

    def __init__(self, X: Array, y: Array, kernel: KernelFunction | None) -> None:
        self.X, self.y, self.kernel, self.A = X, y, kernel, features(kernel, X, X)
        self.linear = kernel is None or has_basis(kernel)  # then A holds features, and K is A A'
        if not self.linear and not is_semidefinite(self.A):
            raise ValueError(
                f"The matrix of {kernel!r} on these rows is not symmetric and positive "
                "semi-definite, so SVR's dual is not convex. Choose another kernel, or use "
                "NovelTSVR or TSVR, which accept any."
            )
        # Because e'a = 0, moving the origin of y or of the features changes only b. Both are
        # moved to their means, so that large offsets cost no digits.
        self.centred, self.mean = centre(self.A)
        self.Y, self.allowed = centre(y[:, None])[0][:, 0], allowed_error(y)
        self.K: Operator = gram(self.centred) if self.linear else Dense(centre(self.centred.T)[0].T)
        # K[i, j] is at most lengths[i] * lengths[j], and its rounding error is EPS of that.
        self.lengths = np.sqrt(np.abs(self.K.diagonal if self.linear else self.A.diagonal()))

    def solve(self, c: float, epsilon: float, start: Array | None = None) -> Solution:
        """The solution, if float64 can determine it."""
        error, stalled = np.inf, None
        for method in [self._directly, self._by_proximal_steps][: 1 + self.linear]:
            try:
                w, b, a, history = method(c, epsilon, start)
            except ConvergenceError as failure:
                stalled = failure
                continue
            u = np.append(w, b + self.y[0] - self.Y[0] - self.mean @ w)
            error = self._error(c, epsilon, u, a)
            if error <= self.allowed and (
                method == self._directly or not self.check(c, epsilon, u, a).failed
            ):
                return Solution(u, a, history)
        # A solver that has stalled is to blame only if rounding could not hide the targets.
        if stalled and SAFETY * self._rounding(np.full(len(self.y), c)) < 1e-2 * self.allowed:
            raise stalled
        remedy = (
            f"The inner products reach {self.lengths.max() ** 2:.1g}, and c is {c:.1g}. Scale "
            "the inputs (see Scaled), use a lower order or degree, or lower c."
        )
        raise refusal(self.y, error if error > self.allowed else np.inf, remedy)

    def _directly(self, c: float, epsilon: float, start: Array | None) -> tuple[Any, ...]:
        (a, _, history), b = svr.train(self.K, self.Y, c, epsilon, start)
        return self._weights(a), b, a, history

    def _by_proximal_steps(self, c: float, epsilon: float, _: Array | None) -> tuple[Any, ...]:
        """The proximal point method, for columns so large that w = A'a is lost in rounding."""
        # A large column needs only a tiny weight, so its penalty is next to nothing. Add a
        # penalty on the weight's distance from its last value. What results is an ordinary SVR
        # on columns shrunk by sqrt(t), and once the weights stop moving the addition is zero.
        # The columns are first turned to their principal axes, which leaves |w| as it is.
        axes = np.linalg.svd(self.centred, full_matrices=False)[2]
        turned = self.centred @ axes.T
        limit = 1e3 * self.Y.std() / c
        t = limit / np.maximum(turned.var(axis=0), limit) if limit else 1.0
        K, w, a = gram(turned * np.sqrt(t)), np.zeros(len(axes)), np.zeros(len(self.Y))
        for _step in range(20):
            kept, last = (1 - t) * w, w
            (a, _converged, history), b = svr.train(K, self.Y - turned @ kept, c, epsilon, a)
            w = kept + t * (a @ turned)
            if np.abs(turned @ (w - last)).max() <= 1e-4 * self.allowed:
                break
        w = w @ axes
        # One step of iterative refinement brings A'a as near to this w as float64 allows.
        if len(edge := _on_edge(a, c)):
            inverse = np.linalg.pinv(centre(self.centred[edge])[0], 1e-13)
            a[edge] = np.clip(a[edge] + (w - self._weights(a)) @ inverse, -c, c)
        return w, b, a, history

    def check(self, c: float, epsilon: float, u: Array, a: Array) -> Report:
        """Test a claimed solution, as `residuals.py` does for the twin models."""
        w, total = u[:-1], float(np.abs(a).sum())
        r = self.y - (self.A @ w + u[-1])
        # The size of a residual's terms, with a share for the large ones that cancel.
        offset = OFFSET_SHARE * (np.abs(self.y).max() + np.abs(self.mean) @ np.abs(w))
        size = np.abs(self.Y).max() + offset + OFFSET_SHARE * self.K.largest * total
        # As in the twin models, slack counts only where a multiplier has reached c.
        slack = np.maximum(np.abs(r) - epsilon, 0)[np.abs(a) == c]
        primal, dual = svr.primal(self.K, c, a, slack), svr.dual(self.K, self.Y, epsilon, a)
        objective = 100 * max(abs(primal), total * np.abs(self.Y).max()) + total * offset
        residuals = {
            "weights": relative(np.abs(self.centred @ (w - self._weights(a))).max(), size),
            "balance": relative(a.sum(), total),
            "box": relative(max(np.abs(a).max() - c, 0), c),
            "tube": relative(self._violation(c, epsilon, u, a), size),
            "gap": relative(primal - dual, min(total * size, objective)),
        }
        return Report(residuals, primal, dual, self._error(c, epsilon, u, a), self.allowed)

    def _weights(self, a: Array) -> Array:
        """The weights on A's columns: A'a for inputs, and a itself for kernel values."""
        return self.centred.T @ a if self.linear else a

    def _violation(self, c: float, epsilon: float, u: Array, a: Array) -> float:
        """The most by which a residual misses what its coefficient allows, in y's units."""
        r = self.y - (self.A @ u[:-1] + u[-1])
        lowest, highest = svr.allowed_residuals(c, epsilon, a)
        return float(max((r - highest).max(), (lowest - r).max(), 0))

    def _rounding(self, a: Array) -> float:
        """The size of the rounding errors in K a."""
        return float(EPS * self.lengths.max() * np.linalg.norm(self.lengths * a))

    def _error(self, c: float, epsilon: float, u: Array, a: Array) -> float:
        """The estimated error in the fitted values. See section 11 of derivations.md."""
        # This is the exact solution for targets that differ from y by the violation, and by
        # the rounding in K a. Offsets only round the final sum.
        offset = 2 * EPS * (np.abs(self.y).max() + np.abs(self.mean) @ np.abs(u[:-1]))
        change, rounding = max(self._violation(c, epsilon, u, a) - offset, 0), self._rounding(a)
        mismatch = u[:-1] - self._weights(a)
        if change + rounding < 1e-7 * self.allowed and not mismatch.any():
            return float(SAFETY * (change + rounding) + offset)  # no magnification could matter

        # The function passes through the points on the tube's edge, so it follows their targets
        # as an interpolant does. Between the points, that can magnify a change. No coefficient
        # can move by more than c, which acts as a damping of change / c.
        edge = _on_edge(a, c)
        new = features(self.kernel, probes(self.X, self.lengths), self.X) - self.mean
        influence = np.zeros((len(new), 1))  # of each edge point's target on each new point
        if self.linear:
            # Rounding enters w = A'a, and counts only in the directions that the edge leaves free.
            if len(edge):
                rows, mean = centre(self.centred[edge])
                U, s, Vt = np.linalg.svd(rows, full_matrices=False)
                damped = s**2 + change / c + (1e-13 * s[0]) ** 2 + 1e-300
                influence = (new - mean) @ Vt.T * (s / damped) @ U.T
                new = new - mean - influence @ rows
            noise = np.abs(mismatch) + EPS * np.linalg.norm(self.centred * a[:, None], axis=0)
            rounding = float(np.linalg.norm(new * noise, axis=1).max())
        elif len(edge):
            change += rounding
            shift = change / c + 1e-15 * self.K.largest
            influence = self.K.solve(edge, shift, centre(new.T)[0][edge]).T
        magnification = 1 + np.linalg.norm(influence, axis=1).max()
        return float(SAFETY * (magnification * change + rounding) + offset)


def _on_edge(a: Array, c: float) -> Indices:
    """The points that complementary slackness puts exactly on the tube's edge."""
    return np.flatnonzero((a != 0) & (np.abs(a) < c))
