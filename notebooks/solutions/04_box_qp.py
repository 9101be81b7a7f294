"""Solutions to notebook 4. Paste a section over its stub."""

import numpy as np


# %% Exercise 1
def steepest(x, g, c):
    """The largest |g[i]| among the variables that break the table's rule, or else 0."""
    would_fall = (g > 0) & (x > 0)
    would_rise = (g < 0) & (x < c)
    return np.abs(g)[would_fall | would_rise].max(initial=0)


# %% Exercise 2
def sweep(Q, q, c, x, omega):
    """The point after one sweep from x."""
    x = x.copy()
    for i in range(len(x)):
        slope = Q[i] @ x + q[i]  # with the moves already made in this sweep
        x[i] = min(max(x[i] - omega * slope / Q[i, i], 0), c)
    return x


# %% Exercise 3
def my_sor(Q, q, c):
    """The solution of the box QP."""
    x = np.zeros(len(q))
    tolerance = 1e-11 * np.abs(q).max()  # q is the gradient at the start
    for _ in range(10_000):
        if steepest(x, Q @ x + q, c) <= tolerance:
            break
        x = sweep(Q, q, c, x, omega=1.5)
    return x  # if the sweeps ran out, the model will refuse this answer
