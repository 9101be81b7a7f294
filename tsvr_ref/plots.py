"""Pictures of fitted models, solvers and searches.

Each function draws on the Matplotlib axes `ax`, or on a new one, and returns it.
Lines differ in dashes and points in shape, so every plot reads without colour.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tsvr_ref import checks
from tsvr_ref.estimators import Regressor, Scaled, Twin, training_data
from tsvr_ref.linalg import Array

if TYPE_CHECKING:
    from tsvr_ref.selection import AutoTSVR, Search

BLUE, RED = "#0072B2", "#D55E00"
STYLES = [
    (BLUE, "-"),
    (RED, "--"),
    ("#009E73", "-."),
    ("#CC79A7", (0, (5, 1, 1, 1, 1, 1))),
    ("#E69F00", (0, (9, 3))),
    ("#56B4E9", (0, (2, 3))),
]
POINTS: dict[str, Any] = {"linestyle": "none", "marker": ".", "color": "0.35", "label": "data"}


def plot_bounds(model: Any, X: ArrayLike, y: ArrayLike, ax: Axes | None = None) -> Axes:
    """A twin model's f1, f2 and f over its one-column training data.

    The bounds aim at shifted targets, y - epsilon1 and y + epsilon2, and a bar joins each
    point's two. Triangles mark the shifted targets that are support vectors: hollow where
    0 < multiplier < c, which puts the target on its bound, and filled where the multiplier is c.
    """
    x, targets, grid = _one_column(X, y)
    predicted = model.predict(grid)
    twin, inputs = model, x[:, None]
    while isinstance(twin, Scaled):
        twin, inputs = twin.model_, twin.scale(inputs)
    if not isinstance(twin, Twin):
        raise ValueError(f"{type(twin).__name__} has no bounds to draw. See plot_fits.")
    if not (np.array_equal(inputs, twin.X_) and np.array_equal(targets, twin.y_)):
        raise ValueError("Support vectors are training rows: pass the X and y given to fit.")
    f1, f2 = model.predict_bounds(grid)
    ax = _axes(ax, "x", "y")
    ax.plot(grid, f2, color=RED, linestyle="-.", label="up-bound $f_2$")
    ax.plot(grid, predicted, color="black", label="regressor $f$")
    ax.plot(grid, f1, color=BLUE, linestyle="--", label="down-bound $f_1$")
    ax.plot(x, targets, **POINTS)
    g1, g2 = targets - float(twin.params_["epsilon1"]), targets + float(twin.params_["epsilon2"])
    ax.vlines(
        x, g1, g2, color="0.75", zorder=1, label=r"$y - \varepsilon_1$ to $y + \varepsilon_2$"
    )
    sides = [(twin.up_, g2, 2, r"\gamma", "^", RED), (twin.down_, g1, 1, r"\alpha", "v", BLUE)]
    for bound, shifted, k, symbol, marker, colour in sides:
        capped = bound.multipliers == float(twin.params_[f"c{k}"])
        for rows, face, label in [
            ((bound.multipliers > 0) & ~capped, "none", f"$0 < {symbol} < c_{k}$"),
            (capped, colour, f"${symbol} = c_{k}$"),
        ]:
            if rows.any():
                style: dict[str, Any] = {"marker": marker, "fc": face, "ec": colour, "zorder": 3}
                ax.scatter(x[rows], shifted[rows], 45, label=label, **style)
    return _legend_below(ax)


def plot_fits(
    models: Mapping[str, Regressor],
    X: ArrayLike,
    y: ArrayLike,
    truth: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The curves of fitted models, by name, over one-column data and a true function."""
    x, targets, grid = _one_column(X, y)
    ax = _axes(ax, "x", "y")
    ax.plot(x, targets, **POINTS)
    if truth is not None:
        ax.plot(grid, truth(grid[:, 0]), color="black", linestyle=":", label="true function")
    for (name, model), (colour, dashes) in zip(models.items(), cycle(STYLES)):
        ax.plot(grid, model.predict(grid), color=colour, linestyle=dashes, label=name)
    return _legend_below(ax)


def plot_convergence(runs: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The residual by iteration of solver results or bounds, by name. Zero shows as 1e-16."""
    ax = _axes(ax, "iteration", "relative residual")
    for (name, run), (colour, dashes), marker in zip(runs.items(), cycle(STYLES), cycle("os^DvP")):
        residual = np.maximum(run.history["residual"], 1e-16)
        marks = {"marker": marker, "markersize": 4, "markevery": max(len(residual) // 20, 1)}
        ax.semilogy(residual, color=colour, linestyle=dashes, label=name, **marks)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return ax


def plot_search(search: Search, x: Any, y: Any, ax: Axes | None = None) -> Axes:
    """A heat map of a search over two of its grid's keys, at the best of all the others.

    A cell in which every candidate failed is left blank, and crossed.
    """
    keys = list(search.grid)
    if x == y or x not in keys or y not in keys:
        raise ValueError(f"x and y must be two different keys of the grid: {keys}.")
    scores = np.moveaxis(search.scores, [keys.index(y), keys.index(x)], [0, 1])
    scores = scores.reshape(*scores.shape[:2], -1).min(axis=2)
    ax = _axes(ax, *(" = ".join(key) if isinstance(key, tuple) else key for key in (x, y)))
    image = ax.imshow(np.ma.masked_invalid(scores), origin="lower", aspect="auto", cmap="cividis")
    # One very bad candidate would leave all the good ones the same colour, so cap the scale.
    capped = 0 < 3 * scores.min() < image.get_clim()[1]
    image.set_clim(vmax=3 * scores.min() if capped else None)
    extend = "max" if capped else "neither"
    ax.figure.colorbar(image, ax=ax, label="cross-validated RMSE", extend=extend)
    row, column = np.unravel_index(scores.argmin(), scores.shape)
    ax.plot(column, row, "*", ms=14, mfc="white", mec="black", label="best")
    if not np.isfinite(scores).all():
        ax.plot(*np.nonzero(~np.isfinite(scores.T)), "x", color=RED, label="failed")
    ax.set_xticks(range(scores.shape[1]), map(_tick, search.grid[x]), rotation=60)
    ax.set_yticks(range(scores.shape[0]), map(_tick, search.grid[y]))
    # Under the colour bar, where its star cannot be taken for a second best cell.
    ax.legend(loc="upper left", bbox_to_anchor=(1, 0), frameon=False)
    return ax


def plot_predictions(y: ArrayLike, predicted: ArrayLike, ax: Axes | None = None) -> Axes:
    """Predicted against true targets. Use held-out rows, or it will flatter."""
    true, estimate = checks.array("y", y), checks.array("predicted", predicted)
    if true.ndim != 1 or true.shape != estimate.shape or not true.size:
        raise ValueError(
            f"y and predicted must be 1-D and equally long, not {true.shape} and {estimate.shape}."
        )
    ax = _axes(ax, "true y", "predicted y")
    ax.plot(true, estimate, "o", ms=4, mfc="none", color=BLUE, label="rows")
    ax.axline((true.mean(), true.mean()), slope=1, color="black", linestyle=":", label="exact")
    ax.legend()
    return ax


def plot_importances(model: AutoTSVR, ax: Axes | None = None, most: int = 20) -> Axes:
    """Which inputs matter to a fitted `AutoTSVR`: a bar for each of the `most` that matter most."""
    importances = model.importances()
    shown = list(importances)[: checks.count("most", most)]
    which = f"the top {most} of {len(importances)} columns" if most < len(importances) else "column"
    ax = _axes(ax, "change in the prediction when shuffled (RMS, in y's units)", which)
    ax.barh(range(len(shown)), [importances[name] for name in shown], color=BLUE)
    # Without parse_math=False, two dollar signs in a name would be read as a formula.
    labels = [name if len(name) <= 30 else f"{name[:14]}…{name[-15:]}" for name in shown]
    ax.set_yticks(range(len(shown)), labels, parse_math=False)
    ax.set_ylim(len(shown) - 0.5, -0.5)
    return ax


def _axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    if ax is None:
        ax = plt.subplots(figsize=(7, 4.2), layout="constrained")[1]
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax


def _legend_below(ax: Axes) -> Axes:
    """Under the axes, where it hides no data."""
    wide = ax.bbox.width / ax.figure.dpi > 5
    style: dict[str, Any] = {"ncols": 4 if wide else 2, "fontsize": "small", "frameon": False}
    # The padding is in font sizes, so it clears the axis label at any height of axes.
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4, **style)
    return ax


def _one_column(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    inputs, targets = training_data(X, y)
    if inputs.shape[1] != 1:
        raise ValueError(
            f"A curve needs one input column, not {inputs.shape[1]}. See plot_predictions."
        )
    return inputs[:, 0], targets, np.linspace(inputs.min(), inputs.max(), 400)[:, None]


def _tick(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
