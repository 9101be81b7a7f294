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


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        (" + 1)", ")", "Your ranks start at 0."),
        ("(errors.argsort", "((-errors).argsort", "You give rank 1 to the highest error."),
        (
            ".argsort(axis=1) + 1",
            " + 1",
            "argsort says which model is in each place. You need the place of each model.",
        ),
        ("mean(axis=0)", "mean(axis=1)", "You average over the models, not over the sets."),
    ],
    2: [
        (
            "X[train], y[train]).best_model",
            "X, y).best_model",
            "That is a leak: your search, and the model that it fits, have seen the test rows.",
        ),
        (
            "X[train], y[train]).best_model",
            "X, y).best_model.fit(X[train], y[train])",
            "That is a leak: you refit on the training rows, but the search saw the test rows.",
        ),
        (
            "X[train], y[train]).best_model",
            "X, y, splits).best_model.fit(X[train], y[train])",
            "That is a leak: you refit on the training rows, but the search saw the test rows.",
        ),
        (
            "X[train], y[train]).best_model",
            "X, y, splits).best_model",
            "That is a leak: your search, and the model that it fits, have seen the test rows.",
        ),
        (
            "X[train], y[train]).best_model",
            "X, y, [(train, test)]).best_model.fit(X[train], y[train])",
            "That is a leak: your search chooses its winner by the test rows.",
        ),
        (
            "np.sqrt(np.mean((best.predict(X[test]) - y[test]) ** 2))",
            "grid_search(model, grid, X[train], y[train]).best_score",
            "best_score is the search's own, flattering score. You have not used the test rows.",
        ),
        ("X[test]) - y[test]", "X[train]) - y[train]", "That is the error on the training rows."),
        ("np.sqrt(", "(", "That is the mean squared error, not the RMSE."),
    ],
    3: [
        ("a - b  #", "b - a  #", "Your differences are b - a."),
        ("ddof=1", "ddof=0", "That is the population's deviation. The sample's divides by k - 1."),
        (" / np.sqrt(len(difference))", "", "That is the spread of one fold, not of the mean."),
        (
            "std(ddof=1) / np.sqrt(len(difference))",
            "std()",
            "That is the spread of one fold, not of the mean.",
        ),
        ("std(ddof=1) / np.sqrt(", "var(ddof=1) / (", "That is the square of the standard error."),
        ("difference.mean()", "abs(difference).mean()", "The signs say who won. Keep them."),
    ],
}

# Single changes to a solution that leave it right, each with the reason.
STILL_RIGHT = {
    1: dict.fromkeys(
        [
            "errors.argsort(axis=1) -> errors.argsort()",
            "errors.argsort(axis=1).argsort(axis=1) -> errors.argsort(axis=1).argsort()",
        ],
        "The last axis is the default.",
    )
}
