"""Every notebook runs, as shipped and with its solutions, and is fit to read on GitHub.

notebooks/README.md states the conventions that these tests enforce.
"""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from tsvr_ref.lab import Check, confirm

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

# Run before a notebook's own cells. The kernel's channels do not use Python's sockets.
OFFLINE = """
import sys

def _refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("A notebook must run offline.")

sys.addaudithook(_refuse_network)
"""

# Run after them. A slider hides its function's errors, so call the function directly.
SLIDER_ENDS = """
import gc, ipywidgets, matplotlib.pyplot

for _panel in [w for w in gc.get_objects() if type(w) is ipywidgets.interactive]:
    for _end, _limit in [(0, "min"), (-1, "max")]:
        _settings = {}
        for _w in _panel.kwargs_widgets:
            _value = _w._options_values[_end] if hasattr(_w, "options") else _w.value
            _value = getattr(_w, _limit, _value)
            if type(_w) is ipywidgets.FloatLogSlider:
                _value = _w.base**_value
            _settings[_w._kwarg] = _value
        _panel.f(**_settings)
        matplotlib.pyplot.close("all")
"""


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def tagged(notebook, tag):
    return [cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", ())]


def prose(notebook):
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    return "\n".join("".join(cell["source"]) for cell in cells)


def outputs(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


def solutions(path):
    """The code of each solution, in order, each after the file's imports."""
    text = (FOLDER / "solutions" / f"{path.stem}.py").read_text(encoding="utf-8")
    imports, *sections = re.split(r"^# %% Exercise \d+.*$", text, flags=re.MULTILINE)
    return [imports + section for section in sections]


def verdicts(notebook):
    """What each check cell said: "passed", "not yet" or "not started"."""
    said = []
    for cell in tagged(notebook, "check"):
        text = "".join("".join(output.get("text", "")) for output in cell["outputs"])
        found = re.search(r"^Exercise \d+: (passed|not yet|not started)\.", text, re.MULTILINE)
        said.append(found[1] if found and found[1] != "not yet" else text)
    return said


def execute(path, folder, answers=(), last=""):
    """Run a notebook offline in `folder`, with `answers` in place of its stubs."""
    for name in ("nbclient", "ipykernel", "ipywidgets"):
        pytest.importorskip(name, reason=f"needs {name}: install the test extra")
    import nbformat

    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    for cell, answer in zip(tagged(notebook, "exercise"), answers, strict=False):
        cell.source = answer
    new_cell = nbformat.v4.new_code_cell
    notebook.cells = [new_cell(OFFLINE), *notebook.cells, new_cell(last)]
    runpy.run_path(str(FOLDER.parent / "tools" / "run_notebooks.py"))["execute"](notebook, folder)
    assert [out.text for out in outputs(notebook) if out.get("name") == "stderr"] == []
    return notebook


@each_notebook
def test_runs_as_shipped_and_each_stub_gets_a_hint(path, tmp_path):
    notebook = execute(path, tmp_path)
    assert verdicts(notebook) == ["not started"] * len(tagged(notebook, "exercise"))


@each_notebook
def test_solutions_pass_every_check_and_sliders_reach_their_ends(path, tmp_path):
    answers = solutions(path)
    notebook = execute(path, tmp_path, answers, last=SLIDER_ENDS)
    assert verdicts(notebook) == ["passed"] * len(answers)


@each_notebook
def test_has_goals_and_exercises_with_checks_and_solutions(path):
    notebook = read(path)
    opening = "".join(notebook["cells"][0]["source"])
    assert "Prerequisites" in opening and "Goals" in opening
    tags = [tag for cell in notebook["cells"] for tag in cell["metadata"].get("tags", ())]
    count = len(solutions(path))
    assert count >= 2
    assert [tag for tag in tags if tag in ("exercise", "check")] == ["exercise", "check"] * count


@each_notebook
def test_is_committed_executed_small_and_clean(path):
    notebook = read(path)
    assert path.stat().st_size < 500_000
    assert set(notebook["metadata"]) == {"kernelspec", "language_info", "tsvr_ref"}

    counts = [cell["execution_count"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run tools/run_notebooks.py"
    assert verdicts(notebook) == ["not started"] * len(tagged(notebook, "exercise"))
    for output in outputs(notebook):
        assert output["output_type"] != "error" and output.get("name") != "stderr"
    pictures = [output.get("data", {}).pop("image/png", None) for output in outputs(notebook)]
    assert any(pictures)

    text = json.dumps(notebook)
    assert "vnd.jupyter.widget" not in text
    assert not re.findall(
        r"(?<![\w.])/(?:home|Users|root|tmp|work|var|opt|usr)/|\b[A-Z]:\\\\U", text
    )


@each_notebook
def test_shows_each_equation_that_it_declares(path):
    notebook = read(path)
    displayed = " ".join(re.findall(r"\$\$.*?\$\$", prose(notebook), re.DOTALL))
    for number in notebook["metadata"]["tsvr_ref"]["equations"]:
        assert f"({number.removeprefix('cheb')})" in displayed


def test_the_first_five_cover_every_equation_of_the_paper():
    declared = [read(path)["metadata"]["tsvr_ref"]["equations"] for path in NOTEBOOKS[:5]]
    assert {number for numbers in declared for number in numbers} == set(map(str, range(1, 40)))


@each_notebook
def test_is_listed_and_links_only_to_files_that_exist(path):
    assert f"({path.name})" in (FOLDER / "README.md").read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md|py))[#)]", prose(read(path))):
        assert (FOLDER / target).exists()


def test_confirm_prints_a_true_claim_and_refuses_a_false_one(capsys):
    confirm("zero", [1e-12, 0.0], 0)
    assert capsys.readouterr().out == "confirmed: zero  (largest difference 1e-12)\n"
    for left, right in [(1.0, 1.001), (np.nan, 0.0), (np.ones((2, 1)), np.ones(2))]:
        with pytest.raises(AssertionError, match="Not true: claim"):
            confirm("claim", left, right)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ([1, 2], "passed."),
        ([-1, -2], "not yet. A sign?"),
        ([1, 3], "not yet. Look again."),
        ([1, np.nan], "not yet. Look again."),
        ([[1], [2]], "not yet. Expected shape (2,), not (2, 1)."),
        (None, "not yet. Your function returned None."),
        ("two", "not yet. Expected a number or an array"),
    ],
)
def test_check_answers_with_the_fitting_hint(answer, said, capsys):
    with Check("Exercise 1", hint="Begin.") as check:
        check.close(answer, [1, 2], "Look again.", [([-1, -2], "A sign?")])
    assert capsys.readouterr().out.startswith(f"Exercise 1: {said}")


def test_check_hides_no_fault_and_passes_no_empty_block(capsys):
    with pytest.raises(ZeroDivisionError), Check("Exercise 1", hint="Begin.") as check:
        check.true(1 / 0, "Look again.")
    with pytest.raises(RuntimeError, match="tested nothing"), Check("Exercise 1", hint="Begin."):
        pass
    assert capsys.readouterr().out == ""
