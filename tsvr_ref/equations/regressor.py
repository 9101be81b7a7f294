"""From the two bounds to a prediction.

x is an array with a row for each new point, and each function returns a value for each row.
K is a kernel, and A holds the training inputs, so that K(x, A) is the paper's K(A, x') with
one row for each new point. A reduced kernel keeps only some rows of A.
"""

from __future__ import annotations

from collections.abc import Callable

from tsvr_ref.linalg import Array

KernelFunction = Callable[[Array, Array], Array]


def linear(x: Array, w1: Array, b1: float, w2: Array, b2: float) -> Array:
    """The prediction of the linear model."""
    # Eq. (28), Eq. (1):  f(x) = 1/2 (f1(x) + f2(x)) = 1/2 (w1 + w2)'x + 1/2 (b1 + b2).
    # The prediction lies halfway between the bounds. Both are linear in x, so averaging
    # their weights and their intercepts averages their values.
    f = x @ (w1 + w2) / 2 + (b1 + b2) / 2
    return f


def bounds(
    x: Array, K: KernelFunction, A: Array, w1: Array, b1: float, w2: Array, b2: float
) -> tuple[Array, Array]:
    """The two bounds of the kernel model. With K(x, A) = x they are the linear model's."""
    # Eq. (29):  f1(x) = w1'K(A, x') + b1,   f2(x) = w2'K(A, x') + b2.
    # The kernel describes x by its similarity to each training point. Each bound is linear in
    # those similarities, and so it is curved in x. The paper prints K(A, x') w1, a product
    # of two columns that does not exist.
    similarities = K(x, A)
    f1, f2 = similarities @ w1 + b1, similarities @ w2 + b2
    return f1, f2


def nonlinear(
    x: Array, K: KernelFunction, A: Array, w1: Array, b1: float, w2: Array, b2: float
) -> Array:
    """The prediction of the kernel model."""
    # Eq. (37):  f(x) = 1/2 (f1(x) + f2(x)) = 1/2 (w1 + w2)'K(A, x') + 1/2 (b1 + b2).
    # The prediction lies halfway between the two bounds of (29).
    f = K(x, A) @ (w1 + w2) / 2 + (b1 + b2) / 2
    return f
