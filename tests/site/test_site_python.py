"""The pages' own Python, run natively. These tests need no extra."""

import json

import live
import numpy as np
import pytest
from live import edits, equations, settings, values

from tsvr_ref import NovelTSVR, PrecisionError
from tsvr_ref.qp import ConvergenceError

RULES = settings.rules()


def frame(preset="four", **changes):
    state = settings.DEFAULTS | RULES["presets"][preset]["state"] | {"span": [-1, 4]} | changes
    return json.loads(live.answer("playground", json.dumps(state)))


def failing(result):
    rows = result["certificate"]["rows"]
    return [
        {row["label"] for row in rows if row["label"] and row["cells"][side]["state"] == "fails"}
        for side in (0, 1)
    ]


def edit(name, old, new):
    code = edits.sources()[name]["code"]
    assert old in code
    return {"name": name, "code": code.replace(old, new)}


@pytest.mark.parametrize("preset", RULES["presets"])
@pytest.mark.parametrize("model", settings.CHOICES["model"])
def test_every_preset_is_certified_under_every_model(preset, model):
    result = frame(preset, model=model, ridge=RULES["ridges"].get(model, 1))
    assert result["certificate"]["ok"]
    assert not any("yet" in reading for reading in result["readings"])


@pytest.mark.parametrize("preset", RULES["presets"])
def test_the_misprint_fails_on_every_preset(preset):
    assert failing(frame(preset, printed=True)) == [{"(18)", "(19)"}, set()]


def test_each_dual_value_says_which_dual_it_is():
    result = frame(printed=True, solver="sor", step=100)
    assert "printed dual 1.367" in result["steps"]["note"]
    rows = {row["meaning"]: row["cells"][0]["text"] for row in result["certificate"]["rows"]}
    assert float(rows["corrected dual's value"]) == pytest.approx(-0.55)
    for others in ({"bound": "up"}, {"model": "tsvr"}, {"printed": False}):
        assert frame(**{"printed": True, "solver": "sor"} | others)["steps"]["name"] == "dual"
    edited = frame(printed=True, solver="sor", edit=edit("24", "at_most=c1", "at_most=c1 / 2"))
    assert edited["steps"]["name"] == "your dual"


def test_the_page_says_whether_the_printed_dual_exceeds_the_primal_s_minimum():
    assert "1.367, falls short of the primal's minimum, 1.667" in frame(printed=True)["printed"]
    assert "1.069, exceeds the primal's minimum, 1.007" in frame("sinc", printed=True)["printed"]


def test_the_readings_follow_the_solution_by_hand():
    first, second, third, fourth = frame()["readings"]
    assert "α = 0: f₁ touches" in first
    assert "α = 0: f₁ passes 0.667 under" in second
    assert "α = c = 1: it pulls f₁ down as hard as it may" in third
    assert "γ = 0.667: it pulls f₂ up just enough" in fourth


@pytest.mark.parametrize("name", edits.EDITABLE)
def test_code_that_is_run_unchanged_gives_the_same_fit(name):
    result = frame("sinc", edit=edit(name, "\n", "\n"))
    assert result["edit"].startswith("The certificate passes with your edit")
    assert result["prediction"] == pytest.approx(frame("sinc")["prediction"], abs=1e-9)


@pytest.mark.parametrize(
    ("name", "old", "new", "side", "broken"),
    [
        ("23", "g1 - alpha", "g1 + alpha", 0, "(16)"),
        ("24", "at_most=c1", "at_most=c1 / 2", 0, "(18)"),
        ("26", "- u1 @ M @ N_inv_Gt + g2", "+ g2", 1, "(19)"),
        ("27", "+ N_inv_M @ u1", "", 1, "(15)"),
        ("matrices", "[0.0]", "[5.0]", 0, "(16)"),
    ],
)
def test_each_edit_that_the_page_suggests_breaks_a_condition(name, old, new, side, broken):
    assert broken in failing(frame(edit=edit(name, old, new)))[side]
    assert frame()["certificate"]["ok"]  # and the package has its own code back


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def weights(m, g1, alpha)\n", "Line 1: SyntaxError"),
        ("def weights(m, g1, alpha):\n    return 1 / 0", "Line 2: ZeroDivisionError"),
        ("def weights(m, g1, alpha):\n    return alpha", "ValueError"),
        ("def weights(m, g1, alpha):\n    return np.full(2, np.nan)", "Error"),
        ("print('hello')", "hello\n\nNameError: the code must define weights"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_code_that_fails_is_reported_and_the_package_s_own_stands_in(code, message):
    result = frame(edit={"name": "23", "code": code})
    assert message in result.pop("edit")
    assert result == frame()


@pytest.mark.parametrize("model", ["novel", "tsvr"])
@pytest.mark.parametrize("bound", ["down", "up"])
@pytest.mark.parametrize("solver", ["sor", "newton"])
def test_the_primal_and_dual_values_close_on_the_optimum(model, bound, solver):
    certificate = frame("sinc", model=model)["certificate"]
    row = next(row for row in certificate["rows"] if row["meaning"] == "primal value")
    optimum = float(row["cells"][bound == "up"]["text"])
    start, end = (frame("sinc", model=model, solver=solver, bound=bound, step=k) for k in (0, 100))
    primal, dual = np.array(end["steps"]["primal"]), np.array(end["steps"]["dual"])
    assert dual.max() - 1e-8 < optimum < primal.min() + 1e-8
    assert primal[0] - dual[0] > 0.1 and primal[-1] - dual[-1] < 1e-8
    assert end["certificate"]["ok"] and not start["certificate"]["ok"]


@pytest.mark.parametrize("refusal", [PrecisionError, ConvergenceError])
def test_a_refused_fit_becomes_a_message(monkeypatch, refusal):
    def refuse(self, m, Y):
        raise refusal("Here is why.")

    monkeypatch.setattr(NovelTSVR, "train", refuse)
    assert frame() == {"error": "No fit. Here is why."}


def test_symbols_are_set_and_words_are_left():
    text = values.symbols("A point's g1'H alpha <= N^-1, a <b")
    assert text.startswith("A point's <i>g</i><sub>1</sub><sup>⊤</sup><i>H</i> <i>α</i> ≤ ")
    assert "<i>N</i><sup>−1</sup>" in text and "<b" not in text


def test_the_front_page_has_values_for_every_equation():
    state = equations.START | {"span": [-1, 4]}
    shown = json.loads(live.answer("equations", json.dumps(state)))["values"]
    assert set(shown) == {"matrices", *map(str, range(12, 38))}
    assert shown["24"].count("<b>1.667</b>") == 2  # primal and dual are 5/3, by hand
