"""Searches against their peers, in CPU seconds on one thread. It needs the paper's data.

python benchmarks/search.py [--release DIR] [--csv FILE ...]

DIR is a checkout of the commit f9bb188, against which `compare` is timed.
"""

import argparse
import io
import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import sklearn
from sklearn import svm
from sklearn.metrics.pairwise import euclidean_distances
from threadpoolctl import threadpool_limits

from tsvr_ref import NovelTSVR, Scaled, grid_search
from tsvr_ref.estimators.scaled import Scaling
from tsvr_ref.experiments import BENCHMARKS, load
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import make_folds
from tsvr_ref.table import Table

C, WIDTHS = 2.0 ** np.arange(-2, 9), 2.0 ** np.arange(-4, 10)
EPSILONS = [*np.arange(1, 10) / 10, 0.95]

# Both versions run this, each in a process of its own, on the data that it reads from stdin.
COMPARE = """
import io, json, sys, time, numpy as np
from tsvr_ref import compare
data, options = np.load(io.BytesIO(sys.stdin.buffer.read())), json.loads(sys.argv[1])
start = time.process_time()
outcomes = compare(data[:, :-1], data[:, -1], **options).outcomes
seconds = time.process_time() - start
print(json.dumps([seconds, {name: o.scores["RMSE"].mean() for name, o in outcomes.items()}]))
"""
FOUR = {"models": ["SVR", "TSVR", "Novel TSVR", "Novel, ridge tuned"], "baselines": False}


def ours(X, y):
    grid = {"kernel__width": WIDTHS, "c1": C, "c2": C, "epsilon1": EPSILONS, "epsilon2": EPSILONS}
    return grid_search(Scaled(NovelTSVR(kernel=Gaussian())), grid, X, y, progress=False).best_score


@sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
def libsvm(X, y):
    """A plain loop, with one kernel matrix for all c and epsilon, and no validation."""
    scores = np.zeros((len(WIDTHS), len(C) * len(EPSILONS)))
    for train, test in make_folds(len(y)):
        Z = Scaling.of(X[train])(X)
        distances, targets = euclidean_distances(Z, Z[train], squared=True), y[train]
        for row, width in zip(scores, WIDTHS, strict=True):
            K = np.exp(-distances / width**2)
            K_train, K_test = K[train], K[test]
            for i, (c, epsilon) in enumerate(itertools.product(C, EPSILONS)):
                model = svm.SVR(kernel="precomputed", C=c, epsilon=epsilon).fit(K_train, targets)
                row[i] += np.sqrt(np.mean((model.predict(K_test) - y[test]) ** 2))
    return scores.min() / 5


def cells(mine, theirs):
    return [f"{mine:.2f}", f"{theirs:.2f}", f"{theirs / mine:.1f}x"]


def run():
    """The paper's whole grid on its six sets, against libsvm on its own, smaller grid."""
    rows, total = [], np.zeros(2)
    for name in BENCHMARKS:
        data, seconds, best = load(name), [], []
        for search in (ours, libsvm):
            with threadpool_limits(1):
                start = time.process_time()
                best.append(f"{search(*data):.4g}")
                seconds.append(time.process_time() - start)
        total += seconds
        rows.append([name, *cells(*seconds), *best])
    rows.append(["all six", *cells(*total), "", ""])
    header = ["data", "ours (s)", "SVR (s)", "speed-up", "our best RMSE", "SVR's"]
    return [Table("169,400 candidates against SVR's 1,540, on five folds", header, rows)]


def timed_compare(folder, data, options):
    """The seconds and the RMSEs of `compare`, as the package in this folder has it."""
    np.save(saved := io.BytesIO(), data)
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    environment = os.environ | threads | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", COMPARE, json.dumps(options)]
    printed = subprocess.check_output(command, input=saved.getvalue(), cwd=folder, env=environment)
    return json.loads(printed)


def against_release(release, files):
    """Nested `compare` with the release's four models and grids."""
    sets = {Path(file).stem: np.loadtxt(file, delimiter=",", skiprows=1) for file in files}
    sets = sets or {name: np.column_stack(load(name)) for name in ("auto-price", "auto-mpg")}
    rows = []
    for name, data in sets.items():
        seconds, errors = timed_compare(Path(__file__).resolve().parents[1], data, FOUR)
        before, old = timed_compare(Path(release).resolve(), data, {})
        ratios = [errors[model] / old[model] for model in old]
        span = f"{min(ratios):.2f} to {max(ratios):.2f}"
        rows.append([name, f"{len(data):,}", *cells(seconds, before), span])
    header = ["data", "rows", "now (s)", "f9bb188 (s)", "speed-up", "RMSE, now over then"]
    return [Table("compare, with the same four models and grids", header, rows)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time grid_search and compare.")
    parser.add_argument("--release", metavar="DIR", help="a checkout of f9bb188")
    parser.add_argument("--csv", nargs="+", default=[], help="for compare: a header, target last")
    options = parser.parse_args()
    print(run()[0].markdown(), flush=True)
    if options.release:
        print(against_release(options.release, options.csv)[0].markdown())
