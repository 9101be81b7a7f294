"""The inputs on which notebook 0's exercises are checked."""

import numpy as np

from tsvr_ref.lab import require


def problem(rng):
    """Inputs and targets, of a random size."""
    n, d = rng.randint(10, 16), rng.randint(2, 5)
    return rng.normal(size=(n, d)), 2 * rng.normal(size=n)


def exercise_1(primal_cost, rng):
    """Find the residuals first. How long is each point's red bar?"""
    A, Y = problem(rng)
    c, epsilon = rng.uniform(0.2, 5), rng.uniform(0.4, 0.9)
    return primal_cost(A, Y, c, epsilon, rng.normal(size=A.shape[1]), rng.normal())


def exercise_2(dual_value, rng):
    """D has three terms: one quadratic, one linear, and one with a kink."""
    A, Y = problem(rng)
    a = rng.normal(size=len(Y))
    return dual_value(A @ A.T, Y, rng.uniform(0.2, 0.9), a - a.mean())


def exercise_3(three_features, rng):
    """Expand the square. Then split each term into a factor in x and the same factor in z."""
    x = rng.normal(size=rng.randint(5, 9))
    features = np.asarray(three_features(x, rng.uniform(1.5, 4)))
    require(features.shape == (len(x), 3), "Return a row for each entry of x, and three columns.")
    return features @ features.T  # so that any right features pass
