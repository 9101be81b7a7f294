"""The tables of docs/claims.md, as Markdown. It needs the bench extra and the real data.

python benchmarks/claims.py errors    claims 3 to 5; the same on every run
python benchmarks/claims.py timing    claims 1 and 2; run it on an idle machine
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from functools import partial
from types import SimpleNamespace

import claims_statistics as claims
import numpy as np
import piqp
import sklearn
from sklearn import datasets, kernel_ridge, svm
from threadpoolctl import threadpool_limits

from tsvr_ref import TSVR, Scaled
from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.estimators import Regressor
from tsvr_ref.estimators.scaled import rescale
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.experiments.twin.published import MODELS
from tsvr_ref.selection import make_folds
from tsvr_ref.selection.compare import compare, contest
from tsvr_ref.selection.contenders import TUNED_RIDGE, data_grids, paper_grids
from tsvr_ref.selection.validation import validate
from tsvr_ref.table import Table

SEEDS = (0, 1)  # of the folds
NOVEL, CONTROL = "Novel TSVR", "TSVR(ridge=1)"
LIBSVM, KRR = "scikit-learn SVR", "KernelRidge"


class Library(Regressor):
    """A scikit-learn model that our Scaled accepts. KernelRidge needs y centred."""

    def __init__(self, model):
        self.model = model

    def check_params(self):
        pass

    def _fit(self, X, y):
        return {"level_": y.mean(), "model_": sklearn.clone(self.model).fit(X, y - y.mean())}

    def _predict(self, X):
        return self.model_.predict(X) + self.level_


def library_search(name, recipe, X, y, splits):
    """A plain grid search. GridSearchCV's overhead would exceed most of these fits."""
    grid = recipe(X, y)["SVR"][1]
    gammas = grid["kernel__width"] ** -2
    if name == LIBSVM:
        values = itertools.product(gammas, grid["c"], grid["epsilon"])
        models = [svm.SVR(gamma=gamma, C=c, epsilon=epsilon) for gamma, c, epsilon in values]
    else:
        values = itertools.product(gammas, 10.0 ** np.arange(-6, 2))
        models = [kernel_ridge.KernelRidge(a, kernel="rbf", gamma=gamma) for gamma, a in values]
    scores = np.zeros(len(models))
    for train, test in splits:
        Z, t = rescale(X, **Scaled(None).scaling(X[train])), y - y[train].mean()
        errors = [model.fit(Z[train], t[train]).predict(Z[test]) - t[test] for model in models]
        scores += np.sqrt(np.mean(np.square(errors), axis=1))
    return SimpleNamespace(best_model=Scaled(Library(models[scores.argmin()])))


def nested_rmse(X, y, seed):
    """Each fold's RMSE under nested cross-validation, by recipe and then by model."""
    splits = make_folds(len(y), 5, seed)
    rivals = {
        name: validate(partial(library_search, name, data_grids), X, y, splits, True, seed)[1]
        for name in (LIBSVM, KRR)
    }
    fields = {r: contest(r, X, y, splits, True, seed)[1] for r in (paper_grids, data_grids)}
    return {r: {m: o.scores["RMSE"] for m, o in (f | rivals).items()} for r, f in fields.items()}


def errors(data):
    """Claims 3, 4 and 5."""
    folds = {name: [nested_rmse(X, y, seed) for seed in SEEDS] for name, (X, y) in data.items()}

    def summary(recipe, statistic):
        return {
            name: {m: statistic([run[recipe][m] for run in runs], axis=1) for m in runs[0][recipe]}
            for name, runs in folds.items()
        }

    ours, pairs = [*MODELS, TUNED_RIDGE], [(NOVEL, "SVR"), (NOVEL, "TSVR")]
    tuned = [(TUNED_RIDGE, rival) for rival in (NOVEL, LIBSVM, KRR)]
    rmse, fair = summary(paper_grids, np.mean), summary(data_grids, np.mean)
    deviation = partial(np.std, ddof=1)
    yield claims.standings("Nested RMSE, the paper's grids", rmse, [*ours, LIBSVM, KRR])
    yield claims.ratios("Ratios of that RMSE", rmse, pairs + tuned)
    yield claims.standings("Nested RMSE, grids that follow the data", fair, [*ours, KRR])
    yield claims.ratios("Ratios of that RMSE", fair, [*pairs, *tuned, ("SVR", LIBSVM)])
    spread = summary(paper_grids, deviation)
    yield claims.standings("Deviation of the nested RMSE over the folds", spread, list(MODELS))
    yield claims.ratios("Ratios of that deviation", spread, pairs)

    coupled = {name: claims.coupling(X, y) for name, (X, y) in data.items()}
    yield claims.tilts({name: measures["tilt"] for name, measures in coupled.items()})
    for key in ("tilt", "RMSE", "deviation"):
        runs = {name: measures[key] for name, measures in coupled.items()}
        yield claims.ratios(f"At equal settings: {key}", runs, [(NOVEL, "TSVR"), (NOVEL, CONTROL)])


def dense_solve(Q, q, c, balance=None):
    """A general solver, which knows nothing of either model: PIQP's dense interior point."""
    solver, n = piqp.DenseSolver(), len(q)
    equality = {} if balance is None else {"A": balance[None], "b": np.zeros(1)}
    solver.setup(np.asfortranarray(Q), q / c, x_l=np.zeros(n), x_u=np.ones(n), **equality)
    if solver.solve() != piqp.PIQP_SOLVED:
        raise RuntimeError("PIQP did not converge, so its time would mean nothing.")


def jobs(X, y):
    """What to time, by name. The parameters are those that `compare` picks on 400 rows."""
    tuned = compare(X[:400], y[:400], nested=False).models
    svr, tsvr, novel = (tuned[name].model for name in MODELS)
    X, y = tuned["SVR"].scale(X), y - y.mean()
    libsvm = svm.SVR(C=svr.c, epsilon=svr.epsilon, gamma=svr.kernel.width**-2)
    same = {"TSVR, same": TSVR(**novel.get_params(deep=False) | {"ridge": None})}
    same[CONTROL] = TSVR(**novel.get_params(deep=False))
    models = {"SVR": svr, LIBSVM: libsvm, "TSVR": tsvr, NOVEL: novel} | same

    K, signs, design = svr.kernel(X, X), np.repeat([1.0, -1.0], len(y)), tsvr.design(X)
    stacked = np.block([[K, -K], [-K, K]]), svr.epsilon + np.append(-y, y), svr.c, signs
    up = up_bound.dual(design, y, tsvr.c2, tsvr.anchor(design, None))
    duals = [down_bound.dual(design, y, tsvr.c1), up]
    pair = [(dual.qp.Q.toarray(), dual.qp.q, dual.qp.c) for dual in duals]
    return {name: partial(model.fit, X, y) for name, model in models.items()} | {
        "one QP": partial(dense_solve, *stacked),
        "two QPs": lambda: [dense_solve(*problem) for problem in pair],
    }


def timing(data):
    """Claims 1 and 2, and the time of `reproduce`."""
    larger = {
        f"Friedman 1, {n}": datasets.make_friedman1(n, noise=1, random_state=0) for n in (800, 1600)
    }
    rounds = {}
    for name, (X, y) in (data | larger).items():
        rounds[name], work = defaultdict(list), jobs(X, y)
        for _, (job, run) in itertools.product(range(7), work.items()):  # taking turns
            rounds[name][job].append(1000 * timeit.timeit(run, number=1))

    def table(title, header, times, pairs):
        rows = []
        for name, ms in rounds.items():
            quartiles = [np.percentile(np.divide(ms[a], ms[b]), [50, 25, 75]) for a, b in pairs]
            cells = ["{:.2f} ({:.2f} to {:.2f})".format(*values) for values in quartiles]
            rows.append([name, *(f"{np.median(ms[job]):.1f}" for job in times), *cells])
        return Table(title, ["Data set", *header], rows)

    yield table(
        "Milliseconds to train, and SVR's time over TSVR's",
        ["SVR", "libsvm", "TSVR", "Both by PIQP", "Both by our Newton", "libsvm / our TSVR"],
        ["SVR", LIBSVM, "TSVR"],
        [("one QP", "two QPs"), ("SVR", "TSVR"), (LIBSVM, "TSVR")],
    )
    yield table(
        "Milliseconds to train the novel TSVR, and its time over TSVR's",
        [NOVEL, "Each tuned", "Same c and width", "Same ridge too"],
        [NOVEL],
        [(NOVEL, "TSVR"), (NOVEL, "TSVR, same"), (NOVEL, CONTROL)],
    )

    start = time.perf_counter()
    for X, y in data.values():
        library_search(LIBSVM, paper_grids, X, y, make_folds(len(y)))
    seconds = {"libsvm on the six SVR grids": (libsvm := time.perf_counter() - start)}
    with tempfile.TemporaryDirectory() as out:
        for names in ([], ["all"]):
            command = [sys.executable, "-m", "tsvr_ref", "reproduce", *names, "--out", out]
            run = partial(subprocess.run, command, check=True, capture_output=True)
            seconds[" ".join(["tsvr-ref reproduce", *names])] = timeit.timeit(run, number=1)
    rows = [[name, f"{s:.1f}", f"{s / libsvm:.2f}"] for name, s in seconds.items()]
    yield Table("Whole runs", ["Run", "Seconds", "Over libsvm's"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=["errors", "timing"])
    part = {"errors": errors, "timing": timing}[parser.parse_args().part]
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    with threadpool_limits(1):
        for table in part({name: load(name) for name in BENCHMARKS}):
            print(table.markdown(), flush=True)
