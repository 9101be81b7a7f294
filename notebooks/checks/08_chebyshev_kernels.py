"""The inputs on which notebook 8's exercises are checked."""

import numpy as np


def exercise_1(chebyshev, rng):
    """Keep the last two polynomials. How many steps lead from P_1 to P_n?"""
    x, a = rng.uniform(-1, 1, rng.randint(3, 9)), rng.uniform(0.2, 3)
    return [chebyshev(x.copy(), n, a) for n in (1, 2, rng.randint(3, 10))]


def exercise_2(first_kind, rng):
    """Write out T_0 to T_3 for x and for z. Which of them are numbers, and which are vectors?"""
    return first_kind(*rng.uniform(-1, 1, (2, rng.randint(2, 7))))


def exercise_3(leave_one_out, rng):
    """Subtract both sides from Y_i, and collect the terms that hold the error."""
    n = rng.randint(6, 12)
    G = np.column_stack([rng.normal(size=(n, 2)), np.ones(n)])
    H = G @ np.linalg.solve(G.T @ G + np.diag([1, 1, 0]), G.T)
    return leave_one_out(H, 2 * rng.normal(size=n))
