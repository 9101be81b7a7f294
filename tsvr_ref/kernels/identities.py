"""What the Chebyshev paper's section 2.1 says of T_n and U_n, in its own order.

The kernels need none of these formulas: they run on `recurrence.py`. Each one
describes the same polynomials in another way, so each is a test of that recurrence.
Like `tsvr_ref.equations`, these functions do not check their arguments.
"""

from __future__ import annotations

import numpy as np

from tsvr_ref.kernels.recurrence import polynomials
from tsvr_ref.linalg import Array


def first_kind_equation(n: int, x: Array, y: Array, dy: Array, d2y: Array) -> Array:
    """What a function y, with derivatives dy and d2y, leaves of T_n's equation."""
    # Cheb. (1):  (1 - x^2) y'' - x y' + n^2 y = 0.
    # With x = cos(theta) it is a spring's equation in theta, of frequency n. Its
    # polynomial solutions are the multiples of T_n.
    return (1 - x**2) * d2y - x * dy + n**2 * y


def second_kind_equation(n: int, x: Array, y: Array, dy: Array, d2y: Array) -> Array:
    """What a function y, with derivatives dy and d2y, leaves of U_n's equation."""
    # Cheb. (2):  (1 - x^2) y'' - 3 x y' + n (n + 2) y = 0.
    # The derivative of (1) at order n + 1, because T'_(n+1) = (n + 1) U_n.
    return (1 - x**2) * d2y - 3 * x * dy + n * (n + 2) * y


def first_kind_by_angle(n: int, theta: Array) -> Array:
    """T_n at x = cos(theta)."""
    # Cheb. (3):  T_n(cos theta) = cos(n theta).
    # A cosine wave seen from the side of a cylinder. So |T_n| <= 1 on [-1, 1].
    return np.cos(n * theta)


def second_kind_by_angle(n: int, theta: Array) -> Array:
    """U_n at x = cos(theta), for 0 < theta < pi."""
    # Cheb. (4):  U_n(cos theta) = sin((n + 1) theta) / sin(theta).
    # At the two ends this is 0/0, and |U_n| reaches its largest value, n + 1.
    return np.sin((n + 1) * theta) / np.sin(theta)


def first_kind_generator(x: Array, t: float) -> Array:
    """The power series in t whose coefficients are T_n(x)."""
    # Cheb. (5):  (1 - x t) / (1 - 2 x t + t^2) = sum of T_n(x) t^n,  for |t| < 1.
    # The denominator is the recurrence, and the numerator sets its first two terms.
    # The paper allows |t| = 1, where the terms do not even tend to zero.
    return (1 - x * t) / (1 - 2 * x * t + t**2)


def second_kind_generator(x: Array, t: float) -> Array:
    """The power series in t whose coefficients are U_n(x)."""
    # Cheb. (6):  1 / (1 - 2 x t + t^2) = sum of U_n(x) t^n,  for |t| < 1.
    # The same denominator as (5), so the same recurrence. Here too |t| = 1 must go.
    return 1 / (1 - 2 * x * t + t**2)


def first_kind_products(order: int) -> Array:
    """The weighted integrals of T_m T_n over [-1, 1], for m and n from 0 to `order`."""
    # Cheb. (7):  the integral of T_m T_n / sqrt(1 - x^2) is 0 for m != n,
    #             pi/2 for m = n > 0, and pi for m = n = 0.
    # With x = cos(theta), dx / sqrt(1 - x^2) is d theta, and the infinite ends go.
    theta, step = _midpoints(order + 1)
    T = polynomials(np.cos(theta), order, a=1)
    return step * T @ T.T


def second_kind_products(order: int) -> Array:
    """The weighted integrals of U_m U_n over [-1, 1], for m and n from 0 to `order`."""
    # Cheb. (8):  the integral of sqrt(1 - x^2) U_m U_n is 0 for m != n, pi/2 for m = n.
    # The paper prints 0 for m = n = 0, but that integral is the area of half the unit
    # disc. With x = cos(theta), sqrt(1 - x^2) dx is sin(theta)^2 d theta.
    theta, step = _midpoints(order + 2)
    U = polynomials(np.cos(theta), order, a=2)
    return step * np.sin(theta) ** 2 * U @ U.T


def unified_generator(x: Array, t: float, a: float) -> Array:
    """The power series in t whose coefficients are our P_n(x). Not the paper's formula."""
    # (5) and (6) differ only in the x t of their numerators: -1 of it, or none.
    return (1 + (a - 2) * x * t) / (1 - 2 * x * t + t**2)


def unified_weight(x: Array, a: float) -> Array:
    """The weight under which our P_n are orthogonal, if a >= 1. Not the paper's formula."""
    # It is the weight of (7) at a = 1, and that of (8) at a = 2.
    return np.sqrt(1 - x**2) / (1 + a * (a - 2) * x**2)


def _midpoints(count: int) -> tuple[Array, float]:
    """The midpoint rule on [0, pi]. It is exact for cos(k theta) with k < 2 count."""
    step = np.pi / count
    return step * (np.arange(count) + 0.5), step
