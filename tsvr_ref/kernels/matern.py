"""The kernel that `AutoTSVR` learns. It is our extension, and in neither paper.

    k(x, x') = (1 + rho) exp(-rho) + t't',        rho = |z - z'|

The first term is the Matérn kernel of order 3/2. It has heavier tails than the Gaussian, so
it can follow a kink without ringing. The second is a linear kernel, which carries a trend on
past the edge of the data. The vectors z and t are the row x in learnt coordinates: see `place`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsvr_ref.kernels import spread
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.linalg import EPS, Array, Indices

QUANTILES = np.linspace(0, 1, 17)  # a column's ranks are interpolated between these
REACH = 2  # a trend is followed this many times a column's range past its ends, and no further


class Columns(NamedTuple):
    """Two readings of each input column that do not depend on its unit or its offset.

    One is the standardised value. The other is the standardised rank, which spreads out the
    crowded end of a skewed column much as a logarithm does.
    """

    total: int  # the number of columns of X
    varying: Indices  # those that are not constant; the fields below cover only these
    mean: Array
    deviation: Array
    ranks: list[tuple[Array, Array]]  # some standardised values, rising, and their ranks

    @classmethod
    def of(cls, X: Array) -> Columns:
        """The readings that suit the training inputs X."""
        span = spread.spans(X)
        varying = np.flatnonzero(span)
        origin, span = X[0, varying], span[varying]
        S = (X.T[varying] - origin[:, None]) / span[:, None]  # a row per column, within [-1, 1]
        mean, deviation = S.mean(axis=1), S.std(axis=1)
        S -= mean[:, None]
        S /= deviation[:, None]
        S.sort(axis=1)
        rounding = 64 * EPS * (1 + np.abs(origin) / span) / deviation
        ranks = []
        for values, knots, tie in zip(
            S, np.quantile(S, QUANTILES, axis=1).T, rounding, strict=True
        ):
            # Quantiles that are equal, but for rounding error, share their mean rank.
            first = np.append(True, knots[1:] - knots[:-1] > tie)
            group = np.cumsum(first) - 1
            knots, rank = knots[first], np.bincount(group, QUANTILES) / np.bincount(group)
            read = np.interp(values, knots, rank)
            ranks.append((knots, (rank - read.mean()) / (read.std() or 1.0)))
        return cls(X.shape[1], varying, origin + mean * span, deviation * span, ranks)

    def read(self, X: Array) -> tuple[Array, Array]:
        """The standardised values S and ranks R of the rows of X."""
        if X.shape[1] != self.total:
            raise ValueError(f"This kernel was learnt on {self.total} columns, not {X.shape[1]}.")
        S = (X[:, self.varying] - self.mean) / self.deviation
        R = np.empty_like(S)
        for j, (knots, rank) in enumerate(self.ranks):
            R[:, j] = np.interp(S[:, j], knots, rank)
        low, high = (np.array([knots[end] for knots, _ in self.ranks]) for end in (0, -1))
        return S.clip(low - REACH * (high - low), high + REACH * (high - low)), R


class Shape(NamedTuple):
    """The numbers that are learnt for the kernel."""

    widths: Array  # one per varying column, in standard deviations
    warps: Array  # one per varying column, from 0 (use its value) to 1 (use its rank)
    linear: float  # the weight of the linear kernel

    def place(self, S: Array, R: Array) -> Array:
        """The coordinates z and t of each row, as an array of shape (2, rows, columns)."""
        return np.stack([S + self.warps * (R - S), np.sqrt(self.linear) * S]) / self.widths


def similarity(left: Array, right: Array) -> tuple[Array, Array]:
    """The matrix of k for two sets of placed rows, and exp(-rho), which its derivatives need."""
    (Z, T), (Z2, T2) = left, right
    rho = Z @ (-2 * Z2.T)
    rho += np.einsum("ij,ij->i", Z, Z)[:, None]
    rho += np.einsum("ij,ij->i", Z2, Z2)
    np.sqrt(np.abs(rho, out=rho), out=rho)  # rounding can leave a squared distance just below zero
    decay = np.negative(rho)
    np.exp(decay, out=decay)
    rho += 1
    rho *= decay
    rho += T @ T2.T
    return rho, decay


@dataclass(frozen=True, eq=False, repr=False)
class LearntMatern(Kernel):
    """The kernel k above, seen through some centres C (the Nyström approximation).

    A twin model uses `features` in place of the paper's K(A, A'). These are k(x, C) W, where
    W'k(C, C)W = I. The paper's penalty |w|^2 is then the squared norm of the fitted function,
    as it is in SVR, and no longer depends on how the centres happen to crowd together.
    """

    columns: Columns
    shape: Shape
    centers: Array  # already placed
    whitening: Array  # W

    __eq__, __hash__ = object.__eq__, object.__hash__  # arrays have no single truth value

    @property
    def size(self) -> int:
        """The number of features, which is the number of centres."""
        return len(self.whitening)

    def features(self, X: Array) -> Array:
        """The (n, size) matrix k(X, C) W."""
        return self.combine(X, self.whitening)

    def combine(self, X: Array, weights: Array) -> Array:
        """k(X, C) times `weights`, computed for a block of rows at a time to save memory."""
        result = np.empty((len(X), *weights.shape[1:]))
        block = max(2**17 // self.size, 256)
        for start in range(0, len(X), block):
            rows = slice(start, start + block)
            placed = self.shape.place(*self.columns.read(X[rows]))
            np.matmul(similarity(placed, self.centers)[0], weights, out=result[rows])
        return result

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        return self.features(A) @ self.features(B).T

    def __repr__(self) -> str:
        return f"<LearntMatern: {self.columns.total} columns, {self.size} centres>"
