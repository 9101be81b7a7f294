"""The criteria of the paper's section 4.1."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tsvr_ref import checks


def criteria(y: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """MAE, RMSE, SSE/SST and SSR/SST. The ratios are NaN if y is constant.

    The paper's fifth criterion is the time to train and test.
    """
    true, estimate = checks.array("y", y), checks.array("predicted", predicted)
    if true.ndim != 1 or true.shape != estimate.shape or not true.size:
        raise ValueError(
            f"y and predicted must be 1-D and equally long, not {true.shape} and {estimate.shape}."
        )
    mean = true.mean()  # the paper prints the sum, without the 1/m
    sse, ssr = np.sum((true - estimate) ** 2), np.sum((estimate - mean) ** 2)
    sst = np.sum((true - mean) ** 2) if np.ptp(true) else np.nan
    return {
        "MAE": float(np.abs(true - estimate).mean()),
        "RMSE": float(np.sqrt(sse / len(true))),
        "SSE/SST": float(sse / sst),
        "SSR/SST": float(ssr / sst),  # the paper heads this one "SSR/SSE"
    }
