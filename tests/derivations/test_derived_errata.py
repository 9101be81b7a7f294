"""Section 14 of derivations.md: each misprint, taken as printed, is shown to fail."""

import numpy as np
import pytest
from derivations_page import anywhere, assert_formulas, problem
from latex_numpy import FormulaError, statements, verify
from numpy.polynomial import chebyshev

from tsvr_ref import TSVR
from tsvr_ref.equations import Matrices, down_bound, train
from tsvr_ref.equations.algorithm import slack
from tsvr_ref.estimators import check_down
from tsvr_ref.experiments import clean_sinc
from tsvr_ref.experiments.datasets import BENCHMARKS
from tsvr_ref.experiments.twin.published import published
from tsvr_ref.qp import solve_box_qp
from tsvr_ref.selection import criteria

FOUR, Y = Matrices(np.arange(4.0)[:, None]), np.array([0.0, 1, 0, 2])


@pytest.mark.equation(24, 33)
def test_printed_sign_of_24_breaks_weak_duality():
    def printed_maximum(g):
        H, I = FOUR.H, FOUR.I
        alpha = solve_box_qp(H, (H - I) @ g, 1.0).x
        return -alpha @ H @ alpha / 2 - g @ (H - I) @ alpha - g @ (H - I) @ g / 2

    def primal_minimum(g):
        u, _, xi, _ = train(FOUR, g, epsilon1=0)[0]
        assert (g - FOUR.G @ u + xi).min() > -1e-9  # feasible, so no dual may exceed it
        return down_bound.primal(FOUR, g, 1.0, u, xi)

    assert (printed_maximum(Y - 0.1), primal_minimum(Y - 0.1)) == pytest.approx((41 / 30, 5 / 3))
    assert (printed_maximum(-Y - 0.1), primal_minimum(-Y - 0.1)) == pytest.approx((5 / 3, 41 / 30))


@pytest.mark.equation(26, 34)
@pytest.mark.parametrize("kind", ["linear", "kernel"])
def test_printed_26_does_not_multiply(kind):
    values, term = vars(anywhere(kind)), r"g_2^\top %s N^{-1} G^\top \gamma = g_2^\top H \gamma"
    verify(statements(term % "G"), values)
    with pytest.raises(FormulaError, match="mismatch"):
        verify(statements(term % "M"), values)


@pytest.mark.equation(18, 19, 20)
def test_kkt_needs_the_sign_of_alpha():
    g, alpha = Y - 0.1, np.array([-1 / 3, 0, 1, -5 / 3])  # the line through both end points
    u = down_bound.weights(FOUR, g, alpha)
    xi = slack(g - FOUR.G @ u, alpha, 1.0)
    report = check_down(FOUR, g, 1.0, u, xi, alpha, 1 - alpha)
    assert report.failed == ["sign", "error"]  # every printed condition holds
    best, _, least, _ = train(FOUR, g, epsilon1=0)[0]
    assert report.primal > down_bound.primal(FOUR, g, 1.0, best, least) + 0.5


@pytest.mark.equation(10, 11)
def test_kernel_inverse_never_exists():
    s = problem("kernel")
    assert np.linalg.matrix_rank(s.A) == s.n  # even with an invertible kernel matrix
    null = np.append(np.linalg.solve(s.A, s.e), -1)
    assert s.G.T @ s.G @ null == pytest.approx(0, abs=1e-10)


@pytest.mark.equation(4, 5, 10, 11)
def test_tsvr_duals_need_their_constants():
    s = problem("linear", ridge=0.0)
    model = TSVR(s.c1, s.c2, s.varepsilon1, s.varepsilon2).fit(s.X, s.Y)
    H, alpha, beta = s.G @ np.linalg.pinv(s.G), model.down_.multipliers, model.up_.multipliers
    down = -alpha @ H @ alpha / 2 + s.g1 @ H @ alpha - s.g1 @ alpha
    up = -beta @ H @ beta / 2 - s.g2 @ H @ beta + s.g2 @ beta
    reports = model.certificate()
    for printed, g, report in [(down, s.g1, reports.down), (up, s.g2, reports.up)]:
        constant = g @ (g - H @ g) / 2
        assert constant > 1
        assert printed + constant == pytest.approx(report.primal)


@pytest.mark.equation(29)
def test_printed_29_does_not_multiply():
    s = anywhere("kernel")
    values = vars(s) | {"K": s.A[:, 0], "f": s.G[0] @ s.u1}
    verify(statements(r"f = w_1^\top K + b_1"), values)
    with pytest.raises(FormulaError, match="mismatch"):
        verify(statements("f = K w_1 + b_1"), values)


@pytest.mark.equation(33)
def test_identity_in_33_has_order_n():
    s = problem("kernel")
    N = statements(r"N = G^\top G + \begin{bmatrix} \lambda I_2 & 0 \cr 0 & 0 \end{bmatrix}")
    verify(N, vars(s) | {"I2": np.eye(s.n)})
    with pytest.raises(FormulaError, match="shapes"):
        verify(N, vars(s) | {"I2": np.eye(s.X.shape[1])})


@pytest.mark.equation("cheb5", "cheb6")
def test_chebyshev_series_diverge_at_one():
    # At x = 0 and t = 1 both closed forms are 1/2, but the sums go 1, 1, 0, 0, for ever.
    T = [chebyshev.Chebyshev.basis(n) for n in range(41)]
    first = [T[n](0) for n in range(40)]
    second = [T[n + 1].deriv()(0) / (n + 1) for n in range(40)]
    for terms in first, second:
        assert np.cumsum(terms) == pytest.approx([1, 1, 0, 0] * 10, abs=1e-9)


@pytest.mark.equation("cheb8")
def test_chebyshev_integral_at_order_zero():
    x, weights = chebyshev.chebgauss(4)  # exact for a polynomial over sqrt(1 - x^2)
    assert weights @ (1 - x**2) == pytest.approx(np.pi / 2)


def test_criteria_identities():
    y, noise = np.random.RandomState(0).normal(size=(2, 20)) + 1
    scores, SST = criteria(y, y / 2 + noise), 20 * y.var()
    assert_formulas(
        **{"y": y, "haty": y / 2 + noise, "bary": y.mean(), "m": 20, "e": np.ones(20)},
        **{"SSE": scores["SSE/SST"] * SST, "SSR": scores["SSR/SST"] * SST, "RMSE": scores["RMSE"]},
    )


def test_printed_mean_lacks_its_divisor():
    mean = np.full(4, Y.mean())
    assert criteria(Y, mean)["SSE/SST"] == pytest.approx(1)
    assert np.sum((Y - mean) ** 2) / np.sum((Y - Y.sum()) ** 2) < 0.2


def spread(row):
    """The standard deviation of the targets that a printed row implies."""
    return row.mean("RMSE") / row.mean("SSE/SST") ** 0.5


def test_reported_parameters_are_off_the_grid():
    widths, epsilons = 2.0 ** np.arange(-4, 10), [*np.arange(1, 10) / 10, 0.95]
    for name in ("sinc", "triazines"):
        assert float(published(name)["Novel TSVR"].parameters[0]) == 2**-3
    rows = {name: list(map(float, published(name)["SVR"].parameters[2:4])) for name in BENCHMARKS}
    off = [name for name, (width, _) in rows.items() if width not in widths]
    assert off == ["machine-cpu", "triazines", "auto-price"]
    for width, epsilon in map(rows.get, off):
        assert epsilon not in epsilons and epsilon in widths and width in epsilons
    assert rows["auto-mpg"][1] not in epsilons


def test_table_1_svr_ratio():
    row, variance = published("sinc")["SVR"], clean_sinc()[1].var()
    assert round(variance, 3) == 0.124
    assert round(row.mean("RMSE") ** 2 / variance, 3) == 0.023
    assert row.mean("SSE/SST") == 1.5579


def test_table_1_ranks_disagree():
    _, old, new = published("sinc").values()
    assert new.mean("RMSE") < old.mean("RMSE")
    assert new.mean("SSE/SST") > old.mean("SSE/SST")


def test_table_2_auto_mpg_ratio_is_impossible():
    row = published("auto-mpg")["SVR"]
    assert (1 + row.mean("SSR/SST") ** 0.5) ** 2 < 2.9 < row.mean("SSE/SST")


def test_table_2_svr_rows_look_constant():
    constant = criteria(Y, np.full(4, 5.0))
    assert constant["SSE/SST"] - constant["SSR/SST"] == pytest.approx(1)
    for name in ("machine-cpu", "auto-price"):
        row = published(name)["SVR"]
        assert row.mean("SSE/SST") - row.mean("SSR/SST") == pytest.approx(1)


def test_table_2_concrete_row_has_other_targets():
    rows = published("concrete-slump")
    assert [round(spread(row), 2) for row in rows.values()] == [0.29, 0.28, 0.15]
    for criterion in ("MAE", "RMSE", "SSE/SST"):
        triazines = published("triazines")["Novel TSVR"].mean(criterion)
        assert rows["Novel TSVR"].mean(criterion) == pytest.approx(triazines, rel=0.02)
