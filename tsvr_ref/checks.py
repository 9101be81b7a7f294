"""Turn what a caller passed into float64, or say what is wrong with it.

scikit-learn's estimator checks look for certain phrases in these messages.
"""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGEST = 1e100  # with its reciprocal, the limit that keeps every square finite


def number(name: str, value: Any, *, least: float = -LARGEST) -> float:
    """A real parameter, no smaller than `least`."""
    if not (is_real(value) and least <= float(value) <= LARGEST):
        raise ValueError(f"{name} must be a number from {least:g} to {LARGEST:g}, not {value!r}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    """A parameter above zero."""
    if not (is_real(value) and value > 0):
        raise ValueError(f"{name} must be a positive number, not {value!r}.")
    return number(name, value, least=1 / LARGEST)


def between(name: str, value: Any, low: float, high: float) -> float:
    """A parameter strictly inside an interval."""
    if not (is_real(value) and low < value < high):
        raise ValueError(f"{name} must lie strictly between {low} and {high}, not {value!r}.")
    return float(value)


def count(name: str, value: Any, *, least: int = 1) -> int:
    """A whole-number parameter."""
    if not (is_real(value) and isinstance(value, numbers.Integral) and int(value) >= least):
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}.")
    return int(value)


def array(name: str, data: Any) -> NDArray[np.float64]:
    """Finite float64 values of any shape, in C order. May share memory with `data`."""
    if hasattr(data, "nnz"):
        raise TypeError(f"{name} is a sparse matrix; dense data is required. Use {name}.toarray().")
    try:
        values = np.asarray(data)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. Make them equal.") from error
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: give {name} real values.")
    if hasattr(data, "isna") and values.dtype == object:  # pandas has its own missing values
        values = np.where(data.isna(), np.nan, values)
    if values.dtype.kind not in "biuf":
        _refuse_text(name, data, values)
    with np.errstate(over="ignore"):
        values = np.asarray(values, dtype=float, order="C")
    if hasattr(data, "filled"):  # a masked array
        values = np.where(data.mask, np.nan, values)

    if values.size and not -LARGEST <= values.min() <= values.max() <= LARGEST:
        at = tuple(np.argwhere(~(np.abs(values) <= LARGEST))[0])
        if np.isnan(values[at]):
            fault, remedy = "a missing value (NaN)", "Drop or fill in the missing values"
        else:
            fault, remedy = f"the value {values[at]:g}", f"Keep values within +-{LARGEST:g}"
        raise ValueError(f"{name} has {fault}{_place(data, at)}. {remedy}.")
    return values


def matrix(name: str, data: Any) -> NDArray[np.float64]:
    """As `array`, with one row per sample and at least one row and column."""
    values = array(name, data)
    if values.ndim != 2:
        raise ValueError(
            f"{name} must be 2-D, with one row per sample, but has shape {values.shape}. "
            f"Reshape your data: np.reshape({name}, (-1, 1)) for a single input column, "
            f"or np.reshape({name}, (1, -1)) for a single sample."
        )
    if not values.size:
        what = "feature(s)" if len(values) else "sample(s)"
        raise ValueError(
            f"{name} has 0 {what} (shape={values.shape}) while a minimum of 1 is required."
        )
    return values


def is_real(value: Any) -> bool:
    """Whether a parameter is a real number. True and False are not."""
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _refuse_text(name: str, data: Any, values: NDArray[Any]) -> None:
    """Raise at the first entry that is text or a date, even if it would parse as a number."""
    # A list that mixes text and numbers has become all text, so look at the original.
    entries = np.asarray(data, dtype=object) if values.dtype.kind in "US" else values
    for at, entry in np.ndenumerate(entries):
        if isinstance(entry, str | bytes | np.datetime64 | np.timedelta64) or any(
            hasattr(entry, method) for method in ("isoformat", "total_seconds")
        ):
            raise ValueError(
                f"{name} has text or a date, {entry!r}{_place(data, at)}. Convert it to numbers "
                "(one 0/1 column per category, with pandas.get_dummies), or drop it."
            )


def _place(data: Any, at: tuple[int, ...]) -> str:
    """Where an entry is, by its column's name if it has one."""
    if len(at) == 2:
        column = repr(data.columns[at[1]]) if hasattr(data, "columns") else at[1]
        return f" in row {at[0]}, column {column}"
    return f" in row {at[0]}" if at else ""
