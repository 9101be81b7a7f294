"""The tables of docs/auto.md: AutoTSVR against its peers, and what each of its parts adds.

python benchmarks/auto.py [FILE.csv ...]    each with a header, and the target last

The paper's six sets and two generated ones are always included.
"""

import argparse
import time
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
from common import friedman, ripple
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from tsvr_ref import TSVR
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.selection import auto, evidence, make_folds
from tsvr_ref.table import Table


def standardised(model):
    scaled = make_pipeline(StandardScaler(), model)
    return TransformedTargetRegressor(scaled, transformer=StandardScaler())


def svr_search(X, y):
    gammas = np.array([1 / 16, 1 / 4, 1, 4]) / X.shape[1]
    grid = {"C": [0.1, 1, 10, 100], "gamma": gammas, "epsilon": [0.03, 0.1, 0.3]}
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(SVR(), grid, cv=folds, scoring="neg_mean_squared_error", n_jobs=2)
    return standardised(search).fit(X, y)


def gaussian_process(X, y):
    """On over 1,200 rows the kernel is learnt from 1,200, and then fitted to them all."""
    widths = np.full(X.shape[1], np.sqrt(X.shape[1]))
    kernel = ConstantKernel() * Matern(widths, nu=1.5) + WhiteKernel(0.1)
    sample = np.random.RandomState(0).permutation(len(y))[:1200]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # an ignored column's width is huge
        model = standardised(GaussianProcessRegressor(kernel)).fit(X[sample], y[sample])
    if len(y) > len(sample):
        learnt = model.regressor_[-1].kernel_
        model = standardised(GaussianProcessRegressor(learnt, optimizer=None)).fit(X, y)
    return model


def boosting(X, y):
    return HistGradientBoostingRegressor(random_state=0).fit(X, y)


def ours(X, y):
    return auto.AutoTSVR(progress=False).fit(X, y)


def without(*parts):
    """AutoTSVR under a prior so narrow that it switches these parts of the kernel off."""
    usual = evidence.prior

    def prior(d):
        mean, precision = usual(d)
        if "widths" in parts:
            precision[:d, :d] += 1e6 * (np.eye(d) - 1 / d)
        for part, entries in ("warps", np.arange(d, 2 * d)), ("linear", [2 * d]):
            if part in parts:
                mean[entries], precision[entries, entries] = -30, 1e6
        return mean, precision

    def fit(X, y):
        with mock.patch.object(evidence, "prior", prior):
            return ours(X, y)

    return fit


def with_c(factor):
    def fit(X, y):
        model = ours(X, y).model_
        return model.clone(c1=factor * model.c1, c2=factor * model.c2).fit(X, y)

    return fit


def no_twin(X, y):
    """Uncoupled bounds with a vanishing c are a ridge regression."""
    model = ours(X, y).model_
    c, ridge = 1e-6 * model.c1, model.ridge / auto.COUPLING
    return TSVR(c, c, 0, 0, model.kernel, ridge).fit(X, y)


MODELS = {
    "SVR search": svr_search,
    "AutoTSVR": ours,
    "Gaussian process": gaussian_process,
    "boosting": boosting,
}
PARTS = {
    "the Matérn kernel with one common width": without("widths", "warps", "linear"),
    "and a width for each column": without("warps", "linear"),
    "and the warps": without("linear"),
    "and the linear part, which is AutoTSVR": ours,
    "AutoTSVR with c ten times smaller": with_c(0.1),
    "AutoTSVR with c ten times larger": with_c(10),
    "no twin: ridge regression on the same features": no_twin,
}


def measure(fit, X, y):
    """The test RMSE, and the mean seconds per fit, on four folds (on one, from 500 rows up)."""
    errors, seconds = [], []
    for train, test in make_folds(len(y), 4)[: 4 if len(y) < 500 else 1]:
        start = time.perf_counter()
        model = fit(X[train], y[train])
        seconds.append(time.perf_counter() - start)
        errors.extend(model.predict(X[test]) - y[test])
    return np.sqrt(np.mean(np.square(errors))), np.mean(seconds)


def geometric_mean(ratios):
    return np.exp(np.mean(np.log(ratios), axis=0))


def beside_the_search(title, sets, figures, ratios, form):
    """A row per set: the search's own figure, then a ratio for each of the other models."""
    rows = [
        [name, f"{len(X):,} x {X.shape[1]}", f"{figure:.4g}", *map(form.format, row)]
        for (name, (X, _)), figure, row in zip(sets.items(), figures, ratios, strict=True)
    ]
    rows.append(["geometric mean", "", "", *map(form.format, geometric_mean(ratios))])
    rows.append(["median", "", "", *map(form.format, np.median(ratios, axis=0))])
    return Table(title, ["data", "size", *MODELS], rows)


def tables(sets):
    results = [[measure(fit, *data) for data in sets.values()] for fit in MODELS.values()]
    rmse, seconds = np.transpose(results)
    title = "Test RMSE: the search's, and each other model's as a multiple of it"
    yield beside_the_search(title, sets, rmse[:, 0], rmse[:, 1:] / rmse[:, :1], "{:.2f}")
    title = "Seconds for the search, and how many times faster each other model fits"
    speed = seconds[:, :1] / seconds[:, 1:]
    yield beside_the_search(title, sets, seconds[:, 0], speed, "{:.3g}x")
    searched = zip(sets.values(), rmse[:, 0], strict=True)
    small, rows = [(X, y, error) for (X, y), error in searched if len(y) <= 2000], []
    for name, fit in PARTS.items():
        ratios = np.array([measure(fit, X, y)[0] / error for X, y, error in small])
        rows.append([name, f"{geometric_mean(ratios):.3f}", f"{ratios.max():.2f}"])
    title = "Test RMSE over the search's, on the sets of at most 2,000 rows"
    yield Table(title, ["model", "geometric mean", "worst set"], rows)


def data_sets(paths):
    sets = {name: load(name) for name in BENCHMARKS}
    for path in paths:
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        sets[Path(path).stem] = table[:, :-1], table[:, -1]
    return sets | {"friedman (generated)": friedman(800), "ripple (generated)": ripple(800)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", metavar="FILE.csv")
    sets = data_sets(parser.parse_args().files)
    for fit in MODELS.values():  # start the search's workers and the thread pools, untimed
        fit(*friedman(50))
    for table in tables(sets):
        print(table.markdown(), flush=True)
