"""The paper's whole grid on its six sets, against libsvm on its own, smaller grid."""

import itertools
from functools import partial

import numpy as np
from common import rmse, timed, times
from sklearn import svm

from tsvr_ref import NovelTSVR, Scaled, grid_search
from tsvr_ref.estimators.scaled import rescale
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds
from tsvr_ref.table import Table

C, WIDTHS = 2.0 ** np.arange(-2, 9), 2.0 ** np.arange(-4, 10)
EPSILONS = [*np.arange(1, 10) / 10, 0.95]


def ours(X, y, best):
    grid = {"kernel__width": WIDTHS, "c1": C, "c2": C, "epsilon1": EPSILONS, "epsilon2": EPSILONS}
    best["ours"] = grid_search(Scaled(NovelTSVR(kernel=Gaussian())), grid, X, y).best_score


def libsvm(X, y, best):
    """A plain loop, which is quicker here than GridSearchCV."""
    grid, scores = list(itertools.product(WIDTHS**-2, C, EPSILONS)), []
    for train, test in make_folds(len(y)):
        Z = rescale(X, **Scaled(None).scaling(X[train]))
        fit, check = (Z[train], y[train]), (Z[test], y[test])
        scores.append(
            [rmse(svm.SVR(gamma=g, C=c, epsilon=e).fit(*fit), *check) for g, c, e in grid]
        )
    best["libsvm"] = np.mean(scores, axis=0).min()


def run():
    rows, total = [], np.zeros(2)

    def cells(seconds):
        return [f"{seconds[0]:.2f}", f"{seconds[1]:.2f}", times(seconds[1] / seconds[0])]

    for name in BENCHMARKS:
        data, best = load(name), {}
        seconds = timed(partial(ours, *data, best), partial(libsvm, *data, best))
        total += seconds
        rows.append([name, *cells(seconds), f"{best['ours']:.4g}", f"{best['libsvm']:.4g}"])
    rows.append(["all six", *cells(total), "", ""])
    header = ["data", "ours (s)", "SVR (s)", "speed-up", "our best RMSE", "SVR's"]
    return [Table("169,400 candidates against SVR's 1,540, on five folds", header, rows)]
