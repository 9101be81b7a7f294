"""Solutions to notebook 7. Paste a section over its stub."""

import numpy as np

from tsvr_ref import grid_search


# %% Exercise 1
def average_ranks(errors):
    """One number for each model. The lowest error in a row has rank 1."""
    # One argsort lists the models in order. A second gives each model's place in that list.
    return (errors.argsort(axis=1).argsort(axis=1) + 1).mean(axis=0)


# %% Exercise 2
def nested_rmse(model, grid, X, y, splits):
    """One RMSE for each (train, test) pair of row numbers in `splits`."""
    rmse = []
    for train, test in splits:
        best = grid_search(model, grid, X[train], y[train]).best_model  # never sees `test`
        rmse.append(np.sqrt(np.mean((best.predict(X[test]) - y[test]) ** 2)))
    return rmse


# %% Exercise 3
def paired(a, b):
    """The mean of a - b over the folds, and its standard error."""
    difference = a - b  # what a hard fold adds to both models cancels here
    return difference.mean(), difference.std(ddof=1) / np.sqrt(len(difference))
