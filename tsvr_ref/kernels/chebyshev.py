"""Kernels that sum products of Chebyshev polynomials, for inputs in [-1, 1].

Each is a weight times the series  S(x, z) = P_0(x)'P_0(z) + ... + P_order(x)'P_order(z).
They differ in the coefficient a of `recurrence.py`, and in the weight. Below, d is
the number of columns, which the paper calls M.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.kernels import guards
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.gaussian import Gaussian
from tsvr_ref.kernels.recurrence import factors
from tsvr_ref.linalg import Array

MARGIN = 0.1
ROUNDING = 1e-9  # how far past 1 another library's scaler may leave a value


@dataclass(frozen=True)
class Series(Kernel):
    """What the Chebyshev kernels share: an order, and the series up to it."""

    order: int | None = None

    def __post_init__(self) -> None:
        if self.order is not None:
            guards.store(self, order=guards.order("order", self.order))

    @np.errstate(over="ignore", invalid="ignore")
    def for_data(self, X: ArrayLike) -> Any:
        """This kernel, with an order from 0 to 3 that suits X if the order was left out."""
        if self.order is not None:
            return self
        # On one column, S(x, x) of order 3 is at most 1 + 4 + 9 + 16 = 30 for either kind. On
        # many it can reach millions, which swamps the model's penalty so that the fit follows
        # the noise. We take the highest order at which its mean stays within that 30.
        squares = np.square(self._in_cube(checks.matrix("X", X))).sum(axis=1)
        terms = factors(squares, 3, self._coefficient()) ** 2
        terms[1::2] *= squares
        return replace(self, order=int(np.sum(np.cumsum(terms.mean(axis=1)) <= 30)) - 1)

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        A, B = self._in_cube(A), self._in_cube(B)
        kernel = self.for_data(B)
        K, q = np.empty((len(A), len(B))), kernel._factors(B)
        # Working on a block of rows at a time bounds the memory, whatever the order is.
        size = int(np.clip(2**15 // len(B), 64, 2048))
        for start in range(0, len(A), size):
            X, S = A[start : start + size], K[start : start + size]
            p, xz = kernel._factors(X), np.dot(X, B.T)
            # An odd order n adds p_n q_n x'z to the series, and an even one adds p_n q_n.
            np.multiply(p[1::2].T @ q[1::2], xz, out=S)
            S += p[::2].T @ q[::2]
            S *= kernel._weight(X, B, xz)
        return K

    def _coefficient(self) -> float:
        """The a of P_1 = a x."""
        raise NotImplementedError

    def _weight(self, A: Array, B: Array, xz: Array) -> Array:
        """What multiplies S(x, z). `xz` holds the inner products x'z."""
        raise NotImplementedError

    @np.errstate(over="ignore", invalid="ignore")  # `bounded` reports an overflow in words
    def _factors(self, X: Array) -> Array:
        p = factors(np.square(X).sum(axis=1), self.order or 0, self._coefficient())
        remedy = "Use a lower order, or fewer columns"
        guards.bounded(self, getattr(self, "scale", 1) * p**2, remedy)
        return p

    def _in_cube(self, X: Array) -> Array:
        largest = np.abs(X).max()
        if largest > 1 + ROUNDING:
            row, column = np.unravel_index(np.abs(X).argmax(), X.shape)
            raise ValueError(
                f"{self!r} needs inputs in [-1, 1], but column {column} holds "
                f"{X[row, column]:.10g}. Use Scaled(model, range=(-1, 1), clip=True): it scales "
                "each column, and clips later rows that fall outside the training range."
            )
        return X if largest <= 1 else np.clip(X, -1, 1)


@dataclass(frozen=True)
class Chebyshev(Series):
    """The two kernels of the paper's section 2.1.

        kind=1:  k(x, z) = sum of T_n(x)'T_n(z), divided by sqrt(d + margin - x'z)
        kind=2:  k(x, z) = sum of U_n(x)'U_n(z), times      sqrt(d + margin - x'z)

    The margin is ours. The paper has none, so its first kind is infinite at the
    cube's corners. The first kind is positive semi-definite. The second is not, so
    it is for the twin models: SVR refuses its indefinite matrices.

    Left out, the order is 3 on one column, and lower where many columns would overfit.
    """

    kind: int = 1
    margin: float = MARGIN

    def __post_init__(self) -> None:
        super().__post_init__()
        if not checks.is_real(self.kind) or self.kind not in (1, 2):
            raise ValueError(f"kind must be 1 or 2, not {self.kind!r}.")
        guards.store(
            self, kind=int(self.kind), margin=checks.number("margin", self.margin, least=0)
        )

    def _coefficient(self) -> float:
        return self.kind  # T_1 = x and U_1 = 2x

    def _weight(self, A: Array, B: Array, xz: Array) -> Array:
        # These are the weights of (7) and (8), with 1 - x^2 read as d - x'z.
        if self.kind == 1:
            return _over_root(1.0, self, A.shape[1], xz)
        return np.sqrt(A.shape[1] + self.margin - xz)


@dataclass(frozen=True)
class ModifiedChebyshev(Series):
    """k(x, z) = sum of T_n(x)'T_n(z), times exp(-|x - z|^2 / width^2).

    This formula is our reading. The paper says only that the modified kernel has an
    exponential for its weight. Positive semi-definite. The width is as in `Gaussian`.
    """

    width: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        guards.store(self, width=guards.widths("width", self.width))

    def for_data(self, X: ArrayLike) -> ModifiedChebyshev:
        """This kernel, with the order and the widths chosen for X if they were left out."""
        kernel = super().for_data(X)
        if self.width is not None:
            return kernel
        return replace(kernel, width=Gaussian().for_data(X).width)

    def _coefficient(self) -> float:
        return 1

    def _weight(self, A: Array, B: Array, xz: Array) -> Array:
        return Gaussian(self.width).matrix(A, B)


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

    def __post_init__(self) -> None:
        super().__post_init__()
        guards.store(
            self,
            a=checks.number("a", self.a),
            margin=checks.number("margin", self.margin, least=0),
            scale=checks.positive("scale", self.scale),
        )

    def _coefficient(self) -> float:
        return self.a

    def _weight(self, A: Array, B: Array, xz: Array) -> Array:
        # The first kind's weight, whatever a is: it keeps the kernel semi-definite.
        return _over_root(self.scale, self, A.shape[1], xz)


def _over_root(scale: float, kernel: Chebyshev | UnifiedChebyshev, d: int, xz: Array) -> Array:
    """scale / sqrt(d + margin - x'z). In the cube x'z is at most d, so the root is real."""
    root = np.sqrt(d + kernel.margin - xz)
    if kernel.margin < ROUNDING and not root.all():
        raise ValueError(
            f"{kernel!r} is infinite where x = z is a corner of the cube, as it is in these "
            f"rows. Give it a larger margin, such as the default {MARGIN}."
        )
    return np.divide(scale, root, out=root)
