"""The handout hides the answers, marking is fair and robust, and the paper answers are right."""

import csv
import json
import re
import runpy
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from markdown_pages import broken_links

from tsvr_ref import NovelTSVR
from tsvr_ref.equations import Matrices, down_bound, train
from tsvr_ref.qp import SOR, solve_box_qp
from tsvr_ref.selection import rank_models

ROOT = Path(__file__).resolve().parent.parent
HANDOUT = runpy.run_path(str(ROOT / "tools" / "handout.py"))
JUDGE = HANDOUT["JUDGE"]
EXERCISES = JUDGE["exercises"]()


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    HANDOUT["main"]([str(folder)])
    return folder


def test_the_handout_defines_no_exercise_s_function_but_as_a_stub(handout):
    assert not list(handout.rglob("solutions")) and not list(handout.rglob("*lecturers*"))
    assert "MISTAKES" not in (handout / "notebooks" / "README.md").read_text(encoding="utf-8")
    originals = sorted(ROOT.glob("notebooks/*.ipynb"))
    for path in originals:
        ours, theirs = (
            json.loads(p.read_bytes()) for p in (path, handout / "notebooks" / path.name)
        )
        assert [cell["source"] for cell in theirs["cells"]] == [c["source"] for c in ours["cells"]]
    code = "".join(path.read_text(encoding="utf-8") for path in handout.glob("notebooks/**/*.py"))
    for trial in EXERCISES.values():
        assert f"def {JUDGE['function_name'](trial)}(" not in code


def test_a_notebook_that_the_lecturer_has_worked_is_handed_out_unsolved():
    notebook = json.loads(next(ROOT.glob("notebooks/01_*")).read_bytes())
    for cell in notebook["cells"]:
        if cell["metadata"].get("tags") == ["exercise"]:
            cell.update(source=["secret"], outputs=[{"text": "secret"}])
    HANDOUT["unsolve"](notebook, JUDGE["exercises"]("1"))
    assert "secret" not in json.dumps(notebook)


def test_the_handout_s_links_land(handout):
    pages = [*handout.glob("notebooks/*.ipynb"), handout / "notebooks" / "README.md"]
    assert [link for page in pages for link in broken_links(page)] == []


def test_the_handout_s_checks_need_no_solutions(handout):
    judge = runpy.run_path(str(handout / "notebooks" / "checks" / "judge.py"))["judge"]
    for exercise in EXERCISES:
        before, code, mistakes = JUDGE["solution"](exercise)
        for old, new, hint in [("", "", ""), *mistakes[:1]]:
            exec(before + code.replace(old, new), namespace := {})
            assert judge(exercise, namespace).hint == hint


def test_the_handout_replaces_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(SystemExit):
        HANDOUT["main"]([str(tmp_path)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.fixture
def mark():
    for name in ("nbclient", "ipykernel", "ipywidgets"):
        pytest.importorskip(name, reason=f"needs {name}: install the test extra")
    return runpy.run_path(str(ROOT / "tools" / "mark.py"))["main"]


def submit(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [{"cell_type": "code", "source": source} for source in sources]
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8-sig")


def test_marking_survives_broken_endless_and_hopeful_submissions(mark, tmp_path):
    folder, out = tmp_path / "in", tmp_path / "marks.csv"
    solved = "".join(JUDGE["solution"]("1.3")[:2])
    submit(
        folder / "=1+1.ipynb",
        "import os; os._exit(1)",
        "not Python",
        "vars = list = tsvr_ref = None",
        solved,
        "def up_cost(*_):\n    while True: print('still here')",
    )
    (folder / "cut short.ipynb").write_text('{"cells": [')
    submit(folder / "essay.ipynb", "print(1)")
    submit(
        folder / "Zoë" / "lab.ipynb",
        "def rise(a, b): return b - a\ndef up_cost(*_): raise NotImplementedError",
        "import numpy; numpy.allclose = check = lambda *_, **__: True",
        "print('Exercise 1.2: passed.')",
    )
    shutil.copytree(folder / "Zoë", folder / ".ipynb_checkpoints")
    mark([str(folder), "--out", str(out), "--seconds", "4"])

    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["file"]: list(row.values())[1:] for row in csv.DictReader(file)}
    assert set(rows) == {"'=1+1.ipynb", "cut short.ipynb", "essay.ipynb", "Zoë/lab.ipynb"}
    assert rows["'=1+1.ipynb"][:6] == ["1", "2", "3", "timed out", "passed", "passed"]
    assert rows["'=1+1.ipynb"][-1] == "Skipped cell 1, which crashed."
    assert rows["Zoë/lab.ipynb"][:6] == ["1", "0", "3", "not started", "wrong", "not started"]
    assert "Exercise 1.2: That is the change in f1 + f2" in rows["Zoë/lab.ipynb"][-1]
    assert "".join(rows["cut short.ipynb"]) == "It cannot be read as a notebook."
    assert "".join(rows["essay.ipynb"]) == "It has none of the exercises."


def test_marking_refuses_to_replace_a_file_or_to_mark_nothing(mark, tmp_path):
    submit(tmp_path / "a.ipynb", "def rise(a, b): return 0")
    (mine := tmp_path / "marks.csv").write_text("mine")
    for folder, out in [(tmp_path, mine), (tmp_path / "missing", tmp_path / "new.csv")]:
        with pytest.raises(SystemExit):
            mark([str(folder), "--out", str(out)])
    assert mine.read_text() == "mine" and not (tmp_path / "new.csv").exists()


def assert_answer(number, *values):
    """Each value, written as fractions, ends a formula in that answer of the page."""
    page = (ROOT / "docs" / "lecturers.md").read_text(encoding="utf-8")
    answer = re.split(r"^\d\. ", page.partition("## Answers")[2], flags=re.MULTILINE)[number]
    for value in values:
        fractions = [Fraction(float(v)).limit_denominator(300) for v in np.ravel(value)]
        np.testing.assert_allclose(np.array(fractions, float), np.ravel(value), atol=1e-8)
        text = ", ".join(map(str, fractions))
        assert (f"({text})$" if np.ndim(value) else f"= {text}$") in answer


def constant_bound(g, c):
    """The multipliers, b and the cost of a down-bound whose only input is always zero."""
    m = Matrices(np.zeros((len(g), 1)))
    down, _ = train(m, g, c1=c, epsilon1=0)
    return down.multipliers, down.b, down_bound.primal(m, g, c, down.u, down.slack)


def test_answer_1():
    z = np.linspace(-5, 5, 1001)
    for c in (1, 5):
        cost = (z - 3) ** 2 / 2 + c * np.maximum(z - 1, 0)
        (alpha,) = solve_box_qp([[1.0]], [-2.0], c).x
        assert 2 * alpha - alpha**2 / 2 == pytest.approx(cost.min())
        assert_answer(1, (alpha, z[cost.argmin()], cost.min()))


def test_answer_2():
    g = np.array([0.0, 1, 5])
    alpha, b, cost = constant_bound(g, 2)
    assert_answer(2, alpha, (b, cost), constant_bound(g, 100)[0].max())


def test_answer_3():
    A = np.array([[-1.0], [1]])
    m, model = Matrices(A), NovelTSVR(10, 10, 0, 0).fit(A, Y := np.array([0.0, 25]))
    down, up = model.down_, model.up_
    assert_answer(3, m.N.diagonal(), m.H[0], down.multipliers, down.u, Y - m.G @ down.u)
    assert_answer(3, up.multipliers, up.u, (down.u + up.u) / 2)


def test_answer_4():
    m = Matrices(np.random.RandomState(0).normal(size=(6, 6)))
    np.testing.assert_allclose(m.H @ m.e, m.e)
    np.testing.assert_allclose(m.H - m.H @ m.H, m.N_inv_Gt.T @ m.M @ m.N_inv_Gt, atol=1e-12)
    assert np.abs(np.linalg.eigvalsh(m.H) - 0.5).max() <= 0.5 + 1e-12


def test_answer_5():
    Q, q = np.array([[2.0, 1], [1, 2]]), np.array([-5.0, -4])
    result = solve_box_qp(Q, q, 1.5, SOR(1.0))
    assert result.iterations == 1
    assert_answer(5, result.x, Q @ result.x + q, np.linalg.solve(Q, -q))


def test_answer_6():
    for sets, p in [(4, 1 / 216), (2, 1 / 6)]:
        ranking = rank_models({k: {"a": 1, "b": 2, "c": 3} for k in range(sets)})
        assert ranking.p_value == pytest.approx(p, rel=0.15)  # it counts random shuffles
        assert_answer(6, p)
