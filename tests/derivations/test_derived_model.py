"""Sections 1 to 9 of derivations.md: the model, from the primal problems to the regressor."""

from fractions import Fraction

import numpy as np
import pytest
from derivations_page import KINDS, anywhere, assert_formulas, gradient, problem, solved

from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.equations import Matrices, down_bound, kkt, regressor, train, up_bound
from tsvr_ref.experiments import noisy_sinc, sinc
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import Newton

each_kind = pytest.mark.parametrize("kind", KINDS)


def fitted(s, model=NovelTSVR, **changes):
    """An estimator for the scene's problem."""
    params = {"c1": s.c1, "c2": s.c2, "ridge": s.ridge}
    params |= {"epsilon1": s.varepsilon1, "epsilon2": s.varepsilon2}
    return model(**params | changes).fit(s.X, s.Y)


def functions(model):
    """The model's f, f1 and f2, of one input."""
    return {
        "f": lambda x: model.predict([x])[0],
        "f1": lambda x: model.predict_bounds([x])[0][0],
        "f2": lambda x: model.predict_bounds([x])[1][0],
    }


def K(rows, other):
    """The paper's K(A, A') takes its second points as columns, and K(A, x') as a row."""
    return Gaussian(2.0)(rows, other if len(other) == 1 else other.T)


@each_kind
def test_notation(kind):
    assert_formulas(anywhere(kind))


@each_kind
def test_ridge_regression(kind):
    s = anywhere(kind)
    assert_formulas(s, u=s.u1, t=s.Y, hatu=s.m.N_inv_Gt @ s.Y)
    assert np.linalg.eigvalsh(s.N).min() > 0
    assert np.abs(np.linalg.eigvalsh(s.H) - 0.5).max() <= 0.5 + 1e-12


def test_dual_in_one_variable():
    def L(w, alpha):
        return (w - 3) ** 2 / 2 - alpha * (1 - w)

    grid = np.arange(-40, 41) / 8  # holds each minimiser exactly
    assert_formulas(L=L, D=lambda alpha: L(grid, alpha).min(), w=0.3, alpha=0.75)


@pytest.mark.equation(12, 30)
@each_kind
def test_down_primal(kind):
    assert_formulas(anywhere(kind))


@pytest.mark.equation(14, 15, 16, 17, 32)
@each_kind
def test_down_lagrangian(kind):
    s = anywhere(kind, stationary=True)
    in_u = gradient(lambda u: s.L1(u, s.xi, s.alpha, s.beta), s.u1)
    in_xi = gradient(lambda xi: s.L1(s.u1, xi, s.alpha, s.beta), s.xi)
    assert_formulas(s, dL1dw1=in_u[:-1], dL1db1=in_u[-1], dL1dxi=in_xi)

    # Elsewhere too, the left sides are the derivatives.
    s = anywhere(kind)
    in_u = gradient(lambda u: s.L1(u, s.xi, s.alpha, s.beta), s.u1)
    in_xi = gradient(lambda xi: s.L1(s.u1, xi, s.alpha, s.beta), s.xi)
    assert kkt.gradient_in_w(s.A, s.w1, s.r, s.alpha, s.ridge) == pytest.approx(in_u[:-1])
    assert kkt.gradient_in_b(s.r, s.alpha) == pytest.approx(in_u[-1])
    assert kkt.gradient_in_xi(s.c1, s.alpha, s.beta) == pytest.approx(in_xi)
    assert down_bound.stationarity(s.m, s.g1, s.u1, s.alpha) == pytest.approx(in_u)


@pytest.mark.equation(21, 22, 23, 24, 33, 35)
@each_kind
def test_down_weights(kind):
    s = anywhere(kind, stationary=True)
    assert_formulas(s)
    left, right = down_bound.normal_equations(s.m, s.g1, s.u1, s.alpha)
    assert left == pytest.approx(right)


@pytest.mark.equation(24, 33)
@each_kind
def test_down_dual(kind):
    s = anywhere(kind, stationary=True)
    assert_formulas(s, dD1dalpha=gradient(s.D1, s.alpha))


@pytest.mark.equation(12, 24, 30, 33)
@each_kind
def test_duality_gap(kind):
    s = anywhere(kind)
    assert_formulas(s, beta=s.c1 - s.alpha, hatu1=down_bound.weights(s.m, s.g1, s.alpha))


@pytest.mark.equation(18, 19, 20)
@each_kind
def test_kkt_conditions(kind):
    assert_formulas(solved(kind))


@pytest.mark.equation(12, 13, 24, 26)
@each_kind
def test_strong_duality(kind):
    s = solved(kind)
    assert_formulas(s)
    assert s.P2(s.u2, s.eta) == pytest.approx(s.D2(s.gamma), rel=1e-10)


@pytest.mark.equation(18, 19, 20)
def test_what_multipliers_say():
    s = solved("kernel", ridge=0.01)
    for price, room, c in [(s.alpha, s.r, s.c1), (s.gamma, s.s, s.c2)]:
        between = (price > 0) & (price < c)
        assert room[price == 0].min() > 0
        assert np.abs(room[between]).max() < 1e-10
        assert room[price == c].max() < 0

    # A point that is no support vector still counts.
    others = np.arange(s.n) != s.r.argmax()
    without, _ = train(Matrices(s.A[others], s.ridge), s.g1[others], s.c1, epsilon1=0)
    assert np.abs(without.u - s.u1).max() > 0.01


@pytest.mark.equation(23, 24)
def test_weights_are_unique_but_multipliers_need_not_be():
    m, g = Matrices(np.array([[0.0], [1], [1], [2]])), np.array([1.0, 0, 0, 2])
    qp = down_bound.dual(m, g, 10.0).qp
    first, second = (Newton().require(qp, start).x for start in np.eye(4)[1:3])
    assert np.abs(first - second).max() > 0.5
    assert first[1] + first[2] == pytest.approx(second[1] + second[2])
    assert down_bound.weights(m, g, first) == pytest.approx(
        down_bound.weights(m, g, second), abs=1e-9
    )


@pytest.mark.equation(13, 25, 31)
@each_kind
def test_up_primal_and_lagrangian(kind):
    s = anywhere(kind)
    in_u = gradient(lambda u: s.L2(u, s.eta, s.gamma, s.delta), s.u2)
    in_eta = gradient(lambda eta: s.L2(s.u2, eta, s.gamma, s.delta), s.eta)
    assert_formulas(s, dL2dw2=in_u[:-1], dL2db2=in_u[-1], dL2deta=in_eta)


@pytest.mark.equation(26, 27, 34, 36)
@each_kind
def test_up_dual(kind):
    assert_formulas(anywhere(kind, stationary=True))


@pytest.mark.equation(26, 27, 34, 36)
@each_kind
def test_up_bound_is_the_mirrored_problem(kind):
    assert_formulas(anywhere(kind, stationary=True))
    s = solved(kind)
    mirrored, _ = train(s.m, -s.h, s.c2, epsilon1=0)
    assert mirrored.u == pytest.approx(s.u1 - s.u2, abs=1e-8)


@pytest.mark.equation(1, 28)
def test_regressor():
    s = solved("linear")
    assert_formulas(s, x=s.random.normal(size=3), **functions(fitted(s)))


@pytest.mark.equation(23, 27, 28)
def test_epsilon_only_moves_the_intercepts():
    s = solved("linear")
    bare = fitted(s, epsilon1=0, epsilon2=0)
    bars = {"baru1": bare.down_.u, "baru2": bare.up_.u, "barf": functions(bare)["f"]}
    assert_formulas(s, x=s.random.normal(size=3), **functions(fitted(s)), **bars)
    assert bare.down_.multipliers == pytest.approx(s.alpha)
    assert bare.up_.multipliers == pytest.approx(s.gamma)


@pytest.mark.equation(23, 27)
@each_kind
def test_difference_of_the_bounds(kind):
    assert_formulas(solved(kind))


@pytest.mark.equation(13)
@pytest.mark.parametrize("ridge", [0.01, 1.0, 100.0])
def test_coupling_beats_no_penalty(ridge):
    s = solved("linear", ridge)
    unpenalised = fitted(s, TSVR, ridge=0).up_.w
    assert np.linalg.norm(s.w2 - s.w1) < np.linalg.norm(unpenalised - s.w1)


@pytest.mark.equation(13, 27)
def test_coupling_fits_twice():
    s = problem("linear")
    model = fitted(s, c1=1e-13, c2=1e-13, epsilon1=0, epsilon2=0)
    assert_formulas(s, u1=model.down_.u, u2=model.up_.u)


@pytest.mark.equation(13, 31)
def test_coupling_can_be_less_parallel_than_a_ridge():
    def apart(model, c):
        model = model(c1=c, c2=c, kernel=Gaussian(2.0), ridge=1).fit(*noisy_sinc())
        return np.linalg.norm(model.up_.w - model.down_.w)

    assert apart(TSVR, 1e-9) < 1e-8 < 0.01 < apart(NovelTSVR, 1e-9)
    assert apart(TSVR, 0.125) < apart(NovelTSVR, 0.125)


@np.vectorize
def _nearest_fraction(value):
    fraction = Fraction(float(value)).limit_denominator(1000)
    assert abs(fraction - value) < 1e-9
    return fraction


def fractions(values):
    return _nearest_fraction(values)[()]


def in_fractions(function, *first):
    return lambda *vectors: fractions(function(*first, *(v.astype(float) for v in vectors)))


@pytest.mark.equation(12, 13, 23, 24, 26, 27, 28)
def test_four_points_in_fractions():
    A, Y = np.arange(4.0)[:, None], np.array([0.0, 1, 0, 2])
    model, m, g1, g2 = NovelTSVR().fit(A, Y), Matrices(A), Y - 0.1, Y + 0.1
    (u1, alpha, xi, _), (u2, gamma, eta, _) = model.down_, model.up_
    down, up = down_bound.dual(m, g1, 1.0), up_bound.dual(m, g2, 1.0, u1)

    # The package's answers, as fractions, must satisfy the page with no rounding at all.
    arrays = {"G": m.G, "M": m.M, "N": m.N, "H": m.H}
    arrays |= {"g1": g1, "q": down.qp.q, "u1": u1, "alpha": alpha, "xi": xi}
    arrays |= {"g2": g2, "q2": up.qp.q, "u2": u2, "gamma": gamma, "eta": eta}
    assert_formulas(
        exact=True,
        P1=in_fractions(down_bound.primal, m, g1, 1.0),
        P2=in_fractions(up_bound.primal, m, g2, 1.0, u1),
        D1=in_fractions(down.value),
        D2=in_fractions(up.value),
        **{name: fractions(array) for name, array in arrays.items()},
    )

    # The slacks, and the two guesses that the text finds to be over the cap.
    H, both = arrays["H"], [1, 3]
    assert (xi, eta) == (pytest.approx([0, 0, 2 / 3, 0]), pytest.approx([0, 1 / 9, 0, 0]))
    assert fractions(-down.qp.q[2] / H[2, 2]) == Fraction(23, 7)
    assert fractions(np.linalg.solve(H[both][:, both], -up.qp.q[both])[0]) == Fraction(17, 12)


@pytest.mark.equation(29, 30, 31, 32, 33, 34, 35, 36, 37)
def test_kernel_equations():
    s = anywhere("kernel", stationary=True)

    model = Gaussian(2.0), s.X, s.w1, s.b1, s.w2, s.b2
    assert_formulas(
        s,
        **{"A": s.X, "K": K, "x": s.random.normal(size=3)},
        f1=lambda x: regressor.bounds(x[None], *model)[0][0],
        f2=lambda x: regressor.bounds(x[None], *model)[1][0],
        f=lambda x: regressor.nonlinear(x[None], *model)[0],
    )


@pytest.mark.equation(30, 31)
def test_any_kernel_will_do():
    def lopsided(A, B):
        return np.sin(A @ B.T + A[:, :1])

    s = problem("linear")
    matrix = lopsided(s.X, s.X)
    assert not np.allclose(matrix, matrix.T)
    assert np.linalg.eigvalsh(matrix + matrix.T).min() < -1
    assert fitted(s, kernel=lopsided).certificate().ok


@pytest.mark.equation(37)
def test_far_from_the_data_is_the_intercept():
    model = fitted(problem("linear"), kernel=Gaussian(2.0))
    assert model.predict([[100, 0, 0]]) == pytest.approx([model.intercept_])


@pytest.mark.equation(37)
def test_reduced_kernel():
    s = problem("linear")
    model = fitted(s, kernel=Gaussian(2.0), n_centers=5)
    down, up = model.down_, model.up_
    assert_formulas(
        **{
            "A": s.X,
            "C": s.X[model.center_rows_],
            "G": Matrices(model.features(s.X)).G,
            "K": K,
            "e": s.e,
        },
        **{"w1": down.w, "b1": down.b, "w2": up.w, "b2": up.b, "x": s.random.normal(size=3)},
        **functions(model),
    )


@pytest.mark.equation(30, 31)
def test_reduced_kernel_is_the_full_one_with_weights_held_at_zero():
    s, full = solved("reduced"), problem("kernel")
    u1, u2 = (np.insert(u, -1, np.zeros(full.p - s.p)) for u in (s.u1, s.u2))
    full.u1 = u1
    assert full.P1(u1, s.xi) == pytest.approx(s.D1(s.alpha))
    assert full.P2(u2, s.eta) == pytest.approx(s.D2(s.gamma))
    assert np.linalg.matrix_rank(s.H) == s.p + 1


@pytest.mark.equation(38, 39)
def test_sinc():
    X, Y = noisy_sinc(rows=50, seed=4)  # an even number, to miss x = 0
    assert_formulas(x=X, Y=Y, sinc=sinc, noise=np.random.RandomState(4).normal(0, 0.1, 50))
    assert sinc(np.zeros(1)) == 1
    assert noisy_sinc()[0][:, 0] == pytest.approx(np.linspace(-10, 10, 51))


@pytest.mark.equation(2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
@pytest.mark.parametrize("kind", ["linear", "reduced"])  # a full kernel has no inverse
def test_tsvr_equations(kind):
    assert_formulas(anywhere(kind, ridge=0.0, stationary=True))


@pytest.mark.equation(1, 6, 7)
def test_novel_model_tends_to_tsvr():
    s = problem("linear")
    limit = fitted(s, TSVR, ridge=None).u_
    for ridge in (1e-2, 1e-4, 1e-6):
        assert 0 < np.abs(fitted(s, ridge=ridge).u_ - limit).max() < ridge


@pytest.mark.equation(6, 7)
def test_dependent_columns_leave_the_fit_alone():
    s = problem("linear")
    wider = np.column_stack([s.X, s.X @ [1, -2, 0]])
    expected = TSVR().fit(s.X, s.Y).predict(s.X)
    assert TSVR().fit(wider, s.Y).predict(wider) == pytest.approx(expected)


@pytest.mark.equation(8, 9, 10, 11)
@pytest.mark.parametrize("c", [0.01, 100.0])
def test_kernel_tsvr_without_a_ridge_interpolates(c):
    s = problem("kernel", ridge=0.0)
    assert pytest.approx(np.eye(s.n), abs=1e-9) == s.H
    assert pytest.approx(np.eye(s.n), abs=1e-9) == s.G @ np.linalg.pinv(s.G)
    assert down_bound.dual(s.m, s.g1, c).qp.q == pytest.approx(0, abs=1e-9)
    model = fitted(s, TSVR, c1=c, c2=c, kernel=Gaussian(1.0), ridge=1e-12)
    assert model.predict_bounds(s.X)[0] == pytest.approx(s.g1, abs=1e-6)
