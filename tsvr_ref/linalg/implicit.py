"""A matrix that is known only by its products with vectors.

It lets a formula such as `g1 @ (H - I)` run as it is written when H has a million rows.
Sums, multiples and products of such matrices only remember what to do; the arithmetic
happens when one of them meets an array.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tsvr_ref.linalg.operators import Array, Operator

Product = Callable[[Array], Array]  # maps one vector, or each row of a 2-D array

MOST_ENTRIES = 200_000_000  # of a matrix that is written out


class Implicit:
    """The matrix `factor` times B, where times(x) is B x and transposed(v) is B'v.

    `@` follows NumPy, with one addition: an array with three axes is taken as a table of
    vectors, which lie along its last axis. A search uses that to fit many values of c at once.
    """

    __array_priority__ = 1  # so that NumPy leaves `array @ matrix` to __rmatmul__

    def __init__(
        self,
        shape: tuple[int, int],
        times: Product,
        transposed: Product,
        factor: float = 1.0,
        operator: Operator | None = None,  # B in a form that the solvers take, if there is one
    ) -> None:
        self.shape, self.times, self.transposed = shape, times, transposed
        self.factor, self.operator = factor, operator

    @property
    def T(self) -> Implicit:
        """The transpose."""
        return Implicit((self.shape[1], self.shape[0]), self.transposed, self.times, self.factor)

    @property
    def stored(self) -> Operator | Array:
        """This matrix in a form that the solvers take."""
        return np.asarray(self) if self.operator is None or self.factor != 1 else self.operator

    def __matmul__(self, x: Any) -> Any:
        if isinstance(x, Implicit):
            shape = self.shape[0], x.shape[1]
            return Implicit(shape, lambda v: v @ x.T @ self.T, lambda v: v @ self @ x)
        x = np.asarray(x)
        return self._apply(self.times, x.T).T if x.ndim == 2 else self._apply(self.times, x)

    def __rmatmul__(self, v: Array) -> Array:
        return self._apply(self.transposed, np.asarray(v))

    def _apply(self, product: Product, x: Array) -> Array:
        if x.ndim > 2:
            return self._apply(product, x.reshape(-1, x.shape[-1])).reshape(*x.shape[:-1], -1)
        return product(x) if self.factor == 1 else self.factor * product(x)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Implicit):
            return np.asarray(self) + other
        return Implicit(
            self.shape, lambda x: x @ self.T + x @ other.T, lambda v: v @ self + v @ other
        )

    def __mul__(self, k: Any) -> Any:
        if isinstance(k, np.ndarray):
            return np.asarray(self) * k
        return Implicit(self.shape, self.times, self.transposed, k * self.factor, self.operator)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Implicit:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, k: Any) -> Any:
        return self * (1 / k)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        """Write the matrix out, for `np.asarray`."""
        rows, columns = self.shape
        if rows * columns > MOST_ENTRIES:
            raise ValueError(
                f"This {rows:,} x {columns:,} matrix is too large to write out: the limit is "
                f"{MOST_ENTRIES:,} entries. Use only its products with vectors, or fewer rows."
            )
        return np.eye(rows) @ self if rows < columns else self @ np.eye(columns)
