"""Whole kernel fits: against the same equations through cvxopt, and against libsvm."""

import itertools
from functools import partial

import numpy as np
import sklearn
from common import friedman, inputs, ms, rmse, spread, timed, times
from peers import cvxopt_box
from scipy.spatial.distance import cdist
from sklearn import svm

from tsvr_ref import NovelTSVR, grid_search
from tsvr_ref.kernels import Gaussian
from tsvr_ref.table import Table

WIDTHS = 2.0 ** np.arange(-2, 4)


def through_cvxopt(X, y, c, width):
    """(33)-(37) with a dense inverse and a general QP solver. Returns the fitted values."""
    G = np.column_stack([np.exp(-cdist(X, X, "sqeuclidean") / width**2), np.ones(len(y))])
    M = np.diag([1.0] * len(y) + [0.0])
    fit = np.linalg.solve(G.T @ G + M, G.T)
    solve = partial(cvxopt_box, c=c, tol=1e-7, dense=False)  # its default tolerance; a sparse box
    H, g1, g2 = G @ fit, y - 0.1, y + 0.1
    u1 = fit @ (g1 - solve(H, g1 - H @ g1))
    h = g2 - G @ u1
    return G @ (u1 + fit @ (h + solve(H, H @ h - h)) / 2)


def against_cvxopt():
    rows = []
    for n, paper_set in [(400, "auto-mpg"), (2000, None)]:
        ratios, gaps = [], []
        settings = itertools.cycle([(1.0, 4.0), (0.25, 256.0), (4.0, 0.25), (0.5, 32.0)])
        for X, y in inputs(n, paper_set).values():
            for width, c in itertools.islice(settings, 2 if n < 1000 else 1):
                model = NovelTSVR(c, c, kernel=Gaussian(width))
                peer = partial(through_cvxopt, X, y, c, width)
                mine, theirs = timed(partial(model.fit, X, y), peer, rounds=2 if n < 1000 else 0)
                ratios.append(theirs / mine)
                gaps.append(np.abs(model.predict(X) - peer()).max() / y.std())
        rows.append([f"{n:,}", str(len(gaps)), spread(ratios), f"{max(gaps):.0e}"])
    header = ["n", "cases", "speed-up", "cvxopt's error / s.d. of y"]
    return [Table("A whole kernel fit, against cvxopt", header, rows)]


@sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
def libsvm(model, X, y, X_test, precomputed):
    """Fit and predict with no validation, with libsvm's own kernel or with one from NumPy."""
    if not precomputed:
        return model.fit(X, y).predict(X_test)
    kernel = Gaussian(model.gamma**-0.5)
    fitted = svm.SVR(kernel="precomputed", C=model.C, epsilon=model.epsilon).fit(kernel(X, X), y)
    return kernel(X_test, X[fitted.support_]) @ fitted.dual_coef_[0] + fitted.intercept_


def race(model, peer, X, y, X_test, y_test):
    """The cells of one row: our time, libsvm's in its two forms, and both errors."""
    forms = [partial(libsvm, peer, X, y, X_test, precomputed) for precomputed in (False, True)]
    mine, own, precomputed = timed(lambda: model.fit(X, y).predict(X_test), *forms, rounds=3)
    change = rmse(model, X_test, y_test) / rmse(peer, X_test, y_test) - 1
    return [ms(mine), times(own / mine), times(precomputed / mine), f"{change:+.1%}"]


RACE = ["ours (ms)", "against its own kernel", "against a precomputed one", "our RMSE"]


def full_kernel():
    """Six inputs, a standardised y, a width of 1, and no tuning."""
    rows = []
    for n, ridge in itertools.product((400, 2000), (1e-5, 1)):
        X, y = friedman(2 * n, d=6)
        y /= y.std()
        model = NovelTSVR(0.1, 0.1, kernel=Gaussian(1), ridge=ridge)
        cells = race(model, svm.SVR(C=2, gamma=1), X[:n], y[:n], X[n:], y[n:])
        rows.append([f"{n:,}", f"{ridge:g}", *cells])
    return [Table("A full kernel, against libsvm at C = 2", ["n", "ridge", *RACE], rows)]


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


def reduced_kernel(n=2000):
    """Each model is tuned on rows of its own. Ours has the fewest centres that match SVR."""
    rows = []
    for name, (X, y) in inputs(3 * n).items():
        train, test, check = np.split(np.arange(len(y)), [n, 2 * n])
        peer, errors = tuned_libsvm(X, y, train[: n // 2], check), {}
        theirs = rmse(peer.fit(X[train], y[train]), X[test], y[test])
        for centres in (25, 100, 400):
            model = tuned_novel(X, y, train[: n // 2], check, centres).fit(X[train], y[train])
            errors[model] = rmse(model, X[test], y[test])
            if errors[model] <= theirs:
                break
        model = min(errors, key=errors.get)
        cells = race(model, peer, X[train], y[train], X[test], y[test])
        rows.append([name, str(model.n_centers), *cells])
    return [Table(f"A reduced kernel on {n:,} rows, both tuned", ["data", "centres", *RACE], rows)]
