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
    tolerance = 1e-11 * np.linalg.norm(q)  # q is the gradient at the start
    for _ in range(500):
        if steepest(x, Q @ x + q, c) <= tolerance:
            break
        x = sweep(Q, q, c, x, omega=1.5)
    return x  # if the sweeps ran out, the model will refuse this answer


# %% Exercise 4
def plain_step(Q, q, c, x):
    """The point after one step of plain projected Newton."""
    g = Q @ x + q
    free = ~(((x == 0) & (g > 0)) | ((x == c) & (g < 0)))
    d = np.zeros(len(x))
    d[free] = np.linalg.solve(Q[np.ix_(free, free)], -g[free])
    for halvings in range(50):
        new = np.clip(x + d / 2**halvings, 0, c)
        # This is F(new) - F(x), with less rounding than the difference itself would have.
        if (new - x) @ (g + Q @ (new - x) / 2) < 0:
            return new
    return x


# %% Exercise 5
def damped_step(Q, q, c, x):
    """The point after one step of damped projected Newton."""
    g = Q @ x + q
    free = ~(((x == 0) & (g > 0)) | ((x == c) & (g < 0)))
    mu = np.linalg.norm(g[free]) / c
    d = np.zeros(len(x))
    d[free] = np.linalg.solve(Q[np.ix_(free, free)] + mu * np.eye(free.sum()), -g[free])
    for halvings in range(50):
        new = np.clip(x + d / 2**halvings, 0, c)
        if (new - x) @ (g + Q @ (new - x) / 2) < 0:
            return new
    return x


# %% For the checks: likely mistakes, each as (text above, text in its place, hint)
MISTAKES = {
    1: [
        ("(x < c)", "(x < 1)", "That is right only if c = 1. Where is the upper wall?"),
        (" & (x > 0)", "", "You count a variable that is pressed against the wall at 0."),
        (" & (x < c)", "", "You count a variable that is pressed against the wall at c."),
        (
            "would_fall | would_rise",
            "would_fall",
            "You miss the negative slopes. They count by their size.",
        ),
        (
            "would_fall | would_rise",
            "would_rise",
            "You miss the positive slopes. When can a variable fall?",
        ),
        (".max(initial=0)", ".sum()", "That is the sum of the slopes, not the steepest."),
    ],
    2: [
        (
            "max(x[i] - omega * slope / Q[i, i], 0)",
            "x[i] - omega * slope / Q[i, i]",
            "Your variables can fall below 0.",
        ),
        ("0), c)", "0), np.inf)", "Your variables can rise above c."),
        ("0), c)", "0), 1)", "That is right only if c = 1. Where is the upper wall?"),
        ("omega * ", "", "That sweep does not over-relax."),
        (" / Q[i, i]", "", "How far away is the lowest point of the parabola?"),
        (
            "range(len(x)):\n        slope = Q[i] @ x + q[i]",
            "range(len(old := x.copy())):\n        slope = Q[i] @ old + q[i]",
            "Your gradient is out of date. Each variable must see the moves before it.",
        ),
    ],
    4: [
        (
            "(((x == 0) & (g > 0)) | ((x == c) & (g < 0)))",
            "((x == 0) | (x == c))",
            "You hold every variable that is at a wall, even if its slope leads into the box.",
        ),
        ("(x == c)", "(x == 1)", "That is right only if c = 1. Where is the upper wall?"),
        ("-g[free]", "g[free]", "Your step points uphill."),
        ("/ 2) < 0", "/ 2) < np.inf", "You take the whole step even when it raises F."),
    ],
    5: [
        ("norm(g[free])", "norm(g)", "Your mu counts the slopes of the held variables too."),
        ("]) / c", "])", "That is right only if c = 1. Look at mu again."),
        (
            "solve(Q[np.ix_(free, free)] + mu * np.eye(free.sum()), -g[free])",
            "lstsq(Q[np.ix_(free, free)], -g[free], rcond=1e-12)[0]",
            "Least squares ignores the slope along a flat valley, so it would stop too soon.",
        ),
    ],
}

# Single changes to a solution that leave it right, each with the reason.
NO_SLOPE = dict.fromkeys(["g > 0 -> g >= 0", "g < 0 -> g <= 0"], "A zero slope counts for nothing.")
SIZE = dict.fromkeys(["len(x) -> len(Q)", "len(x) -> len(q)"], "Each is n.")
FALL = "(new - x) @ (g + Q @ (new - x) / 2)"
STEP = SIZE | dict.fromkeys(
    [*NO_SLOPE, "range(50) -> range(49)", "range(50) -> range(51)", f"{FALL} < 0 -> {FALL} <= 0"],
    "It differs only at an exact tie, or in a step too short for float64 to show.",
)
STILL_RIGHT = {
    1: NO_SLOPE,
    2: SIZE,
    3: dict.fromkeys(
        [
            "np.zeros -> np.ones",
            "len(q) -> len(Q)",
            "np.linalg.norm(q) -> np.linalg.norm(c)",
            "range(500) -> range(499)",
            "range(500) -> range(501)",
            "omega=1.5 -> omega=0.5",
        ],
        "The start, the scale of the tolerance, the cap and omega are the student's choice.",
    )
    | dict.fromkeys(
        [
            "1e-11 * np.linalg.norm(q) -> -0.99999999999 * np.linalg.norm(q)",
            "if steepest(x, Q @ x + q, c) <= tolerance: -> pass",
            "break -> pass",
        ],
        "It never stops early. That wastes sweeps, but the point is the solution.",
    ),
    4: STEP,
    5: STEP,
}
