"""Changes to a problem whose effect on the solution is known in advance."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import epsilons, every_variant, problems

pytestmark = [every_variant, pytest.mark.equation(28, 37)]


def bounds(model, X):
    return np.array(model.predict_bounds(X))


def same(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-7)


@given(problem=problems(), seed=st.integers(0, 1000))
def test_row_order_does_not_matter(problem, variant, seed):
    X, order = problem.X, np.random.RandomState(seed).permutation(len(problem.y))
    shuffled = problem.fit(variant, X=X[order], y=problem.y[order])
    same(bounds(shuffled, X), bounds(problem.fit(variant), X))


@given(problem=problems(), shift=st.floats(-100, 100))
def test_shifting_x_moves_the_bounds_along(problem, variant, shift):
    X = problem.X
    same(bounds(problem.fit(variant, X=X + shift), X + shift), bounds(problem.fit(variant), X))


@given(problem=problems(), shift=st.integers(-(10**5), 10**5))
def test_shifting_y_lifts_the_bounds(problem, variant, shift):
    lifted = problem.fit(variant, y=problem.y + shift)
    same(bounds(lifted, problem.X) - shift, bounds(problem.fit(variant), problem.X))


@given(problem=problems(), power=st.integers(-9, 9))
def test_scaling_y_with_c_and_epsilon_scales_the_bounds(problem, variant, power):
    k, names = 10.0**power, ("y", "c1", "c2", "epsilon1", "epsilon2")
    scaled = problem.fit(variant, **{name: k * getattr(problem, name) for name in names})
    same(bounds(scaled, problem.X) / k, bounds(problem.fit(variant), problem.X))


@given(problem=problems(), epsilon1=epsilons, epsilon2=epsilons)
def test_epsilon_moves_only_the_intercepts(problem, variant, epsilon1, epsilon2):
    before = problem.fit(variant)
    after = problem.fit(variant, epsilon1=epsilon1, epsilon2=epsilon2)
    moves = [[problem.epsilon1 - epsilon1], [epsilon2 - problem.epsilon2]]
    anywhere = np.vstack([problem.X, problem.X + 0.01])
    same(bounds(after, anywhere), bounds(before, anywhere) + moves)
