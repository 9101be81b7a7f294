"""A twin SVR that tunes itself. It is our extension, and not the paper's."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators import NovelTSVR
from tsvr_ref.estimators.certificate import Certificate
from tsvr_ref.estimators.features import KERNEL_ENTRIES
from tsvr_ref.estimators.protocol import Regressor
from tsvr_ref.kernels.matern import Columns, LearntMatern, similarity
from tsvr_ref.linalg import Array
from tsvr_ref.progress import Progress, progress_bar
from tsvr_ref.selection.evidence import STEPS, Rows, learn
from tsvr_ref.table import Table

MOST_ROWS, MOST_COLUMNS = 2_000_000, 2_000
SAMPLE = 5_000  # the most rows from which the kernel is learnt and the centres are chosen
CENTRES, WORK = 2_000, 3e10  # the most centres, and the most rows times centres squared
# The up-bound refits what the down-bound's ridge left over. Their average therefore keeps
# up to 1.5 times as much of a weak component as one ridge regression does.
COUPLING = 1.5


class AutoTSVR(Regressor):
    """`NovelTSVR` with a kernel, a ridge and c that are learnt from the raw data.

    Parameters
    ----------
    progress : True, False or a function (done, total)
        By default a fit that takes over two seconds draws a bar in a terminal or in Jupyter.

    Attributes
    ----------
    model_ : NovelTSVR
        The fitted model. It takes raw X and predicts in y's units.
    widths_ : (d,) array
        The kernel's width for each column, in that column's units. A constant one has inf.
    warps_ : (d,) array
        How each column is read, from 0 (by its value) to 1 (by its rank).
    noise_ : float
        An estimate of the error on new rows, in y's units. It tends to be too low on few rows.
    """

    model_: NovelTSVR
    widths_: Array
    warps_: Array
    noise_: float

    def __init__(self, progress: Progress | bool = True) -> None:
        self.progress = progress

    def check_params(self) -> None:
        """Nothing to do: `progress_bar` checks the only parameter."""

    def _fit(self, X: Array, y: Array) -> dict[str, Any]:
        n, d = X.shape
        if n > MOST_ROWS or d > MOST_COLUMNS:
            raise ValueError(
                f"AutoTSVR takes at most {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, but X "
                f"has {n:,} and {d:,}. Use a sample of them, or a linear NovelTSVR()."
            )
        with progress_bar("AutoTSVR", self.progress) as report:
            total, evaluations = 4 * STEPS, itertools.count(1)  # learning is the first half
            report(0, total)
            columns, unit = Columns.of(X), float(np.ptp(y)) or abs(float(y[0])) or 1.0
            rows, scatter = distinct_rows(X, (y - y[0]) / unit, columns)
            shape, ridge, error = learn(rows, lambda: report(next(evaluations), total))
            report(total // 2, total)

            most = int(min(CENTRES, np.sqrt(WORK / n), KERNEL_ENTRIES / n))
            placed = shape.place(rows.S, rows.R)
            kernel = LearntMatern(columns, shape, *centres(placed, ridge * len(rows.y) / n, most))
            report(total * 5 // 8, total)

            noise = unit * float(np.sqrt(error + scatter))
            # Targets with no noise still need a c that their rounding error does not swamp.
            c = max(noise / 10, 1e-6 * unit, 1 / checks.LARGEST)
            model = NovelTSVR(c, c, noise, noise, kernel, COUPLING * ridge).fit(X, y)
            report(total, total)

        widths, warps = np.full(d, np.inf), np.zeros(d)
        widths[columns.varying] = shape.widths * columns.deviation
        warps[columns.varying] = shape.warps
        return {"model_": model, "widths_": widths, "warps_": warps, "noise_": noise}

    def _predict(self, X: Array) -> Array:
        return self.model_.predict(X)

    def predict_bounds(self, X: ArrayLike) -> tuple[Array, Array]:
        """f1 and f2 at the (m, d) inputs X. They are not a prediction interval."""
        inputs = self._inputs(X)
        return self.model_.predict_bounds(inputs)

    def certificate(self) -> Certificate:
        """Test `model_` against (15)-(20) and the duals, on the training data."""
        self._require_fitted()
        return self.model_.certificate()

    def importances(self) -> dict[str, float]:
        """By column name, largest first, how far shuffling that column moves the predictions.

        Each is a root mean square in y's units, over 256 training rows. It describes the model
        and not the world: of two columns that say the same, the model may lean on either.
        """
        return dict(sorted(zip(self._names(), self._effects(), strict=True), key=lambda p: -p[1]))

    def summary(self) -> Table:
        """What was learnt, with a row for each column, the most important first."""
        effects, names, model = self._effects(), self._names(), self.model_
        rows = [
            [names[j], f"{effects[j]:.4g}", f"{self.widths_[j]:.4g}", f"{self.warps_[j]:.2f}"]
            for j in np.argsort(np.negative(effects), kind="stable")
        ]
        note = (
            "importance: how far shuffling the column moves the predictions, in y's units.\n"
            "width: in the column's units. warp: 0 reads the column by value, 1 by rank.\n"
            f"ridge = {model.ridge:.3g}, c = {model.c1:.3g}, epsilon = {model.epsilon1:.3g}, "
            f"{len(model.u_) - 1:,} centres."
        )
        return Table("What AutoTSVR learnt", ["column", "importance", "width", "warp"], rows, note)

    def _names(self) -> list[str]:
        self._require_fitted()
        default = (f"x{j}" for j in range(self.n_features_in_))
        return [str(name) for name in getattr(self, "feature_names_in_", default)]

    def _effects(self) -> list[float]:
        self._require_fitted()
        kernel, X = self.model_.params_["kernel"], self.model_.X_
        weights = kernel.whitening @ self.model_.u_[:-1]
        own, other = np.random.RandomState(0).randint(len(X), size=(2, 256))
        before, effects = kernel.combine(X[own], weights), []
        for j in range(X.shape[1]):
            shuffled = X[own]
            shuffled[:, j] = X[other, j]
            change = kernel.combine(shuffled, weights) - before
            effects.append(float(np.sqrt(np.mean(change**2))))
        return effects


def distinct_rows(X: Array, y: Array, columns: Columns) -> tuple[Rows, float]:
    """A sample of the rows with repeats merged, and the targets' variance within the repeats.

    A copy of a row predicts that row perfectly. Left in, copies would pass for proof that
    the targets have no noise.
    """
    sample = np.random.RandomState(0).permutation(len(X))[:SAMPLE]
    (S, R), y = columns.read(X[sample]), y[sample]
    seen: dict[bytes, int] = {}
    first = [seen.setdefault(row.tobytes(), i) for i, row in enumerate(S + 0.0)]  # -0.0 is 0.0
    kept, group, count = np.unique(first, return_inverse=True, return_counts=True)
    means = np.bincount(group, y) / count
    rows = Rows(S[kept], R[kept], means, count.astype(float))
    return rows, float(np.mean((y - means[group]) ** 2))


def centres(placed: Array, ridge: float, most: int) -> tuple[Array, Array]:
    """Enough of the placed rows to stand for them all, and the whitening W of `LearntMatern`.

    This is randomly pivoted Cholesky factorisation, K = F'F nearly. Each round draws new centres,
    favouring the rows that those so far explain worst. It stops when what is left unexplained
    is small beside the noise, so smooth or noisy data get few centres and a quick fit.
    """
    n, random = placed.shape[1], np.random.RandomState(0)
    unexplained = 1 + (placed[1] ** 2).sum(axis=1)  # the diagonal of K - F'F
    # Two centres may all but coincide. A little jitter on the diagonal, more than K's rounding
    # error and much less than the ridge, keeps their matrix positive definite.
    jitter = 1e-3 * ridge + 1e-12 * (1 + (placed**2).sum(axis=(0, 2)).max())
    most, enough = min(most, n), 0.1 * ridge + 1e-7 * unexplained.mean()
    F, W, chosen = np.empty((most, n)), np.zeros((most, most)), np.empty(0, dtype=int)
    while (m := len(chosen)) < most and (not m or unexplained.mean() > enough):
        priority = unexplained / random.exponential(size=n)
        priority[chosen] = -np.inf
        new = np.argsort(-priority)[: min(max(32, m // 4), most - m)]
        chosen, added, known = np.append(chosen, new), slice(m, m + len(new)), F[:m, new]

        rest = similarity(placed[:, new], placed)[0] - known.T @ F[:m]  # new rows of K - F'F
        L = np.linalg.cholesky(rest[:, new] + jitter * np.eye(len(new)))
        F[added] = np.linalg.solve(L, rest)
        unexplained -= (F[added] ** 2).sum(axis=0)
        # The centres' own columns of F form a triangle. W is its inverse, and grows with it.
        W[added, added] = np.linalg.inv(L.T)
        W[:m, added] = -W[:m, :m] @ (known @ W[added, added])
    return placed[:, chosen], W[:m, :m].copy()
