"""Find a narrow basis for the rows of a matrix, if there is one.

The matrix of a smooth kernel on 2,000 points may have rank 200 to ten digits.
Ridge weights are a combination of the rows, so they can be sought in a basis
of that size: O(n^2 r) work in place of O(n^3).
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg.operators import Array

BLOCK = 32  # rows added to the basis at a time


def row_space(A: Array, ridge: float) -> Array | None:
    """Orthonormal columns B with A = A B B' + E and E negligible, or None.

    Leaving out E moves the fitted values by about |E|^2 / ridge, and the
    optimality conditions by |E| / |A|. Both are held far below the certificate's
    tolerance. E's size is estimated from A itself, so A need not be semi-definite.
    """
    n, p = A.shape
    if ridge == 0 or p < 8 * BLOCK:
        return None
    if p > 2 * n:  # far more columns than rows: the rows themselves will do
        return np.linalg.qr(A.T)[0]
    if n > 2 * p:
        return None

    negligible = min(1e-6 * np.sqrt(ridge), 1e-10 * float(np.linalg.norm(A)))
    random = np.random.default_rng(0)
    basis = np.empty((p // 2, p))  # a wider one would save nothing
    previous = np.inf
    for r in range(0, len(basis) - BLOCK + 1, BLOCK):
        # Random mixtures of the rows, less what the basis holds already. Their mean
        # squared length estimates |E|^2, and they point where most is still missing.
        known = basis[:r]
        missed = random.standard_normal((BLOCK, n)) @ A
        missed -= missed @ known.T @ known
        size = float(np.linalg.norm(missed)) / np.sqrt(BLOCK)
        if size <= negligible:
            return known.T if r else None
        # Later blocks tend to gain less, so give up if even the last one's rate is too slow.
        blocks_left = (len(basis) - r) // BLOCK - 1
        if size * min(size / previous, 1.0) ** blocks_left > negligible:
            return None
        previous = size
        new = np.linalg.qr(missed.T)[0].T
        new -= new @ known.T @ known  # QR magnifies what rounding left of the basis
        # Make the new rows orthonormal again. If A's rank ran out within this block,
        # some may hold nothing new; the whole matrix is then factored instead.
        squares, directions = np.linalg.eigh(new @ new.T)
        if squares[0] < 1e-4:
            return None
        basis[r : r + BLOCK] = (directions / np.sqrt(squares)).T @ new
    return None
