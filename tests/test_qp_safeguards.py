"""Each safeguard, on the problem with which its docstring introduces it: with, and without."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsvr_ref.qp import SOR, BoxQP, LowRank, Newton, newton, sor


def textbook_steps(problem, x, g):
    while point := newton.newton_step(problem, x, g):
        x, g = point
        yield point


def test_damping(monkeypatch):
    problem = BoxQP(np.array([[1.0, -1], [-1, 1]]), -np.ones(2), 10.0)
    assert Newton().require(problem).x.tolist() == [10, 10]
    monkeypatch.setattr(newton, "damping", lambda *_: 0.0)
    assert not Newton().solve(problem).converged


def test_the_restart(monkeypatch):
    i = np.arange(6)
    problem = BoxQP(np.outer(np.cos(i), np.cos(i)), np.cos(7 * i), 1e6)
    assert Newton().require(problem).iterations < newton.PATIENCE + 10
    monkeypatch.setattr(newton, "restart", textbook_steps)
    assert not Newton(max_iter=200).solve(problem).converged


def test_screening(monkeypatch):
    random = np.random.RandomState(0)
    Z = np.linalg.qr(np.c_[np.ones(20_000), random.rand(20_000, 2)])[0]
    y = random.normal(size=20_000)
    problem = BoxQP(LowRank(Z), y - Z @ (y @ Z), 100.0)
    assert Newton().require(problem).iterations == 0
    assert Newton().require(problem, np.full(20_000, 100.0)).iterations == 1
    monkeypatch.setattr(newton, "is_tall", lambda _: False)
    assert not Newton(max_iter=15).solve(problem).converged


def test_extrapolation(monkeypatch):
    problem = BoxQP(np.array([[1, 0.99999], [0.99999, 1]]), -np.ones(2), 1.0)
    assert SOR(max_iter=1010).require(problem).x == pytest.approx([1 / 1.99999] * 2, abs=1e-4)
    monkeypatch.setattr(sor, "extrapolate", lambda problem, earlier, x: x)
    assert not SOR(max_iter=5000).solve(problem).converged


@given(seed=st.integers(0, 10**6), mu=st.sampled_from([1.0, 1e-5, 1e-9, 1e-14]))
def test_a_low_rank_solve_is_backward_stable(seed, mu):
    # The restart multiplies d by Q and divides by mu, so it needs this of a tiny mu too.
    random = np.random.RandomState(seed)
    Z = random.normal(size=(30, 4))
    rhs = Z @ random.normal(size=4) + mu * random.normal(size=30)
    d = LowRank(Z).solve(np.arange(30), mu, rhs)
    assert np.abs(Z @ (Z.T @ d) + mu * d - rhs).max() < 1e-9 * np.abs(d).max()
