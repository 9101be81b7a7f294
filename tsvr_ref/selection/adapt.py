"""Choose a unified Chebyshev kernel from the training data, with no QP per candidate.

This algorithm is ours. The Chebyshev paper announces one "based on Riemannian
manifold", but the pages that we have end before it is given.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators import SVR, NovelTSVR, Scaled, Twin, training_data
from tsvr_ref.estimators.features import centre_rows
from tsvr_ref.estimators.scaled import Scaling
from tsvr_ref.kernels import Kernel, UnifiedChebyshev
from tsvr_ref.linalg import Array, leave_one_out_errors
from tsvr_ref.selection.grid import listed_values
from tsvr_ref.selection.search import Search, first_least

ORDERS = range(9)
COEFFICIENTS = (0.0, 0.5, 1.0, 1.5, 2.0)
MARGIN = 1.0  # wider than the kernels' default, which leaves a spike at each corner
SIZES = np.logspace(-1.5, 2.5, 17)  # the mean k(x, x) to try, beside a ridge of 1
CENTRES = 100  # with more rows than this, a reduced kernel keeps the search fast
FEWEST_ROWS, MOST_ROWS = 3, 10_000


@dataclasses.dataclass(frozen=True, repr=False)
class Adaptation(Search):
    """What `adapt_chebyshev` found: a `Search` in which every row is a fold.

    Attributes
    ----------
    best_model : the kernel in a scaled NovelTSVR, fitted. It takes raw X.
    kernel : the best kernel, for inputs scaled to [-1, 1]. See `wrap`.
    best_params, best_score : its "order" and "a", and its leave-one-out RMSE
    grid, scores : the values tried, and that RMSE for each (order, a).
        `plot_search(result, "a", "order")` draws them.
    fold_scores : the size of each row's error, along a last axis
    """

    kernel: UnifiedChebyshev

    def wrap(self, model: Twin | SVR) -> Scaled:
        """An unfitted copy of the model, with the kernel and the scaling it was chosen for."""
        if not isinstance(model, Twin | SVR):
            raise ValueError(f"model must be a bare NovelTSVR(), TSVR() or SVR(), not {model!r}.")
        model = model.clone(kernel=self.kernel)
        if isinstance(model, Twin) and model.n_centers is None:
            model.n_centers = self.best_model.model.n_centers
        return on_cube(model)

    def __repr__(self) -> str:
        return (
            f"Adaptation(best_params={self.best_params}, best_score={self.best_score:.6g}; "
            "for raw X use .best_model or .wrap(model))"
        )


def adapt_chebyshev(
    X: ArrayLike,
    y: ArrayLike,
    *,
    orders: Iterable[int] = ORDERS,
    coefficients: Iterable[float] = COEFFICIENTS,
    margin: float = MARGIN,
) -> Adaptation:
    """Find the `UnifiedChebyshev` kernel with the lowest leave-one-out error.

    Parameters
    ----------
    X, y : (n, d) and (n,) arrays, with 3 to 10,000 rows
        X is raw. Each column is scaled to [-1, 1], and the models handed back do the same.
    orders, coefficients : the values of `order` and `a` to try, in every combination
    margin : the kernel's margin

    The kernel's `scale` is chosen too, to suit the paper's ridge of 1. Past 100 rows the
    candidates and the twin models handed back have `n_centers=100`.
    """
    inputs, targets = training_data(X, y)
    _check_rows(len(inputs))
    grid: dict[Any, list[Any]] = {
        "order": [UnifiedChebyshev(order).order for order in listed_values("orders", orders)],
        "a": [UnifiedChebyshev(a=a).a for a in listed_values("coefficients", coefficients)],
    }
    kernels = [UnifiedChebyshev(order, a, margin) for order in grid["order"] for a in grid["a"]]
    inputs = Scaling.of(inputs, (-1, 1), clip=True)(inputs)
    best, scale, errors = choose(kernels, inputs, targets)
    kernel = dataclasses.replace(kernels[best], scale=scale)

    # c and epsilon are in y's units. A small c keeps the model near the fit that was scored.
    tenth = max(float(targets.std()) / 10, 1 / checks.LARGEST) if np.ptp(targets) else 0.0
    c = tenth or 1.0
    n_centers = CENTRES if len(inputs) > CENTRES else None
    model = on_cube(NovelTSVR(c, c, tenth, tenth, kernel, n_centers=n_centers)).fit(X, targets)

    errors = errors.reshape(len(grid["order"]), len(grid["a"]), -1)
    scores = _rms(errors, axis=-1)
    params = {"order": kernel.order, "a": kernel.a}
    score = float(scores.flat[best])
    return Adaptation(params, score, model, grid, scores, abs(errors), [], kernel)


class Choice(NamedTuple):
    """The best of several kernels."""

    position: int
    scale: float  # what to multiply it by, for a ridge of 1
    errors: Array  # a row for each kernel: the leave-one-out errors at its own best scale


def choose(kernels: Sequence[Kernel], X: Array, y: Array) -> Choice:
    """Score each kernel at each of the SIZES. Ties go to the first, and to the smallest."""
    scales, errors, rows = [], [], centre_rows(X, CENTRES)
    for kernel in kernels:
        K = kernel.matrix(X, X[rows])
        tried = SIZES / (np.abs(K[rows].diagonal()).mean() or 1.0)
        # Both bounds start from a ridge regression on K. To multiply K by s under a ridge
        # of 1 is to keep K and take a ridge of 1 / s^2.
        residuals = leave_one_out_errors(K, y, tried**-2.0)
        best = first_least(_rms(residuals, axis=0))[0]
        scales.append(float(tried[best]))
        errors.append(residuals[:, best])
    best = int(first_least(_rms(np.array(errors), axis=1))[0])
    return Choice(best, scales[best], np.array(errors))


def on_cube(model: Twin | SVR) -> Scaled:
    """The model, with its inputs scaled to [-1, 1] and kept there."""
    return Scaled(model, range=(-1, 1), clip=True)


def _rms(errors: Array, axis: int) -> Array:
    return np.sqrt(np.mean(errors**2, axis=axis))


def _check_rows(rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise ValueError(
            f"adapt_chebyshev leaves out each row in turn, so it needs at least {FEWEST_ROWS} "
            f"rows, not {rows}."
        )
    if rows > MOST_ROWS:
        raise ValueError(
            f"adapt_chebyshev is for small samples: at most {MOST_ROWS:,} rows, not {rows:,}. "
            "Adapt on a random subset, then fit result.wrap(NovelTSVR()) to all the rows."
        )
