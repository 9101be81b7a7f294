"""The kernels that the Chebyshev paper's introduction lists beside the Gaussian."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels import guards
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.gaussian import Gaussian
from tsvr_ref.linalg import Array


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, z) = ((x'z + 1) / beta)^degree. Positive semi-definite."""

    degree: int = 3
    beta: float = 1.0

    def __post_init__(self) -> None:
        degree = guards.order("degree", self.degree, least=1)
        guards.store(self, degree=degree, beta=checks.positive("beta", self.beta))

    @np.errstate(over="ignore")  # reported below, in words
    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        base = A @ B.T
        base += 1
        base /= self.beta
        # Square and multiply, by the degree's binary digits: `**` is many times slower.
        K = base.copy()
        for digit in f"{self.degree:b}"[1:]:
            K *= K
            if digit == "1":
                K *= base
        return guards.bounded(self, K, "Use Scaled(model), a lower degree or a larger beta")


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """k(x, z) = tanh(a x'z + r).

    Its matrices are seldom positive semi-definite. The twin models accept them all
    the same, and SVR refuses those that are not.
    """

    a: float = 1.0
    r: float = 0.0

    def __post_init__(self) -> None:
        guards.store(self, a=checks.number("a", self.a), r=checks.number("r", self.r))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        K = A @ B.T
        K *= self.a
        K += self.r
        return np.tanh(K, out=K)


@dataclass(frozen=True)
class Wavelet(Kernel):
    """k(x, z) = the product over columns j of cos(1.75 u_j) exp(-u_j^2 / 2), u = (x - z) / a.

    A Gaussian that dips below zero on either side. Positive semi-definite.
    """

    a: float = 1.0

    def __post_init__(self) -> None:
        guards.store(self, a=checks.positive("a", self.a))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        K = np.sqrt(Gaussian(self.a).matrix(A, B))  # all the exponentials at once
        for x, z in zip(A.T, B.T, strict=True):
            K *= _cosines(x, z, 1.75 / self.a)
        return K


def _cosines(x: Array, z: Array, frequency: float) -> Array:
    """cos(frequency (x_i - z_j)) for every i and j."""
    s, t = frequency * (x - z[0]), frequency * (z - z[0])
    if np.abs(t).max() > 1e3:  # the angles have lost digits that their differences keep
        return np.cos(frequency * np.subtract.outer(x, z))
    # cos(s - t) = cos s cos t + sin s sin t: a cosine per row, not per pair of rows.
    return np.array([np.cos(s), np.sin(s)]).T @ np.array([np.cos(t), np.sin(t)])
