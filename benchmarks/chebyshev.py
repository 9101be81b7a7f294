"""The timings and the comparison of criteria in docs/kernels.md, as Markdown.

    OPENBLAS_NUM_THREADS=1 python benchmarks/chebyshev.py

Time it on an idle machine. The last table is the same on every run, and includes the
real sets if TSVR_REF_DATA names their folder.
"""

import time
from functools import partial

import numpy as np

from tsvr_ref import NovelTSVR, Scaled, grid_search
from tsvr_ref.experiments.chebyshev.samples import FUNCTIONS, cases, draw, real_sets
from tsvr_ref.experiments.chebyshev.tables import mean_and_error
from tsvr_ref.experiments.chebyshev.trial import REGRESSORS, families, held_out_error
from tsvr_ref.kernels import Chebyshev, Gaussian, ModifiedChebyshev, UnifiedChebyshev
from tsvr_ref.selection.adapt import adapt_chebyshev, choose
from tsvr_ref.table import Table

WIDTHS = 2.0 ** np.arange(-4, 10)  # the twin SVR paper's grid
SEED, DRAWS = 1, 10  # not the seed of the experiment that the choice is then tested on


def fastest(jobs, seconds=3):
    """Each job's best time. They take turns, so that a slow spell hits them all."""
    times, stop = [], time.perf_counter() + seconds
    while len(times) < 5 or time.perf_counter() < stop:
        times.append([])
        for job in jobs:
            start = time.perf_counter()
            job()
            times[-1].append(time.perf_counter() - start)
    return np.min(times, axis=0)


def gram_times():
    """A Gram matrix of order 6 against a Gaussian one."""
    rows = []
    for n in (60, 500, 2000):
        for d in (1, 13, 60):
            X, width = np.random.RandomState(0).uniform(-1, 1, (n, d)), d**0.5
            kernels = [Gaussian(width), Chebyshev(6), Chebyshev(6, kind=2)]
            kernels += [ModifiedChebyshev(6, width), UnifiedChebyshev(6, 1.5, scale=0.5)]
            base, *others = fastest([partial(kernel, X, X) for kernel in kernels])
            rows.append([f"{n} × {d}", f"{1e3 * base:.2f}", *(f"{t / base:.1f}" for t in others)])
    header = ["Rows × columns", "Gaussian, ms", "First kind", "Second kind", "Modified", "Unified"]
    return Table("Time for a Gram matrix at order 6, over the Gaussian's", header, rows)


def search_times():
    """adapt_chebyshev against a search over the Gaussian's width alone."""
    rows = []
    for n in (15, 60, 100, 200, 1000):
        for d in (1, 7):
            random = np.random.RandomState(0)
            X = random.uniform(-1, 1, (n, d))
            y = np.sin(3 * X[:, 0]) + 0.2 * random.normal(size=n)
            model, grid = Scaled(NovelTSVR(kernel=Gaussian(1.0))), {"kernel__width": WIDTHS}
            jobs = [partial(adapt_chebyshev, X, y), partial(grid_search, model, grid, X, y)]
            ours, usual = 1e3 * fastest(jobs)
            rows.append([f"{n} × {d}", f"{ours:.0f}", f"{usual:.0f}", f"{ours / usual:.2f}"])
    header = ["Rows × columns", "adapt_chebyshev, ms", "14 widths in 5 folds, ms", "Ratio"]
    return Table("Time to adapt, and to tune a Gaussian's width", header, rows)


def alignment(K, y):
    """The centred kernel-target alignment: the cosine between K and y y', both centred."""
    K, y = K - K.mean(axis=0), y - y.mean()
    K -= K.mean(axis=1, keepdims=True)
    return y @ K @ y / (np.linalg.norm(K) * (y @ y))


def errors_by_criterion(sample):
    """The test error by model and criterion. Alignment is blind to scale, so it is given ours."""
    X, y = sample.X, sample.y
    kernels = families(X.shape[1])["Adaptive"]
    errors = []
    for candidates in (kernels, [max(kernels, key=lambda kernel: alignment(kernel(X, X), y))]):
        best, scale, _ = choose(candidates, X, y)
        errors.append(
            [held_out_error(model, candidates[best], scale, sample) for model in REGRESSORS]
        )
    return np.transpose(errors)


def criteria_table():
    """Choosing the order and a by the leave-one-out error, or by alignment."""
    real = real_sets()
    every = list(cases(real))
    logs = np.log(
        [
            [errors_by_criterion(draw(case, real, SEED, number).scaled()) for case in every]
            for number in range(DRAWS)
        ]
    )
    synthetic = np.array([case.name in FUNCTIONS for case in every])
    groups = {"synthetic": synthetic, "real": ~synthetic, "all": synthetic | True}
    rows = []
    for i, model in enumerate(REGRESSORS):
        for name, group in groups.items() if real else [("synthetic", synthetic)]:
            by_draw = logs[:, group, i].mean(axis=1)
            mean, error = mean_and_error(by_draw[:, 0] - by_draw[:, 1])
            typical = [f"{value:.3f}" for value in np.exp(by_draw.mean(axis=0))]
            rows.append([model, name, *typical, f"{np.exp(mean):.3f} ± {np.exp(mean) * error:.3f}"])
    header = ["Model", "Sets", "Leave-one-out", "Alignment", "Ratio ± standard error"]
    return Table("Relative test RMSE by criterion", header, rows, labels=2)


if __name__ == "__main__":
    for table in (gram_times, search_times, criteria_table):
        print(table().markdown(), flush=True)
