"""Warm starts for many of `balanced.py`'s problems at once, which differ only in c and the kink.

The alternating direction method of multipliers (ADMM) keeps two copies of the unknown. The
copy x sees the quadratic and sum(x) = 0, the copy z sees the kink and the box, and u adds up
their disagreement, which draws them together. Each half is easy by itself. ADMM takes
thousands of iterations to converge, but after a hundred it has nearly every variable on the
right bound, and Newton's method then finishes in three or four rounds instead of ten.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tsvr_ref.linalg import Array, LowRank, Operator

ITERATIONS = 100
RELAXATION = 1.8  # overshooting each x, as SOR does, speeds the convergence
BATCH_ENTRIES = 500_000  # the most variables that are iterated together


def warm_starts(Q: Operator, q: Array, cs: Array, kinks: Array) -> Iterator[Array]:
    """A feasible point near the optimum, for each pair of c and kink.

    Q must have Q e = 0. SVR centres its K to make it so, which changes no objective value
    on the plane sum(x) = 0.
    """
    # With Q = V diag(values) V', one decomposition inverts Q + rho I for every rho.
    if isinstance(Q, LowRank):
        V, roots, _ = np.linalg.svd(Q.Z, full_matrices=False)
        values = roots**2
    else:
        values, V = np.linalg.eigh(Q.toarray())
    # rho weighs the disagreement. It is best near the size of a slope over that of a variable.
    rhos = np.maximum(0.3 * (q.std() or 1.0) / cs, 1e-10 * values.max())
    kept = values > 1e-4 * rhos.min()  # the rest are as good as zero beside rho
    values, V = values[kept], V[:, kept]

    size = max(BATCH_ENTRIES // len(q), 1)
    for first in range(0, len(cs), size):
        c, kink, rho = (a[first : first + size, None] for a in (cs, kinks, rhos))
        shrink, threshold, descent = values / (values + rho), kink / rho, (q.mean() - q) / rho
        z = u = np.zeros(descent.shape)  # a row for each problem
        for _ in range(ITERATIONS):
            # x minimises 1/2 x'Qx + q'x + rho/2 |x - z + u|^2 on the plane sum(x) = 0.
            v = descent + z - u
            x = v - ((v @ V) * shrink) @ V.T - v.mean(axis=1, keepdims=True)
            # z minimises kink sum|z| + rho/2 |w - z|^2 in the box: move w toward 0, and clip.
            w = z + RELAXATION * (x - z) + u
            z = (w - w.clip(-threshold, threshold)).clip(-c, c)
            u = w - z
        yield from map(_balanced, z, c[:, 0])


def _balanced(z: Array, c: float) -> Array:
    """Make the sum zero by shrinking the heavier sign, if possible without leaving a bound."""
    excess = z.sum()
    heavier = np.sign(z) == np.sign(excess)
    for movable in (heavier & (np.abs(z) < c), heavier):
        if abs(total := z[movable].sum()) > abs(excess):
            return np.where(movable, z * (1 - excess / total), z)
    return np.zeros(len(z))
