"""Random regression problems, as awkward as real ones."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.kernels import Gaussian

# Small integers make ties and repeated rows; thousandths make general positions.
values = st.one_of(st.integers(-3, 3), st.integers(-5000, 5000).map(lambda k: k / 1000))
any_c = st.one_of(st.floats(-1, 1), st.floats(-6, 9)).map(lambda power: 10.0**power)
epsilons = st.sampled_from([0.0, 0.1, 0.95])


@dataclass(frozen=True)
class Variant:
    """Which model, on which features, by which solver."""

    model: type
    kernel: bool
    solver: str

    @property
    def ridge(self):
        """The paper's: 1 for its own model, and next to nothing for Peng's."""
        return 1.0 if self.model is NovelTSVR else 1e-7 if self.kernel else 0.0

    def __str__(self):
        return f"{self.model.__name__}-{'kernel' if self.kernel else 'linear'}-{self.solver}"


VARIANTS = [
    Variant(model, kernel, solver)
    for model in (NovelTSVR, TSVR)
    for kernel in (False, True)
    for solver in ("newton", "sor")
]
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=str)
every_model = pytest.mark.parametrize("variant", VARIANTS[::2], ids=str)


@dataclass(frozen=True)
class Problem:
    X: np.ndarray
    y: np.ndarray
    c1: float = 1.0
    c2: float = 1.0
    epsilon1: float = 0.1
    epsilon2: float = 0.1
    width: float = 1.0

    def fit(self, variant, **changes):
        """The fitted model, after changing some of this problem's fields."""
        p = replace(self, **changes)
        kernel = Gaussian(p.width) if variant.kernel else None
        model = variant.model(p.c1, p.c2, p.epsilon1, p.epsilon2, kernel, variant.ridge)
        return model.set_params(solver=variant.solver).fit(p.X, p.y)


class SmallProblem(NamedTuple):
    A: np.ndarray
    Y: np.ndarray
    c1: float


@st.composite
def small_problems(draw):
    """Up to 8 rows and 3 columns of numbers under 10, which shrink to small integers."""
    n, d = draw(st.integers(1, 8)), draw(st.integers(1, 3))
    A = draw(arrays(float, (n, d), elements=values, fill=st.nothing()))
    Y = draw(arrays(float, n, elements=values, fill=st.nothing()))
    return SmallProblem(A, Y, draw(st.sampled_from([1.0, 0.1, 10.0])))


@st.composite
def problems(draw, c=any_c):
    """From 1 to 12 rows and 1 to 5 columns, so d > n too; some repeated, some constant."""
    n, d = draw(st.integers(1, 12)), draw(st.integers(1, 5))
    X = draw(arrays(float, (n, d), elements=values, fill=st.nothing()))
    y = draw(arrays(float, n, elements=values, fill=st.nothing()))
    for flaw in draw(st.lists(st.sampled_from(["row", "column", "constant"]), max_size=2)):
        if flaw == "row":
            X[-1] = X[0]
        elif flaw == "column":
            X[:, -1] = X[:, 0]
        else:
            X[:, 0] = X[0, 0]
    width = draw(st.sampled_from([2.0, 0.25, 1.0, 8.0, 512.0]))
    return Problem(X, y, draw(c), draw(c), draw(epsilons), draw(epsilons), width)


def ordinary(seed=0, n=30, d=3):
    """A smooth function with noise, on which c = 0.3 leaves multipliers of all three kinds."""
    random = np.random.RandomState(seed)
    X = random.uniform(-2, 2, (n, d))
    y = np.sin(X[:, 0]) + 0.5 * X[:, -1] + random.normal(0, 0.4, n)
    return Problem(X, y, 0.3, 0.4, 0.1, 0.2, width=4.0)
