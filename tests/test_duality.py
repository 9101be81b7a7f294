"""Primal against dual, and both against an outside solver."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import Paper
from strategies import every_model, every_variant, problems

from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.linalg import Factored


@pytest.mark.equation(12, 13, 24, 26, 30, 31, 33, 34)
@every_model
@given(problem=problems(), seed=st.integers(0, 1000), distance=st.sampled_from([1e-6, 1e-2, 10]))
def test_weak_duality_at_any_feasible_point(problem, variant, seed, distance):
    # Points near the solution are the sharp ones: there the two sides nearly touch.
    model, p, random = problem.fit(variant), Paper(problem, variant), np.random.RandomState(seed)
    m, anchor = Factored(p.A, p.ridge), p.anchor(model.down_.u)

    def near(v):
        return v + distance * random.normal(size=len(v))

    u1, u2 = near(model.down_.u), near(model.up_.u)
    xi, eta = np.maximum(p.G @ u1 - p.g1, 0), np.maximum(p.g2 - p.G @ u2, 0)
    alpha = np.clip(near(model.down_.multipliers), 0, p.c1)
    gamma = np.clip(near(model.up_.multipliers), 0, p.c2)
    primal = down_bound.primal(m, p.g1, p.c1, u1, xi)
    assert down_bound.dual(m, p.g1, p.c1).value(alpha) <= primal + 1e-9 * (1 + primal)
    primal = up_bound.primal(m, p.g2, p.c2, anchor, u2, eta)
    assert up_bound.dual(m, p.g2, p.c2, anchor).value(gamma) <= primal + 1e-9 * (1 + primal)


@pytest.mark.equation(12, 13, 24, 26, 30, 31, 33, 34)
@every_variant
@given(problem=problems())
def test_zero_gap_at_the_solution(problem, variant):
    model, p = problem.fit(variant), Paper(problem, variant)
    certificate, down, up = model.certificate(), model.down_, model.up_
    primals = p.primal_12(down.u, down.slack), p.primal_13(p.anchor(down.u), up.u, up.slack)
    for report, primal in zip((certificate.down, certificate.up), primals, strict=True):
        assert report.primal == pytest.approx(primal, rel=1e-9, abs=1e-9)
        assert report.dual == pytest.approx(primal, rel=1e-8, abs=1e-8)


def clarabel_primal(p, g, c, anchor, side):
    """Minimise (12) for side = 1, or (13) for side = -1, over (u, slack)."""
    clarabel, sparse = pytest.importorskip("clarabel"), pytest.importorskip("scipy.sparse")
    n, k = p.G.shape
    P = sparse.csc_matrix(np.pad(np.triu(p.N), (0, n)))
    q = np.concatenate([-p.G.T @ g - p.M @ anchor, c * p.e])
    A = sparse.csc_matrix(np.block([[side * p.G, -p.I], [np.zeros((n, k)), -p.I]]))
    b = np.concatenate([side * g, np.zeros(n)])
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    settings.static_regularization_constant = 1e-11  # its default would rival a ridge of 1e-7
    cones = [clarabel.NonnegativeConeT(2 * n)]
    u = np.array(clarabel.DefaultSolver(P, q, A, b, cones, settings).solve().x[:k])
    return u, np.maximum(side * (p.G @ u - g), 0)


@pytest.mark.equation(2, 3, 8, 9, 12, 13, 30, 31)
@every_variant
@given(problem=problems())
def test_clarabel_on_the_primal_problems(problem, variant):
    model, p = problem.fit(variant), Paper(problem, variant)
    down, up, anchor = model.down_, model.up_, p.anchor(model.down_.u)
    u1, xi = clarabel_primal(p, p.g1, p.c1, 0 * anchor, side=1)
    u2, eta = clarabel_primal(p, p.g2, p.c2, anchor, side=-1)
    for c, ours, theirs, difference in [
        (p.c1, p.primal_12(down.u, down.slack), p.primal_12(u1, xi), down.u - u1),
        (p.c2, p.primal_13(anchor, up.u, up.slack), p.primal_13(anchor, u2, eta), up.u - u2),
    ]:
        assert ours <= theirs + 1e-8 * (1 + theirs)
        if c <= 1e3:  # beyond, c multiplies Clarabel's own error in the slack
            assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-6)
            assert np.abs(p.G @ difference).max() <= 1e-3
