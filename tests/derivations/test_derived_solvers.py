"""Sections 10 to 13 of derivations.md: the solvers, the certificate and the fast paths."""

import numpy as np
import pytest
from derivations_page import KINDS, anywhere, assert_formulas, problem, solved

from tsvr_ref import NovelTSVR, grid_search
from tsvr_ref.equations import down_bound, kkt
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored
from tsvr_ref.qp import Newton

each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
@pytest.mark.parametrize("bound", ["down", "up"])
def test_certificate_scales(bound):
    # Far from zero, so that the offsets' share shows; and wrong in every condition.
    s = anywhere("linear")
    design, g = Factored(s.A + 300, s.ridge), s.Y + 200
    u, anchor = (np.append(w, 200 - design.mean @ w + 0.5) for w in (s.w2, s.w1))
    xi, alpha, beta = s.random.normal(size=(3, s.n))
    if bound == "up":
        report = kkt.check_up(design, -g, s.c1, -anchor, -u, xi, alpha, beta)
    else:
        anchor, beta = 0 * anchor, np.abs(beta)  # so the other half of (20) decides
        report = kkt.check_down(design, g, s.c1, u, xi, alpha, beta)

    assert min(report.residuals.values()) > 1e-3
    assert_formulas(
        signs=bound == "up",  # a zero anchor has no sign
        **{f"rho{name}": value for name, value in report.residuals.items()},
        **{"w": u[:-1], "b": u[-1], "wa": anchor[:-1], "ba": anchor[-1], "P": report.primal},
        **{"xi": xi, "alpha": alpha, "beta": beta, "r": g - design.values(u), "D": report.dual},
        **{"Ac": design.A - design.mean, "barx": design.mean, "g": g, "barg": g.mean()},
        **{"c": s.c1, "ridge": s.ridge, "e": s.e, "ep": np.ones(s.p)},
    )
    assert kkt.TOLERANCE == 1e-8


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
@each_kind
def test_stationarity_holds_for_any_alpha(kind):
    s = anywhere(kind, stationary=True)
    xi = down_bound.slack(s.r, s.c1, s.alpha)
    failed = kkt.check_down(s.m, s.g1, s.c1, s.u1, xi, s.alpha, s.beta).failed
    assert failed == ["18", "19", "gap"]


@pytest.mark.equation(23, 35)
@each_kind
def test_centring_and_whitening(kind):
    s = problem(kind)
    u = np.linalg.solve(s.N, s.G.T @ s.Y)
    assert s.m.ridge_fit(s.Y) == pytest.approx(u)
    assert_formulas(s, t=s.Y, w=u[:-1], b=u[-1], barx=s.m.mean, W=s.m.W, Z=s.m.Z)


@pytest.mark.parametrize("columns", [2, 6, 10])
def test_narrow_row_space(columns):
    s = problem("kernel")
    Ac = s.A - s.A.mean(axis=0)
    B = np.linalg.qr(Ac.T @ s.random.normal(size=(s.n, columns)))[0]
    assert_formulas(s, Ac=Ac, B=B, HB=Factored(Ac @ B, s.ridge).H.toarray())


def test_narrow_fit_matches_the_whole():
    X = np.linspace(-10, 10, 400)[:, None]
    design = Factored(Gaussian(3.0)(X, X))
    assert design.Z.shape[1] <= 400 / 3
    whole = design.G @ np.linalg.solve(design.N, design.G.T)
    assert np.abs(design.H.toarray() - whole).max() < 1e-11


@pytest.mark.equation(28)
def test_search_shifts_for_epsilon():
    s = problem("linear")
    train, test = np.arange(9), np.arange(9, s.n)
    bare = NovelTSVR(epsilon1=0, epsilon2=0).fit(s.X[train], s.Y[train])
    v = bare.predict(s.X[test]) - s.Y[test]
    grid = {"epsilon1": [s.varepsilon1], "epsilon2": [s.varepsilon2]}
    searched = grid_search(NovelTSVR(), grid, s.X, s.Y, folds=[(train, test)]).best_score
    model = NovelTSVR(epsilon1=s.varepsilon1, epsilon2=s.varepsilon2).fit(s.X[train], s.Y[train])
    for RMSE in searched, np.sqrt(np.mean((model.predict(s.X[test]) - s.Y[test]) ** 2)):
        assert_formulas(s, RMSE=RMSE, v=v, barv=v.mean(), m=len(v), e=np.ones(len(v)))


@pytest.mark.equation(17, 20)
@each_kind
def test_saturation(kind):
    s = solved(kind)
    u, alpha, xi, _ = down_bound.solve(s.m, s.g1, 100.0, Newton())
    assert 0 < alpha.max() < 100
    assert not kkt.check_down(s.m, s.g1, 1e6, u, xi, alpha, 1e6 - alpha).failed
    # While a multiplier is at the cap, the solution does not serve a larger one.
    assert kkt.check_down(s.m, s.g1, 1e6, s.u1, s.xi, s.alpha, 1e6 - s.alpha).failed
