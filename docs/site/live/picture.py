"""What the figure draws for a fitted model, and what it says about each point."""

from __future__ import annotations

from typing import Any

import numpy as np

from live.settings import State, data
from live.values import number
from tsvr_ref import SVR
from tsvr_ref.linalg import Array

GRID = 200  # the points of a curve
TOUCHING = 1e-7  # a bound that is this near a target is said to be on it

# For each bound: its name, its multiplier, its slack, and words that depend on its side.
WORDS = {
    "down": ("f₁", "α", "ξ", "lowered", "down", "under", "over"),
    "up": ("f₂", "γ", "η", "raised", "up", "over", "under"),
}


def picture(model: Any, state: State, only_down: bool = False) -> dict[str, Any]:
    """The figure, and a reading of each point. `only_down` leaves out what is not yet fitted."""
    X, y = data(state)
    # The model is evaluated at the n points, and then on a grid that spans the page's axis.
    n, (low, high) = len(y), state["span"]
    inputs = np.append(X[:, 0], np.linspace(low, high, GRID))[:, None]
    f = model.predict(inputs)
    is_svr = isinstance(model, SVR)
    c, sides = (model.c, _tube(model, y, f)) if is_svr else (model.c1, _bounds(model, y, inputs))
    if only_down:
        del sides["up"]

    # If no multiplier is near c, a scale that reached c would hide them all.
    most = max(np.abs(side["multiplier"]).max() for side in sides.values())
    scale = float(f"{1.2 * most:.2g}") if 0 < most < c / 3 else c
    figure = {"x": X[:, 0].tolist(), "grid": inputs[n:, 0].tolist(), "c": c, "scale": scale}
    figure |= {"mean": None if only_down else f[n:].tolist(), "shifted": not is_svr}
    for name, side in sides.items():
        curve = side.pop("curve")
        side |= {"value": curve[:n], "curve": curve[n:]}
        if not all(np.isfinite(values).all() for values in side.values()):
            raise ValueError("Some of its numbers are infinite or NaN.")
        figure[name] = {key: values.tolist() for key, values in side.items()}
        figure[name]["symbol"] = ("−a" if name == "down" else "a") if is_svr else WORDS[name][1]

    readings = []
    for i in range(n):
        title = f"Point {i + 1}, at ({number(X[i, 0])}, {number(y[i])})."
        lines = [title if only_down else f"{title} Prediction: {number(f[i])}"]
        if is_svr:
            lines.append(_svr_reading(model.multipliers_[i], c))
        else:
            lines += [_reading(name, figure[name], i, c) for name in sides]
        readings.append("\n".join(lines))
    return {"figure": figure, "readings": readings, "prediction": f[:n].tolist()}


def _bounds(model: Any, y: Array, inputs: Array) -> dict[str, dict[str, Array]]:
    f1, f2 = model.predict_bounds(inputs)
    sides = {
        "down": (f1, y - model.epsilon1, model.down_),
        "up": (f2, y + model.epsilon2, model.up_),
    }
    return {
        name: {"curve": f, "target": g, "multiplier": bound.multipliers, "slack": bound.slack}
        for name, (f, g, bound) in sides.items()
    }


def _tube(model: SVR, y: Array, f: Array) -> dict[str, dict[str, Array]]:
    """SVR's tube is drawn as two bounds. A point under it has a negative multiplier."""
    sides = {}
    for name, sign in (("down", -1), ("up", +1)):
        edge, pull = f + sign * model.epsilon_, np.maximum(sign * model.multipliers_, 0)
        slack = np.where(pull == model.c, np.maximum(sign * (y - edge[: len(y)]), 0), 0)
        sides[name] = {"curve": edge, "target": y, "multiplier": pull, "slack": slack}
    return sides


def _reading(name: str, side: dict[str, Any], i: int, c: float) -> str:
    """One multiplier in words. Those with "yet" appear only in a fit that is not optimal."""
    f, symbol, slack, shifted, way, right_side, wrong_side = WORDS[name]
    multiplier, target = side["multiplier"][i], f"its {shifted} target"
    room = (side["target"][i] - side["value"][i]) * (1 if name == "down" else -1)
    said = f"{symbol} = {'c = ' * (multiplier == c)}{number(multiplier, small=True)}"
    far = number(abs(room), small=True)
    if room > TOUCHING:
        where = f"{f} passes {far} {right_side} {target}"
        if multiplier:
            return f"{said}, yet {where}: it pulls with no need."
        return f"{said}: {where}, so it does not pull."
    if room < -TOUCHING:
        if multiplier < c:
            return f"{said}, yet {f} is {far} {wrong_side} {target}: it pulls too little."
        return (
            f"{said}: it pulls {f} {way} as hard as it may, and {f} is still "
            f"{slack}\N{NBSP}=\N{NBSP}{far} {wrong_side} {target}."
        )
    if multiplier:
        return f"{said}: it pulls {f} {way} just enough to hold it on {target}."
    return f"{said}: {f} touches {target} with no pull."


def _svr_reading(a: float, c: float) -> str:
    way = "up" if a > 0 else "down"
    if a == 0:
        return "a = 0: it is within the tube, and could be deleted with no effect."
    if abs(a) < c:
        return f"a = {number(a, small=True)}: it is on the tube's edge, and pulls the fit {way}."
    return f"a = {number(a)}: it is not inside the tube, and pulls the fit {way} as hard as it may."
