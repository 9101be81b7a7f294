"""Read a data frame of pandas, polars or Arrow, without importing any of them.

All three give a column as `frame[name]`, and every column follows NumPy's array protocol, so
`np.asarray(column)` has that column's own type. We read frames through that alone. Converting
a whole frame at once would mix the types, and polars would then turn dates into numbers.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


def is_instance(value: Any, module: str, *classes: str) -> bool:
    """`isinstance` for a library that we do not import. If nobody has, the answer is no."""
    library = sys.modules.get(module)
    return isinstance(value, tuple(getattr(library, name, ()) for name in classes))


def column_names(data: Any) -> list[Any] | None:
    """A frame's column names in order, or None if `data` is not a frame."""
    if not _is_frame(data):
        return None
    return list(data.column_names if _is_arrow(data) else data.columns)


def columns(frame: Any, names: list[Any]) -> Iterator[tuple[Any, Any]]:
    """Each of a frame's names with its column, from left to right."""
    for j, name in enumerate(names):
        column = frame[j if _is_arrow(frame) else name]
        if _is_frame(column):  # pandas gives all the columns that share this name
            column = np.asarray(column)[:, names[:j].count(name)]
        yield name, column


def to_numpy(data: Any) -> NDArray[Any]:
    """`np.asarray`, but an entry that is marked as missing becomes None, and never a number."""
    if is_instance(data, "pyarrow", "Array", "ChunkedArray") and data.null_count:
        return np.array(data.to_pylist(), dtype=object)
    if is_instance(data, "numpy.ma", "MaskedArray") and np.ma.is_masked(data):
        return np.where(data.mask, np.array(None), data.data.astype(object))
    values = np.asarray(data)
    # A list that mixes text and numbers has become all text, so go back to the original.
    return np.asarray(data, dtype=object) if values.dtype.kind in "US" else values


def _is_frame(data: Any) -> bool:
    # Ask the class and never the object, because pandas shows its labels as attributes.
    members = (getattr(type(data), name, None) for name in ("columns", "shape", "__array__"))
    return all(member is not None for member in members) and len(data.shape) == 2


def _is_arrow(frame: Any) -> bool:
    return is_instance(frame, "pyarrow", "Table", "RecordBatch")
