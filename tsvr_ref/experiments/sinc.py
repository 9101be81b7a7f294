"""The paper's artificial data set, section 4.3."""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import Array


def sinc(x: Array) -> Array:
    """The function to be learnt."""
    # Eq. (38):  y = sin(x) / x,  for x in [-10, 10].
    # Its limit at 0 is 1. NumPy's own sinc is sin(pi x) / (pi x).
    return np.sinc(x / np.pi)


def noisy_sinc(rows: int = 51, noise: float = 0.1, seed: int = 0) -> tuple[Array, Array]:
    """Training inputs X, of shape (rows, 1), and their noisy targets y."""
    # Eq. (39):  y_i = sin(x_i) / x_i + xi_i,  with xi_i ~ N(0, 0.1^2).
    # This xi is noise, not a slack. Our copy prints the variance as "0.12", which we
    # read as 0.1^2. It does not place the 51 points, so we space them evenly.
    x = np.linspace(-10, 10, rows)
    return x[:, None], sinc(x) + np.random.RandomState(seed).normal(0, noise, rows)


def clean_sinc(rows: int = 500) -> tuple[Array, Array]:
    """Test inputs, none of them among the 51 training points, and their exact targets."""
    x = -10 + 20 * (np.arange(rows) + 0.5) / rows
    return x[:, None], sinc(x)
