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
