"""The cost of our own operations, small and large."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial

from common import friedman, ms, ripple, rough, timed

from tsvr_ref import SVR, TSVR, NovelTSVR
from tsvr_ref.kernels import Gaussian
from tsvr_ref.table import Table


def operations(n):
    X, y = friedman(n)
    model = NovelTSVR(4, 4, kernel=Gaussian()).fit(X, y)
    return {
        "fit, Newton": partial(model.clone().fit, X, y),
        "fit, SOR": partial(model.clone(solver="sor").fit, X, y),
        "predict n rows": partial(model.predict, X),
        "certificate": model.certificate,
        "fit TSVR, choosing its ridge": partial(TSVR(4, 4, kernel=Gaussian()).fit, X, y),
        "fit SVR": partial(SVR(kernel=Gaussian()).fit, X, y),
    }


def run():
    sizes = (100, 400, 2000)
    columns = [timed(*operations(n).values(), rounds=3 * (n < 1000)) for n in sizes]
    rows = [[name, *map(ms, row)] for name, *row in zip(operations(5), *columns, strict=True)]
    whole = Table("Operations on Friedman's data (ms)", ["n", *(f"{n:,}" for n in sizes)], rows)

    with tempfile.TemporaryDirectory() as folder:
        call = partial(subprocess.run, check=True, capture_output=True, cwd=folder)
        rows = []
        for line in ["fit auto-mpg", "explain 24", "reproduce"]:
            work = partial(call, [sys.executable, "-m", "tsvr_ref", *line.split()])
            rows.append([f"tsvr-ref {line}", f"{rough(work):.1f}"])
    return [whole, Table("Commands", ["command", "seconds"], rows)]


def scaling():
    """One fit at each size, up to the limits. Memory is what NumPy's arrays reach."""
    series = {
        "full kernel, 10 inputs": (NovelTSVR(4, 4, kernel=Gaussian(1)), friedman, 10_000),
        "full kernel, 2 inputs": (NovelTSVR(4, 4, kernel=Gaussian(0.5)), ripple, 10_000),
        "100 centres": (NovelTSVR(4, 4, kernel=Gaussian(1), n_centers=100), friedman, 10**6),
        "linear": (NovelTSVR(4, 4), friedman, 10**6),
    }
    rows = []
    for name, (model, data, most) in series.items():
        for n in (most // 10, most):
            work = partial(model.clone().fit, *data(n))
            tracemalloc.start()
            start = time.perf_counter()
            work()
            once, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            seconds = once if once > 2 else rough(work)
            rows.append([name, f"{n:,}", f"{seconds:.2g}", f"{peak / 1e6:,.0f}"])
    return [Table("Ten times the rows", ["model", "rows", "seconds", "peak MB"], rows)]
