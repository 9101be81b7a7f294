"""How much each input column varies, for the defaults that follow the data."""

from __future__ import annotations

import numpy as np

from tsvr_ref.linalg import EPS, Array


def spans(X: Array) -> Array:
    """Each column's largest value minus its smallest, and 0 for a constant column.

    A column that varies only by rounding error, as 0.1 + 0.2 differs from 0.3, counts as
    constant. Scaling it up would turn that error into an input as strong as the others.
    """
    least, most = X.min(axis=0), X.max(axis=0)
    return np.where(most - least > 16 * EPS * np.abs(most), most - least, 0.0)


def widths(X: Array) -> float | tuple[float, ...]:
    """For each column, its standard deviation times sqrt(d), where d columns vary.

    Measured in these widths, two random rows lie at a mean squared distance of 2, whatever
    the columns' units are and however many there are. A constant column gets an infinite
    width, so that it is ignored. If no column varies, the width is 1.
    """
    span = spans(X)
    if not span.any():
        return 1.0
    unit = np.where(span > 0, span, 1.0)  # squares of very small numbers would underflow
    width = np.sqrt(np.count_nonzero(span)) * span * ((X - X[0]) / unit).std(axis=0)
    return tuple(np.where(width > 0, width, np.inf).tolist())
