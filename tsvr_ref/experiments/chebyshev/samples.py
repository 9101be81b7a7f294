"""Small noisy samples for the Chebyshev experiment. The functions and sizes are our choice."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tsvr_ref.estimators.scaled import Scaling
from tsvr_ref.experiments.datasets import BENCHMARKS, load, sinc
from tsvr_ref.linalg import Array

ROWS = (15, 30, 60)
TEST_ROWS = 200  # or as many as a real set has left
NOISE = 0.25  # as a share of the function's standard deviation


def _friedman(*x: Array) -> Array:
    """Friedman's first test function, moved from [0, 1]^5 to the cube."""
    u = (np.array(x) + 1) / 2
    return 10 * np.sin(np.pi * u[0] * u[1]) + 20 * (u[2] - 0.5) ** 2 + 10 * u[3] + 5 * u[4]


FUNCTIONS: dict[str, tuple[int, Callable[..., Array]]] = {  # columns, and f on [-1, 1]^columns
    "sinc": (1, lambda x: sinc(10 * x)),
    "runge": (1, lambda x: 1 / (1 + 25 * x**2)),
    "sine": (1, lambda x: np.sin(2 * np.pi * x) + x),
    "exponential": (1, lambda x: np.exp(2 * x)),
    "saddle": (2, lambda x, z: np.sin(np.pi * x) * z),
    "sombrero": (2, lambda x, z: sinc(5 * np.hypot(x, z))),
    "friedman": (5, _friedman),
}


class Case(NamedTuple):
    """A data set and a number of training rows."""

    name: str
    rows: int


class Sample(NamedTuple):
    """Training and test rows."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array

    def scaled(self) -> Sample:
        """The same on the cube, scaled by the training rows alone."""
        scaling = Scaling.of(self.X, range=(-1, 1), clip=True)
        return self._replace(X=scaling(self.X), X_test=scaling(self.X_test))

    def relative(self, rmse: float) -> float:
        """A test RMSE over the test targets' standard deviation: 1 is no better than a mean."""
        return rmse / float(self.y_test.std())


Sets = Mapping[str, tuple[Array, Array]]


def real_sets(data_dir: str | None = None) -> Sets:
    """The six benchmark sets if a folder is named, and otherwise none. It never downloads."""
    folder = data_dir or os.environ.get("TSVR_REF_DATA")
    return {name: load(name, folder) for name in BENCHMARKS} if folder else {}


def cases(real: Sets) -> Iterator[Case]:
    """Every set at every size that leaves it ten rows to test on."""
    for name in [*FUNCTIONS, *real]:
        for rows in ROWS:
            if name in FUNCTIONS or rows + 10 <= len(real[name][1]):
                yield Case(name, rows)


def draw(case: Case, real: Sets, seed: int, number: int) -> Sample:
    """One sample. It is the same whichever other cases and draws are run."""
    random = np.random.RandomState([seed, zlib.crc32(case.name.encode()), case.rows, number])
    n = case.rows
    if case.name in FUNCTIONS:
        columns, function = FUNCTIONS[case.name]
        X = random.uniform(-1, 1, (n + TEST_ROWS, columns))
        y = function(*X.T)
        y[:n] += random.normal(0, NOISE * y.std(), n)  # the test targets stay exact
    else:
        X, y = real[case.name]
        rows = random.permutation(len(y))[: n + TEST_ROWS]
        X, y = X[rows], y[rows]
    return Sample(X[:n], y[:n], X[n:], y[n:])
