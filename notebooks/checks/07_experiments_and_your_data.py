"""The inputs on which notebook 7's exercises are checked."""

import numpy as np

from tsvr_ref import NovelTSVR


def exercise_1(average_ranks, rng):
    """Within one row, how does a model's rank follow from the errors that are smaller?"""
    return average_ranks(rng.rand(rng.randint(6, 10), rng.randint(3, 6)))


def exercise_2(nested_rmse, rng):
    """Loop over the splits. Which rows may the search see, and which are left to test it?"""
    n = rng.randint(20, 26)
    X, y, rows = rng.rand(n, 2), rng.normal(size=n), rng.permutation(n)
    splits = [(np.setdiff1d(rows, test), test) for test in np.array_split(rows, rng.randint(2, 4))]
    grid = {"epsilon1": np.linspace(0, 4, 401)}  # so fine that any other rows give another winner
    return nested_rmse(NovelTSVR(epsilon2=2.0), grid, X, y, splits)


exercise_2.trials = 2


def exercise_3(paired, rng):
    """Subtract first. See what the argument `ddof` of np.std does."""
    return paired(*rng.uniform(5, 15, (2, rng.randint(3, 11))))
