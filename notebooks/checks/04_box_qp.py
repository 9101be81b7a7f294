"""The inputs on which notebook 4's exercises are checked."""

import numpy as np

from tsvr_ref.lab import require
from tsvr_ref.qp import solve_box_qp


def problem(rng, rank=25):
    """Q, q and c of a box QP, and a point x with variables at each wall and inside."""
    n, c = rng.randint(6, 10), 10 ** rng.uniform(-0.7, 0.7)
    B = rng.normal(size=(n, rank)) / np.sqrt(rank)
    x = rng.permutation([0, 0, c, c, *rng.uniform(0, c, n - 4)])
    return B @ B.T, c * rng.normal(size=n) - B @ B.T @ np.full(n, c / 2), c, x


def exercise_1(steepest, rng):
    """A positive g[i] counts if x[i] has room to fall. When does a negative one count?"""
    _, q, c, x = problem(rng)
    # Each variable in turn has the steepest slope, of either sign. Last comes a solution.
    slopes = [np.where(np.arange(len(x)) == i, s * c, q) for i in range(len(x)) for s in (-9, 9)]
    slopes.append(np.select([x == 0, x == c], [abs(q), -abs(q)]))
    return [steepest(x.copy(), g, c) for g in slopes]


def exercise_2(sweep, rng):
    """Copy x. Then, for each i in turn, apply the rule for one variable."""
    Q, q, c, x = problem(rng)
    start = x.copy()
    result = sweep(Q, q, c, x, rng.uniform(0.5, 1.9))
    require(np.array_equal(x, start), "It changes the caller's x. Work on a copy.")
    return result


def exercise_3(my_sor, rng):
    """Repeat exercise 4.2's sweep until exercise 4.1's slope is at most 1e-11 times |q|."""
    solves(my_sor, *problem(rng)[:3])
    solves(my_sor, np.diag(rng.uniform(1, 2, 2)), -rng.uniform(4, 8, 2), rng.uniform(9, 20))
    # Here an over-relaxed sweep lands in a corner, where a faulty stopping test may leave it.
    rho, scale, c = rng.uniform(0.25, 0.35), rng.uniform(2, 3), rng.uniform(9, 20)
    solves(my_sor, scale * np.array([[1, rho], [rho, 1]]), np.full(2, -1.1 * scale * c), c)


def solves(my_sor, Q, q, c):
    best = solve_box_qp(Q, q, c).x
    for unit in (1, 1e-9):
        x = np.asarray(my_sor(Q, unit * q, unit * c), float) / unit
        require(x.shape == q.shape, "Return the point x, with one entry for each variable.")
        require(np.all(np.abs(x - c / 2) <= 0.500001 * c), "Your point is not in the box.")
        error = np.abs(x - best).max() / c
        cause = {
            1: "Print `steepest` after each sweep. Does it fall, and has it fallen far enough?",
            1e-9: "That happens only when q and c are tiny. Is your tolerance relative to q?",
        }
        require(error < 1e-8, f"Your point misses the solution by {error:.0e} c. {cause[unit]}")


def steps(step, rng, rank):
    """One step on each of several problems, some of which need to backtrack."""
    results = []
    for _ in range(12):
        Q, q, c, x = problem(rng, rank)
        Q = Q * 10 ** rng.uniform(0, 2)
        q = c * rng.normal(size=len(x)) - Q @ x  # gentle slopes in a steep bowl
        start = x.copy()
        results.append(step(Q, q, c, x))
        require(np.array_equal(x, start), "It changes the caller's x. Work on a copy.")
    # Just inside a wall, a narrow valley leads out of the box, so only a short step descends.
    valley, x = np.array([[1, 0.95], [0.95, 1]]), c * np.array([rng.uniform(0.003, 0.02), 0.5])
    results.append(step(valley, -valley @ (c * np.array([-0.3, 0.8])), c, x))
    # At this solution every variable is pressed against a wall, so none is free.
    results.append(step(Q, abs(q), c, np.zeros(len(q))))
    return tuple(results)


def exercise_4(plain_step, rng):
    """Make a Boolean array `free`. Then Q[np.ix_(free, free)] is the block Q_RR."""
    return steps(plain_step, rng, rank=10)


def exercise_5(damped_step, rng):
    """Copy plain_step. Only the matrix of its linear system changes."""
    return steps(damped_step, rng, rank=2)
