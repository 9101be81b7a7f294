"""The link between derivations.md and its tests, and the evaluator that it rests on."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from derivations_page import PAGE, assert_formulas, blocks
from latex_numpy import FormulaError, statements, verify

from tsvr_ref.experiments.twin.published import TSVR_RIDGE
from tsvr_ref.linalg.row_space import BLOCK
from tsvr_ref.qp import Newton, newton, screening, sor

TEXT = PAGE.read_text(encoding="utf-8")
VALUES = {"A": np.array([[1.0, 2], [3, 4]]), "x": np.array([1.0, -1]), "c1": 2.0, "e": np.ones(2)}


def sources(paths):
    """The source of each test in these files, by name."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return {
        m[1]: m[0] for m in re.finditer(r"^def (test_\w+)\(.*?(?=^\w|^@|\Z)", text, re.M | re.S)
    }


HERE = sources(set(Path(__file__).parent.glob("test_*.py")) - {Path(__file__)})


def test_every_display_names_a_test():
    assert len(blocks()) == TEXT.count("$$") / 2 > 0
    assert [latex for latex, test in blocks() if test is None] == []


def test_the_formulas_outside_section_15_are_evaluated():
    promised = TEXT[: TEXT.index("\n## 15. ")] + TEXT[TEXT.index("\n## 16. ") :]
    owners = {test for latex, test in blocks() if latex in promised}
    assert [test for test in owners if "assert_formulas(" not in HERE.get(test, "")] == []


def test_every_named_test_exists_where_its_link_points():
    links = re.findall(r"\[`(test_\w+)`\]\(([^)]+)\)", TEXT)
    assert len(links) == len(re.findall(r"`test_\w+`", TEXT)) > 0
    files = {path: sources([PAGE.parent / path]) for path in {path for _, path in links}}
    assert [name for name, path in links if name not in files[path]] == []


def test_the_text_quotes_the_code_s_constants():
    for phrase in [
        f"After {newton.PATIENCE} steps, or one that fails",
        f"after {sor.PLAIN_SWEEPS:,} plain sweeps",
        f"The default tolerance is $10^{{{np.log10(Newton().tol):g}}}$",
        f"we use a small one, $10^{{{np.log10(TSVR_RIDGE):g}}}$",
        f"of the rows, {BLOCK} at a time",
        rf"scaled by $\sqrt{{{screening.THINNING}}}$",
    ]:
        assert phrase in TEXT


def test_every_test_here_is_named_on_the_page():
    assert [name for name in HERE if f"[`{name}`]" not in TEXT] == []


@pytest.mark.parametrize(
    "latex",
    [
        r"x^\top A x = 0, \qquad A x = -e \qquad (3)",
        r"A^{-1} A = I, \quad (A - c_1 I) e = \begin{bmatrix} 1 \cr 5 \end{bmatrix} .",
        r"\tfrac12 \lVert x \rVert^2 = 1 \lt \lVert x \rVert_1 = c_1 / \lVert x \rVert_\infty",
        r"y = A e, \text{so} \quad y \circ x / y = x \le \lvert x \rvert = \max(x, -x)",
        r"\begin{aligned} c_1 &= 5 - 2 \cr &\quad - 1 \end{aligned}",
    ],
)
def test_true_formulas_pass(latex):
    verify(statements(latex), VALUES)


@pytest.mark.parametrize(
    ("latex", "error"),
    [
        (r"A^\top x = -e", FormulaError),
        (r"c_1 = 2 = 2.000001", FormulaError),
        (r"x \ge 0", FormulaError),
        (r"x \le 0", FormulaError),
        (r"c_1 \lt 2", FormulaError),
        (r"c_1 \gt 2", FormulaError),
        (r"y = c_1, y = 3", FormulaError),
        (r"e = 1", FormulaError),
        (r"x + 1 = x + e", FormulaError),
        (r"x x = 2", FormulaError),
        (r"x = y", NameError),
        (r"A x", SyntaxError),
        (r"x = x \otimes e", SyntaxError),
    ],
)
def test_false_and_unreadable_formulas_fail(latex, error):
    with pytest.raises(error):
        verify(statements(latex), VALUES)


@pytest.mark.parametrize(
    ("latex", "message"), [("1 + 0 = 1", "passes too"), ("1 = 2", "fails by"), ("", "no formula")]
)
def test_a_weak_false_or_missing_check_fails(latex, message, monkeypatch):
    page = [(latex, "test_a_weak_false_or_missing_check_fails")]
    monkeypatch.setattr("derivations_page.blocks", lambda: page)
    with pytest.raises(AssertionError, match=message):
        assert_formulas()


def test_exact_means_exact():
    verify(statements(r"x = \tfrac13"), {"x": Fraction(1, 3)}, exact=True)
    with pytest.raises(FormulaError):
        verify(statements(r"x = \tfrac13"), {"x": Fraction(1 / 3)}, exact=True)
