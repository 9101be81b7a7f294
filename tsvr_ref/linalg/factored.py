"""The matrices of `equations.Matrices` under the same names, computed fast and stably.

The intercept has no penalty, so a ridge regression splits in two: fit w to the centred
columns Ac of A, and then choose b so that the fit passes through the means. `whiten` finds
one pair W and Z = Ac W with

    (Ac'Ac + ridge I)^-1 = W W',    and so    H = Z Z' + e e'/n.

Every product that the equations need is then a product with W or Z. Nothing large is
inverted twice, and if A has few columns, no n x n matrix is formed.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg.implicit import Implicit
from tsvr_ref.linalg.operators import Array, gram
from tsvr_ref.linalg.whiten import centre, whiten


class Factored:
    """G, M, N and H for the (n, p) array A, as `Implicit` matrices that support `@`.

    They are fixed when the object is made. To edit one, use `equations.Matrices`.
    """

    def __init__(self, A: Array, ridge: float = 1.0) -> None:
        A = np.asarray(A, float)
        n, p = A.shape
        centred, mean = centre(A)
        Z, W, basis = whiten(centred, ridge, mean)
        self.A, self.ridge, self.e, self.W = A, ridge, np.ones(n), W
        self.mean, self.deviation = mean, np.sqrt(np.einsum("ij,ij->j", centred, centred) / n)
        # Whether some combination of the columns is lost in rounding, in spite of the ridge.
        self.singular = W.shape[1] < (p if basis is None else basis.shape[1])
        del centred

        # With e / sqrt(n) as one more column, H is the product of one factor and its transpose.
        # Z's columns have mean zero but for rounding, which is removed on the way.
        factor = np.empty((n, Z.shape[1] + 1), order="F")
        Z = np.subtract(Z, self.e @ Z / n, out=factor[:, :-1])
        factor[:, -1] = n**-0.5
        hat = gram(factor)
        self.leverage = hat.diagonal

        # Each function below takes one vector, or a 2-D array with a vector in each row.
        # None refers to `self`, so that the large arrays are freed as soon as `self` is.
        def G(u: Array) -> Array:
            return u[..., :-1] @ A.T + u[..., -1:]

        def Gt(t: Array) -> Array:
            return _stack(t @ A, t.sum(axis=-1))

        def M(u: Array) -> Array:
            return u * penalties

        def H(t: Array) -> Array:
            return (hat @ t.T).T

        def N_inv_Gt(t: Array) -> Array:
            level = t.sum(axis=-1) / n
            w = (t - level[..., None]) @ Z @ W.T
            return _stack(w, level - w @ mean)

        def G_N_inv(v: Array) -> Array:
            return (v[..., :-1] - v[..., -1:] * mean) @ W @ Z.T + v[..., -1:] / n

        def shrink(w: Array) -> Array:
            """ridge (Ac'Ac + ridge I)^-1 w. It leaves alone what is outside A's row space."""
            inside = ridge * (w @ W) @ W.T
            return inside if basis is None else inside + (w - w @ basis @ basis.T)

        def N_inv_M(u: Array) -> Array:
            w = shrink(u[..., :-1])
            return _stack(w, -w @ mean)

        def M_N_inv(v: Array) -> Array:
            return _stack(shrink(v[..., :-1] - v[..., -1:] * mean), 0 * v[..., -1])

        penalties = ridge * (np.arange(p + 1) < p)
        self.I = Implicit((n, n), np.copy, np.copy)
        self.G = Implicit((n, p + 1), G, Gt)
        self.M = Implicit((p + 1, p + 1), M, M)
        self.N_inv_Gt = Implicit((p + 1, n), N_inv_Gt, G_N_inv)
        self.N_inv_M = Implicit((p + 1, p + 1), N_inv_M, M_N_inv)
        self.H = Implicit((n, n), H, H, operator=hat)

    @property
    def N(self) -> Implicit:
        """G'G + M. No fit needs it."""
        return self.G.T @ self.G + self.M


def _stack(w: Array, b: Array) -> Array:
    """u = [w; b]."""
    return np.concatenate([w, b[..., None]], axis=-1)
