"""Linear fits on many rows: against ReHLine, and against plain least squares."""

from functools import partial

import numpy as np
from common import friedman, ms, spread, timed, times
from rehline import ReHLine_solver

from tsvr_ref import NovelTSVR
from tsvr_ref.table import Table


def heavy_tails(n):
    """Correlated inputs, and noise from Student's t with three degrees of freedom."""
    random = np.random.RandomState(1)
    X = random.normal(size=(n, 10)) @ random.normal(size=(10, 10))
    return X, X @ random.normal(size=10) + random.standard_t(3, n)


def through_rehline(X, y, c, tol):
    """(12) and (13), each whitened so that it is 1/2 |v|^2 plus hinges. Returns u."""
    G = np.column_stack([X, np.ones(len(y))])
    W = np.linalg.inv(np.linalg.cholesky(G.T @ G + np.diag([1.0] * X.shape[1] + [0.0]))).T
    Z, slope = G @ W, np.full((1, len(y)), c)

    def down(g):
        ridge = Z.T @ g
        offset = c * (Z @ ridge - g)[None]
        v = ReHLine_solver(Z, slope, offset, max_iter=5000, tol=tol, verbose=0).beta
        return W @ (ridge + v)

    u1 = down(y - 0.1)
    return u1 - down(G @ u1 - y - 0.1) / 2


def cases(n):
    for name, (X, y) in {"friedman": friedman(n), "heavy tails": heavy_tails(n)}.items():
        for c in (0.25, 4.0, 256.0):
            yield [name, f"{c:g}"], X, y, c, partial(NovelTSVR(c, c).fit, X, y)


def against_rehline():
    rows = []
    for label, X, y, c, ours in cases(100_000):
        exact = ours().u_
        for tol in (1e-4, 1e-6, 1e-8, 1e-10, 1e-12):
            difference = through_rehline(X, y, c, tol) - exact
            error = np.abs(X @ difference[:-1] + difference[-1]).max() / y.std()
            if error <= 1e-6:
                break
        mine, theirs = timed(ours, partial(through_rehline, X, y, c, tol), rounds=2)
        rows.append([*label, ms(mine), ms(theirs), times(theirs / mine), f"{error:.0e}"])
    header = ["data", "c", "ours (ms)", "ReHLine (ms)", "speed-up", "ReHLine's error / s.d. of y"]
    return [Table("A linear fit, 100,000 x 10", header, rows)]


def against_lstsq():
    ratios = []
    for _, X, y, _, ours in cases(1_000_000):
        G = np.column_stack([X, np.ones(len(y))])
        mine, floor = timed(ours, partial(np.linalg.lstsq, G, y, rcond=None), rounds=1)
        ratios.append(mine / floor)
    return [Table("A linear fit, 1,000,000 x 10", ["our time over lstsq's"], [[spread(ratios)]])]
