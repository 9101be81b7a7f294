"""Solutions to notebook 1. Paste a section over its stub."""

import numpy as np

from tsvr_ref.qp import solve_box_qp


# %% Exercise 1
def up_cost(G, g2, c2, u):
    """The objective of (3): one number."""
    s = G @ u - g2  # the line's height over the raised targets
    eta = np.maximum(-s, 0)  # it is fined where that is negative
    return s @ s / 2 + c2 * eta.sum()


# %% Exercise 2
def rise(more1, more2):
    """The change in f(x), which is the same at every x."""
    # (2) fixes b1 + epsilon1, so b1 falls by more1. (3) fixes b2 - epsilon2, so b2
    # rises by more2. By (1), f moves by the mean of the two changes.
    return (more2 - more1) / 2


# %% Exercise 3
def fit_up(G, g2, c2):
    """u2 = [w2; b2], from (5) and (7)."""
    fit_to = np.linalg.solve(G.T @ G, G.T)
    H = G @ fit_to
    q = H @ g2 - g2  # negated, (5) is 1/2 beta'H beta + (H g2 - g2)'beta
    beta = solve_box_qp(H, q, c2).x
    return fit_to @ (g2 + beta)


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("maximum(-s", "maximum(s", "You fine the line for passing over a target, not under it."),
        ("s @ s / 2", "s @ s", "Compare the weight of your squared error with that in (3)."),
        ("np.maximum(-s, 0)", "-s", "Some of your slack is negative, which (3) forbids."),
        ("np.maximum(-s, 0)", "abs(s)", "You fine the line on both sides of a target."),
    ],
    2: [
        ("more2 - more1", "more1 - more2", "Which way does a larger epsilon1 move f1?"),
        ("more2 - more1", "more2 + more1", "The two bounds do not move in the same direction."),
        (" / 2", "", "That is the change in f1 + f2. Look at (1) again."),
    ],
    3: [
        ("g2 + beta", "g2 - beta", "Which way do the multipliers move the targets in (7)?"),
        ("q = H @ g2 - g2", "q = g2 - H @ g2", "That q is the one of (4). Compare (5) with it."),
        ("(H, q, c2).x", "(H, -q, c2).x * -1", "That is a down-bound. See the signs in (5), (7)."),
    ],
}
