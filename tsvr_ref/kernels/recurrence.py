"""The one recurrence behind every Chebyshev kernel.

    P_0 = 1,    P_1 = a x,    P_(n+1) = 2 x P_n - P_(n-1).

a = 1 gives the first kind T_n, and a = 2 the second kind U_n. Any other a gives
P_n = (2 - a) T_n + (a - 1) U_n. That family is our reconstruction of the paper's
"unified Chebyshev polynomials", whose formula is not in the pages that we have.

For a vector x we read x times a vector as an inner product. Even orders are then
numbers, and odd orders are multiples of x:

    T_2 = 2 x'x - 1,        T_3 = (4 x'x - 3) x.

Either way P_n is given by one number p_n, which depends on x only through x'x.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.kernels import guards
from tsvr_ref.linalg import Array

NARROW = 24  # the most entries of odd orders that it pays to write out
BLOCK_ENTRIES = 2**15


def factors(squares: Array, order: int, a: float) -> Array:
    """p_0 to p_order along a new first axis, from x'x. P_n is p_n, or p_n x for odd n."""
    p = np.empty((order + 1, *squares.shape))
    p[0], p[1:2] = 1, a
    twice = 2 * squares
    for n in range(1, order):
        # 2 x P_n is 2 p_n x'x for an odd n, and the multiple 2 p_n of x for an even one.
        p[n + 1] = (twice if n % 2 else 2) * p[n] - p[n - 1]
    return p


@np.errstate(over="ignore", invalid="ignore")  # reported below, in words
def polynomials(x: ArrayLike, order: int, a: float = 1.0) -> Array:
    """P_0 to P_order at the numbers x, along a new first axis: T for a = 1, U for a = 2."""
    points = checks.array("x", x)
    p = factors(points**2, guards.order("order", order), checks.number("a", a))
    p[1::2] *= points
    return guards.bounded("A polynomial", p, "Keep x in [-1, 1], or use a lower order")


def series(A: Array, B: Array, p: Array, q: Array) -> Array:
    """The sum over n of P_n(x)'P_n(z) for the rows x of A and z of B, with factors p and q."""
    if len(p) // 2 * A.shape[1] <= NARROW:
        # Write each row's polynomials side by side, and the sum is one inner product.
        return _side_by_side(A, p).T @ _side_by_side(B, q)

    # An even order adds p_n q_n and an odd one p_n q_n x'z. So x'z can be shared,
    # and the orders cost two thin products, however many columns x has.
    S, columns = np.empty((len(A), len(B))), B.T.copy()
    for rows, work in blocks(S):
        part = np.matmul(A[rows], columns, out=S[rows])
        part *= np.matmul(p[1::2, rows].T, q[1::2], out=work)
        part += np.matmul(p[::2, rows].T, q[::2], out=work)
    return S


def blocks(K: Array) -> Iterator[tuple[slice, Array]]:
    """K's rows, a few at a time so that they stay in the cache, with work space to match."""
    # Work space near K's own size would come fresh from the system each time, which is slow.
    entries = min(max(K.size // 4, BLOCK_ENTRIES // 4), BLOCK_ENTRIES)
    size = min(max(entries // K.shape[1], 16), len(K))
    work = np.empty((size, K.shape[1]))
    for start in range(0, len(K), size):
        yield slice(start, start + size), work[: len(K) - start]


def _side_by_side(X: Array, p: Array) -> Array:
    """A column for each row x of X: its even orders, then the entries of its odd ones."""
    return np.concatenate([p[::2], (p[1::2, None] * X.T).reshape(-1, len(X))])
