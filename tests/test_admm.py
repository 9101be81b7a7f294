"""ADMM's warm starts are feasible, and leave Newton's method little to do."""

import numpy as np
import pytest
from strategies import ordinary

from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Dense, LowRank
from tsvr_ref.qp import admm
from tsvr_ref.qp.balanced import BalancedNewton, BalancedQP

X, y = ordinary(n=60).X, ordinary(n=60).y
CENTRE = np.eye(60) - 1 / 60
MATRICES = {"dense": Dense(CENTRE @ Gaussian(2)(X, X) @ CENTRE), "low rank": LowRank(CENTRE @ X)}


@pytest.mark.parametrize("Q", MATRICES.values(), ids=MATRICES)
@pytest.mark.parametrize("unit", [1, 1e-40])
def test_the_starts_are_feasible_and_near_the_optimum(Q, unit, monkeypatch):
    monkeypatch.setattr(admm, "BATCH_ENTRIES", 200)
    q, cs, kinks = -unit * y, unit * np.array([0.1, 1, 1, 10]), unit * np.array([0, 0.1, 0.5, 0.1])
    for start, c, kink in zip(admm.warm_starts(Q, q, cs, kinks), cs, kinks, strict=True):
        assert np.abs(start).max() <= c and abs(start.sum()) < 1e-13 * c
        optimum = BalancedNewton().require(BalancedQP(Q, q, c, kink)).x
        assert np.linalg.norm(start - optimum) < 0.2 * np.linalg.norm(optimum)


@pytest.mark.parametrize(("Q", "q"), [(Dense(0 * CENTRE), y), (MATRICES["dense"], 0 * y)])
def test_degenerate_problems_get_feasible_starts(Q, q):
    cs = np.array([1e-100, 1, 1e100])
    for start, c in zip(admm.warm_starts(Q, q, cs, np.array([1e100, 0, 0])), cs, strict=True):
        assert np.abs(start).max() <= c and abs(start.sum()) < 1e-13 * c
