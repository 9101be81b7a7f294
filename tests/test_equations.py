"""Each function in `equations/` against the paper's formula, and `train` as a reader meets it."""

import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import Paper
from strategies import VARIANTS, every_model, every_variant, ordinary, problems
from test_duality import clarabel_primal

import tsvr_ref
from tsvr_ref.equations import Matrices, down_bound, kkt, regressor, train, up_bound
from tsvr_ref.equations.algorithm import slack
from tsvr_ref.estimators import check_down, check_up
from tsvr_ref.explain import places
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored

seeds = st.integers(0, 1000)
x, Y = np.arange(4.0)[:, None], np.array([0.0, 1, 0, 2])


class Point:
    """A problem's matrices, ours and the reference's, and a point that is not the solution."""

    def __init__(self, problem, variant, seed):
        self.paper = Paper(problem, variant)
        self.m = Factored(self.paper.A, self.paper.ridge)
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
def test_both_kinds_of_matrices(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    for m in [at.m, Matrices(p.A, p.ridge)][: 1 + (p.ridge > 0)]:  # else N may have no inverse
        for name in "GMN":
            expected = getattr(p, name)
            np.testing.assert_allclose(getattr(m, name), expected, 1e-14, 1e-14 * expected.max())
        at.agree(np.asarray(m.H), p.H)
        at.agree_as_functions(m.N_inv_Gt @ at.alpha, p.inverse @ p.G.T @ at.alpha)
        at.agree_as_functions(m.N_inv_M @ at.u1, p.inverse @ p.M @ at.u1)


@pytest.mark.equation(2, 3, 8, 9, 12, 13, 30, 31)
@every_model
@given(problem=problems(), seed=seeds)
def test_primal_objectives(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    down = down_bound.primal(at.m, p.g1, p.c1, at.u1, at.slack)
    up = up_bound.primal(at.m, p.g2, p.c2, at.u1, at.u2, at.slack)
    assert down == pytest.approx(p.primal_12(at.u1, at.slack), rel=1e-12)
    assert up == pytest.approx(p.primal_13(at.u1, at.u2, at.slack), rel=1e-12)


@pytest.mark.equation(14, 25, 32)
@every_model
@given(problem=problems(), seed=seeds)
def test_lagrangians(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, rest = at.paper, (at.slack, at.alpha, at.beta)
    down = down_bound.lagrangian(at.m, p.g1, p.c1, at.u1, *rest)
    up = up_bound.lagrangian(at.m, p.g2, p.c2, at.u1, at.u2, *rest)
    assert down == pytest.approx(p.lagrangian_14(at.u1, *rest), rel=1e-12, abs=1e-10)
    assert up == pytest.approx(p.lagrangian_25(at.u1, at.u2, *rest), rel=1e-12, abs=1e-10)


@pytest.mark.equation(15, 16, 21, 22)
@every_model
@given(problem=problems(), seed=seeds)
def test_21_stacks_15_and_16_and_22_rearranges_it(problem, variant, seed):
    at = Point(problem, variant, seed)
    p, w, r = at.paper, at.u1[:-1], at.paper.g1 - at.paper.G @ at.u1
    stacked = [*(p.ridge * w - p.A.T @ r + p.A.T @ at.alpha), -p.e @ r + p.e @ at.alpha]
    left, right = down_bound.normal_equations(at.m, p.g1, at.u1, at.alpha)
    gradient = down_bound.stationarity(at.m, p.g1, at.u1, at.alpha)
    assert gradient == pytest.approx(stacked, abs=1e-10)
    assert left - right == pytest.approx(stacked, abs=1e-10)
    conditions = [*kkt.gradient_in_w(p.A, w, r, at.alpha, p.ridge), kkt.gradient_in_b(r, at.alpha)]
    assert conditions == pytest.approx(stacked, abs=1e-10)


@pytest.mark.equation(6, 7, 23, 27, 35, 36)
@every_model
@given(problem=problems(), seed=seeds)
def test_weights(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    at.agree_as_functions(down_bound.weights(at.m, p.g1, at.alpha), p.weights_23(at.alpha))
    u2 = up_bound.weights(at.m, p.g2, at.u1, at.alpha)
    at.agree_as_functions(u2, p.weights_27(at.u1, at.alpha))


@pytest.mark.equation(4, 5, 10, 11, 24, 26, 33, 34)
@every_model
@given(problem=problems(), seed=seeds)
def test_duals(problem, variant, seed):
    at = Point(problem, variant, seed)
    p = at.paper
    down, up = down_bound.dual(at.m, p.g1, p.c1), up_bound.dual(at.m, p.g2, p.c2, at.u1)
    at.agree(down.value(at.alpha), p.dual_24(at.alpha))
    at.agree(up.value(at.alpha), p.dual_26(at.u1, at.alpha))
    assert (down.at_most, up.at_most) == (p.c1, p.c2)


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
    given = np.array([[3.0]]), Gaussian(2.0), np.array([[0.0], [1.0]])
    bounds = np.array([2.0, 3.0]), 5.0, np.array([0.0, 1.0]), 7.0
    f1, f2 = 2 * np.exp(-9 / 4) + 3 * np.exp(-1) + 5, np.exp(-1) + 7
    assert np.ravel(regressor.bounds(*given, *bounds)) == pytest.approx([f1, f2])
    assert regressor.nonlinear(*given, *bounds) == pytest.approx([(f1 + f2) / 2])


@pytest.mark.equation(17, 18, 19, 20)
def test_the_left_sides_of_17_to_20_by_hand():
    r, xi, alpha, beta = np.array([[1.0, -4], [2, 3], [5, 7], [11, 13]])
    assert kkt.gradient_in_xi(20, alpha, beta).tolist() == [4, 0]
    assert np.array(kkt.feasibility(r, xi)).tolist() == [[3, -1], [2, 3]]
    assert kkt.slackness_of_alpha(r, xi, alpha) == 15 - 7
    product, sign = kkt.slackness_of_beta(xi, beta)
    assert (product, sign.tolist()) == (22 + 39, [11, 13])


@pytest.mark.equation(20)
def test_slack_is_the_overshoot_of_capped_points_only():
    r, alpha = np.array([-0.5, -0.5, 0.5, -3.0]), np.array([2.0, 1.0, 2.0, 2.0])
    assert slack(r, alpha, 2.0).tolist() == [0.5, 0, 0, 3]


@pytest.mark.equation(23, 24, 26, 27)
@pytest.mark.parametrize("kind", [Matrices, Factored])
def test_train_on_the_four_points_solved_by_hand(kind):
    down, up = train(kind(x), Y)
    assert [*down.u, *up.u] == pytest.approx([1 / 3, -1 / 10, 5 / 9, 13 / 30])
    assert [*down.multipliers, *up.multipliers] == pytest.approx(
        [0, 0, 1, 0, 0, 1, 0, 2 / 3], abs=1e-9
    )
    assert [*down.slack, *up.slack] == pytest.approx([0, 0, 2 / 3, 0, 0, 1 / 9, 0, 0])


def test_editing_m_changes_the_fit():
    m = Matrices(x)
    m.M[0, 0] = 7
    for edited, built in zip(train(m, Y), train(Matrices(x, ridge=7), Y), strict=True):
        assert edited.u == pytest.approx(built.u)
    assert train(m, Y)[0].w != pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("kind", [Matrices, Factored])
@pytest.mark.parametrize("solver", ["newton", "sor"])
def test_train_takes_a_cost_for_each_point_and_an_infinite_one(kind, solver):
    problem, random = ordinary(n=12), np.random.RandomState(0)
    p, m = Paper(problem, VARIANTS[0]), kind(problem.X)
    c1, c2 = np.where(np.arange(12) % 4, random.uniform(0.01, 0.5, (2, 12)), np.inf)
    down, up = train(m, problem.y, c1, c2, problem.epsilon1, problem.epsilon2, solver)
    assert down.u == pytest.approx(
        clarabel_primal(p, p.g1, c1.clip(0, 1e3), 0 * down.u, 1)[0], abs=1e-6
    )
    assert up.u == pytest.approx(clarabel_primal(p, p.g2, c2.clip(0, 1e3), down.u, -1)[0], abs=1e-6)
    alpha, gamma = down.multipliers, up.multipliers
    assert not check_down(m, p.g1, c1, down.u, down.slack, alpha, c1 - alpha).failed
    assert not check_up(m, p.g2, c2, down.u, up.u, up.slack, gamma, c2 - gamma).failed


def entered(work):
    """The package's functions that this work enters, as (file, first line, name)."""
    seen, package = set(), str(Path(tsvr_ref.__file__).parent)

    def note(frame, event, _):
        code = frame.f_code
        if event == "call" and code.co_filename.startswith(package):
            seen.add((Path(code.co_filename).stem, code.co_firstlineno, code.co_name))

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(before)
    return seen


@pytest.mark.parametrize("solver", ["newton", "sor"])
def test_train_is_short_enough_to_step_through(solver):
    assert len(entered(lambda: train(Matrices(x), Y, solver=solver))) <= 30


@pytest.mark.parametrize(
    "model, numbers",
    [
        (tsvr_ref.TSVR(), range(1, 8)),
        (tsvr_ref.TSVR(kernel=Gaussian(1)), range(8, 12)),
        (tsvr_ref.NovelTSVR(), [12, 13, *range(15, 21), 23, 24, 26, 27, 28]),
        (tsvr_ref.NovelTSVR(kernel=Gaussian(1)), [29, 30, 31, *range(33, 38)]),
    ],
    ids=str,
)
def test_the_estimators_run_the_tagged_code(model, numbers):
    def use():
        model.fit(x, Y).certificate()
        model.predict(x), model.predict_bounds(x)

    ran = {(file, name) for file, _, name in entered(use)}
    tagged = {(Path(p.path).stem, p.function) for p in places() if p.key in map(str, numbers)}
    assert tagged | {("algorithm", "train")} <= ran
