"""The KKT conditions of test_kkt.py in general: both bounds of both estimators, with and
without a kernel, by either solver, and for any c from 1e-6 to 1e9."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from reference import Paper
from strategies import every_variant, problems

pytestmark = every_variant


class Side(NamedTuple):
    """One bound, in the down-bound's symbols. Upside down, the up-bound is one too."""

    A: np.ndarray
    ridge: float
    w: np.ndarray  # less the weights that it is drawn toward
    r: np.ndarray
    xi: np.ndarray
    alpha: np.ndarray
    beta: np.ndarray
    size: float  # of the terms in r


def sides(problem, variant, model):
    paper = Paper(problem, variant)
    down, up = model.down_, model.up_
    terms = np.abs(paper.G) @ (np.abs(down.u) + np.abs(up.u)) + np.abs(problem.y) + 1
    for bound, c, w, r in [
        (down, problem.c1, down.w, paper.g1 - paper.G @ down.u),
        (up, problem.c2, paper.anchor(down.w) - up.w, paper.G @ up.u - paper.g2),
    ]:
        alpha = bound.multipliers
        size = (terms + alpha).max()
        yield Side(paper.A, paper.ridge, w, r, bound.slack, alpha, c - alpha, size)


@pytest.mark.equation(15, 16, 17, 18, 19, 20)
@given(problem=problems())
def test_both_bounds_meet_every_condition_and_the_certificate_agrees(problem, variant):
    model = problem.fit(variant)
    for A, ridge, w, r, xi, alpha, beta, size in sides(problem, variant, model):
        gradient = ridge * w - A.T @ r + A.T @ alpha
        assert np.abs(gradient).max() <= 1e-11 * size * (np.abs(A).sum(axis=0).max() + 1), "(15)"
        assert abs(-r.sum() + alpha.sum()) <= 1e-11 * size, "(16)"
        assert min(alpha.min(), beta.min()) >= 0, "(17)"
        assert (r + xi >= -1e-9 * size).all() and (xi >= 0).all(), "(18)"
        assert (np.abs(r + xi)[alpha > 0] <= 1e-9 * size).all(), "(19)"
        assert beta @ xi == 0, "(20)"
    assert model.certificate().ok, model.certificate()
