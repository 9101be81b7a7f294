"""The kernels that the Chebyshev paper's introduction lists beside the Gaussian."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.kernels import guards, spread
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.kernels.gaussian import exponent
from tsvr_ref.linalg import Array


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, z) = ((x'z + 1) / beta)^degree. Positive semi-definite.

    It takes the inputs as they are. Unless they are near 1 in size, wrap the model in `Scaled`.
    """

    degree: int = 3
    beta: float = 1.0

    def __post_init__(self) -> None:
        degree = guards.order("degree", self.degree, least=1)
        guards.store(self, degree=degree, beta=checks.positive("beta", self.beta))

    @np.errstate(over="ignore")  # `bounded` reports an overflow in words
    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        base = A @ B.T
        base += 1
        base /= self.beta
        # Exponentiation by squaring: each binary digit of the degree squares K, and a 1 also
        # multiplies it by the base. NumPy's `**` is several times slower.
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

    Parameters
    ----------
    a, r : float
        On raw inputs x'z is large, and tanh is 1 for every pair of rows. So if `a` is left
        out, it becomes 1 and the inputs are standardised through the next two fields.
    origin, width : a number, or one for each column
        x and z are replaced by (x - origin) / width. Left out, they are 0 and 1 if `a` is
        given. Otherwise they are the training columns' means, and the widths of `Gaussian`.
    """

    a: float | None = None
    r: float = 0.0
    origin: ArrayLike | None = None
    width: ArrayLike | None = None

    def __post_init__(self) -> None:
        guards.store(
            self,
            a=None if self.a is None else checks.number("a", self.a),
            r=checks.number("r", self.r),
            origin=guards.coordinates("origin", self.origin),
            width=guards.widths("width", self.width),
        )

    def for_data(self, X: ArrayLike) -> Sigmoid:
        """This kernel, set to standardise the columns of X if `a` was left out."""
        if self.a is not None:
            return self
        inputs = checks.matrix("X", X)
        origin = inputs.mean(axis=0) if self.origin is None else self.origin
        return replace(self, a=1.0, origin=origin, width=self.width or spread.widths(inputs))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        kernel = self.for_data(B)
        origin = guards.per_column("origin", kernel.origin or 0.0, B)
        width = guards.per_column("width", kernel.width or 1.0, B)
        K = ((A - origin) / width) @ ((B - origin) / width).T
        K *= np.asarray(kernel.a)
        K += self.r
        return np.tanh(K, out=K)


@dataclass(frozen=True)
class Wavelet(Kernel):
    """k(x, z) = the product over columns j of cos(1.75 u_j) exp(-u_j^2 / 2), u = (x - z) / a.

    A Gaussian that dips below zero on either side. Positive semi-definite. `a` is a number,
    or one for each column. Left out, it is twice the widths that `Gaussian` would choose.
    """

    a: ArrayLike | None = None

    def __post_init__(self) -> None:
        guards.store(self, a=guards.widths("a", self.a))

    def for_data(self, X: ArrayLike) -> Wavelet:
        """This kernel, with `a` from the spread of X's columns if it was left out."""
        if self.a is not None:
            return self
        return replace(self, a=np.multiply(2, spread.widths(checks.matrix("X", X))))

    def matrix(self, A: Array, B: Array) -> Array:
        """The kernel's values for the rows of A against those of B."""
        widths = guards.per_column("a", self.for_data(B).a, B)
        K = np.exp(exponent(A, B, widths) / 2)  # the exponentials of all the columns at once
        for x, z, a in zip(A.T, B.T, widths, strict=True):
            K *= _cosines(x, z, 1.75 / a)
        return K


def _cosines(x: Array, z: Array, frequency: float) -> Array:
    """cos(frequency (x_i - z_j)) for every i and j."""
    s, t = frequency * (x - z[0]), frequency * (z - z[0])
    if np.abs(t).max() > 16:  # large angles lose digits, so subtract before multiplying
        return np.cos(frequency * np.subtract.outer(x, z))
    # cos(s - t) = cos s cos t + sin s sin t needs a cosine for each row, not for each pair.
    return np.array([np.cos(s), np.sin(s)]).T @ np.array([np.cos(t), np.sin(t)])
