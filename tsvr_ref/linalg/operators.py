"""A positive semi-definite matrix Q, held whole or as a factor.

The solvers ask little of Q: its diagonal, products with it, and solutions of
"a block of Q plus mu I". Both classes answer those, so each solver is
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

BLOCK = 4096  # the most terms that are added up in one go


class Dense:
    """A symmetric (n, n) matrix, held whole."""

    def __init__(self, matrix: Array) -> None:
        # Rows are quick to gather only if each is contiguous, and Q is its own transpose.
        self.matrix = matrix.T if matrix.flags.f_contiguous else matrix
        self.diagonal: Array = matrix.diagonal()
        self.largest = max(self.diagonal.item(self.diagonal.argmax()), 0.0)  # of all Q's entries

    def __matmul__(self, x: Array) -> Array:
        return self.matrix.dot(x)

    def toarray(self) -> Array:
        """Q as an (n, n) array."""
        return self.matrix

    def solve(self, rows: Indices, mu: float, rhs: Array) -> Array:
        """Solve (Q[rows, rows] + mu I) d = rhs, for mu > 0."""
        return _solve_shifted(self.matrix.take(rows, 0).take(rows, 1), mu, rhs)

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
        Z = self.Z
        if len(Z) <= BLOCK:
            return Z.dot(Z.T.dot(x))
        # In one long sum of tied values, the rounding errors all lean the same way.
        return Z.dot(sum(Z[i : i + BLOCK].T @ x[i : i + BLOCK] for i in range(0, len(Z), BLOCK)))

    def toarray(self) -> Array:
        """Q as an (n, n) array."""
        return self.Z @ self.Z.T

    def solve(self, rows: Indices, mu: float, rhs: Array) -> Array:
        """Solve (Q[rows, rows] + mu I) d = rhs, for mu > 0."""
        Z = self.Z[rows]
        if len(rows) <= Z.shape[1]:
            return _solve_shifted(Z.dot(Z.T), mu, rhs)
        if mu > 1e-6 * self.diagonal[rows].sum():
            # Woodbury's identity leaves a system of order r, however many rows there are.
            return (rhs - Z.dot(_solve_shifted(Z.T.dot(Z), mu, Z.T.dot(rhs)))) / mu
        # Dividing by so tiny a mu would magnify that subtraction's rounding error. So split
        # rhs into its parts inside and outside the span of Z = U R, and solve for each.
        U, R = np.linalg.qr(Z)
        inside = U.T @ rhs
        outside = rhs - U @ inside
        outside -= U @ (U.T @ outside)  # a second pass removes what rounding left inside
        return U @ _solve_shifted(R @ R.T, mu, inside) + outside / mu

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


def _solve_shifted(system: Array, mu: float, rhs: Array) -> Array:
    """Add mu to the system's diagonal, in place, and solve."""
    system.flat[:: len(system) + 1] += mu
    return np.asarray(np.linalg.solve(system, rhs), float)
