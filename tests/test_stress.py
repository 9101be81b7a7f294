"""Wild problems: each must end in a passing certificate or a clear error.

The thorough profile fits over 100,000. To see the counts of each outcome:

    pytest tests/test_stress.py --hypothesis-profile=thorough -n auto -rP
"""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsvr_ref import SVR, TSVR, NovelTSVR, Scaled, kernels
from tsvr_ref.qp import ConvergenceError

pytestmark = pytest.mark.filterwarnings("error")

# Each takes the inputs' unit, a factor near 1 and an order.
KERNELS = {
    "linear": lambda unit, k, order: None,
    "gaussian": lambda unit, k, order: kernels.Gaussian(unit * k),
    "wavelet": lambda unit, k, order: kernels.Wavelet(unit * k),
    "polynomial": lambda unit, k, order: kernels.Polynomial(order),
    "sigmoid": lambda unit, k, order: kernels.Sigmoid(k / unit**2, -0.5),
    "chebyshev-1": lambda unit, k, order: kernels.Chebyshev(order),
    "chebyshev-2": lambda unit, k, order: kernels.Chebyshev(order, kind=2),
    "chebyshev-modified": lambda unit, k, order: kernels.ModifiedChebyshev(order, k),
    "chebyshev-unified": lambda unit, k, order: kernels.UnifiedChebyshev(order, min(k, 4)),
}
TOO_LARGE = "SVR: c too large for the data"
FLAWS = ["collinear", "outlier", "tied x", "tied y", "repeated rows", "noise-free"]
WILD = ["x unit", "y unit", "column units", "x offset", "y offset", "c", "ridge", "centres"]


def build(model, kernel, n, d, flaws, seed):
    """A model and its data. Each flaw that Hypothesis can drop makes it more ordinary."""
    random = np.random.RandomState(seed)

    def power(flaw, low, high, size=None):
        drawn = 10 ** random.uniform(low, high, size)
        return drawn if flaw is None or flaw in flaws else 1.0

    X = random.rand(n, d)
    y = np.sin(3 * X.sum(axis=1)) + random.normal(size=n) * 0.2 * power("noise-free", -17, -2)
    if "tied x" in flaws:
        X = np.round(3 * X) / 3
    if "tied y" in flaws:
        y = np.round(2 * y)
    if "repeated rows" in flaws:
        X[n // 2 :] = X[: n - n // 2]
    if "collinear" in flaws:
        X[:, -1] = X[:, 0] + random.normal(size=n) * power(None, -17, -3)
    y[-1] *= power("outlier", 1, 8)
    x_unit, y_unit = power("x unit", -9, 9), power("y unit", -9, 9)
    X = (X * power("column units", -4, 4, d) + power("x offset", 0, 9) - 1) * x_unit
    y = (y + power("y offset", 0, 9) - 1) * y_unit

    c = power(None, -6, 9, 2) if "c" in flaws else y_unit * power(None, -2, 2, 2)
    epsilon = y_unit * random.choice([0, 0.01, 0.1, 0.9], 2)
    k = KERNELS[kernel](x_unit, power(None, -1, 1.5), random.randint(1, 7))
    fit = SVR(c[0], epsilon[0], k) if model is SVR else model(*c, *epsilon, k)
    if model is not SVR and "ridge" in flaws:
        fit.set_params(ridge=power(None, -9, 6))
    if model is not SVR and "centres" in flaws and k is not None:
        fit.set_params(n_centers=random.randint(1, 20))
    return Scaled(fit, (-1, 1), clip=True) if "chebyshev" in kernel else fit, X, y


def outcome(fit, X, y):
    """Either "certified", or the kind of refusal. Anything else is a failure."""
    core = fit.model if isinstance(fit, Scaled) else fit
    try:
        fit.fit(X, y)
    except ConvergenceError:
        # Only SVR may give up, and only where rounding in K beta rivals the targets.
        assert isinstance(core, SVR)
        inputs = Scaled(TSVR(), (-1, 1)).fit(X, y).scale(X) if core is not fit else X
        K = inputs @ inputs.T if core.kernel is None else core.kernel(inputs, inputs)
        assert core.c * K.max() > 1e9 * np.ptp(y)
        return TOO_LARGE
    except ValueError as error:
        if "exceeds 1e+100" in str(error):
            return "kernel overflows"
        assert isinstance(core, SVR)
        assert isinstance(core.kernel, kernels.Sigmoid) or getattr(core.kernel, "kind", 1) == 2
        assert "positive semi-definite" in str(error)
        return "SVR: indefinite kernel"
    assert fit.certificate().ok, fit.certificate()
    assert np.isfinite(fit.predict(X)).all()
    return "certified"


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_a_certificate_or_a_clear_error(model, kernel):
    outcomes = Counter()

    @settings(max_examples=4 * settings().max_examples)
    @given(
        n=st.sampled_from([1, 2, 3, 5, 10, 20, 40, 80]),
        d=st.integers(1, 8),
        flaws=st.sets(st.sampled_from(FLAWS + WILD), max_size=6),
        seed=st.integers(0, 2**32 - 1),
    )
    def check(n, d, flaws, seed):
        outcomes[outcome(*build(model, kernel, n, d, flaws, seed))] += 1

    check()
    print(dict(outcomes))


TIES = {"repeated rows", "outlier", "c", "tied x"}


@pytest.mark.parametrize(
    "case, expected",
    [
        (("chebyshev-unified", 40, 4, {"noise-free", "outlier", "c"}, 4), "certified"),
        (("polynomial", 80, 1, TIES | {"y unit", "column units"}, 2**32 - 1), "certified"),
        (("polynomial", 80, 1, TIES | {"collinear"}, 0), "certified"),
        (("sigmoid", 2, 8, {"repeated rows", "collinear"}, 1904), "certified"),
        (("linear", 40, 4, {"collinear", "column units"}, 10910), "certified"),
        (("polynomial", 3, 2, {"repeated rows", "x offset", "tied x"}, 2), TOO_LARGE),
    ],
    ids=["off the plane", "ties", "snapping", "K is zero", "rounding floor", "K is noise"],
)
def test_svr_at_the_limits_of_float64(case, expected):
    assert outcome(*build(SVR, *case)) == expected
