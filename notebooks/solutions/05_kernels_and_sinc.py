"""Solutions to notebook 5. Paste a section over its stub."""

import numpy as np

from tsvr_ref.qp import solve_box_qp


# %% Exercise 1
def laplacian(X, Z, width=2.0):
    """An array with a row for each row of X, and a column for each row of Z."""
    differences = X[:, None] - Z[None]  # shape (rows of X, rows of Z, d)
    return np.exp(-np.linalg.norm(differences, axis=2) / width)


# %% Exercise 2
def far_away(u1, u2):
    """The limit of f(x) as x leaves the data behind."""
    # Every similarity tends to zero, which leaves (b1 + b2) / 2 in (37).
    return (u1[-1] + u2[-1]) / 2


# %% Exercise 3
def reduced_down_bound(kernel, A, centres, g1, c1):
    """u1, with a weight for each centre and then the intercept."""
    G = np.column_stack([kernel(A, centres), np.ones(len(A))])
    M = np.diag([1.0] * len(centres) + [0.0])
    fit_to = np.linalg.solve(G.T @ G + M, G.T)
    H = G @ fit_to  # still n x n: there is a multiplier for each point, not each centre
    alpha = solve_box_qp(H, g1 - H @ g1, c1).x  # Eq. (33)
    return fit_to @ (g1 - alpha)  # Eq. (35)


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("exp(-np", "exp(np", "Your similarity grows with the distance. It should fall."),
        ("/ width", "/ 2", "That is right only for a width of 2."),
        ("/ width", "/ width**2", "The width is not squared in this kernel."),
        ("/ width", "* width", "A larger width should make a wider bump. Yours is narrower."),
        (") / width", ") ** 2 / width**2", "That is the Gaussian kernel."),
        (") / width", ") ** 2 / width", "The distance is not squared in this kernel."),
        ("axis=2", "ord=1, axis=2", "The distance should be the Euclidean one."),
        ("X[:, None] - Z[None]", "Z[:, None] - X[None]", "Your rows and columns are swapped."),
    ],
    2: [
        ("(u1[-1] + u2[-1]) / 2", "0.0", "The bumps vanish, but (37) has another term."),
        (" / 2\n", "\n", "That is f1 + f2. Look at (37) again."),
        ("u1[-1] + u2[-1]", "u1[0] + u2[0]", "Those entries are weights. How is u stacked?"),
    ],
    3: [
        ("G.T @ G + M", "G.T @ G", "That is Peng's model, which has no penalty on the weights."),
        ("[0.0]", "[1.0]", "You penalise the intercept too."),
        ("g1 - H @ g1", "H @ g1 - g1", "That is (33) as the paper misprints it."),
        ("g1 - alpha", "g1 + alpha", "Which way do the prices move the targets in (35)?"),
    ],
}

# Single changes to a solution that leave it right, each with the reason.
STILL_RIGHT = {3: {"len(A) -> len(g1)": "Each is n."}}
