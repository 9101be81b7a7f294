"""The tables of docs/claims.md, as Markdown. It needs the bench extra and the real data.

python benchmarks/claims.py timing    the training times; run it on an idle machine
python benchmarks/claims.py errors    the rest; slow, and the same on every run
"""

import argparse
import itertools
import time
import timeit
from functools import partial

import numpy as np
import piqp
import sklearn
from claims_errors import errors
from sklearn import datasets, svm
from threadpoolctl import threadpool_limits

from tsvr_ref import TSVR, compare
from tsvr_ref.equations import down_bound, up_bound
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.experiments.twin.published import MODELS
from tsvr_ref.linalg import Factored
from tsvr_ref.table import Table

RATIOS = {
    "SVR / TSVR, both by PIQP": ("one QP", "two QPs"),
    "both by our Newton": ("SVR", "TSVR"),
    "libsvm / our TSVR": ("libsvm", "TSVR"),
    "Novel / TSVR, each tuned": ("novel", "TSVR"),
    "same parameters": ("novel", "uncoupled"),
}


def dense_solve(Q, q, c, balance=None):
    """A general solver, which knows nothing of either model: PIQP's dense interior point."""
    solver, n = piqp.DenseSolver(), len(q)
    equality = {} if balance is None else {"A": balance[None], "b": np.zeros(1)}
    solver.setup(Q, q / c, x_l=np.zeros(n), x_u=np.ones(n), **equality)
    if solver.solve() != piqp.PIQP_SOLVED:
        raise RuntimeError("PIQP did not converge, so its time would mean nothing.")


def fastest_libsvm(svr, X, y):
    """The quickest of four ways to make libsvm fit this SVR. Its tolerance is in y's units."""
    gamma, spread = svr.kernel.width**-2, y.std()

    def fit(kernel, shrinking):
        model = svm.SVR(kernel=kernel, gamma=gamma, shrinking=shrinking)
        model.set_params(C=svr.c / spread, epsilon=svr.epsilon / spread)
        if kernel == "rbf":
            return lambda: model.fit(X, y / spread)
        return lambda: model.fit(svr.kernel.matrix(X, X), y / spread)

    forms = itertools.starmap(fit, itertools.product(["rbf", "precomputed"], [True, False]))
    repeats = 5 if len(y) <= 400 else 1
    return min(forms, key=lambda form: min(timeit.repeat(form, number=1, repeat=repeats)))


def jobs(X, y):
    """What to time, by name. The parameters are those that `compare` picks on 400 rows."""
    tuned = compare(X[:400], y[:400], models=MODELS, nested=False, baselines=False).models
    svr, tsvr, novel = (tuned[name].model for name in MODELS)
    X, y = tuned["SVR"].scale(X), y - y.mean()
    models = {"SVR": svr, "TSVR": tsvr, "novel": novel}
    models["uncoupled"] = TSVR(**novel.get_params(deep=False))

    K, signs = svr.kernel(X, X), np.repeat([1.0, -1.0], len(y))
    stacked = np.asfortranarray(np.block([[K, -K], [-K, K]]))
    m = Factored(tsvr.kernel(X, X), tsvr.ridge)
    duals = [down_bound.dual(m, y, tsvr.c1), up_bound.dual(m, y, tsvr.c2, np.zeros(len(y) + 1))]
    H = np.asfortranarray(np.asarray(m.H))
    return {name: partial(model.fit, X, y) for name, model in models.items()} | {
        "libsvm": fastest_libsvm(svr, X, y),
        "one QP": partial(dense_solve, stacked, svr.epsilon + np.append(-y, y), svr.c, signs),
        "two QPs": lambda: [dense_solve(H, -dual.linear, dual.at_most) for dual in duals],
    }


def timing(data):
    larger = {
        f"Friedman 1, {n}": datasets.make_friedman1(n, noise=1, random_state=0) for n in (800, 1200)
    }
    rows = []
    for name, (X, y) in (data | larger).items():
        work, rounds, stop = jobs(X, y), [], time.perf_counter() + 2
        while len(rounds) < 3 or time.perf_counter() < stop:
            rounds.append([timeit.timeit(job, number=1) for job in work.values()])
        seconds = dict(zip(work, np.median(rounds, axis=0), strict=True))
        ratios = [f"{seconds[a] / seconds[b]:.2f}" for a, b in RATIOS.values()]
        rows.append([name, f"{1000 * seconds['TSVR']:.1f}", *ratios])
    yield Table("Time to train", ["Data set", "TSVR, ms", *RATIOS], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=["errors", "timing"])
    part = {"errors": errors, "timing": timing}[parser.parse_args().part]
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    with threadpool_limits(1):
        for table in part({name: load(name) for name in BENCHMARKS}):
            print(table.markdown(), flush=True)
