"""Wild problems: each must end in the exact answer with a passing certificate, or in a refusal.

The thorough profile fits over 100,000, and puts the small ones before the high-precision
referee, at the training points and at new ones. To see the counts of each outcome:

    pytest tests/test_stress.py --hypothesis-profile=thorough -n auto -rP
"""

from collections import Counter

import numpy as np
import pytest
import referee

from tsvr_ref import SVR, TSVR, NovelTSVR, PrecisionError, Scaled, kernels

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
REFEREED_ROWS = 12
FLAWS = ["collinear", "outlier", "tied x", "tied y", "repeated rows", "noise-free"]
WILD = ["x unit", "y unit", "column units", "x offset", "y offset", "c", "ridge", "centres"]


def build(model, kernel, n, d, flaws, seed):
    """A model and its data. With no flaws, they are ordinary."""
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
        fit.set_params(ridge=power(None, -18, 6))
    if model is not SVR and "centres" in flaws and k is not None:
        fit.set_params(n_centers=random.randint(1, 20))
    return Scaled(fit, (-1, 1), clip=True) if "chebyshev" in kernel else fit, X, y


def outcome(fit, X, y, refereed):
    """Either a kind of success or a kind of refusal. Anything else is a failure."""
    core = fit.model if isinstance(fit, Scaled) else fit
    try:
        fit.fit(X, y)
    except PrecisionError:
        return "refused: float64 cannot determine it"
    except ValueError as error:
        if "exceeds 1e+100" in str(error):
            return "refused: the kernel overflows"
        assert isinstance(core, SVR)
        assert isinstance(core.kernel, kernels.Sigmoid) or getattr(core.kernel, "kind", 1) == 2
        assert "positive semi-definite" in str(error)
        return "refused: SVR's kernel is indefinite"
    assert fit.certificate().ok, fit.certificate()
    assert np.isfinite(fit.predict(X)).all()
    return verdict(getattr(fit, "model_", fit)) if refereed else "certified"


def verdict(model):
    X, y = model.X_, model.y_
    if isinstance(model, SVR) and isinstance(model.kernel, kernels.Sigmoid):
        return "certified"  # semi-definite only to ten digits, so the exact dual is not convex
    shares = np.random.RandomState(0).dirichlet(np.full(len(y), 0.15), 6)
    points = np.vstack([X, np.clip(X[0] + shares @ (X - X[0]), X.min(axis=0), X.max(axis=0))])
    # The answer is rounded to float64 at last, in which epsilon takes part.
    epsilon = max(getattr(model, name, 0) for name in ("epsilon1", "epsilon2"))
    allowed = 1e-4 * y.std() + 1e-14 * (np.abs(y).max() + epsilon)
    if referee.error(model, points) <= allowed:
        return "certified and exact"
    # Columns that differ only in their last digits count as equal: derivations.md, section 11.
    assert model.kernel is None and not isinstance(model, SVR)
    assert referee.error(model, points, rounding=1000) <= allowed
    return "certified, and exact once columns equal but for rounding count as equal"


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("model", [NovelTSVR, TSVR, SVR])
def test_the_right_answer_or_a_clear_refusal(model, kernel, thorough):
    random, outcomes = np.random.RandomState(list(KERNELS).index(kernel)), Counter()
    count = 4000 if thorough else 80
    for i in range(count):
        refereed = i % 8 == 0
        n = random.choice([2, 3, 5, 8, REFEREED_ROWS] if refereed else [1, 2, 3, 5, 10, 20, 40, 80])
        flaws = set(random.choice(FLAWS + WILD, random.randint(7)).tolist())
        case = kernel, int(n), random.randint(1, 9), flaws, random.randint(2**31)
        try:
            result = outcome(*build(model, *case), refereed)
        except Exception as error:
            raise AssertionError(f"On build({model.__name__}, *{case})") from error
        # Without a wild scale, float64 suffices, but for huge Chebyshev values beside a fixed
        # ridge, and for nearly equal columns with no ridge.
        excused = "chebyshev" in kernel and model is not TSVR
        excused |= (model, kernel) == (TSVR, "linear") and "collinear" in flaws
        assert excused or flaws & set(WILD) or "float64" not in result, case
        outcomes[result] += 1
    print(dict(outcomes))

    certified = sum(number for result, number in outcomes.items() if "certified" in result)
    indefinite = model is SVR and kernel in ("sigmoid", "chebyshev-2")
    assert certified >= count * (0.1 if indefinite else 0.6 if kernel == "polynomial" else 0.85)


TIES = {"repeated rows", "outlier", "c", "tied x"}


@pytest.mark.parametrize(
    "case, expected",
    [
        (("chebyshev-unified", 40, 4, {"noise-free", "outlier", "c"}, 4), "certified"),
        (("polynomial", 80, 1, TIES | {"y unit", "column units"}, 2**32 - 1), "certified"),
        (("polynomial", 80, 1, TIES | {"collinear"}, 0), "certified"),
        (("sigmoid", 2, 8, {"repeated rows", "collinear"}, 1904), "certified"),
        (("linear", 40, 4, {"collinear", "column units"}, 10910), "certified"),
        (("linear", 20, 8, set(FLAWS) - {"outlier"}, 1815819390), "certified"),
        (
            ("polynomial", 3, 2, {"repeated rows", "x offset", "tied x"}, 2),
            "refused: float64 cannot determine it",
        ),
    ],
)
def test_svr_at_the_limits_of_float64(case, expected):
    assert outcome(*build(SVR, *case), False) == expected
