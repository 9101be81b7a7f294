"""The KKT conditions (15)-(20), computed here from scratch, on both fitted bounds."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from reference import Paper
from strategies import every_variant, problems

pytestmark = every_variant


class Side(NamedTuple):
    """One bound, in the down-bound's symbols. The up-bound is mirrored into them."""

    A: np.ndarray
    ridge: float
    w: np.ndarray  # less the weights that it is drawn toward
    r: np.ndarray
    xi: np.ndarray
    alpha: np.ndarray
    beta: np.ndarray
    c: float
    size: float  # of the terms in r


def sides(problem, variant):
    model, paper = problem.fit(variant), Paper(problem, variant)
    down, up = model.down_, model.up_
    terms = np.abs(paper.G) @ (np.abs(down.u) + np.abs(up.u)) + np.abs(problem.y) + 1
    for bound, c, w, r in [
        (down, problem.c1, down.w, paper.g1 - paper.G @ down.u),
        (up, problem.c2, paper.anchor(down.w) - up.w, paper.G @ up.u - paper.g2),
    ]:
        alpha = bound.multipliers
        size = (terms + alpha).max()
        yield Side(paper.A, paper.ridge, w, r, bound.slack, alpha, c - alpha, c, size)


@pytest.mark.equation(15)
@given(problem=problems())
def test_15_stationary_in_w(problem, variant):
    for s in sides(problem, variant):
        gradient = s.ridge * s.w - s.A.T @ s.r + s.A.T @ s.alpha
        assert np.abs(gradient).max() <= 1e-11 * s.size * (np.abs(s.A).sum(axis=0).max() + 1)


@pytest.mark.equation(16)
@given(problem=problems())
def test_16_stationary_in_b(problem, variant):
    for s in sides(problem, variant):
        assert abs(-s.r.sum() + s.alpha.sum()) <= 1e-11 * s.size


@pytest.mark.equation(17)
@given(problem=problems())
def test_17_alpha_and_beta_can_share_c(problem, variant):
    # The model stores no beta: (17) defines it. What can fail is that both are >= 0.
    for s in sides(problem, variant):
        assert (s.alpha >= 0).all()
        assert (s.beta >= 0).all()


@pytest.mark.equation(18)
@given(problem=problems())
def test_18_the_constraints_hold(problem, variant):
    for s in sides(problem, variant):
        assert (s.r + s.xi >= -1e-9 * s.size).all()
        assert (s.xi >= 0).all()


@pytest.mark.equation(19)
@given(problem=problems())
def test_19_only_tight_constraints_have_a_price(problem, variant):
    for s in sides(problem, variant):
        assert (np.abs(s.r + s.xi)[s.alpha > 0] <= 1e-9 * s.size).all()


@pytest.mark.equation(20)
@given(problem=problems())
def test_20_slack_only_where_alpha_is_c(problem, variant):
    for s in sides(problem, variant):
        assert s.beta @ s.xi == 0


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
@given(problem=problems())
def test_the_certificate_agrees(problem, variant):
    certificate = problem.fit(variant).certificate()
    assert certificate.ok, certificate
