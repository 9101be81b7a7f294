"""The certificate must be able to fail, and must name what is wrong."""

import numpy as np
import pytest
import referee
from reference import Paper
from strategies import VARIANTS, Problem, every_model, every_variant, ordinary

from tsvr_ref import NovelTSVR
from tsvr_ref.equations import down_bound
from tsvr_ref.equations.algorithm import slack
from tsvr_ref.estimators import Report, check_down, check_up
from tsvr_ref.estimators.residuals import relative
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored
from tsvr_ref.qp import SOR, solve_box_qp

both_bounds = pytest.mark.parametrize("side", ["down", "up"])
pytestmark = pytest.mark.equation(15, 16, 17, 18, 19, 20)


class Claim:
    """One bound's solution, to be tampered with and then checked."""

    def __init__(self, variant, side, problem=None):
        problem = problem or ordinary()
        model, self.paper = problem.fit(variant), Paper(problem, variant)
        self.m, self.side = Factored(self.paper.A, self.paper.ridge), side
        bound, self.c = (model.down_, problem.c1) if side == "down" else (model.up_, problem.c2)
        self.u, self.xi, self.alpha = bound.u.copy(), bound.slack.copy(), bound.multipliers.copy()
        self.beta, self.anchor = self.c - self.alpha, self.paper.anchor(model.down_.u)
        self.idle, self.capped = np.argmin(self.alpha), np.argmax(self.xi)

    def report(self):
        claim = self.u, self.xi, self.alpha, self.beta
        if self.side == "down":
            return check_down(self.m, self.paper.g1, self.c, *claim)
        return check_up(self.m, self.paper.g2, self.c, self.anchor, *claim)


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
    p, qp = claim.paper, down_bound.dual(claim.m, claim.paper.g1, claim.c).qp
    claim.alpha = solve_box_qp(qp.Q.toarray(), -qp.q, claim.c).x  # the printed sign
    claim.beta, claim.u = claim.c - claim.alpha, down_bound.weights(claim.m, p.g1, claim.alpha)
    claim.xi = slack(p.g1 - p.G @ claim.u, claim.alpha, claim.c)
    failed = set(claim.report().failed)
    assert {"18", "19", "gap"} <= failed
    assert not {"15", "16", "17"} & failed  # these hold for any alpha


@every_model
@pytest.mark.parametrize("seed", range(3))
def test_only_18_and_19_catch_a_wrong_alpha(variant, seed):
    claim = Claim(variant, "down")
    p, random = claim.paper, np.random.RandomState(seed)
    claim.alpha = np.clip(random.uniform(-1, 2, len(p.e)), 0, 1) * claim.c
    claim.beta, claim.u = claim.c - claim.alpha, down_bound.weights(claim.m, p.g1, claim.alpha)
    claim.xi = slack(p.g1 - p.G @ claim.u, claim.alpha, claim.c)
    assert set(claim.report().failed) == {"18", "19", "gap", "error"}


@every_model
@both_bounds
def test_each_residual_has_no_units_and_is_of_the_size_of_the_fault(variant, side):
    def report(unit, fault):
        base, random = ordinary(), np.random.RandomState(0)
        numbers = (unit * v for v in (base.y, base.c1, base.c2, base.epsilon1, base.epsilon2))
        claim = Claim(variant, side, Problem(base.X, *numbers, base.width))
        for values in (claim.u, claim.xi, claim.alpha, claim.beta):
            values += fault * unit * random.normal(size=len(values))
        return claim.report().residuals

    plain, scaled, smaller = report(1, 1e-4), report(2.0**-30, 1e-4), report(1, 1e-5)
    assert scaled == pytest.approx(plain, rel=1e-3)
    assert smaller == pytest.approx({name: value / 10 for name, value in plain.items()}, rel=0.1)
    if variant.ridge != 1e-7:  # there the weights are a thousand times the targets
        assert all(1e-7 < value < 3e-3 for value in plain.values()), plain


@pytest.mark.parametrize("tol", [0.3, 0.03, 1e-3, 1e-10])
@pytest.mark.parametrize("variant", VARIANTS[:4:2], ids=str)
def test_the_error_line_is_the_true_error_of_a_solver_that_stops_early(variant, tol):
    problem = ordinary(n=14)
    model = problem.fit(variant).set_params(solver=SOR(tol=tol)).fit(problem.X, problem.y)
    certificate, true = model.certificate(), referee.error(model, problem.X)
    assert certificate.error == pytest.approx(true, rel=0.5, abs=1e-8)
    if true > 2e-4 * problem.y.std():
        assert "error" in certificate.down.failed + certificate.up.failed


def test_a_primal_below_its_dual_fails_however_large_the_weights_are():
    # Two nearly equal columns need huge weights of opposite sign, which inflate the scales.
    base = ordinary()
    X = np.column_stack([base.X[:, 1], base.X[:, 1] + 1e-7 * base.X[:, 0]])
    claim = Claim(VARIANTS[4], "down", Problem(X, base.y, 0.3))
    assert not claim.report().failed
    claim.xi *= 0.99
    report = claim.report()
    assert report.primal < report.dual - 1e-3
    assert report.failed == ["gap"]


def test_an_offset_hides_no_error():
    base = ordinary()
    claim = Claim(VARIANTS[0], "down", Problem(base.X + 1e6, base.y + 1e9))
    assert not claim.report().failed
    claim.u[-1] += 0.01
    assert "16" in claim.report().failed


def test_targets_that_differ_only_in_their_last_digits_are_certified():
    for seed in range(5):
        X = np.random.RandomState(seed).rand(20, 2)
        model = NovelTSVR(1e-6, 1e-6, 0.003, 0.003, Gaussian(0.2), ridge=1e-6)
        assert model.fit(X, (X[:, 0] > 0.5) + 5e13).certificate().ok


def test_a_column_in_small_units_hides_no_error():
    base = ordinary()
    claim = Claim(VARIANTS[4], "down", Problem(base.X * [1e-9, 1, 1e3], base.y))
    assert not claim.report().failed
    claim.u[0] *= 1.001
    assert "15" in claim.report().failed


def test_the_limit_is_1e_8_and_nan_fails():
    residuals = {"15": 1e-8, "16": 1.1e-8, "17": np.nan, "18": relative(1e-300, 0)}
    assert Report(residuals, 0.0, 0.0, 0.0, 0.0).failed == ["16", "17", "18"]
    assert relative(0, 0) == 0


def test_it_prints_by_equation_number():
    problem = ordinary()
    model = NovelTSVR().fit(problem.X, problem.y)
    for text in (str(model.certificate()), model.certificate()._repr_html_()):
        assert all(f"({n})" in text for n in range(15, 21))
        assert all(
            word in text
            for word in (
                "passed",
                "primal",
                "dual",
                "gap",
                "up-bound",
                "y&#x27;s units" if "<" in text else "y's units",
            )
        )

    model.up_.u[-1] += 1
    certificate = model.certificate()
    assert not certificate.ok
    assert not certificate
    assert not certificate.down.failed
    assert certificate.error == pytest.approx(1)
    assert "FAILS" in next(line for line in str(certificate).splitlines() if "(16)" in line)
