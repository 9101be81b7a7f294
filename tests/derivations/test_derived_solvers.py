"""Sections 10 to 13 of derivations.md: the solvers, the certificate and the fast paths."""

from itertools import islice, pairwise, product

import numpy as np
import pytest
from derivations_page import KINDS, anywhere, assert_formulas, problem, solved

from tsvr_ref import SVR, NovelTSVR, grid_search
from tsvr_ref.equations import down_bound, kkt, up_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Dense, Factored, LowRank
from tsvr_ref.qp import SOR, BoxQP, Newton
from tsvr_ref.qp.newton import newton_steps

each_kind = pytest.mark.parametrize("kind", KINDS)


def box(s, Q=None):
    """The scene's down-bound dual, and the page's symbols for it at x = alpha."""
    qp = BoxQP(Q or Dense(s.H), s.q, s.c1)
    symbols = {"Q": s.H, "q": s.q, "c": s.c1, "e": s.e, "n": s.n, "sigma": s.H.max()}
    symbols |= {"x": s.alpha, "g": qp.gradient(s.alpha), "clip": qp.clip}
    return qp, symbols | {"phi": lambda x: qp.objective(x, qp.gradient(x))}


@each_kind
def test_box_qp(kind):
    s = anywhere(kind)
    s.alpha[:4], s.alpha[4:8] = 0, s.c1
    qp, symbols = box(s)
    x, g = s.alpha, symbols["g"]
    v = np.where(((g > 0) & (x > 0)) | ((g < 0) & (x < s.c1)), np.abs(g), 0)
    assert 0 < np.count_nonzero(v) < s.n
    assert_formulas(
        **symbols,
        v=v,
        d=s.random.normal(size=s.n),
        xast=Newton().require(qp).x,
        residual=lambda x: qp.residual(x, g),
    )


@each_kind
@pytest.mark.parametrize("omega", [0.05, 1.0, 1.9])
def test_sor_step(kind, omega):
    s = anywhere(kind)
    qp, symbols = box(s)
    _, (swept, _) = islice(SOR(omega).iterates(qp, s.alpha), 2)
    x, g = s.alpha.copy(), symbols["g"]
    for i in range(3):  # a sweep is these steps, each seeing the last
        tildex = np.where(np.arange(s.n) == i, swept, x)
        coordinate = {"xi": x[i], "gi": g[i], "Qii": s.H[i, i], "tildexi": swept[i]}
        values = symbols | coordinate | {"x": x, "tildex": tildex, "omega": omega}
        assert_formulas(signs=0 < swept[i] < s.c1, **values)
        x, g = tildex, qp.gradient(tildex)
    assert s.H.diagonal().min() >= 1 / s.n


class Watched(Dense):
    """Remembers the last system that it solved."""

    def solve(self, rows, shift, rhs):
        self.last = rows, shift, super().solve(rows, shift, rhs)
        return self.last[-1]


@each_kind
def test_newton_step(kind):
    s = anywhere(kind)
    s.c1, s.alpha = 1e3, 0.3 * s.alpha  # a wide box, so that many variables are free
    qp, symbols = box(s, Watched(s.H))
    _, (tildex, _) = islice(newton_steps(qp, s.alpha), 2)
    free, mu, d = qp.Q.last
    target = s.alpha - symbols["g"] / (5 * symbols["sigma"])
    assert 1 < len(free) < s.n
    assert list(free) == [i for i in range(s.n) if 0 < target[i] < s.c1]
    part = {"gF": symbols["g"][free], "QFF": s.H[free][:, free], "dF": d}
    assert_formulas(**symbols, **part, mu=mu, kappa=1.0, rho=qp.reach(s.alpha), tildex=tildex)


def test_newton_squares_the_error():
    random = np.random.RandomState(0)
    root = random.normal(size=(30, 6))
    Q, optimum = root.T @ root / 30, random.uniform(0.3, 0.7, 6)
    steps = newton_steps(BoxQP(Dense(Q), -Q @ optimum, 1.0), optimum + 0.1)
    errors = [np.linalg.norm(g) for _, g in islice(steps, 4)]
    assert all(after < before**2 for before, after in pairwise(errors))


@each_kind
def test_interior_point_step(kind):
    s = anywhere(kind)
    _, symbols = box(s)
    x, (z0, zc), tau = s.alpha, s.random.rand(2, s.n), 0.3
    I, O, room = np.eye(s.n), np.zeros((s.n, s.n)), s.c1 - s.alpha

    # Newton's step on the three sets of equations, with nothing eliminated.
    jacobian = np.block([[s.H, -I, I], [z0 * I, x * I, O], [-zc * I, O, room * I]])
    errors = np.concatenate([symbols["g"] - z0 + zc, x * z0 - tau, room * zc - tau])
    d, d0, dc = np.linalg.solve(jacobian, -errors).reshape(3, -1)
    assert_formulas(**symbols, z0=z0, zc=zc, tau=tau, d=d, d0=d0, dc=dc)


def test_measured_step_counts():
    duals, random = [], np.random.RandomState(0)
    for n, width in product([20, 60, 200], [None, 0.5, 4.0]):
        X = random.uniform(-3, 3, (n, 2))
        y = np.sin(X[:, 0]) + 0.3 * random.normal(size=n)
        design = Factored(Gaussian(width)(X, X) if width else X)
        for c in (0.125, 1.0, 16.0, 256.0):
            u1 = down_bound.solve(design, y, c, Newton()).u
            duals += [down_bound.dual(design, y, c).qp, up_bound.dual(design, y, c, u1).qp]
    assert len(duals) == 72
    assert max(Newton().require(qp).iterations for qp in duals) <= 30
    assert not all(SOR(max_iter=1000).solve(qp).converged for qp in duals)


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


def test_svr():
    s = problem("linear")
    model = SVR(c=0.8, epsilon=0.3).fit(s.X, s.Y)
    report, beta, r = model.certificate().svr, model.multipliers_, s.Y - model.predict(s.X)
    on_edge = (beta != 0) & (np.abs(beta) < 0.8)
    assert np.abs(r[on_edge]).tolist() == pytest.approx([0.3] * max(on_edge.sum(), 1))

    # The step on the plane, from the bordered system.
    B, g, ones = s.X[:6] @ s.X[:6].T + 0.1 * np.eye(6), s.random.normal(size=6), np.ones((6, 1))
    step = np.linalg.solve(np.block([[B, ones], [ones.T, 0]]), np.append(-g, 0))
    assert_formulas(
        **{"A": s.X, "Y": s.Y, "e": s.e, "c": 0.8, "varepsilon": 0.3, "beta": beta, "r": r},
        **{"w": model.coef_, "b": model.intercept_},
        **{"P": lambda *_: report.primal, "D": lambda _: report.dual},
        **{"B": B, "gF": g, "eF": ones, "dF": step[:-1], "theta": step[-1]},
    )


@pytest.mark.equation(23, 35)
@each_kind
def test_centring_and_whitening(kind):
    s = problem(kind)
    u = np.linalg.solve(s.N, s.G.T @ s.Y)
    assert s.m.ridge_fit(s.Y) == pytest.approx(u)
    assert_formulas(s, t=s.Y, w=u[:-1], b=u[-1], barx=s.m.mean, W=s.m.W, Z=s.m.Z)


def test_woodbury():
    random = np.random.RandomState(0)
    Z, mu, free = random.normal(size=(12, 3)), random.uniform(0.1, 2, 8), np.arange(2, 10)
    assert_formulas(ZF=Z[free], mu=mu)
    expected = np.linalg.inv(Z[free] @ Z[free].T + np.diag(mu))
    assert LowRank(Z).solve(free, mu, np.eye(8)) == pytest.approx(expected)
    assert isinstance(Factored(Z).H, LowRank)  # k = 4 columns, and n = 3 k rows
    assert isinstance(Factored(Z[1:]).H, Dense)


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


def test_screening():
    random = np.random.RandomState(0)
    Z, q, x = random.normal(size=(12, 3)), random.normal(size=12), random.rand(12)
    qp = BoxQP(LowRank(Z), q, 1.0)
    assert_formulas(
        **{"x": x, "phi": lambda x: qp.objective(x, qp.gradient(x))},
        **{"ZF": Z[:4], "qF": q[:4], "xF": x[:4], "ZB": Z[4:], "qB": q[4:], "xB": x[4:]},
    )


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
