"""Screening: a start for Q = Z Z', where Z has very many rows and few columns.

Take the dual of a plane fitted to 20,000 points. All but three or so of its variables end
at a bound, yet Newton's method takes some 20 steps, each over every variable, to find out
which. After screening it takes none.

With Q = Z Z', the gradient Z (Z'x) + q depends on x only through the few sums
Z'x, and a sample of the variables estimates sums well. A variable whose
estimated gradient is far from zero will end at a bound. So fix those, and solve
for the doubtful ones alone. This is only a start: the caller tests the result on
the whole problem, and takes more steps if it must.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg.operators import Array, LowRank
from tsvr_ref.qp.method import Method
from tsvr_ref.qp.problem import BoxQP

THINNING = 10  # the sample and the doubtful set each hold one variable in this many


def is_tall(problem: BoxQP) -> bool:
    """Whether Q = Z Z', where Z has so many more rows than columns that screening pays."""
    Q = problem.Q
    return isinstance(Q, LowRank) and len(Q.Z) >= max(4000, 200 * Q.Z.shape[1])


def screened_start(problem: BoxQP, method: Method) -> Array:
    """A point that is usually optimal, or else zero. `method` solves the smaller problems."""
    Q, q = problem.Q, problem.q
    assert isinstance(Q, LowRank)
    c = np.broadcast_to(problem.c, q.shape)

    # 1. Solve a sample, in which each variable stands for THINNING of them, and estimate
    #    the gradient from that. A sample that is still tall is screened in its turn.
    sample = LowRank(Q.Z[::THINNING] * np.sqrt(THINNING))
    x_sample = method.solve(BoxQP(sample, q[::THINNING].copy(), c[::THINNING].copy())).x
    g = Q.Z @ (np.sqrt(THINNING) * (x_sample @ sample.Z)) + q

    # 2. Fix each variable at the bound that g presses it to. The error in g[i] grows with
    #    the length of Z's row i, so judge g[i] against that. Take the cut-off with a stride
    #    that does not line up with the sample's, whose own g are often exactly 0.
    x = np.where(g < 0, c, 0.0)
    certainty = np.abs(g) / np.sqrt(Q.diagonal + 1e-3 * problem.curvature)
    doubtful = (certainty <= np.quantile(certainty[:: THINNING + 1], 1 / THINNING)) | np.isinf(x)

    # 3. Solve for the doubtful variables. Any that prove to be wrongly fixed join them.
    for _ in range(4):
        (rows,) = doubtful.nonzero()
        if len(rows) > len(q) / 2:  # ties, or a misleading sample
            break
        part = LowRank(Q.Z[rows])
        x[rows] = 0.0
        q_part = q[rows] + part.Z @ (x @ Q.Z)  # the fixed variables join the linear term
        x[rows] = method.solve(BoxQP(part, q_part, c[rows])).x
        g = problem.gradient(x)
        wrongly_fixed = np.where(g < 0, x < c, x > 0) & ~doubtful
        if not wrongly_fixed.any():
            return x
        doubtful |= wrongly_fixed
    return np.zeros(len(q))
