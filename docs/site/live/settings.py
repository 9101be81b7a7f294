"""What the playground can be set to. The controls and the check of an address both read this."""

from __future__ import annotations

from typing import Any

import numpy as np

from tsvr_ref.linalg import Array

State = dict[str, Any]

LARGEST = 1000  # of a point's x or y
MOST_STEPS = 100  # of a solver that is being watched
FOUR_POINTS = [[0, 0], [1, 1], [2, 0], [3, 2]]  # section 7 of derivations.md solves them by hand

SLIDERS = {
    "c": {"label": "c", "least": 0.01, "most": 100, "log": True},
    "epsilon": {"label": "ε", "least": 0, "most": 0.5, "log": False},
    "width": {"label": "width", "least": 0.1, "most": 10, "log": True},
    "ridge": {"label": "ridge", "least": 1e-7, "most": 100, "log": True},
}
CHOICES = {
    "model": {"novel": "novel TSVR", "tsvr": "TSVR", "svr": "SVR"},
    "kernel": {"linear": "linear", "gaussian": "Gaussian"},
    "solver": {"none": "off", "sor": "SOR", "newton": "Newton"},
    "bound": {"down": "down-bound", "up": "up-bound"},
}
DEFAULTS = {"model": "novel", "kernel": "gaussian", "c": 1, "epsilon": 0.1, "width": 3, "ridge": 1}
DEFAULTS |= {"printed": False, "solver": "none", "bound": "down", "step": 0}


def rules() -> dict[str, Any]:
    """All of the above, with the presets. Only the build calls this."""
    from tsvr_ref.experiments import noisy_sinc

    (X, y), four = noisy_sinc(), np.array(FOUR_POINTS, float)
    x, noise = np.linspace(0, 4, 40), np.random.RandomState(1).normal(size=40)
    outlier = x[::2] / 2 + 0.15 * noise[::2]
    outlier[14] -= 2.5
    presets = {
        "sinc": _preset("The sinc", X[:, 0], y, "gaussian"),
        "four": _preset("Four points", four[:, 0], four[:, 1], "linear"),
        "outlier": _preset("An outlier", x[::2], outlier, "linear"),
        "noise": _preset("Noise that grows", x, x / 2 + 0.2 * x * noise, "linear"),
    }
    return {
        "presets": presets,
        "defaults": DEFAULTS,
        "sliders": SLIDERS,
        "choices": CHOICES,
        # Choosing a model sets its ridge. Peng's TSVR has none, so it gets the least.
        "ridges": {"novel": 1, "tsvr": SLIDERS["ridge"]["least"]},
        "fewestPoints": 2,
        "mostPoints": 100,
        "largest": LARGEST,
        "mostSteps": MOST_STEPS,
        "longestAddress": 5000,
    }


def _preset(label: str, x: Array, y: Array, kernel: str) -> dict[str, Any]:
    points = np.column_stack([x, y]).round(3).tolist()
    state = {name: DEFAULTS[name] for name in ("c", "epsilon", "width")}
    return {"label": label, "state": state | {"kernel": kernel, "points": points}}


def data(state: State) -> tuple[Array, Array]:
    """The inputs X and the targets y."""
    points = np.array(state["points"], float)
    return points[:, :1], points[:, 1]
