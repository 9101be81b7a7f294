"""The inputs on which notebook 5's exercises are checked."""

from tsvr_ref.kernels import Gaussian


def exercise_1(laplacian, rng):
    """Start from the function k above."""
    d = rng.randint(2, 5)
    X, Z = rng.normal(size=(rng.randint(5, 8), d)), rng.normal(size=(rng.randint(2, 5), d))
    return laplacian(X, Z, rng.uniform(0.5, 4))


def exercise_2(far_away, rng):
    """What is left of K(A, x') out there?"""
    return far_away(*rng.normal(size=(2, rng.randint(4, 10))))


def exercise_3(reduced_down_bound, rng):
    """Start from the cell that solves (33). Which of its matrices change their size?"""
    n, m, d = rng.randint(10, 16), rng.randint(3, 7), rng.randint(1, 4)
    A, centres, g1 = rng.normal(size=(n, d)), rng.normal(size=(m, d)), 2 * rng.normal(size=n)
    return reduced_down_bound(Gaussian(rng.uniform(1.2, 3)), A, centres, g1, rng.uniform(0.2, 3))
