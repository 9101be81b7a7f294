"""One frame of the playground: fit, certify, and describe."""

from __future__ import annotations

import contextlib
import io
from typing import Any

import numpy as np

from live import edits
from live.detours import detour
from live.picture import picture
from live.settings import State, data
from live.values import greek, number
from tsvr_ref import SVR
from tsvr_ref.kernels import Gaussian


def frame(state: State) -> dict[str, Any]:
    """All that the page shows. If the reader's edit fails, the package's own code stands in."""
    if not state.get("edit") or state["model"] == "svr":
        return _frame(state)
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), np.errstate(all="ignore"):
            result = _frame(state)
        note = result["certificate"]["verdict"]
    except BaseException as error:  # a reader's code can raise anything, even SystemExit
        result = _frame(state | {"edit": None})
        note = f"{edits.described(error)}\nYour code is not in use: the fit is the package's own."
    return result | {"edit": f"{printed.getvalue()[:2000]}\n{note}".strip()}


def _frame(state: State) -> dict[str, Any]:
    c, epsilon = state["c"], state["epsilon"]
    notes: dict[str, Any] = {}
    kernel = Gaussian(state["width"]) if state["kernel"] == "gaussian" else None
    if state["model"] == "svr":
        model = SVR(c, epsilon, kernel)
    else:
        model = detour(state, notes)(c, c, epsilon, epsilon, kernel, state["ridge"])
    model.fit(*data(state))
    # While a solver is still at work on the down-bound, there is no up-bound.
    only_down = "steps" in notes and state["bound"] == "down"
    result = picture(model, state, only_down)
    causes = ["with (24) as printed"] * ("printed" in notes)
    causes += ["with your edit"] * bool(state.get("edit") and state["model"] != "svr")
    causes += [f"at step {notes['steps']['at']}"] if "steps" in notes else []
    certificate = _certificate(model.certificate(), only_down, ", ".join(causes))
    for row in certificate["rows"]:
        if "printed" in notes and row["meaning"] == "dual value":
            row["meaning"] = "corrected dual's value"
    return result | notes | {"certificate": certificate, "points": _points(state, result)}


def _certificate(certificate: Any, only_down: bool, cause: str) -> dict[str, Any]:
    """The package's own table, with each cell marked as holding or failing."""
    table = certificate.table()
    header = table.header[:3] if only_down else table.header
    failures: dict[str, list[str]] = {name: [] for name in header[2:]}
    rows = []
    for label, meaning, *texts in table.rows:
        cells = []
        for name, text in zip(failures, texts, strict=False):
            state = "fails" if "FAILS" in text else "" if meaning.endswith("value") else "holds"
            cells.append({"text": text.replace("FAILS", "").strip(), "state": state})
            if state == "fails":
                failures[name].append(label or greek(meaning))
        rows.append({"label": label, "meaning": greek(meaning), "cells": cells})
    # The verdict names the paper's own conditions, if any of those fail.
    named = {name: [s for s in found if s[0] == "("] or found for name, found in failures.items()}
    broken = [f"{name}: {', '.join(labels)}" for name, labels in named.items() if labels]
    verdict = f"The certificate {'fails' if broken else 'passes'} {cause}".strip()
    verdict += f". {'; '.join(broken).capitalize()}." if broken else ": this fit is optimal."
    return {"ok": not broken, "verdict": verdict, "header": header, "rows": rows}


def _points(state: State, result: dict[str, Any]) -> dict[str, Any]:
    """The figure's numbers as a table."""
    (X, y), figure = data(state), result["figure"]
    columns = {"point": range(1, len(y) + 1), "x": X[:, 0], "y": y}
    if figure["mean"]:
        columns["f(x)"] = result["prediction"]
    down, up = figure["down"], figure.get("up")
    if state["model"] == "svr":
        columns["a"] = np.subtract(up["multiplier"], down["multiplier"])
        columns["slack"] = np.add(up["slack"], down["slack"])
    else:
        columns |= {"α": down["multiplier"], "ξ": down["slack"]}
        columns |= {"γ": up["multiplier"], "η": up["slack"]} if up else {}
    rows = [[number(value) for value in row] for row in zip(*columns.values(), strict=True)]
    return {"header": list(columns), "rows": rows}
