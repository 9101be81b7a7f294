"""Solutions to notebook 8. Paste a section over its stub."""

import numpy as np


# %% Exercise 1
def chebyshev(x, n, a):
    """P_n(x): an array like x."""
    before, current = np.ones_like(x), a * x
    for _ in range(n - 1):
        before, current = current, 2 * x * current - before
    return current


# %% Exercise 2
def first_kind(x, z):
    """k1(x, z) with the orders 0 to 3: one number."""
    xx, zz, xz = x @ x, z @ z, x @ z
    even = 1 + (2 * xx - 1) * (2 * zz - 1)  # T_0 and T_2 are numbers
    odd = (1 + (4 * xx - 3) * (4 * zz - 3)) * xz  # T_1 and T_3 are multiples of x
    return (even + odd) / np.sqrt(len(x) - xz)


# %% Exercise 3
def leave_one_out(H, Y):
    """The error Y_i - yhat_i of every point: an array like Y."""
    # Subtracted from Y_i, the equation reads  error = (Y - H Y)_i + H_ii error.
    return (Y - H @ Y) / (1 - H.diagonal())
