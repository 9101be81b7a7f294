"""The checks that several kernels make: on their fields and on their values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels.base import Kernel
from tsvr_ref.linalg import Array

HIGHEST_ORDER = 1000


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
    return _field(name, value, checks.positive, lambda width: width > 0)  # inf ignores a column


def coordinates(name: str, value: Any) -> float | tuple[float, ...] | None:
    """The same for a point, whose entries may have either sign."""
    return _field(name, value, checks.number, lambda entry: abs(entry) <= checks.LARGEST)


def _field(name: str, value: Any, check_one: Callable, is_valid: Callable) -> Any:
    entries = np.asarray(value, dtype=object)
    if entries.ndim == 0:
        return None if value is None else check_one(name, entries.item())
    if not entries.size or not all(checks.is_real(entry) and is_valid(entry) for entry in entries):
        what = "positive number" if check_one is checks.positive else "finite number"
        raise ValueError(f"{name} must be a {what}, or one for each column, not {value!r}.")
    return tuple(map(float, entries))  # unlike an array, a tuple can be compared and hashed


def per_column(name: str, value: Any, X: Array) -> Array:
    """A checked field, as an array with an entry for each column of X."""
    if isinstance(value, tuple) and len(value) != X.shape[1]:
        raise ValueError(
            f"The kernel's {name} has {len(value)} entries, but the inputs have {X.shape[1]} "
            "columns. Give one number, or one for each column."
        )
    return np.full(X.shape[1], value)


def bounded(what: Kernel | str, K: Array, remedy: str) -> Array:
    """K, if its values are small enough for a model to square."""
    if K.size and not -checks.LARGEST <= K.min() <= K.max() <= checks.LARGEST:
        raise ValueError(f"{what} exceeds {checks.LARGEST:g} on these inputs. {remedy}.")
    return K
