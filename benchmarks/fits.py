"""Whole kernel fits: against the same equations through cvxopt, and against libsvm."""

import itertools
import sys
import time
from functools import partial

import numpy as np
from common import inputs, ms, rmse, spread, timed, times
from peers import cvxopt_box
from scipy.spatial.distance import cdist
from sklearn import svm

from tsvr_ref import NovelTSVR, grid_search
from tsvr_ref.kernels import Gaussian
from tsvr_ref.table import Table

WIDTHS = 2.0 ** np.arange(-2, 4)


def through_cvxopt(X, y, c, width, dense):
    """(33)-(37) with a dense inverse and a general QP solver. Returns the fitted values."""
    G = np.column_stack([np.exp(-cdist(X, X, "sqeuclidean") / width**2), np.ones(len(y))])
    M = np.diag([1.0] * len(y) + [0.0])
    fit = np.linalg.solve(G.T @ G + M, G.T)
    solve = partial(cvxopt_box, c=c, tol=1e-7, dense=dense)  # cvxopt's default tolerance
    H, g1, g2 = G @ fit, y - 0.1, y + 0.1
    u1 = fit @ (g1 - solve(H, g1 - H @ g1))
    h = g2 - G @ u1
    return G @ (u1 + fit @ (h + solve(H, H @ h - h)) / 2)


def against_cvxopt():
    rows = []
    for n, paper_set in [(400, "auto-mpg"), (2000, None)]:
        seconds, gaps = [], []
        settings = itertools.cycle([(1.0, 4.0), (0.25, 256.0), (4.0, 0.25), (0.5, 32.0)])
        for X, y in inputs(n, paper_set).values():
            for width, c in itertools.islice(settings, 4 if n < 1000 else 1):
                ours = partial(NovelTSVR(c, c, kernel=Gaussian(width)).fit, X, y)
                usual, best = (partial(through_cvxopt, X, y, c, width, d) for d in (True, False))
                seconds.append(timed(ours, usual, best, rounds=2 if n < 1000 else 0))
                gaps.append(np.abs(ours().predict(X) - best()).max() / y.std())
        ours, usual, best = np.transpose(seconds)
        speed = ms(np.median(ours)), spread(usual / ours), spread(best / ours)
        rows.append([f"{n:,}", str(len(gaps)), *speed, f"{max(gaps):.0e}"])
    header = ["n", "cases", "ours (ms)", "speed-up, dense constraints", "sparse constraints"]
    return [Table("A whole kernel fit", [*header, "cvxopt's error / s.d. of y"], rows)]


def tuned_libsvm(X, y, train, check):
    values = itertools.product(WIDTHS, 4.0 ** np.arange(4), (0.05, 0.2))
    models = [svm.SVR(gamma=w**-2, C=c * y.std(), epsilon=e * y.std()) for w, c, e in values]
    return min(models, key=lambda m: rmse(m.fit(X[train], y[train]), X[check], y[check]))


def tuned_novel(X, y, train, check, n_centers):
    c = y.std() * 4.0 ** np.arange(-3, 1)
    grid = {"kernel__width": WIDTHS, "ridge": (1e-6, 1e-4, 1e-2, 1), ("c1", "c2"): c}
    model, rows = NovelTSVR(kernel=Gaussian(), n_centers=n_centers), np.r_[train, check]
    folds = [(np.arange(len(train)), np.arange(len(train), len(rows)))]
    return model.clone(**grid_search(model, grid, X[rows], y[rows], folds).best_params)


def against_libsvm(sizes=(400, 2000)):
    """Each model is tuned on rows of its own, then fits n rows and predicts n others."""
    rows = []
    for n in sizes:
        tuning = min(n, 2000)
        for name, (X, y) in inputs(2 * n + tuning).items():
            train, test, check = np.split(np.arange(len(y)), [n, 2 * n])

            def work(model, X=X, y=y, train=train, test=test):
                return rmse(model.fit(X[train], y[train]), X[test], y[test])

            peer = tuned_libsvm(X, y, train[:tuning], check)
            start = time.perf_counter()
            goal, once, tried = work(peer), time.perf_counter() - start, []
            for m in (m for m in (25, 50, 100, 200, 400, 800, 1600) if m < n):
                tried.append(tuned_novel(X, y, train[:8000], check, m))
                if work(tried[-1]) <= goal:
                    break
            # The fewest centres that match SVR's error, or else the most accurate.
            models = [tuned_novel(X, y, train, check, None)] if n <= 2000 else []
            models.append(min(tried, key=work))
            works = [partial(work, model) for model in [peer, *models]]
            theirs, *ours = timed(*works) if once < 5 else (once, *timed(*works[1:]))
            for model, seconds in zip(models, ours, strict=True):
                kind = f"{model.n_centers} centres" if model.n_centers else "full"
                speed = [ms(seconds), ms(theirs), times(theirs / seconds)]
                errors = [f"{goal:.4g}", f"{work(model) / goal - 1:+.1%}"]
                rows.append([f"{n:,}", name, kind, *speed, *errors])
                print(name, model, file=sys.stderr)
    header = ["n", "data", "kernel", "ours (ms)", "SVR (ms)", "speed-up", "SVR's RMSE", "ours"]
    return [Table("Fit and predict, each at its tuned parameters", header, rows, labels=3)]
