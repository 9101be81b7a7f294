"""The Gaussian kernel of the paper's section 4.2."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.kernels import guards, spread
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.linalg import Array


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, z) = exp(-|x - z|^2 / width^2).

    The paper calls the width gamma. scikit-learn's `gamma` is 1 / width^2.

    Parameters
    ----------
    width : a number, a number for each column, or None
        Column j of x - z is divided by its own width, and an infinite one ignores the column.
        Left out, each is sqrt(d) times that column's standard deviation in the training
        inputs, or in B when the kernel is called directly as k(A, B).
    """

    width: ArrayLike | None = None

    def __post_init__(self) -> None:
        guards.store(self, width=guards.widths("width", self.width))

    def for_data(self, X: ArrayLike) -> Gaussian:
        """This kernel, with widths from the spread of X's columns if they were left out."""
        if self.width is not None:
            return self
        return replace(self, width=spread.widths(checks.matrix("X", X)))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        K = exponent(A, B, guards.per_column("width", self.for_data(B).width, B))
        return np.exp(K, out=K)


@np.errstate(over="ignore")  # an infinite distance is a similarity of zero
def exponent(A: Array, B: Array, widths: Array) -> Array:
    """-|x - z|^2 for the rows x of A and z of B, with each column measured in its own width."""
    # -|x - z|^2 = 2 x'z - |x|^2 - |z|^2 is one matrix product, if we append (-|x|^2, 1) to 2x
    # and (1, -|z|^2) to z. Far from the origin these terms are large and nearly cancel, which
    # loses digits. Distances do not depend on the origin, so we first move it to the data.
    origin = B.mean(axis=0)
    X, Z = (A - origin) / widths, (B - origin) / widths
    xx, zz = np.einsum("ij,ij->i", X, X), np.einsum("ij,ij->i", Z, Z)
    if A.shape[1] > 1 and zz.max() < 1e4 and xx.max() < 1e100:
        left = np.column_stack([2 * X, -xx, np.ones(len(X))])
        total = left @ np.vstack([Z.T, np.ones(len(Z)), -zz])
        if zz.max() > 8:
            # The cancellation still costs |z|^2 rounding errors. That shows where z is far from
            # the origin and x is near z, so those entries are computed again by subtracting.
            i, j = np.nonzero(total > np.log(8 / np.maximum(zz, 1e-9)))
            columns = zip(A.T, B.T, widths, strict=True)
            total[i, j] = -sum(((a[i] - b[j]) / width) ** 2 for a, b, width in columns)
        return total

    # One column, or rows over 100 widths from their mean: subtract column by column.
    total = _squares(A[:, 0], B[:, 0], widths[0])
    for a, b, width in zip(A.T[1:], B.T[1:], widths[1:], strict=True):
        total += _squares(a, b, width)
    return np.negative(total, out=total)


def _squares(a: Array, b: Array, width: float) -> Array:
    steps = np.subtract.outer(a, b)
    steps *= 1 / width
    return np.square(steps, out=steps)
