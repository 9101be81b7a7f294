"""Each function in `equations/` against the paper's formula, at arbitrary points."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import Paper
from strategies import VARIANTS, every_model, every_variant, problems

from tsvr_ref.equations import down_bound, regressor, tsvr, up_bound
from tsvr_ref.equations.design import Design
from tsvr_ref.kernels import Gaussian

seeds = st.integers(0, 1000)
peng = pytest.mark.parametrize("variant", VARIANTS[4::2], ids=str)


class Point:
    """A problem's paper and design, and a point that is not the solution."""

    def __init__(self, problem, variant, seed):
        self.paper = Paper(problem, variant)
        self.design = Design(self.paper.A, self.paper.ridge)
        n, p = self.paper.G.shape
        random = np.random.RandomState(seed)
        self.u1, self.u2 = random.normal(size=(2, p))
        self.slack, self.alpha, self.beta = random.uniform(0, 2, (3, n))

    def agree(self, ours, printed):
        assert np.shape(ours) == np.shape(printed)
        size = max(np.abs(printed).max(), 100)
        assert np.abs(ours - printed).max() <= self.paper.accuracy * size

    def agree_as_functions(self, ours, printed):
        """Weights are not unique when the ridge is 0; their values and penalty are."""
        self.agree(self.paper.G @ ours, self.paper.G @ printed)
        self.agree(self.paper.M @ ours, self.paper.M @ printed)


@every_model
@given(problem=problems(), seed=seeds)
def test_design_matrices(problem, variant, seed):
    at = Point(problem, variant, seed)
    for name in "GMN":
        np.testing.assert_allclose(getattr(at.design, name), getattr(at.paper, name), 1e-14)
    at.agree(at.design.H.toarray(), at.paper.H)
    at.agree(at.design.ridge_residual(at.alpha), (at.paper.I - at.paper.H) @ at.alpha)
    several = at.design.ridge_fit(np.column_stack([at.alpha, at.beta]))
    at.agree_as_functions(several[:, 1], at.paper.inverse @ at.paper.G.T @ at.beta)


@pytest.mark.equation(12, 13, 30, 31)
@every_model
@given(problem=problems(), seed=seeds)
def test_primal_objectives(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    down = down_bound.primal(at.design, p.g1, p.c1, at.u1, at.slack)
    up = up_bound.primal(at.design, p.g2, p.c2, at.u1, at.u2, at.slack)
    assert down == pytest.approx(p.primal_12(at.u1, at.slack), rel=1e-12)
    assert up == pytest.approx(p.primal_13(at.u1, at.u2, at.slack), rel=1e-12)


@pytest.mark.equation(14, 25, 32)
@every_model
@given(problem=problems(), seed=seeds)
def test_lagrangians(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, rest = at.paper, (at.slack, at.alpha, at.beta)
    down = down_bound.lagrangian(at.design, p.g1, p.c1, at.u1, *rest)
    up = up_bound.lagrangian(at.design, p.g2, p.c2, at.u1, at.u2, *rest)
    assert down == pytest.approx(p.lagrangian_14(at.u1, *rest), rel=1e-12, abs=1e-10)
    assert up == pytest.approx(p.lagrangian_25(at.u1, at.u2, *rest), rel=1e-12, abs=1e-10)


@pytest.mark.equation(21, 22)
@every_model
@given(problem=problems(), seed=seeds)
def test_21_stacks_15_and_16_and_22_rearranges_it(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, w, r = at.paper, at.u1[:-1], at.paper.g1 - at.paper.G @ at.u1
    stacked = [*(p.ridge * w - p.A.T @ r + p.A.T @ at.alpha), -p.e @ r + p.e @ at.alpha]
    N, right = down_bound.normal_equations(at.design, p.g1, at.alpha)
    gradient = down_bound.stationarity(at.design, p.g1, at.u1, at.alpha)
    assert gradient == pytest.approx(stacked, abs=1e-10)
    assert N @ at.u1 - right == pytest.approx(stacked, abs=1e-10)


@pytest.mark.equation(23, 27, 35, 36)
@every_model
@given(problem=problems(), seed=seeds)
def test_weights(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    at.agree_as_functions(down_bound.weights(at.design, p.g1, at.alpha), p.weights_23(at.alpha))
    u2 = up_bound.weights(at.design, p.g2, at.u1, at.alpha)
    at.agree_as_functions(u2, p.weights_27(at.u1, at.alpha))


@pytest.mark.equation(24, 26, 33, 34)
@every_model
@given(problem=problems(), seed=seeds)
def test_duals(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    down, up = down_bound.dual(at.design, p.g1, p.c1), up_bound.dual(at.design, p.g2, p.c2, at.u1)
    at.agree(down.value(at.alpha), p.dual_24(at.alpha))
    at.agree(up.value(at.alpha), p.dual_26(at.u1, at.alpha))
    assert (down.qp.c, up.qp.c) == (p.c1, p.c2)


@pytest.mark.equation(2, 3, 8, 9)
@peng
@given(problem=problems(), seed=seeds)
def test_pengs_primals(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    for ours, g, c in [(tsvr.down_primal, p.g1, p.c1), (tsvr.up_primal, p.g2, p.c2)]:
        printed = np.linalg.norm(g - p.G @ at.u1) ** 2 / 2 + c * p.e @ at.slack
        ridge_term = at.u1 @ p.M @ at.u1 / 2  # zero for (2) and (3)
        assert ours(at.design, g, c, at.u1, at.slack) == pytest.approx(printed + ridge_term, 1e-12)


@pytest.mark.equation(4, 5, 10, 11)
@peng
@given(problem=problems(), seed=seeds)
def test_pengs_duals(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, a = at.paper, at.alpha
    down, up = tsvr.down_dual(at.design, p.g1, p.c1), tsvr.up_dual(at.design, p.g2, p.c2)
    at.agree(down.value(a) - down.constant, -a @ p.H @ a / 2 + p.g1 @ p.H @ a - p.g1 @ a)
    at.agree(up.value(a) - up.constant, -a @ p.H @ a / 2 - p.g2 @ p.H @ a + p.g2 @ a)
    at.agree(down.constant, p.g1 @ (p.I - p.H) @ p.g1 / 2)
    assert (down.qp.c, up.qp.c) == (p.c1, p.c2)


@pytest.mark.equation(6, 7)
@peng
@given(problem=problems(), seed=seeds)
def test_pengs_weights(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, fit = at.paper, at.paper.inverse @ at.paper.G.T
    at.agree_as_functions(tsvr.down_weights(at.design, p.g1, at.alpha), fit @ (p.g1 - at.alpha))
    at.agree_as_functions(tsvr.up_weights(at.design, p.g2, at.beta), fit @ (p.g2 + at.beta))


@pytest.mark.equation(1, 28, 29, 37)
@every_variant
@given(problem=problems())
def test_a_fit_is_the_papers_formulas_applied_to_its_multipliers(problem, variant):
    model, at = problem.fit(variant), Point(problem, variant, 0)
    p = at.paper
    u1 = p.weights_23(model.down_.multipliers)
    u2 = p.weights_27(p.anchor(u1), model.up_.multipliers)
    f1, f2 = model.predict_bounds(problem.X)
    at.agree(f1, p.G @ u1)
    at.agree(f2, p.G @ u2)
    at.agree(model.predict(problem.X), p.G @ (u1 + u2) / 2)


@pytest.mark.equation(29, 37)
def test_a_new_point_is_compared_with_the_training_rows():
    centres, u = np.array([[0.0], [1.0]]), np.array([2.0, 3.0, 5.0])
    rows = regressor.features(np.array([[3.0]]), Gaussian(2.0), centres)
    assert regressor.evaluate(rows, u) == pytest.approx([2 * np.exp(-9 / 4) + 3 * np.exp(-1) + 5])


@pytest.mark.equation(20)
def test_slack_is_the_overshoot_of_capped_points_only():
    r, alpha = np.array([-0.5, -0.5, 0.5, -3.0]), np.array([2.0, 1.0, 2.0, 2.0])
    assert down_bound.slack(r, 2.0, alpha).tolist() == [0.5, 0, 0, 3]


@pytest.mark.equation(24)
def test_an_offset_in_the_targets_costs_the_dual_no_digits():
    design, y = Design(np.arange(8.0)[:, None] ** [1, 2]), np.array([0.0, 1, 0, 2, 5, 3, 1, 4])
    near, far = (down_bound.dual(design, y + offset, 1.0) for offset in (0, 2.0**40))
    assert design.ridge == 1  # the paper's, by default
    assert far.qp.q == pytest.approx(near.qp.q, abs=1e-12)
    assert far.constant == pytest.approx(near.constant, abs=1e-12)
