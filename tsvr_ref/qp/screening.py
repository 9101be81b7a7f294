"""A starting point for a problem with very many variables and a narrow factor.

With Q = Z Z', the gradient Z (Z'x) + q depends on x only through the few sums
Z'x, and a sample of the variables estimates sums well. A variable whose
estimated gradient is far from zero will end at a bound. So fix those, and solve
for the doubtful ones alone. This is only a start: the caller tests the result on
the whole problem, and takes more steps if it must.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import Array, LowRank
from tsvr_ref.qp.problem import BoxQP, Method

THINNING = 10  # the sample and the doubtful set each hold one variable in this many


def screened_start(problem: BoxQP, method: Method) -> Array:
    """A near-optimal x where screening pays, and else zero."""
    Q, q, c = problem.Q, problem.q, problem.c
    if not isinstance(Q, LowRank) or len(q) < max(4000, 200 * Q.Z.shape[1]):
        return np.zeros(len(q))

    # Each sampled variable stands for THINNING of them. This solve and the first one
    # below have no start, so they are screened in turn, until the problem is small.
    sample = LowRank(Q.Z[::THINNING] * np.sqrt(THINNING))
    x_sample = method.solve(BoxQP(sample, q[::THINNING].copy(), c)).x
    g = Q.Z @ (np.sqrt(THINNING) * (x_sample @ sample.Z)) + q  # an estimate

    # Fix each variable at the bound that g presses it to. g[i]'s error grows with the length
    # of Z's row i, so `sureness` is g[i] in units of that, floored for a row of zeros.
    # The cut-off comes from another thinning, as the sample's own g are often exactly 0.
    x = c * (g < 0)
    sureness = np.abs(g) / np.sqrt(Q.diagonal + 1e-3 * problem.curvature)
    doubtful = sureness <= np.quantile(sureness[:: THINNING + 1], 1 / THINNING)
    for attempt in range(4):
        (rows,) = doubtful.nonzero()
        if len(rows) > len(q) / 2:  # ties, or a misleading sample
            return x if attempt else np.zeros(len(q))
        part, warm = LowRank(Q.Z[rows]), x[rows]
        x[rows] = 0.0
        q_part = q[rows] + part.Z @ (x @ Q.Z)  # the fixed variables join the linear term
        x[rows] = method.solve(BoxQP(part, q_part, c), warm if attempt else None).x

        wrongly_fixed = (problem.downhill(x, problem.gradient(x)) > 0) & ~doubtful
        if not wrongly_fixed.any():
            break
        doubtful |= wrongly_fixed
    return x
