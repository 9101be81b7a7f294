"""The checks that several kernels make: on their fields, their inputs and their values."""

from __future__ import annotations

from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.linalg import Array

HIGHEST_ORDER = 1000
ROUNDING = 1e-9  # how far past 1 another library's scaler may leave a value


def store(kernel: Kernel, **fields: Any) -> None:
    """Replace a frozen kernel's fields by their checked values."""
    for name, value in fields.items():
        object.__setattr__(kernel, name, value)


def order(name: str, value: Any, *, least: int = 0) -> int:
    """The order or degree of a polynomial."""
    if checks.count(name, value, least=least) > HIGHEST_ORDER:
        raise ValueError(f"{name} must be at most {HIGHEST_ORDER}, not {value!r}.")
    return int(value)


def in_cube(kernel: Kernel, X: Array) -> Array:
    """X, if all of it lies in [-1, 1]."""
    largest = np.abs(X).max()
    if largest > 1 + ROUNDING:
        row, column = np.unravel_index(np.abs(X).argmax(), X.shape)
        raise ValueError(
            f"{kernel!r} needs inputs in [-1, 1], but column {column} holds "
            f"{X[row, column]:.10g}. Use Scaled(model, range=(-1, 1), clip=True): it scales "
            "each column, and clips later rows that fall outside the training range."
        )
    return X if largest <= 1 else np.clip(X, -1, 1)


def bounded(what: Kernel | str, K: Array, remedy: str) -> Array:
    """K, if its values are small enough for a model to square."""
    if K.size and not -checks.LARGEST <= K.min() <= K.max() <= checks.LARGEST:
        raise ValueError(f"{what} exceeds {checks.LARGEST:g} on these inputs. {remedy}.")
    return K
