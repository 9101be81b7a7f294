"""Solutions to notebook 9. Paste a section over its stub."""

import numpy as np

from tsvr_ref.qp import solve_box_qp


# %% Exercise 1
def conjugate(alpha, c, p):
    """The conjugate of c xi^p / p, at each entry of alpha."""
    xi = (alpha / c) ** (1 / (p - 1))  # where the cost's slope, c xi^(p - 1), equals alpha
    return alpha * xi - c * xi**p / p


# %% Exercise 2
def weighted_hinge(H, g1, c):
    """alpha, for the (n, n) array H, the lowered targets g1 and the (n,) costs c."""
    # Row i's conjugate is alpha_i^2 / (2 c_i), which is finite for every alpha_i.
    Q = H + np.diag(1 / c)
    return solve_box_qp(Q, g1 - H @ g1, np.inf).x


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("alpha * xi - c * xi**p / p", "xi", "That is the best xi. What is the value there?"),
        (" - c * xi**p / p", "", "The slack earns alpha xi, but it also has a cost."),
        ("(1 / (p - 1))", "(1 / p)", "Differentiate the cost again, and look at the power."),
        ("(alpha / c)", "(alpha * c)", "Should a dearer slack make the best xi larger?"),
    ],
    2: [
        ("np.inf", "c", "For which multipliers is this cost's conjugate infinite?"),
        ("np.diag(1 / c)", "np.diag(c)", "As c grows, the extra term should fade away."),
        ("(1 / c)", "(0.5 / c)", "The solver's objective already has a half before x'Qx."),
        ("g1 - H @ g1", "H @ g1 - g1", "D is maximised, and the solver minimises."),
    ],
}
