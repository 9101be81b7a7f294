"""Fits that go wrong on purpose: with (24) as printed, with an edit, or stopped before the end.

Only training takes the detour. The certificate then judges it by the package's own equations.
"""

from __future__ import annotations

import contextlib
from types import SimpleNamespace
from typing import Any

import numpy as np

from live import edits
from live.settings import MOST_STEPS, State
from live.values import number
from tsvr_ref import TSVR, NovelTSVR
from tsvr_ref.equations import Bound, Dual, down_bound, matrices, up_bound
from tsvr_ref.equations.down_bound import dual as correct_dual
from tsvr_ref.linalg import Array
from tsvr_ref.qp import SOR, Newton

SOLVERS = {"sor": SOR(max_iter=MOST_STEPS), "newton": Newton(max_iter=MOST_STEPS)}
WRITTEN_OUT = ("G", "M", "N", "N_inv_Gt", "N_inv_M", "H", "I")


def printed_dual(m: Any, g1: Array, c1: float) -> Dual:
    """(24) as the paper prints it, with the other sign on its linear term."""
    dual = correct_dual(m, g1, c1)
    return dual._replace(linear=-dual.linear)


def against_the_primal(printed: float, minimum: float) -> str:
    """Whether the printed dual's maximum exceeds the primal's minimum, as the page rounds them."""
    if number(printed) == number(minimum):
        relation = "agrees to three decimals with the primal's minimum"
    elif printed < minimum:
        relation = f"falls short of the primal's minimum, {number(minimum)}"
    else:
        relation = f"exceeds the primal's minimum, {number(minimum)}, which no true dual can"
    return f"Here the printed dual's maximum, {number(printed)}, {relation}."


def detour(state: State, notes: dict[str, Any]) -> Any:
    """A subclass of the chosen twin model. Its `train` leaves what it saw in `notes`."""
    edit, is_novel = state.get("edit"), state["model"] == "novel"
    parent: Any = NovelTSVR if is_novel else TSVR

    class Detour(parent):
        def train(self, m: Any, Y: Array) -> tuple[Bound, Bound]:
            with contextlib.ExitStack() as changes:
                if state["printed"] and is_novel:
                    notes["printed"] = _both_maxima(m, Y - self.epsilon1, self.c1)
                    changes.enter_context(edits.replaced(down_bound, "dual", printed_dual))
                if edit:
                    changes.enter_context(edits.replaced(*edits.compiled(edit)))
                    plain = edit["name"] == "matrices"
                    m = matrices.Matrices(m.A, m.ridge) if plain else _written_out(m)
                down, up = super().train(m, Y)
                if state["solver"] == "none":
                    return down, up
                u1 = down.u if is_novel else np.zeros_like(down.u)
                bound, notes["steps"] = _iterate(state, _written_out(m), Y, u1)
                return (bound, up) if state["bound"] == "down" else (down, bound)

    return Detour


def _written_out(m: Any) -> Any:
    """The same matrices as plain arrays, on which all of NumPy works."""
    arrays = {name: np.asarray(getattr(m, name)) for name in WRITTEN_OUT}
    return SimpleNamespace(A=m.A, e=m.e, ridge=m.ridge, **arrays)


def _both_maxima(m: Any, g1: Array, c1: float) -> str:
    printed, correct = (
        dual.value(dual.maximise()[0])
        for dual in (printed_dual(m, g1, c1), correct_dual(m, g1, c1))
    )
    return (
        f"{against_the_primal(printed, correct)} The certificate puts this fit's multipliers into "
        "the corrected dual, so its dual value is another number. Its primal value can be under "
        "the minimum only if the fit breaks (18)."
    )


def _iterate(state: State, m: Any, Y: Array, u1: Array) -> tuple[Bound, dict[str, Any]]:
    """One bound at the chosen step of the solver, and the primal and dual values of every step."""
    c, g1, g2 = state["c"], Y - state["epsilon"], Y + state["epsilon"]
    is_down = state["bound"] == "down"
    dual = down_bound.dual(m, g1, c) if is_down else up_bound.dual(m, g2, c, u1)
    path: list[Array] = []
    result = SOLVERS[state["solver"]].solve(dual.qp, None, path.append)

    # Each iterate gets the least slack that keeps the constraints, so that its primal value is
    # one that a feasible point has. The optimum then lies between the two values.
    bounds, primal = [], []
    for x in path:
        u = down_bound.weights(m, g1, x) if is_down else up_bound.weights(m, g2, u1, x)
        slack = np.maximum(m.G @ u - g1 if is_down else g2 - m.G @ u, 0)
        bounds.append(Bound(u, x, slack, result.history))
        if is_down:
            primal.append(down_bound.primal(m, g1, c, u, slack))
        else:
            primal.append(up_bound.primal(m, g2, c, u1, u, slack))
    values, last = [dual.value(x) for x in path], len(path) - 1

    name = "printed dual" if state["printed"] and state["model"] == "novel" and is_down else "dual"
    if state.get("edit") and state["edit"]["name"] == ("24" if is_down else "26"):
        name = "your dual"
    at = min(state["step"], last)
    note = (
        f"Step {at} of {last}: primal {number(primal[at])}, {name} {number(values[at])}, "
        f"gap {primal[at] - values[at]:.2g}."
    )
    if not result.converged:
        note += f" The solver has not converged by step {last}, the last that is shown."
    return bounds[at], {"primal": primal, "dual": values, "name": name, "at": at, "note": note}
