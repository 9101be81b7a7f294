"""Kernels that sum products of Chebyshev polynomials, for inputs in [-1, 1].

Each is a weight times the series  S(x, z) = P_0(x)'P_0(z) + ... + P_order(x)'P_order(z).
They differ in the coefficient a of `recurrence.py`, and in the weight. Below, d is
the number of columns, which the paper calls M.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels import guards
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.gaussian import Gaussian
from tsvr_ref.kernels.recurrence import factors, series
from tsvr_ref.linalg import Array

MARGIN = 0.1
BLOCK_ENTRIES = 2**15  # values finished at a time, so that each pass finds them in the cache


@dataclass(frozen=True)
class Series(Kernel):
    """The series times a weight. A subclass supplies `coefficient` and `weigh`."""

    order: int = 3

    def __post_init__(self) -> None:
        guards.store(self, order=guards.order("order", self.order), **self._checked_fields())

    def _checked_fields(self) -> dict[str, Any]:
        raise NotImplementedError

    def coefficient(self) -> float:
        """The a of P_1 = a x."""
        raise NotImplementedError

    def weigh(self, S: Array, A: Array, B: Array, inner: Array) -> Array:
        """The kernel's values, from the series S and inner = A B'. It may overwrite both."""
        raise NotImplementedError

    @np.errstate(over="ignore", invalid="ignore")  # reported below, in words
    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        n = len(A)
        both = guards.in_cube(self, np.concatenate([A, B]))
        p = factors(np.einsum("ij,ij->i", both, both), self.order, self.coefficient())
        A, B, p, q = both[:n], both[n:], p[:, :n], p[:, n:]

        K = A @ B.T.copy()  # x'z, until each block is replaced by the kernel's values
        block = max(BLOCK_ENTRIES // len(B), 16)
        for start in range(0, n, block):
            rows = slice(start, start + block)
            values = self.weigh(series(p[:, rows], q, K[rows]), A[rows], B, K[rows])
            K[rows] = guards.bounded(self, values, "Use a lower order, or fewer columns")
        return K


@dataclass(frozen=True)
class Chebyshev(Series):
    """The two kernels of the paper's section 2.1.

        kind=1:  k(x, z) = sum of T_n(x)'T_n(z), divided by sqrt(d + margin - x'z)
        kind=2:  k(x, z) = sum of U_n(x)'U_n(z), times      sqrt(d + margin - x'z)

    The margin is ours. The paper has none, so its first kind is infinite at the
    cube's corners. The first kind is positive semi-definite. The second is not, so
    it is for the twin models: SVR refuses its indefinite matrices.
    """

    kind: int = 1
    margin: float = MARGIN

    def _checked_fields(self) -> dict[str, Any]:
        if isinstance(self.kind, bool) or not np.isscalar(self.kind) or self.kind not in (1, 2):
            raise ValueError(f"kind must be 1 or 2, not {self.kind!r}.")
        kind = 1 if self.kind == 1 else 2
        return {"kind": kind, "margin": checks.number("margin", self.margin, least=0)}

    def coefficient(self) -> float:
        """T_1 = x and U_1 = 2x, so a is the kind."""
        return self.kind

    def weigh(self, S: Array, A: Array, B: Array, inner: Array) -> Array:
        """The weights of orthogonality, with 1 - x^2 read as d - x'z."""
        if self.kind == 1:
            return _over_root(self, S, inner, A.shape[1], self.margin)
        return np.multiply(S, _root(inner, A.shape[1], self.margin), out=S)


@dataclass(frozen=True)
class ModifiedChebyshev(Series):
    """k(x, z) = sum of T_n(x)'T_n(z), times exp(-|x - z|^2 / width^2).

    This formula is our reading. The paper says only that the modified kernel has an
    exponential for its weight. Positive semi-definite.
    """

    width: float = 1.0

    def _checked_fields(self) -> dict[str, Any]:
        return {"width": checks.positive("width", self.width)}

    def coefficient(self) -> float:
        """The first kind."""
        return 1.0

    def weigh(self, S: Array, A: Array, B: Array, inner: Array) -> Array:
        """A Gaussian in place of the root."""
        return np.multiply(S, Gaussian(self.width).matrix(A, B), out=S)


@dataclass(frozen=True)
class UnifiedChebyshev(Series):
    """k(x, z) = scale times the sum of P_n(x)'P_n(z), divided by sqrt(d + margin - x'z).

    This formula is our reconstruction of the paper's unified kernel, which the pages
    that we have describe only in words. With a = 1 it is the first kind. It is
    positive semi-definite for every a.

    The values grow fast with d and the order, and a larger kernel is a less
    regularised model. `scale` undoes that, and `adapt_chebyshev` chooses it.
    """

    a: float = 1.0
    margin: float = MARGIN
    scale: float = 1.0

    def _checked_fields(self) -> dict[str, Any]:
        return {
            "a": checks.number("a", self.a),
            "margin": checks.number("margin", self.margin, least=0),
            "scale": checks.positive("scale", self.scale),
        }

    def coefficient(self) -> float:
        """The field a."""
        return self.a

    def weigh(self, S: Array, A: Array, B: Array, inner: Array) -> Array:
        """The first kind's weight, whatever a is: it keeps the kernel semi-definite."""
        K = _over_root(self, S, inner, A.shape[1], self.margin)
        return K if self.scale == 1 else np.multiply(K, self.scale, out=K)


def _root(inner: Array, d: int, margin: float) -> Array:
    """sqrt(d + margin - x'z), in place. Inside the cube x'z <= d, even after rounding."""
    return np.sqrt(np.subtract(d + margin, inner, out=inner), out=inner)


def _over_root(kernel: Kernel, S: Array, inner: Array, d: int, margin: float) -> Array:
    """S / sqrt(d + margin - x'z), in place."""
    if d + margin == d and inner.max() >= d:
        raise ValueError(
            f"{kernel!r} is infinite where x = z is a corner of the cube, as it is in these "
            f"rows. Give it a larger margin, such as the default {MARGIN}."
        )
    return np.divide(S, _root(inner, d, margin), out=S)
