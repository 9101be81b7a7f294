"""The clock and the inputs that the benchmarks share."""

import time
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from tsvr_ref.experiments import load

CSV_FILES = []  # filled from the command line


def timed(*works, rounds=5):
    """Each function's median seconds, with one BLAS thread or all, whichever suits it.

    The functions take turns, so that a change in the machine's load meets them all.
    """
    controller, best = ThreadpoolController(), np.full(len(works), np.inf)
    for threads in (1, None):
        with controller.limit(limits=threads):
            first = [_once(work, 1) for work in works]
            repeats = [min(max(int(0.02 / t), 1), 100) for t in first]
            turns = [
                [_once(work, k) for work, k in zip(works, repeats, strict=True)]
                for _ in range(rounds if sum(first) < 1 else min(rounds, 2))
            ]
        best = np.minimum(best, np.median([first, *turns] if sum(first) >= 1 else turns, axis=0))
    return best


def rough(work):
    """As `timed`, but content with one reading of a long job."""
    seconds = _once(work, 1)
    return seconds if seconds > 2 else timed(work, rounds=3)[0]


def _once(work, repeats):
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def friedman(n, d=10, seed=0):
    """Friedman's first function: five inputs matter, and the noise has variance 1."""
    random = np.random.RandomState(seed)
    X = random.rand(n, d)
    a, b, c, e, f = X[:, :5].T
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * e + 5 * f
    return X, y + random.normal(size=n)


def ripple(n, seed=0):
    """A smooth surface over two inputs, with the same noise."""
    random = np.random.RandomState(seed)
    X = random.rand(n, 2)
    return X, 5 * np.sin(6 * X[:, 0]) * np.cos(4 * X[:, 1]) + random.normal(size=n)


def inputs(n, paper_set=None):
    """By name, n rows of each generated and real set that has them, with X in [0, 1]."""
    sets = {"friedman": friedman(n), "ripple": ripple(n)}
    if paper_set:
        sets[paper_set] = load(paper_set)
    for path in CSV_FILES:
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        if len(table) >= n:
            table = np.random.RandomState(0).permutation(table)
            sets[Path(path).stem] = table[:, :-1], table[:, -1]
    return {
        name: ((X[:n] - X.min(axis=0)) / np.ptp(X, axis=0), y[:n]) for name, (X, y) in sets.items()
    }


def rmse(model, X, y):
    return float(np.sqrt(np.mean((model.predict(X) - y) ** 2)))


def ms(seconds):
    return f"{1000 * seconds:.3g}" if seconds < 1 else f"{1000 * seconds:,.0f}"


def times(ratio):
    return f"{ratio:.2g}x" if ratio < 10 else f"{ratio:.0f}x"


def spread(ratios):
    """The median, then the range."""
    return f"{times(np.median(ratios))} ({times(min(ratios))} to {times(max(ratios))})"
