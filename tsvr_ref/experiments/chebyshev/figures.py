"""The figures of docs/kernels.md. They are made without pyplot, so no window ever opens."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from tsvr_ref.estimators import NovelTSVR
from tsvr_ref.experiments.chebyshev.samples import FUNCTIONS, ROWS, Case, draw
from tsvr_ref.experiments.chebyshev.tables import CLEAR, Errors
from tsvr_ref.kernels import (
    Chebyshev,
    Gaussian,
    ModifiedChebyshev,
    Polynomial,
    Sigmoid,
    UnifiedChebyshev,
    Wavelet,
)
from tsvr_ref.plots import STYLES, plot_fits, plot_search
from tsvr_ref.selection.adapt import adapt_chebyshev, on_cube

GALLERY = {
    "Gaussian(0.4)": Gaussian(0.4),
    "Wavelet(0.4)": Wavelet(0.4),
    "Polynomial(3)": Polynomial(3, beta=1),
    "Sigmoid(a=3)": Sigmoid(a=3, r=0),
    "Chebyshev(6)": Chebyshev(6, kind=1, margin=0.1),
    "Chebyshev(6, kind=2)": Chebyshev(6, kind=2, margin=0.1),
    "ModifiedChebyshev(6)\n(our formula)": ModifiedChebyshev(6, width=1),
    "UnifiedChebyshev(6, a=0.5)\n(our formula)": UnifiedChebyshev(6, a=0.5, margin=0.1, scale=1),
}


def gallery() -> Figure:
    """Each kernel as a function of x, for two fixed z."""
    x = np.linspace(-1, 1, 400)[:, None]
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    axes = figure.subplots(2, 4, sharex=True)
    for ax, (name, kernel) in zip(axes.flat, GALLERY.items(), strict=True):
        ax.axhline(0, color="0.8", linewidth=0.8)
        for z, (colour, dashes) in zip((-0.2, 0.7), STYLES, strict=False):
            ax.plot(x, kernel(x, [[z]]), color=colour, linestyle=dashes, label=f"z = {z}")
        ax.set_title(name, fontsize="medium")
        ax.set_xlabel("x" if ax in axes[1] else "")
        ax.set_ylabel("k(x, z)" if ax in axes[:, 0] else "")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def adaptation(seed: int) -> Figure:
    """The criterion's surface on one sample of the sinc, and the fit that it chooses."""
    X, y, _, _ = draw(Case("sinc", 30), {}, seed, 0)
    found = adapt_chebyshev(X, y)
    models = {
        "adapted: order {order}, a = {a:g}".format(**found.best_params): found.best_model,
        "Chebyshev(3), not tuned": on_cube(NovelTSVR(kernel=Chebyshev(3, 1, margin=0.1))).fit(X, y),
    }
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    plot_search(found, "a", "order", left).set_title("Our criterion: the leave-one-out error")
    plot_fits(models, X, y, FUNCTIONS["sinc"][1], right).set_title("30 noisy rows of the sinc")
    left.legend(loc="lower left")
    right.locator_params(axis="x", nbins=5)
    return figure


def ratios(every: Sequence[Errors]) -> Figure:
    """The adaptive kernel's error over the better fixed kernel's, in every case."""
    names = list(dict.fromkeys(case.name for case in every[0].cases))
    figure = Figure(figsize=(10, 1.6 + 0.36 * len(names)), layout="constrained")
    axes = figure.subplots(1, len(every), sharex=True, sharey=True, squeeze=False)[0]
    for ax, errors in zip(axes, every, strict=True):
        mean, error = errors.against_fixed()
        ax.axvline(1, color="black", linewidth=0.8)
        for i, (rows, (colour, _), marker) in enumerate(zip(ROWS, STYLES, "os^", strict=False)):
            at = [k for k, case in enumerate(errors.cases) if case.rows == rows]
            level = [names.index(errors.cases[k].name) + (i - 1) / 4 for k in at]
            low, middle, high = (np.exp(mean[at] + k * error[at]) for k in (-CLEAR, 0, CLEAR))
            ax.hlines(level, low, high, color=colour)
            ax.plot(middle, level, marker, color=colour, markersize=4, label=f"{rows} rows")
        ax.set(title=errors.model, xlabel="our adaptive kernel's error / the better fixed kernel's")
    ax.set_yticks(range(len(names)), names)
    ax.invert_yaxis()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=len(ROWS))
    return figure
