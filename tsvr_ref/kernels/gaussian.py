"""The Gaussian kernel of the paper's section 4.2."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.linalg import Array


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(x, z) = exp(-|x - z|^2 / width^2).

    The paper calls the width gamma. scikit-learn's `gamma` is 1 / width^2.
    """

    width: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", checks.positive("width", self.width))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        exponent = self._exponent(A, B)
        return np.exp(exponent, out=exponent)

    @np.errstate(over="ignore")  # an infinite distance is a similarity of zero
    def _exponent(self, A: Array, B: Array) -> Array:
        # -|x - z|^2 = 2 x'z - |x|^2 - |z|^2 is one matrix product, once x and z have
        # two more entries each. Its terms cancel, so first move the origin to the data.
        origin = B.mean(axis=0)
        X, Z = (A - origin) / self.width, (B - origin) / self.width
        xx, zz = np.einsum("ij,ij->i", X, X), np.einsum("ij,ij->i", Z, Z)
        if zz.max() < 1e4 and xx.max() < 1e100:
            left = np.column_stack([2 * X, -xx, np.ones(len(X))])
            return left @ np.vstack([Z.T, np.ones(len(Z)), -zz])

        # The rows are so many widths apart that the cancellation would show.
        exponent = np.zeros((len(A), len(B)))
        for a, b in zip(A.T, B.T, strict=True):
            exponent -= np.square(np.subtract.outer(a, b) / self.width)
        return exponent
