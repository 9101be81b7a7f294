"""The certificate must be able to fail, and must name what is wrong."""

import numpy as np
import pytest
from reference import Paper
from strategies import VARIANTS, Problem, every_variant, ordinary

from tsvr_ref import NovelTSVR
from tsvr_ref.equations import down_bound, kkt
from tsvr_ref.equations.design import Design
from tsvr_ref.linalg import EPS
from tsvr_ref.qp import solve_box_qp

both_bounds = pytest.mark.parametrize("side", ["down", "up"])
pytestmark = pytest.mark.equation(15, 16, 17, 18, 19, 20)


class Claim:
    """One bound's solution, to be tampered with and then checked."""

    def __init__(self, variant, side, problem=None):
        problem = problem or ordinary()
        model, self.paper = problem.fit(variant), Paper(problem, variant)
        self.design, self.side = Design(self.paper.A, self.paper.ridge), side
        bound, self.c = (model.down_, problem.c1) if side == "down" else (model.up_, problem.c2)
        self.u, self.xi, self.alpha = bound.u.copy(), bound.slack.copy(), bound.multipliers.copy()
        self.beta, self.anchor = self.c - self.alpha, self.paper.anchor(model.down_.u)
        self.idle, self.capped = np.argmin(self.alpha), np.argmax(self.xi)

    def report(self):
        claim = self.u, self.xi, self.alpha, self.beta
        if self.side == "down":
            return kkt.check_down(self.design, self.paper.g1, self.c, *claim)
        return kkt.check_up(self.design, self.paper.g2, self.c, self.anchor, *claim)


@every_variant
@both_bounds
@pytest.mark.parametrize(
    "name, where, change, must_fail, must_hold",
    [
        ("u", 0, 0.01, {"15"}, {"17", "20", "sign"}),  # w
        ("u", -1, 0.01, {"16"}, {"15", "17", "20", "sign"}),  # b
        ("xi", "idle", 0.01, {"20"}, {"15", "16", "17", "18", "19", "sign"}),
        ("xi", "idle", -0.01, {"18"}, {"15", "16", "17", "19", "sign"}),
        ("xi", "capped", 0.1, {"19"}, {"15", "16", "17", "18", "20", "sign"}),
        ("xi", "capped", -0.01, {"18"}, {"15", "16", "17", "20", "sign"}),
        ("alpha", "idle", 0.1, {"15", "16", "17", "19"}, {"18", "20", "sign"}),
        ("alpha", "idle", -0.01, {"17", "sign"}, {"18", "20"}),
        ("beta", "idle", 0.01, {"17"}, {"15", "16", "18", "19", "20", "sign", "gap"}),
        ("beta", "capped", -0.01, {"17", "20"}, {"15", "16", "18", "19", "sign", "gap"}),
    ],
)
def test_a_perturbation_is_named(variant, side, name, where, change, must_fail, must_hold):
    claim = Claim(variant, side)
    assert not claim.report().failed
    getattr(claim, name)[getattr(claim, where) if isinstance(where, str) else where] += change
    failed = set(claim.report().failed)
    assert must_fail <= failed
    assert not must_hold & failed


@pytest.mark.equation(24, 33)
@every_variant
def test_the_solution_of_24_as_printed_fails(variant):
    claim = Claim(variant, "down")
    p, qp = claim.paper, down_bound.dual(claim.design, claim.paper.g1, claim.c).qp
    claim.alpha = solve_box_qp(qp.Q.toarray(), -qp.q, claim.c).x  # the printed sign
    claim.beta, claim.u = claim.c - claim.alpha, down_bound.weights(claim.design, p.g1, claim.alpha)
    claim.xi = down_bound.slack(p.g1 - p.G @ claim.u, claim.c, claim.alpha)
    failed = set(claim.report().failed)
    assert {"18", "19", "gap"} <= failed
    assert not {"15", "16", "17"} & failed  # these hold for any alpha


@pytest.mark.parametrize("variant", VARIANTS[::2], ids=str)
@both_bounds
@pytest.mark.parametrize("seed", range(12))
def test_each_residual_is_on_its_documented_scale(variant, side, seed):
    random, base = np.random.RandomState(seed), ordinary(seed, n=6, d=2)
    claim = Claim(variant, side, Problem(base.X + 3, base.y + 7, *10 ** random.uniform(-2, 3, 2)))
    claim.u = random.normal(size=len(claim.u))
    claim.xi, claim.alpha, claim.beta = random.normal(
        0.5, 10 ** random.uniform(-2, 2, (3, 1)), (3, 6)
    )
    p, xi, alpha, beta, c = claim.paper, claim.xi, claim.alpha, claim.beta, claim.c
    g, u, u0 = (p.g1, claim.u, 0 * claim.u) if side == "down" else (-p.g2, -claim.u, -claim.anchor)

    mean, share, r = p.A.mean(axis=0), 100 * EPS / 1e-8, g - p.G @ u
    size, w = abs(p.A - mean) + share * abs(mean), abs(u[:-1]) + abs(u0[:-1])
    t = abs(g - g.mean()) + size @ w + abs(r.mean()) + abs(alpha)
    t += share * (abs(g) + abs(u[-1]) + abs(u0[-1]))
    length, report = size.max(axis=0) + p.ridge**0.5, claim.report()
    gradient = p.ridge * (u - u0)[:-1] - (p.A - mean).T @ (r - alpha)
    assert report.residuals == pytest.approx(
        {
            "15": max(abs(gradient) / length) / max((size.T @ t + p.ridge * w) / length),
            "16": abs(sum(r - alpha)) / sum(t),
            "17": max(abs(c - alpha - beta)) / c,
            "18": max(*-(r + xi), *-xi, 0) / max(t),
            "19": sum(abs(alpha * (r + xi))) / sum(abs(alpha)) / max(t),
            "20": max(sum(abs(beta * xi)) / sum(abs(beta)) / max(t), *(-beta / c)),
            "sign": max(*-alpha, 0) / min(c, max(t)),
            "gap": abs(report.primal - report.dual) / (t @ t),
        },
        rel=1e-10,
        abs=1e-15,
    )


def test_an_offset_hides_no_error():
    base = ordinary()
    claim = Claim(VARIANTS[0], "down", Problem(base.X + 1e6, base.y + 1e9))
    assert not claim.report().failed
    claim.u[-1] += 0.01
    assert "16" in claim.report().failed


def test_a_column_in_small_units_hides_no_error():
    base = ordinary()
    claim = Claim(VARIANTS[4], "down", Problem(base.X * [1e-9, 1, 1e3], base.y))
    assert not claim.report().failed
    claim.u[0] *= 1.001
    assert "15" in claim.report().failed


def test_the_limit_is_1e_8_and_nan_fails():
    residuals = {"15": 1e-8, "16": 1.1e-8, "17": np.nan, "18": kkt.relative(1e-300, 0)}
    assert kkt.Report(residuals, 0.0, 0.0).failed == ["16", "17", "18"]
    assert kkt.relative(0, 0) == 0


def test_it_prints_by_equation_number():
    problem = ordinary()
    model = NovelTSVR().fit(problem.X, problem.y)
    for text in (str(model.certificate()), model.certificate()._repr_html_()):
        assert all(f"({n})" in text for n in range(15, 21))
        assert all(word in text for word in ("passed", "primal", "dual", "gap", "up-bound"))

    model.up_.u[-1] += 1
    certificate = model.certificate()
    assert not certificate.ok
    assert not certificate
    assert not certificate.down.failed
    assert "FAILS" in next(line for line in str(certificate).splitlines() if "(16)" in line)
