"""Sections 11 and 13 of derivations.md: the certificate and the fast paths."""

import numpy as np
import pytest
from derivations_page import KINDS, anywhere, assert_formulas, problem, solved

from tsvr_ref import NovelTSVR, grid_search
from tsvr_ref.equations import Matrices, train
from tsvr_ref.equations.algorithm import slack
from tsvr_ref.estimators import check_down, check_up, precision
from tsvr_ref.estimators.certificate import TOLERANCE
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored, centre

each_kind = pytest.mark.parametrize("kind", KINDS)


def wrong_claim(bound, cancelling):
    """The page's symbols for a claim that is far from zero, and wrong in every condition."""
    s = anywhere("linear")
    if cancelling:  # two equal columns with opposite weights, so that T is the smaller scale
        s.A[:, 1], s.ridge = s.A[:, 0], cancelling**-2
        s.w2 += [cancelling, -cancelling, 0]
    m, g = Factored(s.A + 300, s.ridge), s.Y + 200
    u, u0 = (np.append(w, 200 - m.mean @ w + 0.5) for w in (s.w2, s.w1))
    xi, alpha, beta = s.random.normal(size=(3, s.n))
    if bound == "up":
        report = check_up(m, -g, s.c1, -u0, -u, xi, alpha, beta)
    else:
        u0, beta = 0 * u0, np.abs(beta)  # so the other half of (20) decides
        report = check_down(m, g, s.c1, u, xi, alpha, beta)

    assert cancelling or min(report.residuals.values()) > 1e-3
    return {
        **{f"rho{name}": value for name, value in report.residuals.items()},
        **{"w": u[:-1], "b": u[-1], "w0": u0[:-1], "b0": u0[-1], "P": report.primal},
        **{"xi": xi, "alpha": alpha, "beta": beta, "r": g - m.G @ u, "D": report.dual},
        **{"Ac": m.A - m.mean, "barx": m.mean, "g": g, "barg": g.mean()},
        **{"c": s.c1, "ridge": s.ridge, "e": s.e, "ep": np.ones(s.p)},
    }


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
def test_certificate_scales():
    # No one claim shows every term, so a wrong sign must fail on at least one of them.
    first, *others = (wrong_claim(b, size) for b in ("up", "down") for size in (0, 1e3, 1e6))
    assert_formulas(also=others, **first)
    assert TOLERANCE == 1e-8


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
@each_kind
def test_stationarity_holds_for_any_alpha(kind):
    s = anywhere(kind, stationary=True)
    failed = check_down(s.m, s.g1, s.c1, s.u1, slack(s.r, s.alpha, s.c1), s.alpha, s.beta).failed
    assert failed == ["18", "19", "gap", "error"]


@each_kind
@pytest.mark.parametrize("distance", [1e-3, 1])
def test_the_gap_bounds_the_fitted_values(kind, distance):
    s = solved(kind)
    u1 = s.u1 + distance * s.random.normal(size=s.p + 1)
    alpha = np.clip(s.alpha + distance * s.random.normal(size=s.n), 0, s.c1)
    xi = np.maximum(s.G @ u1 - s.g1, 0)
    assert_formulas(s, uast=s.u1, alphaast=s.alpha, u1=u1, alpha=alpha, xi=xi)


@each_kind
def test_rounding_moves_the_values(kind):
    s = anywhere(kind, stationary=True)
    Ac, E = (centre(B)[0] for B in (s.A, 0.01 * s.random.normal(size=s.A.shape)))
    v, moved = centre((s.g1 - s.alpha)[:, None])[0][:, 0], Factored(Ac + E, s.ridge)
    changed = {"tildeA": Ac + E, "tildew": (moved.N_inv_Gt @ v)[:-1], "W": moved.W}
    x = s.random.normal(size=s.p)
    assert_formulas(s, Ac=Ac, E=E, v=v, w=s.w1, x=x, z=x @ moved.W, **changed)
    assert (precision.PROBES, precision.SAFETY, precision.ACCURACY) == (64, 50, 1e-4)


@pytest.mark.equation(23, 35)
@each_kind
def test_centring_and_whitening(kind):
    s = anywhere(kind)
    u = np.linalg.solve(s.N, s.G.T @ s.Y)
    assert s.m.N_inv_Gt @ s.Y == pytest.approx(u)
    assert_formulas(s, t=s.Y, w=u[:-1], b=u[-1], barx=s.m.mean, W=s.m.W, Z=(s.A - s.m.mean) @ s.m.W)


@pytest.mark.parametrize("columns", [2, 6, 10])
def test_narrow_row_space(columns):
    s = problem("kernel")
    Ac = s.A - s.A.mean(axis=0)
    B = np.linalg.qr(Ac.T @ s.random.normal(size=(s.n, columns)))[0]
    assert_formulas(s, Ac=Ac, B=B, HB=np.asarray(Factored(Ac @ B, s.ridge).H))


def test_narrow_fit_matches_the_whole():
    X = np.linspace(-10, 10, 400)[:, None]
    m = Factored(Gaussian(3.0)(X, X))
    assert m.W.shape[1] <= 400 / 3
    assert np.abs(m.H - Matrices(m.A).H).max() < 1e-11


@pytest.mark.equation(28)
def test_search_shifts_for_epsilon():
    s = problem("linear")
    first, test = np.arange(9), np.arange(9, s.n)
    bare = NovelTSVR(epsilon1=0, epsilon2=0).fit(s.X[first], s.Y[first])
    v = bare.predict(s.X[test]) - s.Y[test]
    grid = {"epsilon1": [s.varepsilon1], "epsilon2": [s.varepsilon2]}
    searched = grid_search(NovelTSVR(), grid, s.X, s.Y, folds=[(first, test)]).best_score
    model = NovelTSVR(epsilon1=s.varepsilon1, epsilon2=s.varepsilon2).fit(s.X[first], s.Y[first])
    for RMSE in searched, np.sqrt(np.mean((model.predict(s.X[test]) - s.Y[test]) ** 2)):
        assert_formulas(s, RMSE=RMSE, v=v, barv=v.mean(), m=len(v), e=np.ones(len(v)))


@pytest.mark.equation(17, 20)
@each_kind
def test_saturation(kind):
    s = solved(kind)
    u, alpha, xi, _ = train(s.m, s.Y, 100.0, epsilon1=s.varepsilon1)[0]
    assert 0 < alpha.max() < 100
    assert not check_down(s.m, s.g1, 1e6, u, xi, alpha, 1e6 - alpha).failed
    # While a multiplier is at the cap, the solution does not serve a larger one.
    assert check_down(s.m, s.g1, 1e6, s.u1, s.xi, s.alpha, 1e6 - s.alpha).failed
