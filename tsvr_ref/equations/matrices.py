"""The matrices that the paper builds from the training inputs.

The equations take them as `m`, and use only the names below. `Matrices` builds each one
plainly, which is right for reading and for small problems. `tsvr_ref.linalg.Factored`
offers the same names but saves time, memory and digits, so the estimators use that.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tsvr_ref.linalg import Array, Factored


class Matrices:
    """G, M, N and H for the (n, p) array A, which has a row for each training point.

    With a kernel, pass the kernel matrix K(A, A') as A; then p = n. `ridge` is the weight of
    the penalty on w. The paper's novel TSVR has ridge = 1, and Peng's TSVR has ridge = 0.

    N and the matrices after it are computed each time they are used. So you can change
    `m.M` or `m.G`, train again, and see the fit change. (It then no longer solves (12),
    whose code reads `m.A` and `m.ridge`.)
    """

    def __init__(self, A: ArrayLike, ridge: float = 1.0) -> None:
        self.A, self.ridge = np.asarray(A, float), ridge
        n, p = self.A.shape
        self.e = np.ones(n)
        self.I = np.eye(n)  # the paper's I3
        # G = [A e]. With u = [w; b], the product G u is A w + e b.
        self.G: Array = np.column_stack([self.A, self.e])
        # M = [I2 0; 0 0]. Then u'M u is ridge |w|^2: the intercept b has no penalty.
        self.M: Array = np.diag([ridge] * p + [0.0])

    @property
    def N(self) -> Array:
        """G'G + M, the matrix of ridge regression's normal equations."""
        return self.G.T @ self.G + self.M

    @property
    def N_inv_Gt(self) -> NDArray[Any]:
        """N^-1 G'. Times a vector of targets, it gives the u of their ridge regression."""
        return np.linalg.solve(self.N, self.G.T)

    @property
    def N_inv_M(self) -> NDArray[Any]:
        """N^-1 M, through which the down-bound's weights reach the up-bound."""
        return np.linalg.solve(self.N, self.M)

    @property
    def H(self) -> Array:
        """G N^-1 G', the hat matrix. Times a vector of targets, it gives their fitted values.

        The paper writes this product out each time. Its own H, in (10) and (11), is our G.
        """
        return self.G @ self.N_inv_Gt


AnyMatrices = Matrices | Factored
