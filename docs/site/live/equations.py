"""The values beside each equation: what its own function in tsvr_ref is given, and returns."""

from __future__ import annotations

from typing import Any

from live.detours import against_the_primal, printed_dual
from live.picture import picture
from live.settings import FOUR_POINTS, State, data
from live.values import by_point, matrix, scalar
from tsvr_ref import NovelTSVR
from tsvr_ref.equations import Matrices, down_bound, kkt, regressor, up_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Array

START = {"points": FOUR_POINTS, "c": 1, "epsilon": 0.1}
WIDTH = 1
# The kernel's equations are the linear ones again, with the kernel matrix for A.
LINEAR_FORM = {"30": "12", "31": "13", "32": "14", "33": "24", "34": "26", "35": "23", "36": "27"}
ON_THE_SINC = (
    'See it exceed that <a href="playground.html#preset=sinc&amp;printed=true">on the sinc</a>.'
)


def frame(state: State) -> dict[str, Any]:
    """Both fits' figures, and each row's values."""
    (X, Y), c, epsilon, K = data(state), state["c"], state["epsilon"], Gaussian(WIDTH)
    linear = NovelTSVR(c, c, epsilon, epsilon).fit(X, Y)
    curved = NovelTSVR(c, c, epsilon, epsilon, K).fit(X, Y)
    values, kernel_values = _values(linear, X, Y), _values(curved, K(X, X), Y)
    values |= {key: kernel_values[same] for key, same in LINEAR_FORM.items()}

    f1, f2 = linear.predict_bounds(X)
    f = regressor.linear(X, *_weights(linear))
    values["28"] = by_point({"f1(x)": f1, "f2(x)": f2, "f(x)": f})
    f1, f2 = regressor.bounds(X, K, X, *_weights(curved))
    f = regressor.nonlinear(X, K, X, *_weights(curved))
    values["29"] = matrix("K", K(X, X), len(Y), len(Y)) + by_point({"f1(x)": f1, "f2(x)": f2})
    values["37"] = by_point({"f1(x)": f1, "f2(x)": f2, "f(x)": f})
    return {"values": values, "linear": picture(linear, state), "kernel": picture(curved, state)}


def _weights(model: NovelTSVR) -> tuple[Array, float, Array, float]:
    return model.down_.w, model.down_.b, model.up_.w, model.up_.b


def _values(model: NovelTSVR, A: Array, Y: Array) -> dict[str, str]:
    """The rows (12) to (27), for a model that was fitted to the features A."""
    m, c, n = Matrices(A), model.c1, len(Y)
    g1, g2 = Y - model.epsilon1, Y + model.epsilon2
    (u1, alpha, xi, _), (u2, gamma, eta, _) = model.down_, model.up_
    r, s, beta, delta = g1 - m.G @ u1, m.G @ u2 - g2, c - alpha, c - gamma
    P1, P2 = down_bound.primal(m, g1, c, u1, xi), up_bound.primal(m, g2, c, u1, u2, eta)
    room, _ = kkt.feasibility(r, xi)
    left, right = down_bound.normal_equations(m, g1, u1, alpha)
    misprint = printed_dual(m, g1, c)
    wrong, _ = misprint.maximise()
    comparison = against_the_primal(misprint.value(wrong), P1)
    weights = 0 if model.kernel is None else n  # with a kernel, each point has a weight

    rows = {
        "matrices": [
            matrix("G", m.G, n),
            matrix("M", m.M),
            matrix("N", m.N),
            matrix("H", m.H, n, n),
            by_point({"Y": Y, "g1": g1, "g2": g2}),
        ],
        "12": [by_point({"r": r, "ξ": xi}), scalar("P1", P1)],
        "13": [by_point({"s": s, "η": eta}), scalar("P2", P2)],
        "14": [
            by_point({"α": alpha, "β": beta}),
            scalar("L1", down_bound.lagrangian(m, g1, c, u1, xi, alpha, beta)),
        ],
        "15": [
            by_point({"r": r, "α": alpha}),
            scalar("w1", u1[0]),
            scalar("∂L1/∂w1", kkt.gradient_in_w(A, u1[:-1], r, alpha)[0]),
        ],
        "16": [by_point({"r": r, "α": alpha}), scalar("∂L1/∂b1", kkt.gradient_in_b(r, alpha))],
        "17": [by_point({"α": alpha, "β": beta, "∂L1/∂ξ": kkt.gradient_in_xi(c, alpha, beta)})],
        "18": [by_point({"r": r, "ξ": xi, "r + ξ": room})],
        "19": [
            by_point({"α": alpha, "r + ξ": room}),
            scalar("α'(r + ξ)", kkt.slackness_of_alpha(r, xi, alpha)),
        ],
        "20": [by_point({"β": beta, "ξ": xi}), scalar("β'ξ", kkt.slackness_of_beta(xi, beta)[0])],
        "21": [matrix("u1", u1), matrix("left side", down_bound.stationarity(m, g1, u1, alpha))],
        "22": [matrix("left side", left), matrix("right side", right)],
        "23": [
            by_point({"g1": g1, "α": alpha, "g1 − α": g1 - alpha}),
            matrix("u1", down_bound.weights(m, g1, alpha), weights),
        ],
        "24": [
            by_point({"α": alpha, "α, as printed": wrong}),
            scalar("the minimum of P1", P1),
            scalar("the maximum of D1", down_bound.dual(m, g1, c).value(alpha)),
            scalar("its maximum as printed", misprint.value(wrong)),
            f'<p class="note">{comparison} {ON_THE_SINC}</p>',
        ],
        "25": [
            by_point({"γ": gamma, "δ": delta}),
            scalar("L2", up_bound.lagrangian(m, g2, c, u1, u2, eta, gamma, delta)),
        ],
        "26": [
            by_point({"γ": gamma}),
            scalar("the minimum of P2", P2),
            scalar("the maximum of D2", up_bound.dual(m, g2, c, u1).value(gamma)),
        ],
        "27": [
            by_point({"g2": g2, "γ": gamma, "g2 + γ": g2 + gamma}),
            matrix("u2", up_bound.weights(m, g2, u1, gamma), weights),
        ],
    }
    return {key: "".join(parts) for key, parts in rows.items()}
