"""The inputs on which notebook 2's exercises are checked."""

import numpy as np


def exercise_1(dual_corrected, rng):
    """Start from dual_as_printed, and change one sign."""
    n = rng.randint(4, 10)
    G = np.column_stack([rng.normal(size=n), np.ones(n)])
    H = G @ np.linalg.solve(G.T @ G + np.diag([1, 0]), G.T)
    return dual_corrected(3 * rng.rand(n), H, 2 * rng.normal(size=n))


def exercise_2(gap, rng):
    """At the line (23), D equals L1. What does (14) say of P - L1?"""
    n, c1 = rng.randint(5, 12), rng.uniform(0.2, 5)
    return gap(c1 * rng.rand(n), 2 * rng.normal(size=n), c1)


def exercise_3(constant_dual, rng):
    """Follow steps 3 to 6, with G = e, M = 0, and no slack."""
    n = rng.randint(3, 12)
    return constant_dual(3 * rng.rand(n), rng.normal(1, 2, n))
