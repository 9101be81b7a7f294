"""Solutions to notebook 6. Paste a section over its stub."""

import numpy as np
from hypothesis import strategies as st


# %% Exercise 1
def shifts_with_the_targets(solve, points):
    """Assert the property. solve(points) returns the line u = [w; b]."""
    raised = [(x, y + 5) for x, y in points]
    assert np.allclose(solve(raised) - solve(points), [0, 5], atol=1e-6)


# %% Exercise 2
def stacked_points(numbers):
    """A strategy for lists of points (x, y) with one x, built from the strategy `numbers`."""
    # Build the case directly. Filtering random lists for it would reject nearly all.
    targets = st.lists(numbers, min_size=2, max_size=12)
    return st.builds(lambda x, ys: [(x, y) for y in ys], numbers, targets)


# %% For the checks: single changes to a solution that leave it right, each with the reason
CLOSE = "np.allclose(solve(raised) - solve(points), [0, 5]"
STILL_RIGHT = {1: {f"{CLOSE}, atol=1e-06) -> {CLOSE})": "The default tolerance will do."}}
