"""The inputs on which notebook 9's exercises are checked."""

import numpy as np


def exercise_1(conjugate, rng):
    """At the best xi, the slope of the cost equals alpha."""
    alpha = rng.uniform(0.2, 4, rng.randint(3, 8))
    return conjugate(alpha, rng.uniform(1.5, 5), rng.uniform(1.3, 4))


def exercise_2(weighted_hinge, rng):
    """Write each row's conjugate, subtract their sum from D, and then negate the whole."""
    n = rng.randint(8, 14)
    G = np.column_stack([rng.normal(size=(n, 2)), np.ones(n)])
    return weighted_hinge(G @ np.linalg.pinv(G), 4 * rng.normal(size=n), rng.uniform(0.2, 5, n))
