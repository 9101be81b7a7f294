"""The solvers in derivations.md: section 10, and their parts of sections 12 and 13."""

from itertools import islice, product

import numpy as np
import pytest
from derivations_page import KINDS, anywhere, assert_formulas, gradient

from tsvr_ref.equations import down_bound, train, up_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Dense, Factored, LowRank
from tsvr_ref.qp import SOR, BoxQP, Newton
from tsvr_ref.qp.balanced import BalancedQP
from tsvr_ref.qp.newton import newton_step
from tsvr_ref.qp.restart import restart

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
    ell = np.where(((g > 0) & (x > 0)) | ((g < 0) & (x < s.c1)), np.abs(g), 0)
    assert 0 < np.count_nonzero(ell) < s.n
    assert_formulas(
        **symbols,
        ell=ell,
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
    tildex, _ = newton_step(qp, s.alpha, symbols["g"])
    free, mu, d = qp.Q.last
    target = s.alpha - symbols["g"] / (5 * symbols["sigma"])
    assert 1 < len(free) < s.n
    assert list(free) == [i for i in range(s.n) if 0 < target[i] < s.c1]
    part = {"gF": symbols["g"][free], "QFF": s.H[free][:, free], "dF": d}
    assert_formulas(**symbols, **part, mu=mu, rho=qp.reach(s.alpha), tildex=tildex)


def test_a_right_guess_ends_the_solve():
    random = np.random.RandomState(0)
    root = random.normal(size=(30, 6))
    Q, optimum = root.T @ root / 30, random.uniform(0.3, 0.7, 6)
    result = Newton().require(BoxQP(Q, -Q @ optimum, 1.0), optimum + 0.03)
    assert result.iterations == 1
    assert result.x == pytest.approx(optimum, abs=1e-10)


@each_kind
def test_proximal_round(kind):
    s, mu = anywhere(kind), 0.9
    qp, symbols = box(s)
    x0, v, phi = s.alpha, s.random.normal(size=s.n), symbols["phi"]

    def x_of(v):
        return qp.proximal(x0 - qp.gradient(v) / mu, mu)

    def dual(v):  # the round's objective at x, less the gap under its tangent plane
        x = x_of(v)
        return phi(x) + mu / 2 * (x - x0) @ (x - x0) - (x - v) @ s.H @ (x - v) / 2

    x = x_of(v)
    g, (F,) = qp.gradient(x), ((x > 0) & (x < s.c1)).nonzero()
    assert 1 < len(F) < s.n
    assert_formulas(
        **symbols | {"x0": x0, "v": v, "mu": mu, "tildex": x, "gv": qp.gradient(v), "dual": dual},
        **{"QFF": s.H[F][:, F], "gF": g[F], "tildexF": x[F], "x0F": x0[F]},
        nablav=gradient(lambda step: dual(v + step / 1000), 0 * v) * 1000,
        dF=qp.reduced_step(x, g + mu * (x - x0), F, mu)[0],
    )
    values = [phi(x0)] + [phi(x) for x, _ in islice(restart(qp, x0, qp.gradient(x0)), 6)]
    assert (np.diff(values) < 1e-14).all()


def test_measured_step_counts():
    duals, random = [], np.random.RandomState(0)
    for n, width in product([20, 60, 200], [None, 0.5, 4.0]):
        X = random.uniform(-3, 3, (n, 2))
        y = np.sin(X[:, 0]) + 0.3 * random.normal(size=n)
        m = Factored(Gaussian(width)(X, X) if width else X)
        for c in (0.125, 1.0, 16.0, 256.0):
            u1 = train(m, y, c, c, 0, 0)[0].u
            duals += [down_bound.dual(m, y, c).qp, up_bound.dual(m, y, c, u1).qp]
    assert len(duals) == 72
    assert max(Newton().require(qp).iterations for qp in duals) <= 25
    assert not all(SOR(max_iter=1000).solve(qp).converged for qp in duals)


def test_step_on_the_plane():
    random, mu, kink, b, F = np.random.RandomState(0), 0.7, 0.3, 0.4, np.arange(6)
    Z, (x0, gv, x, g) = random.normal(size=(14, 3)), random.normal(size=(4, 14))
    qp = BalancedQP(Z @ Z.T, g, 1.5, kink)
    tildex = qp.proximal(x0 - (gv + b) / mu, mu)
    grid = np.linspace(-1.5, 1.5, 3001)[:, None]  # each variable's minimum, by brute force
    cost = (gv + b) * grid + kink * np.abs(grid) + mu / 2 * (grid - x0) ** 2
    assert tildex == pytest.approx(grid[cost.argmin(axis=0), 0], abs=1e-3)

    dF, theta = qp.reduced_step(x, g, F, mu)
    assert_formulas(
        **{"x0": x0, "gv": gv, "b": b, "mu": mu, "varepsilon": kink, "clip": qp.clip, "x": x},
        **{"B": Z[F] @ Z[F].T + mu * np.eye(6), "gF": g[F] + kink * np.sign(x[F])},
        **{"tildex": tildex, "e": np.ones(14), "eF": np.ones(6), "dF": dF, "theta": theta},
    )


def test_woodbury():
    Z, free = np.random.RandomState(0).normal(size=(12, 3)), np.arange(2, 10)
    U, R = np.linalg.qr(Z[free])
    assert_formulas(ZF=Z[free], mu=0.3, U=U, R=R)
    for mu in (0.3, 1e-7):
        expected = np.linalg.inv(Z[free] @ Z[free].T + mu * np.eye(8))
        assert LowRank(Z).solve(free, mu, np.eye(8)) == pytest.approx(expected)
    assert isinstance(Factored(Z).H.stored, LowRank)  # k = 4 columns, and n = 3 k rows
    assert isinstance(Factored(Z[1:]).H.stored, Dense)


def test_screening():
    random = np.random.RandomState(0)
    Z, q, x = random.normal(size=(12, 3)), random.normal(size=12), random.rand(12)
    qp = BoxQP(LowRank(Z), q, 1.0)
    assert_formulas(
        **{"x": x, "phi": lambda x: qp.objective(x, qp.gradient(x))},
        **{"ZF": Z[:4], "qF": q[:4], "xF": x[:4], "ZB": Z[4:], "qB": q[4:], "xB": x[4:]},
    )
