"""From the two bounds to a prediction."""

from __future__ import annotations

from collections.abc import Callable

from tsvr_ref.linalg import Array


def features(X: Array, kernel: Callable[[Array, Array], Array] | None, centres: Array) -> Array:
    """The rows on which the bounds are linear: X itself, or its kernel values."""
    # Eq. (29):  f1(x) = w1'K(A, x') + b1,   f2(x) = w2'K(A, x') + b2.
    # K(A, x') lists x's similarity to each training row, and each bound is linear
    # in that list. (The paper prints K(A, x') w1, two columns that do not multiply.)
    # A reduced kernel keeps only some rows of A as centres.
    return X if kernel is None else kernel(X, centres)


def evaluate(rows: Array, u: Array) -> Array:
    """u'[x; 1] = w'x + b for each row x of features. Also for columns of u."""
    return rows @ u[:-1] + u[-1]


def average(u1: Array, u2: Array) -> Array:
    """The weights and intercept of the regressor, halfway between the bounds."""
    # Eq. (1), Eq. (28), Eq. (37):  f(x) = 1/2 (f1(x) + f2(x)) = 1/2 (u1 + u2)'[x; 1].
    # Both bounds are linear in the same features, so averaging their weights
    # averages their values. In (37) the features are K(A, x') in place of x.
    return (u1 + u2) / 2
