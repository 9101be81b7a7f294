"""A positive semi-definite matrix Q, held whole or as a factor.

The solvers ask little of Q: its diagonal, products with it, and solutions of
"a block of Q plus a diagonal". Both classes answer those, so each solver is
written once.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Tracker = tuple[Callable[[int], float], Callable[[int, float], None]]


class Dense:
    """A symmetric (n, n) matrix, held whole."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix
        self.diagonal: Array = matrix.diagonal()
        self.largest = max(float(self.diagonal.max()), 0.0)  # no entry of Q is larger

    def __matmul__(self, x: Array) -> Array:
        return self.matrix.dot(x)

    def toarray(self) -> Array:
        """Q as an (n, n) array."""
        return self.matrix

    def solve(self, rows: Indices, shift: float | Array, rhs: Array) -> Array:
        """Solve (Q[rows, rows] + diag(shift)) d = rhs, for a positive shift."""
        return _solve_shifted(self.matrix.take(rows, 0).take(rows, 1), shift, rhs)

    def track(self, x: Array) -> Tracker:
        """Follow Qx as x changes, with two functions.

        The first takes i and returns (Qx)[i]. The second, `move(i, s)`, updates the
        product after the caller has added s to x[i]; it does not touch x.
        """
        product = self @ x

        def move(i: int, step: float) -> None:
            np.add(product, step * self.matrix[i], out=product)

        return product.item, move


class LowRank:
    """Q = Z Z', held as its (n, r) factor Z. No method but `toarray` forms Q."""

    def __init__(self, Z: Array) -> None:
        self.Z = Z

    @cached_property
    def diagonal(self) -> Array:
        """The squared lengths of Z's rows."""
        return np.einsum("ij,ij->i", self.Z, self.Z)

    @cached_property
    def largest(self) -> float:
        """The largest entry of Q, which is on its diagonal."""
        return float(self.diagonal.max())

    def __matmul__(self, x: Array) -> Array:
        return self.Z.dot(self.Z.T.dot(x))

    def toarray(self) -> Array:
        """Q as an (n, n) array."""
        return self.Z @ self.Z.T

    def solve(self, rows: Indices, shift: float | Array, rhs: Array) -> Array:
        """Solve (Q[rows, rows] + diag(shift)) d = rhs, for a positive shift."""
        Z = self.Z[rows]
        if len(rows) <= Z.shape[1]:
            return _solve_shifted(Z @ Z.T, shift, rhs)
        # Scale the rows so that the shift becomes I. Woodbury's identity,
        #   (I + Z Z')^-1 = I - Z (I + Z'Z)^-1 Z',
        # then leaves a system of order r, however many rows there are.
        scale = np.reshape(shift, (-1, 1)) ** -0.5
        Z *= scale
        columns = scale * rhs.reshape(len(rows), -1)
        columns -= Z @ _solve_shifted(Z.T @ Z, 1.0, Z.T @ columns)
        return (scale * columns).reshape(rhs.shape)

    def track(self, x: Array) -> Tracker:
        """As `Dense.track`. It keeps Z'x, so that each call costs O(r)."""
        Z, inner = self.Z, self.Z.T @ x

        def move(i: int, step: float) -> None:
            np.add(inner, step * Z[i], out=inner)

        return lambda i: Z[i].dot(inner), move


Operator = Dense | LowRank


def gram(Z: Array) -> Operator:
    """Z Z' in the form that is cheaper to work with."""
    n, r = Z.shape
    return Dense(Z @ Z.T) if 3 * r > n else LowRank(Z)


def is_semidefinite(Q: Array) -> bool:
    """Whether Q is symmetric with no negative eigenvalue, but for rounding."""
    largest = float(np.abs(Q.diagonal()).max())
    if largest == 0:
        return not Q.any()
    work = Q - Q.T
    if work.max() > 1e-10 * largest:
        return False
    # A Cholesky factor exists only if every eigenvalue is positive, so lift them all a little.
    np.copyto(work, Q)
    work.flat[:: len(Q) + 1] += 1e-10 * largest
    try:
        np.linalg.cholesky(work.T)
    except np.linalg.LinAlgError:
        return False
    return True


def _solve_shifted(system: Array, shift: float | Array, rhs: Array) -> Array:
    """Add the shift to the system's diagonal, in place, and solve."""
    system.flat[:: len(system) + 1] += shift
    return np.linalg.solve(system, rhs).astype(float, copy=False)
