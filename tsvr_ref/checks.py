"""Turn what a caller passed into float64, or say what is wrong with it.

scikit-learn's estimator checks look for certain phrases in these messages.
"""

from __future__ import annotations

import datetime
import numbers
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsvr_ref import frames

LARGEST = 1e100  # numbers between 1 / LARGEST and LARGEST can be squared and summed in float64

_TEXT = (str, bytes)
_TIMES = (np.datetime64, np.timedelta64, datetime.date, datetime.time, datetime.timedelta)


class NotANumberError(ValueError, TypeError):
    """An entry is not a number. scikit-learn expects a TypeError for that, so this is both."""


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
    names = frames.column_names(data)
    if names is None:
        return _finite(name, data, "")
    values = np.empty((len(data), len(names)))
    for j, (label, column) in enumerate(frames.columns(data, names)):
        entries = _finite(name, column, f", column {label!r}")
        if entries.ndim != 1:
            raise ValueError(f"{name} has several values a row in column {label!r}. Split it up.")
        values[:, j] = entries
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


def _finite(name: str, data: Any, column: str) -> NDArray[np.float64]:
    """`array` for anything but a frame. In messages, `column` follows the row's number."""
    if frames.is_instance(data, "scipy.sparse", "spmatrix", "sparray"):
        raise TypeError(f"{name} is a sparse matrix; dense data is required. Use {name}.toarray().")
    try:
        entries = frames.to_numpy(data)
    except ValueError as error:
        raise ValueError(
            f"{name} has rows of different lengths{column}. Make them equal."
        ) from error
    if entries.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: give {name} real values{column}.")
    if entries.dtype.kind in "biuf":
        with np.errstate(over="ignore"):  # a long double that overflows is reported below
            values = np.asarray(entries, dtype=float, order="C")
    else:
        values = np.empty(entries.shape)
        for at, entry in np.ndenumerate(entries):
            try:
                values[at] = _float(entry)
            except (TypeError, ValueError) as error:
                if not at:  # NumPy found no entries in it, as with a dict or a polars LazyFrame
                    message = f"{name} must be an array or a frame of numbers, not {entry!r:.60}."
                    raise NotANumberError(message) from None
                raise NotANumberError(
                    f"{name} has {entry!r:.60}{_place(at)}{column}: {error}. Convert it to numbers "
                    "(one 0/1 column per category, with pandas.get_dummies; a date as days since "
                    "a fixed one), or drop it."
                ) from None

    if values.size and not -LARGEST <= values.min() <= values.max() <= LARGEST:
        at = tuple(np.argwhere(~(np.abs(values) <= LARGEST))[0])
        if np.isnan(values[at]):
            fault, remedy = "a missing value (NaN)", "Drop or fill in the missing values"
        else:
            fault, remedy = f"the value {values[at]:g}", f"Keep values within +-{LARGEST:g}"
        raise ValueError(f"{name} has {fault}{_place(at)}{column}. {remedy}.")
    return values


def _float(entry: Any) -> float:
    """One entry as a number, or NaN if it is missing. Text is refused even if it would parse."""
    if isinstance(entry, _TEXT):
        raise TypeError("text is not a number")
    if isinstance(entry, _TIMES):
        raise TypeError("a date or a time is not a number")
    if isinstance(entry, np.complexfloating):
        raise TypeError("complex data is not supported")
    try:
        return float(entry)
    except OverflowError:  # an integer of over 308 digits
        return np.inf
    except TypeError:
        if entry is None or entry is getattr(sys.modules.get("pandas"), "NA", None):
            return np.nan
        raise


def _place(at: tuple[int, ...]) -> str:
    return "".join(f"{words} {i}" for words, i in zip((" in row", ", column"), at, strict=False))
