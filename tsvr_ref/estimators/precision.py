"""Whether float64 can determine a fit: an estimate of what rounding does to its values.

Every entry of the feature matrix A is rounded in its sixteenth digit, and so is every step
that uses it. A careful method then finds the exact solution for A + E, where E is of that
size. This module estimates how far E can move the fitted function, and `fit` refuses a
problem on which that is too far. Section 11 of derivations.md derives the estimate.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from tsvr_ref.equations import Bound
from tsvr_ref.linalg import EPS, Array, Factored

ACCURACY = 1e-4  # the error allowed in a fitted value, as a share of y's standard deviation
SAFETY = 50  # the estimate is for errors of a typical size, so it is multiplied by this
PROBES = 64  # the number of new points at which it is evaluated


class PrecisionError(ValueError):
    """Rounding could change the fit visibly, so it is refused. The message says what to do."""


def allowed_error(y: Array, deviation: float | None = None) -> float:
    """The most by which a fitted value may miss the exact solution's, in y's units."""
    return float(ACCURACY * (deviation or y.std()) + 100 * EPS * np.abs(y).max())


def refusal(y: Array, error: float, remedy: str) -> PrecisionError:
    """The exception for a fit whose estimated error is too large."""
    size = f"{error:.1g}" if error < y.std() else "as much as y itself varies"
    return PrecisionError(
        f"float64 cannot determine this fit: rounding could move its values by {size}, where "
        f"{allowed_error(y):.1g} ({ACCURACY:.0e} of y's standard deviation) is allowed. {remedy}"
    )


def probes(X: Array, importance: Array) -> Array:
    """New points among the rows of X. Half lie near or between the most important rows."""
    steps, shares = _pattern()
    rows = (steps * len(X)).astype(int)
    top = np.argpartition(importance, -min(8, len(X)))[-8:]
    rows[0, ::2] = np.resize(top, PROBES // 2)
    rows[1, PROBES // 2 :: 2] = top[(steps[1, PROBES // 2 :: 2] * len(top)).astype(int)]
    return X[rows[0]] + shares * (X[rows[1]] - X[rows[0]])


@cache
def _pattern() -> tuple[Array, Array]:
    """Pairs of positions in the training set, and how far to go from the first to the second."""
    shares = np.repeat([0, 0, 0.05, 0.5, 0.5, 0.3, 0.5, 0.7], PROBES // 8)
    return np.random.RandomState(0).rand(2, PROBES), shares[:, None]


class Sensitivity:
    """How strongly the rounding errors in one feature matrix act on any bounds fitted to it.

    `features` turns inputs into rows of that matrix, or is None for a linear model.
    """

    def __init__(
        self, m: Factored, X: Array, y: Array, features: Callable[[Array], Array] | None
    ) -> None:
        self.m, self.X, self.y, self.features = m, X, y, features
        self.deviation = float(y.std())
        self.allowed = allowed_error(y, self.deviation)

    def error(self, down: Bound, up: Bound, negligible: float) -> Any:
        """The estimated error in both bounds' values, or in those of each pair in a table."""
        # Most problems are so well conditioned that a crude upper limit settles the matter.
        m = self.m
        size = np.hypot(m.deviation, m.mean)
        growth = size @ size / m.ridge if m.ridge else (size @ _length(m.W)) ** 2
        targets = len(m.e) ** 0.5 * self.deviation + _length(down.multipliers)
        crude = 4 * SAFETY * EPS * (1 + growth) * (targets + _length(up.multipliers))
        if crude.max() <= negligible or not np.ptp(self.y):  # a constant y is fitted exactly
            return np.minimum(crude, negligible)
        return np.maximum(self._estimate(down), self._estimate(up))

    def _estimate(self, bound: Bound) -> Array:
        m, w = self.m, bound.u[..., :-1]
        noise, per_residual, per_weight = self._magnifications
        residual = len(m.e) ** 0.5 * (self.y - m.G @ bound.u).std(axis=-1)
        residual += _length(bound.multipliers) + EPS * self.deviation
        moved = per_residual * residual + per_weight * _length(noise * w)
        # Last, the sum w'x + b is itself rounded, which shows if x is very far from zero.
        return SAFETY * moved + 2 * EPS * np.abs(w) @ np.abs(m.mean)

    @cached_property
    def _magnifications(self) -> tuple[Array, Any, Any]:
        """The size of E's entries in each column, and the factors on E's two effects."""
        # The inputs are exact, and only arithmetic on their centred values is rounded.
        # A kernel's values are rounded before they are centred.
        m, features = self.m, self.features
        noise = EPS * (m.deviation if features is None else np.hypot(m.deviation, m.mean))
        if m.singular and features is not None:  # the ridge itself is lost in rounding
            return noise, np.inf, 1.0
        # E moves the value at a point x in two ways: through E'(r - alpha) in the normal
        # equations, and through E w in the targets. Each is magnified by z = W'x, where x is
        # centred. The squared length of z is x's leverage.
        points = probes(self.X, m.leverage)
        z = ((points if features is None else features(points)) - m.mean) @ m.W
        noise_in_z = _length((noise[:, None] * m.W).T)
        return noise, _length(z * noise_in_z).max(), 1 + _length(z).max()

    def is_safe(self) -> bool:
        """Whether this ridge leaves a wide margin, whatever c is."""
        # A plain ridge regression, with multipliers as large as the targets, stands in for a fit.
        y, enough = self.y, self.allowed / 10
        fit = Bound(self.m.N_inv_Gt @ y, y - y.mean(), y, y)
        return bool(self.error(fit, fit, negligible=enough) <= enough)

    def least_ridge(self) -> str:
        """Advice on a ridge that would do, found by trying larger ones."""
        m, y = self.m, self.y
        lost = (100 * EPS * _length(m.deviation)) ** 2 * len(y)  # any less is lost in rounding
        first = int(np.ceil(np.log10(max(10 * m.ridge, lost, 1e-99))))
        for power in range(first, min(first + 30, 100), 2):
            if Sensitivity(Factored(m.A, 10.0**power), self.X, y, self.features).is_safe():
                return f", or set ridge to at least 1e{power}"
        return ""


def _length(v: Array) -> Any:
    """The length of a vector, or of each one along the last axis."""
    return np.sqrt(np.einsum("...i,...i", v, v))
