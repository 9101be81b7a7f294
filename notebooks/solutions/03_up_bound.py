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


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        (
            "G @ np.linalg.solve(N, G.T @ g2 + M @ u1) - g2",
            "g2 - G @ np.linalg.solve(N, G.T @ g2 + M @ u1)",
            "The sign is wrong: (26) is a maximum, and the box QP is a minimum.",
        ),
        (" + M @ u1", "", "That is the uncoupled model. One term of (26) is missing."),
        ("+ M @ u1", "- M @ u1", "Check the sign of the term in u1."),
        (") - g2", ")", "Three terms of (26) are linear in gamma, and you have two."),
        ("G.T @ G + M", "G.T @ G", "Your N is notebook 1's, which has no penalty."),
    ],
    2: [
        ("u1 - lower", "lower", "That is the line of the right-hand panel. Now go back."),
        ("u1 - lower", "-lower", "That is the line of the middle panel. One step is left."),
        ("u1 - lower", "u1 + lower", "You turn the heights over, but never turn the line back."),
        ("u1 - lower(-h", "-lower(-g2", "That is the uncoupled model. Measure from f1."),
        ("u1 - lower(-h", "u1 + lower(h", "That line stays under the heights, not over them."),
        ("lower(-h", "lower(h", "You turn the line back, but never turned the heights over."),
    ],
    3: [
        ("weight * M", "M", "The weight has had no effect. Which matrices contain M?"),
        ("h, c2)", "h, 1)", "Your box ends at 1, as the notebook's c1 does. Which fine is ours?"),
        (
            "H, h = G @ fit_to,",
            "H, h = G @ np.linalg.solve(G.T @ G + M, G.T),",
            "Your prices are still those of weight 1. The dual has changed too.",
        ),
        (
            "u1 + fit_to @ (h + gamma)",
            "fit_to @ (g2 + gamma) + np.linalg.solve(G.T @ G + weight * M, M @ u1)",
            "Your prices are right, but (27) has an M that you have not weighted.",
        ),
    ],
}
