"""The matrices that the paper builds from the inputs, and what they mean.

    A                  (n, p)      a row of features per training point
    G = [A e]          (n, p+1)    so that G u = A w + e b, for u = [w; b]
    M = diag(ridge I, 0)           penalises w but not b; the paper's ridge is 1
    N = G'G + M        (p+1, p+1)  the normal matrix of ridge regression
    N^-1 G'            (p+1, n)    turns targets into their ridge fit u
    H = G N^-1 G'      (n, n)      turns targets into that fit's values: the hat matrix

With a kernel, A is K(A, A') and nothing else changes, which is why sections 3.1
and 3.2 share all of their code. (The paper has no name for our H. The matrix
that it calls H in section 2 is the kernel's G.)
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tsvr_ref.linalg import Array, Operator, centre, gram, whiten


class Design:
    """G, M, N and H for the features A, factored once and used by both bounds."""

    def __init__(self, A: Array, ridge: float = 1.0) -> None:
        self.A, self.ridge = A, ridge
        # The intercept is free, so a ridge fit splits in two: fit w to the centred
        # columns Ac, then choose b to pass through the means. `whiten` gives
        #   (Ac'Ac + ridge I)^-1 Ac' = W Z',   with Z = Ac W.
        centred, self.mean = centre(A)
        self.Z, self.W = whiten(centred, ridge, self.mean)

    @cached_property
    def H(self) -> Operator:
        """G N^-1 G'. Symmetric, with eigenvalues in [0, 1]; use it as `H @ t`."""
        # H = Z Z' + e e'/n: the fit of the centred columns, plus the mean. When A
        # has few columns, `gram` keeps the narrow factor and forms no n x n matrix.
        n = len(self.A)
        return gram(np.vstack([self.Z.T, np.full(n, n**-0.5)]).T)

    def values(self, u: Array) -> Array:
        """G u = A w + e b: a function's values at the training points."""
        return self.A.dot(u[:-1]) + u[-1]

    def penalty(self, u: Array) -> float:
        """u'M u = ridge |w|^2."""
        return self.ridge * float(u[:-1] @ u[:-1])

    def ridge_fit(self, t: Array) -> Array:
        """N^-1 G' t: the u that minimises u'M u + |t - G u|^2. Also for columns of t."""
        level = t.sum(axis=0) / len(t)
        w = self.W @ (self.Z.T @ (t - level))
        return np.concatenate([w, [level - self.mean @ w]])

    def ridge_residual(self, t: Array) -> Array:
        """(I - H) t: what the ridge fit leaves of t."""
        # A constant is fitted exactly, H e = e. So removing t's mean changes
        # nothing, except that targets far from zero keep their digits.
        t = t - t.sum() / len(t)
        return t - self.H @ t

    @property
    def G(self) -> Array:
        """[A e], written out. Fitting never forms G, M or N."""
        return np.column_stack([self.A, np.ones(len(self.A))])

    @property
    def M(self) -> Array:
        """diag(ridge I, 0), written out."""
        return np.diag(np.append(np.full(self.A.shape[1], self.ridge), 0.0))

    @property
    def N(self) -> Array:
        """G'G + M, written out."""
        return self.G.T @ self.G + self.M
