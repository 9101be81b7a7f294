"""The feature matrix of a model: its kernel, its centres and its size limits."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from tsvr_ref import checks
from tsvr_ref.kernels import Kernel
from tsvr_ref.linalg import Array, Indices

KernelFunction = Callable[[Array, Array], Any]

KERNEL_ROWS = 10_000  # the most rows of a full kernel fit, and the most centres
KERNEL_ENTRIES = 200_000_000  # the most rows times centres of a reduced one
BLOCK_ENTRIES = 2**17  # kernel values held at a time while predicting

_BY_NAME = {
    "rbf": "Gaussian(), whose widths follow the data, or Gaussian(width=gamma ** -0.5) for "
    "scikit-learn's gamma; gamma='scale' is "
    "Gaussian(width=(X.shape[1] * np.asarray(X, float).var()) ** 0.5)",
    "linear": "None",
    "poly": "Polynomial(degree), which is gamma=1 and coef0=1",
    "sigmoid": "Sigmoid(a=gamma, r=coef0), in NovelTSVR or TSVR: SVR refuses indefinite matrices",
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
            "kernel must be None, a kernel such as Gaussian(), or a function "
            f"k(A, B), not {kernel!r}."
        )


def has_basis(kernel: Any) -> bool:
    """Whether a kernel brings its own `size` features, so that a twin model needs no centres."""
    return isinstance(kernel, Kernel) and hasattr(kernel, "features")


def check_size(kernel: Any, rows: int, n_centers: int | None) -> None:
    """Refuse a kernel matrix past the limits, before anything is allocated."""
    centres = kernel.size if has_basis(kernel) else min(n_centers or rows, rows)
    if kernel is not None and (centres > KERNEL_ROWS or rows * centres > KERNEL_ENTRIES):
        most = min(KERNEL_ROWS, KERNEL_ENTRIES // rows)
        raise ValueError(
            f"A kernel matrix of {rows:,} rows by {centres:,} centres is past the limit of "
            f"{KERNEL_ROWS:,} centres and {KERNEL_ENTRIES:,} entries. Give NovelTSVR or TSVR "
            f"n_centers={min(most, 500)} (at most {most:,}) for a reduced kernel."
        )


def fixed_kernel(kernel: KernelFunction | None, X: Array) -> KernelFunction | None:
    """The kernel for a fitted model to keep: complete, and safe from later edits to `kernel`."""
    with suppress(TypeError):  # an object that holds a module or a lock cannot be copied
        kernel = copy.deepcopy(kernel)
    return kernel.for_data(X) if isinstance(kernel, Kernel) else kernel


def centre_rows(X: Array, n_centers: int | None) -> Indices | slice:
    """The rows that serve as centres: all, or distinct random ones, the same every time."""
    if n_centers is None or n_centers >= len(X):
        return slice(None)
    # RandomState, unlike the newer generators, promises the same stream in every NumPy.
    order, drawn = np.random.RandomState(0).permutation(len(X)), n_centers
    while True:  # a copy of a centre would add nothing, so draw more rows until enough differ
        _, first = np.unique(X[order[:drawn]], axis=0, return_index=True)
        if len(first) >= n_centers or drawn >= len(X):
            return np.sort(order[np.sort(first)[:n_centers]])
        drawn *= 4


def features(kernel: KernelFunction | None, X: Array, centres: Array) -> Array:
    """The rows in which a model is linear: X itself, or the kernel's values K(X, centres)."""
    if kernel is None:
        return X
    if not isinstance(kernel, Kernel):
        answer = kernel(X.copy(), centres.copy())  # copies, so that it cannot alter the data
    elif has_basis(kernel):
        return kernel.features(X)  # type: ignore[attr-defined]
    else:
        answer = kernel.matrix(X, centres)
    try:
        K = checks.array("its matrix", answer)
    except ValueError as error:
        raise ValueError(
            f"The kernel {kernel!r} must return finite numbers for every pair of rows, but "
            f"{str(error).partition('. ')[0]}. Mend the kernel, or scale its inputs with Scaled."
        ) from None
    if K.shape != (len(X), len(centres)):
        raise ValueError(
            f"The kernel {kernel!r} returned shape {K.shape}, not {(len(X), len(centres))}. It is "
            "called as k(A, B), and must return a value for each row of A and each row of B."
        )
    return K


def in_blocks(function: Callable[[Array], Any], X: Array, width: int) -> Array:
    """function(X), computed a few rows at a time, where each row needs `width` kernel values."""
    size = max(BLOCK_ENTRIES // width, 64)
    first = np.asarray(function(X[:size]))
    values = np.empty((len(X), *first.shape[1:]))
    values[:size] = first
    for start in range(size, len(X), size):
        values[start : start + size] = function(X[start : start + size])
    return values
