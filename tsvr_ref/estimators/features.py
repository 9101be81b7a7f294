"""The feature matrix of a model: its kernel, its centres and its size limits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.equations import regressor
from tsvr_ref.kernels import Kernel
from tsvr_ref.linalg import Array, Indices

KernelFunction = Callable[[Array, Array], Any]

KERNEL_ROWS = 10_000  # the most rows of a full kernel fit, and the most centres
KERNEL_ENTRIES = 200_000_000  # the most rows times centres of a reduced one
BLOCK_ENTRIES = 2**17  # kernel values held at a time while predicting

_BY_NAME = {
    "rbf": "Gaussian(width=gamma ** -0.5), where gamma is scikit-learn's; its default "
    "gamma='scale' is Gaussian(width=(X.shape[1] * X.var()) ** 0.5)",
    "linear": "None",
    "poly": "Polynomial(degree)",
    "sigmoid": "Sigmoid(a=gamma, r=coef0)",
}


def check_kernel(kernel: Any) -> None:
    """Raise ValueError unless `kernel` is None or a function of two arrays."""
    if isinstance(kernel, str) and kernel in _BY_NAME:
        raise ValueError(
            f"Kernels are objects from tsvr_ref.kernels, not names. For {kernel!r}, "
            f"use kernel={_BY_NAME[kernel]}."
        )
    if kernel is not None and (not callable(kernel) or isinstance(kernel, type)):
        raise ValueError(
            "kernel must be None, a kernel such as Gaussian(width=1.0), or a function "
            f"k(A, B), not {kernel!r}."
        )


def check_size(kernel: KernelFunction | None, rows: int, n_centers: int | None) -> None:
    """Refuse a kernel matrix past the limits, before anything is allocated."""
    centres = min(n_centers or rows, rows)
    if kernel is not None and (centres > KERNEL_ROWS or rows * centres > KERNEL_ENTRIES):
        most = min(KERNEL_ROWS, KERNEL_ENTRIES // rows)
        raise ValueError(
            f"A kernel matrix of {rows:,} rows by {centres:,} centres is past the limit of "
            f"{KERNEL_ROWS:,} centres and {KERNEL_ENTRIES:,} entries. Give NovelTSVR or TSVR "
            f"n_centers={min(most, 500)} (at most {most:,}) for a reduced kernel."
        )


def centre_rows(rows: int, n_centers: int | None) -> Indices | slice:
    """The training rows that serve as centres: all, or the same random ones every time."""
    if n_centers is None or n_centers >= rows:
        return slice(None)
    # RandomState, unlike the newer generators, promises the same stream in every NumPy.
    return np.sort(np.random.RandomState(0).permutation(rows)[:n_centers])


def features(X: Array, kernel: KernelFunction | None, centres: Array) -> Array:
    """`regressor.features`, with the kernel's answer checked."""
    return regressor.features(X, None if kernel is None else partial(_call, kernel), centres)


def evaluate(X: Array, kernel: KernelFunction | None, centres: Array, u: Array) -> Array:
    """The values at X of the function(s) u, a block of rows at a time."""
    block = max(BLOCK_ENTRIES // len(u), 64)
    values = np.empty((len(X), *u.shape[1:]))
    for start in range(0, len(X), block):
        rows = slice(start, start + block)
        values[rows] = regressor.evaluate(features(X[rows], kernel, centres), u)
    return values


def _call(kernel: KernelFunction, A: Array, B: Array) -> Array:
    # A caller's function gets copies, so that it cannot alter the data.
    answer = kernel.matrix(A, B) if isinstance(kernel, Kernel) else kernel(A.copy(), B.copy())
    try:
        K = checks.array("its matrix", answer)
    except ValueError as error:
        raise ValueError(
            f"The kernel {kernel!r} must return finite numbers for every pair of rows, but "
            f"{str(error).partition('. ')[0]}. Mend the kernel, or scale its inputs with Scaled."
        ) from None
    if K.shape != (len(A), len(B)):
        raise ValueError(
            f"The kernel {kernel!r} returned shape {K.shape}, not {(len(A), len(B))}. It is "
            "called as k(A, B), and must return a value for each row of A and each row of B."
        )
    return K
