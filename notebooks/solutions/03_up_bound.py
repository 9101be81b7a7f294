"""Solutions to notebook 3. Paste a section over its stub."""

import numpy as np

from tsvr_ref.qp import solve_box_qp


# %% Exercise 1
def linear_term(G, M, g2, u1):
    """The vector q, with n entries."""
    # The linear terms of (26) are (-H g2 - G N^-1 M u1 + g2)'gamma. Negate, to minimise.
    N = G.T @ G + M
    return G @ np.linalg.solve(N, G.T @ g2 + M @ u1) - g2


# %% Exercise 2
def upper(lower, G, g2, c2, u1):
    """The solution u2 of (13), from one call of lower(targets, c)."""
    h = g2 - G @ u1  # the raised targets' heights over f1
    return u1 - lower(-h, c2)  # the down-bound of -h is u1 - u2


# %% Exercise 3
def weighted_upper(G, M, g2, c2, u1, weight):
    """u2, when the penalty of (13) is multiplied by `weight`."""
    # The penalty is 1/2 (u2 - u1)'(weight M)(u2 - u1), and no step of the derivation
    # used the entries of M. So only N changes, and H with it.
    fit_to = np.linalg.solve(G.T @ G + weight * M, G.T)
    H, h = G @ fit_to, g2 - G @ u1
    gamma = solve_box_qp(H, H @ h - h, c2).x
    return u1 + fit_to @ (h + gamma)
