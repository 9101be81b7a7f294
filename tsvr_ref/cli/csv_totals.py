"""Tell a CSV file's rows of totals from its data. A label is no proof: Max may be a dog."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

TOTAL = r"(?:.* |sub-?)?totals?:?|sum(?:me)?:?|gesamt:?"
STATISTIC = r"(?:average|avg|mean|median|min|max|std|count):?"


def labelled_totals(frame: pd.DataFrame, cells: pd.DataFrame, labels: pd.Series) -> list[int]:
    """The labelled rows whose numbers are what the label says, of the table or of a group."""
    totals: list[int] = []
    for row, label in labels.items():
        name = label.lower().rstrip(":") if re.fullmatch(STATISTIC, label.lower()) else "sum"
        method = "mean" if name in ("average", "avg") else name
        values = frame.loc[row].dropna()
        later = labels.index[labels.index >= row]
        data = frame.drop(index=[*totals, *later])[values.index]
        above = data.loc[max(totals, default=0) : row]
        below = data.loc[row : min(later[1:], default=None)]
        groups = [data, *(rows for rows in (above, below) if len(rows) > (method != "sum"))]

        # A total is often rounded, so allow half a unit of its last digit.
        digits = cells.loc[row, values.index].str.replace("^[^.,]*.?", "", regex=True).str.len()
        rounding = 0.5 * 0.1 ** digits.to_numpy(float)
        agree = np.array([np.isclose(g.agg(method), values, 1e-3, rounding) for g in groups])
        if agree.all(axis=1).any():
            totals.append(row)
        elif agree.mean(axis=1).max() > 0.5 or (method == "sum" and values[agree[0]].any()):
            raise ValueError(
                f"Row {row} is labelled {label!r}, but only some of its numbers are the {method} "
                "of other rows. Delete it if it is a summary, or change its label if it is data."
            )
    return totals


def without_sums(frame: pd.DataFrame) -> pd.DataFrame:
    """A row of totals with no label is half of each column's sum, since that sum includes it."""
    sums = np.isclose(2 * frame, frame.sum(), rtol=1e-3, atol=0) & (frame != 0)
    return frame[sums.loc[:, (frame != 0).sum() > 3].sum(axis=1) < max(2, frame.shape[1] / 2)]
