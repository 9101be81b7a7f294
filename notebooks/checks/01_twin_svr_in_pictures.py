"""The inputs on which notebook 1's exercises are checked."""

import numpy as np


def problem(rng):
    """A matrix G = [A e] and targets, of a random size."""
    n, d = rng.randint(8, 14), rng.randint(1, 4)
    return np.column_stack([rng.normal(size=(n, d)), np.ones(n)]), 2 * rng.normal(size=n)


def exercise_1(up_cost, rng):
    """Start from down_cost. On which side of a target is an up-bound fined?"""
    G, g2 = problem(rng)
    return up_cost(G, g2, rng.uniform(0.2, 5), rng.normal(size=G.shape[1]))


def exercise_2(rise, rng):
    """Find the change in b1, then the change in b2, and then use (1)."""
    return rise(rng.uniform(0.1, 2), rng.uniform(0.1, 2))


def exercise_3(fit_up, rng):
    """Negate (5), and read off the vector that multiplies beta."""
    return fit_up(*problem(rng), rng.uniform(0.2, 3))
