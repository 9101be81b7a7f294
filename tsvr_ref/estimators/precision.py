"""Whether float64 can determine a fit: an estimate of what rounding does to its values.

Every entry of the feature matrix A is rounded in its sixteenth digit, and so is every step
that uses it. A careful method then finds the exact solution for A + E, where E is of that
size. This module estimates how far E can move the fitted function, and `fit` refuses a
problem on which that is too far. Section 11 of derivations.md derives the estimate.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from tsvr_ref.equations import Bound
from tsvr_ref.linalg import EPS, Array, Factored

ACCURACY = 1e-4  # the error allowed in a fitted value, as a share of y's standard deviation
SAFETY = 30  # the estimate is for errors of a typical size, so it is multiplied by this
PROBES = 32  # the number of new points at which it is evaluated


class PrecisionError(ValueError):
    """Rounding could change the fit visibly, so it is refused. The message says what to do."""


def allowed_error(y: Array) -> float:
    """The most by which a fitted value may miss the exact solution's, in y's units."""
    return float(ACCURACY * y.std() + 100 * EPS * np.abs(y).max())


def refusal(y: Array, error: float, remedy: str) -> PrecisionError:
    """The exception for a fit whose estimated error is too large."""
    size = f"{error:.1g}" if error < y.std() else "as much as y itself varies"
    return PrecisionError(
        f"float64 cannot determine this fit: rounding could move its values by {size}, where "
        f"{allowed_error(y):.1g} ({ACCURACY:.0e} of y's standard deviation) is allowed. {remedy}"
    )


def probes(X: Array, importance: Array) -> Array:
    """New points among the rows of X. Half lie at or near the rows of most importance."""
    steps, shares = _pattern()
    rows = (steps * len(X)).astype(int)
    top = np.argpartition(importance, -min(4, len(X)))[-4:]
    rows[0, ::2] = np.resize(top, PROBES // 2)
    return X[rows[0]] + shares * (X[rows[1]] - X[rows[0]])


@cache
def _pattern() -> tuple[Array, Array]:
    """Pairs of positions in the training set, and how far to go from the first to the second."""
    shares = np.repeat([0, 0.03, 0.2, 0.5], PROBES // 4)
    return np.random.RandomState(0).rand(2, PROBES), shares[:, None]


class Sensitivity:
    """How strongly the rounding errors in one feature matrix act on any bound fitted to it.

    `features` turns inputs into rows of that matrix, or is None for a linear model.
    """

    def __init__(self, m: Factored, X: Array, features: Callable[[Array], Array] | None) -> None:
        # The inputs are exact, and only arithmetic on their centred values is rounded.
        # A kernel's values are rounded before they are centred.
        size = m.deviation if features is None else np.hypot(m.deviation, m.mean)
        self.m, self.noise = m, EPS * size

        # E moves the value at a point x in two ways: through E'(r - alpha) in the normal
        # equations, and through E w in the targets. Each is magnified by z = W'x, where x is
        # centred. The squared length of z is x's leverage. No z is much longer than `worst`.
        worst = np.linalg.norm(size) / np.sqrt(m.ridge) if m.ridge else np.inf
        if worst < 1e3:  # too small to matter, so there is no need to look closer
            self.per_residual, self.per_weight = EPS * worst**2, 1 + worst
        elif m.singular and features is not None:
            self.per_residual, self.per_weight = np.inf, 1.0
        else:
            points = probes(X, m.leverage)
            z = ((points if features is None else features(points)) - m.mean) @ m.W
            noise_in_z = np.linalg.norm(self.noise[:, None] * m.W, axis=0)
            self.per_residual = np.linalg.norm(z * noise_in_z, axis=1).max()
            self.per_weight = 1 + np.linalg.norm(z, axis=1).max()

    def error(self, y: Array, bound: Bound) -> Array:
        """The estimated error in a bound's values, or in those of each bound in a table."""
        if not np.ptp(y):  # a constant is fitted exactly, with w = 0
            return np.zeros(bound.u.shape[:-1])
        m, w = self.m, bound.u[..., :-1]
        residual = np.sqrt(len(y)) * (y - m.G @ bound.u).std(axis=-1)
        residual += np.linalg.norm(bound.multipliers, axis=-1) + EPS * y.std()
        moved = self.per_residual * residual
        moved += self.per_weight * np.linalg.norm(self.noise * w, axis=-1)
        # Last, the sum w'x + b is itself rounded, which shows if x is very far from zero.
        return SAFETY * moved + 2 * EPS * np.abs(w) @ np.abs(m.mean)


def least_ridge(m: Factored, X: Array, y: Array, features: Callable[[Array], Array] | None) -> str:
    """Advice on a ridge that would do, found by trying plain ridge regressions."""
    lost = (100 * EPS * np.linalg.norm(m.deviation)) ** 2 * len(y)  # any less is lost in rounding
    first = int(np.ceil(np.log10(max(10 * m.ridge, lost, 1e-99))))
    for power in range(first, min(first + 30, 100), 2):
        trial = Factored(m.A, 10.0**power)
        # Multipliers as large as the targets stand in for those of any c.
        fit = Bound(trial.N_inv_Gt @ y, y - y.mean(), y, y)
        if 10 * Sensitivity(trial, X, features).error(y, fit) <= allowed_error(y):
            return f", or set ridge to at least 1e{power}"
    return ""
