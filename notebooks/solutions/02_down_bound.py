"""Solutions to notebook 2. Paste a section over its stub."""

import numpy as np


# %% Exercise 1
def dual_corrected(alpha, H, g1):
    """D(alpha) in closed form: one number."""
    # The printed formula is right at alpha = 0, so its constant is right. Near zero
    # its error grows in proportion to alpha, so the fault is in the linear term.
    I = np.eye(len(g1))
    return -alpha @ H @ alpha / 2 + g1 @ (H - I) @ alpha - g1 @ (H - I) @ g1 / 2


# %% Exercise 2
def gap(alpha, r, c1):
    """P - D: one number, which is zero only at the solution."""
    # The line (23) minimises L1, so D = L1 there. By (14), P - L1 is the two sums
    # that (19) and (20) set to zero.
    xi, beta = np.maximum(-r, 0), c1 - alpha
    return alpha @ (r + xi) + beta @ xi


# %% Exercise 3
def constant_dual(alpha, g):
    """The pair (b, D): the b that minimises the Lagrangian at these prices, and its value."""
    # L = 1/2 |g - e b|^2 - alpha'(g - e b), so dL/db = -e'(g - e b) + e'alpha.
    # As e'e = n, that is zero where b is the mean of g - alpha.
    b = np.mean(g - alpha)
    r = g - b
    # With no slack there is no beta, and so no ceiling on alpha.
    return b, r @ r / 2 - alpha @ r


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("2 + g1", "2 - g1", "That is still the printed formula."),
        ("-alpha @ H @ alpha / 2 +", "alpha @ H @ alpha / 2 -", "A dual must curve downward."),
        ("-alpha @ H", "alpha @ H", "You have changed two signs, and only one is wrong."),
        (
            "+ g1 @ (H - I) @ alpha -",
            "- g1 @ (H - I) @ alpha +",
            "Now it is wrong at alpha = 0, where the printed formula was right.",
        ),
    ],
    2: [
        (" + beta @ xi", "", "That is only one of the sums that (14) subtracts from P."),
        ("alpha @ (r + xi) + ", "", "That is only one of the sums that (14) subtracts from P."),
        ("c1 - alpha", "1 - alpha", "That is right only if c1 = 1. Where does c1 enter (17)?"),
        ("(r + xi)", "r", "Which constraint does alpha price? Look at (14) again."),
        ("maximum(-r", "maximum(r", "Your slack is on the wrong side of the line."),
    ],
    3: [
        ("g - alpha)", "g + alpha)", "Look at the sign of the price term. Compare it with (14)."),
        ("np.mean", "np.sum", "Your b is too large. What is e'e?"),
        (" - alpha @ r", "", "Your b is right, but D is the whole Lagrangian, prices and all."),
        ("2 - alpha @ r", "2 + alpha @ r", "Your b is right. In D, the price term's sign is not."),
    ],
}

# Single changes to a solution that leave it right, each with the reason.
STILL_RIGHT = {1: dict.fromkeys(["len(g1) -> len(H)", "len(g1) -> len(alpha)"], "Each is n.")}
