"""Our other operations, small and large, and how a fit's cost grows."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial

import matplotlib.pyplot as plt
from common import friedman, ms, ripple, rough, timed
from sklearn import svm

from tsvr_ref import SVR, NovelTSVR, compare, kernels
from tsvr_ref.kernels import Gaussian
from tsvr_ref.table import Table

KERNELS = [
    Gaussian(),
    kernels.Polynomial(),
    kernels.Sigmoid(),
    kernels.Wavelet(),
    kernels.Chebyshev(6),
    kernels.Chebyshev(6, kind=2),
    kernels.ModifiedChebyshev(6),
    kernels.UnifiedChebyshev(6, 1.5),
]


def operations(n):
    X, y = friedman(n)
    model = NovelTSVR(4, 4, kernel=Gaussian()).fit(X, y)
    return {
        "fit, Newton": partial(model.clone().fit, X, y),
        "fit, SOR": partial(model.clone(solver="sor").fit, X, y),
        "predict n rows": partial(model.predict, X),
        "certificate": model.certificate,
        "fit SVR(c=16)": partial(SVR(16, 0.5, Gaussian()).fit, X, y),
        "the same in scikit-learn, tol=1e-8": partial(
            svm.SVR(C=16, epsilon=0.5, gamma=1, tol=1e-8).fit, X, y
        ),
    } | {
        f"{type(k).__name__}{' (2nd kind)' * (k is KERNELS[5])}": partial(k, X, X) for k in KERNELS
    }


def run():
    sizes = (100, 400, 2000)
    columns = [timed(*operations(n).values()) for n in sizes]
    rows = [[name, *map(ms, row)] for name, *row in zip(operations(5), *columns, strict=True)]
    whole = Table("Operations on Friedman's data (ms)", ["n", *(f"{n:,}" for n in sizes)], rows)

    with tempfile.TemporaryDirectory() as folder:
        call = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
        commands = ["fit sinc", "fit auto-mpg", "explain 24", "reproduce"]
        works = {
            f"import {name}": partial(call, [sys.executable, "-c", f"import {name}"])
            for name in ("numpy", "tsvr_ref")
        }
        works |= {
            f"tsvr-ref {line}": partial(call, [sys.executable, "-m", "tsvr_ref", *line.split()])
            for line in commands
        }
        works |= {f"compare, {n} rows": partial(compare, *friedman(n)) for n in (50, 200)}
        rows = [[name, f"{rough(work):.2f}"] for name, work in works.items()]
    return [whole, Table("Commands and whole jobs", ["job", "seconds"], rows)]


def scaling(figure="docs/figures/scaling.png"):
    """One fit at each size, up to the limits. Memory is what NumPy's arrays reach."""
    kernel_rows, many_rows = (100, 300, 1000, 3000, 10_000), (100, 1000, 10**4, 10**5, 10**6)
    series = {
        "full kernel, 10 inputs": (NovelTSVR(4, 4, kernel=Gaussian()), friedman, kernel_rows),
        "full kernel, 2 inputs": (NovelTSVR(4, 4, kernel=Gaussian(0.5)), ripple, kernel_rows),
        "100 centres": (NovelTSVR(4, 4, kernel=Gaussian(), n_centers=100), friedman, many_rows),
        "linear": (NovelTSVR(4, 4), friedman, many_rows),
        "scikit-learn SVR, 10 inputs": (svm.SVR(C=16, epsilon=0.5, gamma=1), friedman, kernel_rows),
    }
    rows, ax = [], plt.subplots(figsize=(7, 4.2), layout="constrained")[1]
    for (name, (model, data, sizes)), marker in zip(series.items(), "os^Dx", strict=True):
        seconds = []
        for n in sizes:
            work = partial(model.fit, *data(n))
            tracemalloc.start()
            start = time.perf_counter()
            work()
            once, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            seconds.append(once if once > 2 else rough(work))
            if n in (sizes[-1] // 10, sizes[-1]) and marker != "x":
                rows.append([name, f"{n:,}", f"{seconds[-1]:.3g}", f"{peak / 1e6:,.0f}"])
        ax.loglog(sizes, seconds, ":" if marker == "x" else "-", marker=marker, label=name)
    ax.set(xlabel="training rows", ylabel="seconds for one fit")
    ax.legend()
    ax.figure.savefig(figure, dpi=110)
    return [Table("Ten times the rows", ["model", "rows", "seconds", "peak MB"], rows)]
