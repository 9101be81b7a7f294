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

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.kernels import guards
from tsvr_ref.linalg import Array


def factors(squares: Array, order: int, a: float) -> Array:
    """p_0 to p_order along a new first axis, from x'x. P_n is p_n, or p_n x for odd n."""
    p = np.empty((order + 1, *squares.shape))
    p[0], p[1:2] = 1, a
    twice = 2 * squares
    for n in range(1, order):
        # 2 x P_n is 2 p_n x'x for an odd n, and the multiple 2 p_n of x for an even one.
        p[n + 1] = (twice if n % 2 else 2) * p[n] - p[n - 1]
    return p


@np.errstate(over="ignore", invalid="ignore")  # `bounded` reports an overflow in words
def polynomials(x: ArrayLike, order: int, a: float = 1.0) -> Array:
    """P_0 to P_order at the numbers x, along a new first axis: T for a = 1, U for a = 2."""
    points = checks.array("x", x)
    p = factors(points**2, guards.order("order", order), checks.number("a", a))
    p[1::2] *= points
    return guards.bounded("A polynomial", p, "Keep x in [-1, 1], or use a lower order")
