"""Every notebook runs, survives a student, and is fit to read on GitHub.

notebooks/README.md states the conventions that these tests enforce.
"""

import ast
import dis
import inspect
import json
import re
import runpy
import shutil
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tsvr_ref import compare
from tsvr_ref.lab import confirm

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
JUDGE = runpy.run_path(str(FOLDER / "checks" / "judge.py"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def source(cell):
    return "".join(cell["source"])


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def tagged(notebook, tag):
    return [cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", ())]


def prose(notebook):
    return "\n".join(source(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown")


def outputs(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", ())]


def at_both_ends(function, **sliders):
    """Stands in for `interact`, which would hide the errors of the function that it calls."""
    for end, limit in [(0, "min"), (-1, "max")]:
        settings = {}
        for name, slider in sliders.items():
            options = getattr(slider, "options", slider if isinstance(slider, list) else None)
            value = options[end] if options else getattr(slider, limit)
            settings[name] = slider.base**value if hasattr(slider, "base") else value
        function(**settings)


def on_two_folds(X, y, folds=None, **options):
    """Stands in for `compare` unless the tests are thorough, and is four times as quick."""
    return compare(X, y, 2, **options | {"inner_folds": 2})


@pytest.fixture
def run(monkeypatch, capsys, thorough):
    """Runs a cell's code offline, in one namespace, and returns what it printed."""
    widgets = pytest.importorskip("ipywidgets", reason="needs ipywidgets: install the test extra")
    pytest.importorskip("pandas", reason="needs pandas: install the test extra")
    monkeypatch.setattr(widgets, "interact", at_both_ends)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It must run offline."))
    monkeypatch.setattr("tsvr_ref.compare", compare if thorough else on_two_folds)
    monkeypatch.chdir(FOLDER)
    namespace = {"__name__": "__main__", "display": repr}

    def run(code):
        exec(code, namespace)
        plt.close("all")
        return capsys.readouterr().out

    with plt.rc_context(), np.printoptions():
        yield run


@each_notebook
def test_runs_as_shipped_and_then_any_cell_again_with_the_solutions(path, run, thorough):
    notebook = read(path)
    cells, names = code_cells(notebook), list(JUDGE["exercises"](path.name[:2]))
    checks = tagged(notebook, "check")
    printed = [run(source(cell)) for cell in cells]
    for name in names:
        run(JUDGE["solution"](name)[1])

    once = tagged(notebook, "exercise") + ([] if thorough else tagged(notebook, "slow"))
    # Backward, each cell meets whatever all the later cells have left behind.
    for cell, first in reversed(list(zip(cells, printed, strict=True))):
        if cell in checks:
            name = names[checks.index(cell)]
            assert first.startswith(f"Exercise {name}: not started. Hint: ")
            assert run(source(cell)).startswith(f"Exercise {name}: passed.")
        elif cell not in once and "interact(" not in source(cell):
            assert run(source(cell)) == first, source(cell)


def test_notebook_7_takes_a_file_by_one_edit_and_works_for_any_winner(run, tmp_path):
    notebook = read(*FOLDER.glob("07_*"))
    cells, (own,) = code_cells(notebook), tagged(notebook, "own-data")
    rng = np.random.RandomState(0)
    file = tmp_path / "my data.csv"
    np.savetxt(file, rng.rand(12, 4), delimiter=",", header="a,load (kN),b,c", comments="")
    run(source(cells[0]))
    edited = source(own).replace('made_up_houses(), "price"', f'{str(file)!r}, "load (kN)"')
    assert run(edited) == "12 rows, to predict load (kN) from ['a', 'b', 'c']\n"

    comparison, *later = map(source, cells[cells.index(own) + 1 :])
    run(comparison)
    run(JUDGE["solution"]("7.3")[1])
    assert run("print(len(ranked))") == "7\n"
    for _ in range(7):
        assert "predicted: " in "".join(map(run, later))
        run("ranked.append(ranked.pop(0))")


def test_notebook_6_refuses_a_mistyped_mutant(run):
    cells = map(source, code_cells(read(*FOLDER.glob("06_*"))))
    run(next(cells))
    run(next(cells))
    with pytest.raises(ValueError, match="no mutant called 'M is double'"):
        run("fit(cloud, 1, 'M is double')")


def test_notebook_6_s_command_prints_one_counterexample_on_one_screen(tmp_path):
    text = prose(read(*FOLDER.glob("06_*")))
    right, wrong = re.search(r"change `(.*?)` to `(.*?)`", text).groups()
    arguments = re.search(r"^\.venv/bin/python (.*)", text, re.MULTILINE)[1].split()
    for name in ("tsvr_ref", "tests"):
        shutil.copytree(FOLDER.parent / name, tmp_path / name)
    shutil.copy(FOLDER.parent / "setup.cfg", tmp_path)
    file = tmp_path / "tsvr_ref" / "equations" / "down_bound.py"
    file.write_text(file.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")
    result = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True)
    assert b"1 failed" in result.stdout and len(result.stdout.splitlines()) <= 30


def test_the_tool_saves_a_notebook_from_a_real_kernel(tmp_path, thorough):
    for name in ("nbclient", "ipykernel", "ipywidgets"):
        pytest.importorskip(name, reason=f"needs {name}: install the test extra")
    tool = runpy.run_path(str(FOLDER.parent / "tools" / "run_notebooks.py"))
    for path in sorted(shutil.copytree(FOLDER, tmp_path / "copy").glob("*.ipynb")):
        if thorough or path.name.startswith("03"):
            notebook = read(path)
            notebook["cells"] = notebook["cells"][: None if thorough else 4]
            for cell in code_cells(notebook):
                cell.update(outputs=[], execution_count=None)
            path.write_text(json.dumps(notebook), encoding="utf-8")
            tool["run"](path)
            test_is_committed_executed_small_and_clean(path)


def traffic(code):
    """The global names that a cell assigns, and those that it expects to find.

    A function looks its globals up when it is called, which may be from another cell.
    So whatever a `def` reads counts as expected, even if the same cell assigns it.
    """
    assigned, expected = set(), set()

    def visit(block, later):
        for step in dis.get_instructions(block):
            if step.opname == "STORE_NAME" and block.co_name == "<module>":
                assigned.add(step.argval)
            elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                if later or step.argval not in assigned:
                    expected.add(step.argval)
            elif inspect.iscode(step.argval):
                visit(step.argval, later or not step.argval.co_name.startswith("<"))

    visit(compile(code, "cell", "exec"), later=False)
    return assigned, expected


@each_notebook
def test_a_name_that_cells_share_is_assigned_once_and_by_no_optional_cell(path):
    notebook = read(path)
    cells = code_cells(notebook)
    assigned, expected = zip(*(traffic(source(cell)) for cell in cells), strict=True)
    times = Counter(name for names in assigned for name in names)
    assert {name for name in set().union(*expected) if times[name] > 1} == set()

    optional = [
        cell for tag in ("exercise", "check", "experiment") for cell in tagged(notebook, tag)
    ]
    needed = [names for cell, names in zip(cells, expected, strict=True) if cell not in optional]
    for cell in optional:
        assert assigned[cells.index(cell)] & set().union(*needed) == set()


@each_notebook
def test_has_goals_and_each_exercise_has_a_stub_and_a_check(path):
    notebook = read(path)
    assert "Prerequisites" in source(notebook["cells"][0]) and "Goals" in source(
        notebook["cells"][0]
    )
    exercises = JUDGE["exercises"](path.name[:2])
    tags = [tag for cell in notebook["cells"] for tag in cell["metadata"].get("tags", ())]
    assert len(exercises) >= 2
    assert [t for t in tags if t in ("exercise", "check")] == ["exercise", "check"] * len(exercises)
    pairs = zip(tagged(notebook, "exercise"), tagged(notebook, "check"), strict=True)
    for (name, trial), (stub, check) in zip(exercises.items(), pairs, strict=True):
        ours, theirs = (ast.parse(c).body[0] for c in (JUDGE["solution"](name)[1], source(stub)))
        assert ours.name == theirs.name == JUDGE["function_name"](trial)
        assert ast.unparse(ours.args) == ast.unparse(theirs.args)
        assert re.match(rf'(if )?check\("{name}"\)', source(check))
        assert f"### Exercise {name}: " in prose(notebook)


@each_notebook
def test_is_committed_executed_small_and_clean(path):
    notebook = read(path)
    assert path.stat().st_size < 500_000
    assert set(notebook["metadata"]) == {"kernelspec", "language_info", "tsvr_ref"}

    counts = [cell["execution_count"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run tools/run_notebooks.py"
    for cell in tagged(notebook, "check"):
        assert ": not started. Hint: " in "".join(cell["outputs"][0]["text"])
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


def test_notebooks_1_to_5_cover_every_equation_of_the_paper():
    declared = [read(path)["metadata"]["tsvr_ref"]["equations"] for path in FOLDER.glob("0[1-5]*")]
    assert {number for numbers in declared for number in numbers} == set(map(str, range(1, 40)))


@each_notebook
def test_is_listed_and_links_only_to_files_that_exist(path):
    assert f"({path.name})" in (FOLDER / "README.md").read_text(encoding="utf-8")
    text = prose(read(path))
    for target in re.findall(r"\]\(([\w./-]+)[#)]", text):
        assert (FOLDER / target).is_file(), f"{target} is missing, or is a folder"
    unlinked = re.sub(r"\[[^\]]*\]\([^)]*\)|```.*?```", "", text, flags=re.DOTALL)
    assert re.findall(r"(?<!\S)`?[\w/]+\.(?:py|md|ipynb)\b", unlinked) == []


def test_confirm_prints_a_true_claim_and_refuses_a_false_one(capsys):
    confirm("zero", [1e-12, 0.0], 0)
    assert capsys.readouterr().out == "confirmed: zero  (largest difference 1e-12)\n"
    for left, right in [(1.0, 1.001), (np.nan, 0.0), (np.ones((2, 1)), np.ones(2))]:
        with pytest.raises(AssertionError, match="Not true: claim"):
            confirm("claim", left, right)
