"""The paper's two figures. They are made without pyplot, so no window ever opens."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from tsvr_ref.estimators import TSVR, NovelTSVR, Regressor
from tsvr_ref.experiments.datasets import noisy_sinc, sinc
from tsvr_ref.experiments.twin.published import MODELS, published
from tsvr_ref.plots import plot_bounds, plot_fits


def figure1(seed: int) -> Figure:
    """TSVR's two bounds, on a line whose noise fans out, and the novel TSVR's beside them."""
    x = np.linspace(0, 1, 30)
    y = x + (0.05 + 0.3 * x) * np.random.RandomState(seed).normal(size=len(x))
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    models = {"TSVR": TSVR, "Novel TSVR": NovelTSVR}
    for ax, (name, twin) in zip(figure.subplots(1, 2, sharey=True), models.items(), strict=True):
        model = twin(c1=2, c2=2).fit(x[:, None], y)
        plot_bounds(model, x[:, None], y, ax)
        ax.set_title(f"{name}: slopes {model.down_.w[0]:.2f} and {model.up_.w[0]:.2f}")
    return figure


def figure2(tuned: Mapping[str, Regressor], seed: int) -> Figure:
    """The three fitted curves on the sinc: tuned, and at the paper's printed parameters."""
    X, y = noisy_sinc(seed=seed)
    panels = {
        "Tuned by cross-validation": {name: tuned[name] for name in MODELS},
        "At the printed parameters, gamma a width": {
            name: row.model("gamma a width").fit(X, y) for name, row in published("sinc").items()
        },
    }
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    for ax, (title, models) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        plot_fits(models, X, y, sinc, ax).set_title(title)
    return figure
