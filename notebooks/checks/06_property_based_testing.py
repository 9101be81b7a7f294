"""The inputs on which notebook 6's exercises are checked."""

from itertools import combinations

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tsvr_ref import NovelTSVR
from tsvr_ref.lab import require


def exercise_1(shifts_with_the_targets, rng):
    """Solve twice, on the points and on a changed copy, and compare the two lines."""
    points = [(int(x), int(y)) for x, y in rng.randint(-20, 20, (rng.randint(3, 9), 2))]
    seen = []

    def accepts(drift):
        """Whether the property holds for a solver whose [w, b] drifts with the mean target."""

        def solve(data):
            seen.append(np.array(data, float))
            x, y = seen[-1].T
            u = NovelTSVR(epsilon1=0).fit(x[:, None], y).down_.u
            return u + np.multiply(drift, y.mean()) + 1e-11 * rng.normal(size=2)

        try:
            shifts_with_the_targets(solve, list(points))
        except AssertionError:
            return False
        return True

    accepts_the_right_solver = accepts([0, 0])
    changes = [b - a for a, b in combinations(seen, 2) if a.shape == b.shape]
    require(
        any(
            not dx.any() and dy.all() and np.ptp(dy) < 1e-9 for dx, dy in map(np.transpose, changes)
        ),
        "It never solves two sets of points with the same x, and targets a constant apart.",
    )
    require(
        accepts_the_right_solver,
        "It accuses a correct solver. Which of w and b should move, and how far? "
        "And does it allow for rounding?",
    )
    misses_w, misses_b = (accepts(v) or accepts(-v) for v in 0.01 * np.eye(2))
    require(
        not (misses_w and misses_b),
        "It accepts solvers that are wrong by 1%. Does it `assert`, with a small tolerance?",
    )
    require(not misses_w, "It accepts a solver whose w moves with the targets.")
    require(not misses_b, "It accepts a solver whose b moves by the wrong amount.")


exercise_1.returns_nothing = True
exercise_1.trials = 3


def exercise_2(stacked_points, rng):
    """Start from level_points. Which coordinate does it draw once, and which many times?"""
    low = int(rng.randint(100, 1000))
    strategy = stacked_points(st.integers(low, low + 50))
    require(isinstance(strategy, st.SearchStrategy), "Return a strategy, not an example.")
    drawn = []

    @settings(
        max_examples=80,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def draw(points):
        drawn.append(points)

    draw()
    examples = [np.array(points, float) for points in drawn]
    sizes = sorted({len(points) for points in drawn})
    require((sizes[0], sizes[-1]) == (2, 12), f"It draws {sizes[0]} to {sizes[-1]} points.")
    require(all(p.shape[1:] == (2,) for p in examples), "Each point should be a pair (x, y).")
    require(not any(np.ptp(p[:, 0]) for p in examples), "Some example has more than one x.")
    require(any(np.ptp(p[:, 1]) for p in examples), "The targets of an example never differ.")
    require(len({p[0, 0] for p in examples}) > 1, "Every example has the same x. Draw it too.")
    values = np.concatenate(examples)
    require(np.all(abs(values - low - 25) <= 25), "Some x or y does not come from `numbers`.")


exercise_2.trials = 1
