"""The inputs on which notebook 3's exercises are checked."""

import numpy as np

from tsvr_ref import NovelTSVR


def problem(rng):
    """G, M, the raised targets g2, and some line u1, of a random size."""
    n, d = rng.randint(8, 14), rng.randint(1, 4)
    G = np.column_stack([rng.normal(size=(n, d)), np.ones(n)])
    return G, np.diag([1.0] * d + [0.0]), 2 * rng.normal(size=n), rng.normal(size=d + 1)


def exercise_1(linear_term, rng):
    """Three terms of (26) are linear in gamma. Write each as a vector times gamma."""
    return linear_term(*problem(rng))


def exercise_2(upper, rng):
    """Follow the three panels of step 6 from left to right, and then go back."""
    G, _, g2, u1 = problem(rng)

    def lower(targets, c):
        return NovelTSVR(c1=c, epsilon1=0).fit(G[:, :-1], targets).down_.u

    return upper(lower, G, g2, rng.uniform(0.2, 3), u1)


def exercise_3(weighted_upper, rng):
    """Write the weighted penalty with a matrix, as step 1 did. What depends on that matrix?"""
    G, M, g2, u1 = problem(rng)
    return weighted_upper(G, M, g2, rng.uniform(0.2, 3), u1, 10 ** rng.uniform(-1, 2))
