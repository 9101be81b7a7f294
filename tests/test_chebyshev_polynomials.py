"""The recurrence against Cheb. (1)-(8), against other libraries, and for every a."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Chebyshev as Series

from tsvr_ref.kernels import identities
from tsvr_ref.kernels.recurrence import polynomials

orders = st.integers(0, 20)
points = st.floats(-1, 1)
coefficients = st.floats(-4, 4)
GRID = np.linspace(-1, 1, 41)


def with_derivatives(n, a, x):
    """Our P_n and its first two derivatives. Interpolation is exact for a polynomial."""
    p = Series.interpolate(lambda nodes: polynomials(nodes, n, a)[n], n)
    return polynomials(x, n, a)[n], p.deriv()(x), p.deriv(2)(x)


@pytest.mark.equation("cheb1")
@given(orders, points)
def test_first_kind_solves_its_equation(n, x):
    assert abs(identities.first_kind_equation(n, x, *with_derivatives(n, 1, x))) < 1e-9


@pytest.mark.equation("cheb2")
@given(orders, points)
def test_second_kind_solves_its_equation(n, x):
    assert abs(identities.second_kind_equation(n, x, *with_derivatives(n, 2, x))) < 1e-8


@pytest.mark.equation("cheb1", "cheb2")
@pytest.mark.parametrize("n", range(2, 7))
def test_neither_kind_solves_the_other_s_equation(n):
    for equation, a in [(identities.first_kind_equation, 2), (identities.second_kind_equation, 1)]:
        assert np.abs(equation(n, GRID, *with_derivatives(n, a, GRID))).max() > 1


@pytest.mark.equation("cheb3")
@given(orders, st.floats(-10, 10))
def test_first_kind_is_a_cosine(n, theta):
    expected = identities.first_kind_by_angle(n, theta)
    assert polynomials(np.cos(theta), n)[n] == pytest.approx(expected, abs=1e-12)


@pytest.mark.equation("cheb4")
@given(orders, st.floats(1e-3, 3.14))
def test_second_kind_is_a_ratio_of_sines(n, theta):
    expected = identities.second_kind_by_angle(n, theta)
    assert polynomials(np.cos(theta), n, a=2)[n] == pytest.approx(expected, abs=1e-11)


def power_series(x, t, a):
    return polynomials(x, 400, a) @ t ** np.arange(401)


@pytest.mark.equation("cheb5", "cheb6")
@given(points, st.floats(-0.9, 0.9))
def test_generating_functions(x, t):
    assert power_series(x, t, 1) == pytest.approx(identities.first_kind_generator(x, t), 1e-11)
    assert power_series(x, t, 2) == pytest.approx(identities.second_kind_generator(x, t), 1e-11)


@pytest.mark.equation("cheb7")
@given(orders)
def test_first_kind_is_orthogonal(order):
    expected = np.diag([np.pi] + [np.pi / 2] * order)
    assert identities.first_kind_products(order) == pytest.approx(expected, abs=1e-12)


@pytest.mark.equation("cheb8")
@given(orders)
def test_second_kind_is_orthogonal_with_pi_over_2_at_order_zero_too(order):
    expected = np.pi / 2 * np.eye(order + 1)
    assert identities.second_kind_products(order) == pytest.approx(expected, abs=1e-12)


@pytest.mark.equation("cheb7", "cheb8")
def test_the_integrals_agree_with_scipy_s_adaptive_quadrature():
    quad = pytest.importorskip("scipy.integrate").quad
    kinds = [(1, -0.5, identities.first_kind_products), (2, 0.5, identities.second_kind_products)]
    for a, power, products in kinds:
        for (m, n), value in np.ndenumerate(products(3)):

            def product(x, a=a, m=m, n=n):
                return polynomials(x, 3, a)[[m, n]].prod()

            integral, _ = quad(product, -1, 1, weight="alg", wvar=(power, power))
            assert value == pytest.approx(integral, abs=1e-12)


def test_agrees_with_numpy():
    T, U = polynomials(GRID, 30), polynomials(GRID, 30, a=2)
    for n in range(31):
        assert T[n] == pytest.approx(Series.basis(n)(GRID), abs=1e-12)
        assert U[n] == pytest.approx(Series.basis(n + 1).deriv()(GRID) / (n + 1), abs=1e-11)


def test_agrees_with_scipy():
    special, n = pytest.importorskip("scipy.special"), np.arange(31)[:, None]
    assert polynomials(GRID, 30) == pytest.approx(special.eval_chebyt(n, GRID), abs=1e-12)
    assert polynomials(GRID, 30, a=2) == pytest.approx(special.eval_chebyu(n, GRID), abs=1e-11)


def test_keeps_the_shape_of_x_and_refuses_to_overflow():
    assert polynomials(0.5, 0).shape == (1,)
    assert polynomials(np.zeros((2, 3)), 4).shape == (5, 2, 3)
    assert polynomials([], 4).shape == (5, 0)
    with pytest.raises(ValueError, match=r"exceeds 1e\+100"):
        polynomials(1e50, 20)


@given(orders, coefficients, st.floats(-0.9, 0.9))
def test_unified_family_blends_the_two_kinds(n, a, t):
    P, T, U = (polynomials(GRID, n, value) for value in (a, 1, 2))
    assert pytest.approx((2 - a) * T + (a - 1) * U, abs=1e-10) == P
    generated = [power_series(x, t, a) for x in GRID[::10]]
    assert generated == pytest.approx(identities.unified_generator(GRID[::10], t, a), abs=1e-9)


def unified_products(a, order=8):
    theta = np.pi * (np.arange(2000) + 0.5) / 2000
    P, weight = polynomials(np.cos(theta), order, a), identities.unified_weight(np.cos(theta), a)
    return np.pi / 2000 * np.sin(theta) * weight * P @ P.T


@given(st.one_of(st.just(1.0), st.floats(1.02, 20)))
def test_unified_family_is_orthogonal_from_a_equal_1_up(a):
    assert unified_products(a) == pytest.approx(np.diag([np.pi / a] + [np.pi / 2] * 8), abs=1e-9)


@pytest.mark.parametrize("a", [-1, 0, 0.5, 0.9])
def test_unified_family_is_not_orthogonal_below_that(a):
    assert abs(unified_products(a)[0, 2]) > 0.1


@given(st.floats(1.02, 20), st.floats(0.01, 3.13), orders)
def test_unified_family_by_angle(a, theta, n):
    h = (a - 1) * np.cos(theta) + 1j * np.sin(theta)
    wave, z = (h * np.exp(1j * n * theta)).imag, np.exp(2j * theta)
    assert np.sin(theta) * polynomials(np.cos(theta), n, a)[n] == pytest.approx(wave, abs=1e-10)
    assert identities.unified_weight(np.cos(theta), a) == pytest.approx(h.imag / abs(h) ** 2)
    assert h / h.conjugate() == pytest.approx((a * z + a - 2) / (a + (a - 2) * z))
