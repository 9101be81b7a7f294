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
from tsvr_ref.kernels.recurrence import blocks, factors, series
from tsvr_ref.linalg import Array

MARGIN = 0.1


@dataclass(frozen=True)
class Series(Kernel):
    """What the Chebyshev kernels share: an order, and the series up to it."""

    order: int = 3

    def __post_init__(self) -> None:
        guards.store(self, order=guards.order("order", self.order), **self._checked_fields())

    def _checked_fields(self) -> dict[str, Any]:
        raise NotImplementedError

    @np.errstate(over="ignore", invalid="ignore")  # reported below, in words
    def _series(self, A: Array, B: Array, a: float, scale: float = 1.0) -> Array:
        """scale times S(x, z), for the rows x of A and z of B."""
        both = np.concatenate([A, B])
        p = factors(np.einsum("ij,ij->i", both, both), self.order, a)
        guards.bounded(self, scale * p**2, "Use a lower order, or fewer columns")
        return series(A, B, scale * p[:, : len(A)], p[:, len(A) :])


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

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        A, B = guards.in_cube(self, A), guards.in_cube(self, B)
        S = self._series(A, B, a=self.kind)  # T_1 = x and U_1 = 2x
        return _weigh(self, S, A, B, divide=self.kind == 1)


@dataclass(frozen=True)
class ModifiedChebyshev(Series):
    """k(x, z) = sum of T_n(x)'T_n(z), times exp(-|x - z|^2 / width^2).

    This formula is our reading. The paper says only that the modified kernel has an
    exponential for its weight. Positive semi-definite.
    """

    width: float = 1.0

    def _checked_fields(self) -> dict[str, Any]:
        return {"width": checks.positive("width", self.width)}

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        A, B = guards.in_cube(self, A), guards.in_cube(self, B)
        S = self._series(A, B, a=1)
        size = max(len(A) // 3 + 1, 64)  # in parts, to hold no second matrix of S's size
        for start in range(0, len(A), size):
            S[start : start + size] *= Gaussian(self.width).matrix(A[start : start + size], B)
        return S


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

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        A, B = guards.in_cube(self, A), guards.in_cube(self, B)
        # The first kind's weight, whatever a is: it keeps the kernel semi-definite.
        return _weigh(self, self._series(A, B, self.a, self.scale), A, B, divide=True)


def _weigh(
    kernel: Chebyshev | UnifiedChebyshev, S: Array, A: Array, B: Array, divide: bool
) -> Array:
    """Divide or multiply S, in place, by sqrt(d + margin - x'z)."""
    # These are the weights of (7) and (8), with 1 - x^2 read as d - x'z. One more
    # entry in x and z makes that a single product, which in the cube is never negative.
    d = A.shape[1]
    left, right = np.ones((len(A), d + 1)), np.full((d + 1, len(B)), d + kernel.margin)
    left[:, :d], right[:d] = A, -B.T
    for rows, work in blocks(S):
        root = np.sqrt(np.matmul(left[rows], right, out=work), out=work)
        if divide and kernel.margin < guards.ROUNDING and not root.all():
            raise ValueError(
                f"{kernel!r} is infinite where x = z is a corner of the cube, as it is in these "
                f"rows. Give it a larger margin, such as the default {MARGIN}."
            )
        (np.divide if divide else np.multiply)(S[rows], root, out=S[rows])
    return S
