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


def widths(name: str, value: Any) -> float | tuple[float, ...] | None:
    """A width that is left out, or one number, or a tuple with a number for each column."""
    if value is None:
        return None
    entries = np.asarray(value, dtype=object)
    if entries.ndim == 0:
        return checks.positive(name, entries.item())
    if (
        entries.ndim > 1
        or not entries.size
        or not all(checks.is_real(w) and w > 0 for w in entries)
    ):
        raise ValueError(
            f"{name} must be a positive number, or one for each column, not {value!r}."
        )
    return tuple(map(float, entries))


def per_column(name: str, width: Any, X: Array) -> Array:
    """A checked width, as an array with an entry for each column of X."""
    if isinstance(width, tuple) and len(width) != X.shape[1]:
        raise ValueError(
            f"The kernel's {name} has {len(width)} entries, but the inputs have {X.shape[1]} "
            "columns. Give one number, or one for each column."
        )
    return np.full(X.shape[1], width)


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
