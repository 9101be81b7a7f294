"""Every equation has its code, test, derivation and notebook, and the tables say so."""

import json
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from tsvr_ref.errata import MISPRINTS
from tsvr_ref.explain import places
from tsvr_ref.notation import SECTIONS

ROOT = Path(__file__).parents[1]
tool = SimpleNamespace(**runpy.run_path(str(ROOT / "tools" / "equation_index.py")))

PAGE = tool.PAGE.read_text(encoding="utf-8")
FIRST_PAPER = {str(n) for n in range(1, 40)}
REGENERATE = "derivations.md is stale. Run: python tools/equation_index.py"


@pytest.fixture(scope="module")
def marks():
    """The equations that each test is marked with, by its file and name."""
    return {
        (path, name): keys
        for path, tests in tool.marked_tests().items()
        for name, keys in tests.items()
    }


def test_each_equation_has_exactly_one_tag():
    assert Counter(place.key for place in places()) == Counter(tool.KEYS)


def test_each_equation_has_a_test_and_no_mark_is_a_typo(marks):
    assert set().union(*marks.values()) == set(tool.KEYS)


def test_each_equation_is_displayed_and_checked_by_a_test_with_its_mark(marks):
    derived = tool.derivations(PAGE)
    assert set(derived) == set(tool.KEYS)
    checked = {(name, key) for (_, name), keys in marks.items() for key in keys}
    assert [key for key in FIRST_PAPER if (derived[key].test, key) not in checked] == []


def test_explain_names_the_section_that_derives_each_equation():
    named = {key: section for section, keys in SECTIONS.items() for key in keys}
    assert named == {key: found.section for key, found in tool.derivations(PAGE).items()}


def test_each_equation_is_taught_in_a_notebook():
    taught = set(tool.notebooks())
    assert sorted(FIRST_PAPER - taught, key=int) == []
    assert taught <= set(tool.KEYS)


def test_index_is_current():
    current = tool.with_table(PAGE, "index", tool.index_table(PAGE))
    assert current.splitlines() == PAGE.splitlines(), REGENERATE


def test_errata_table_agrees_with_the_package():
    current = tool.with_table(PAGE, "errata", tool.errata_table())
    assert current.splitlines() == PAGE.splitlines(), REGENERATE


@pytest.mark.parametrize("erratum", MISPRINTS, ids=lambda erratum: ",".join(erratum.equations))
def test_each_erratum_has_its_proof(erratum, marks):
    if erratum.test is None:
        assert erratum.equations == ("39",)  # a reading of our copy, which nothing can prove
    else:
        assert marks["tests/derivations/test_derived_errata.py", erratum.test] == set(
            erratum.equations
        )


def test_marks_are_read_as_pytest_reads_them(request, marks):
    for item in request.session.items:
        actual = {str(n) for mark in item.iter_markers("equation") for n in mark.args}
        place = item.path.relative_to(ROOT).as_posix(), item.originalname
        assert actual <= marks.get(place, set()), f"the index cannot read the marks of {place}"


def test_an_anchor_names_the_display_under_it():
    page = (
        '\n## 1. One\n<a id="eq-2"></a><a id="eq-8"></a>\n\n$$\nx = (7) . \\qquad (2), (8)\n$$\n'
        'Checked by [`test_a`](a.py)\n## 2. Two\n<a id="eq-3"></a>\n\n$$\ny \\qquad (3)\n$$\n'
    )
    first = ("1. One", "x = (7)", "test_a")
    assert tool.derivations(page) == {"2": first, "8": first, "3": ("2. Two", "y", None)}
    with pytest.raises(ValueError, match="has the number"):
        tool.derivations(page.replace("eq-3", "eq-4"))


def test_marks_and_notebooks_are_found(tmp_path):
    for folder in ("tests", "notebooks"):
        (tmp_path / folder).mkdir()
    (tmp_path / "tests" / "test_a.py").write_text(
        "pytestmark = pytest.mark.equation(1)\n"
        "@pytest.mark.equation(24, 'cheb8')\ndef test_b(): ...\n"
        "# @pytest.mark.equation(5)\ndef test_c(): ...\n"
    )
    for name, metadata in [("01.ipynb", {"tsvr_ref": {"equations": ["12"]}}), ("02.ipynb", {})]:
        (tmp_path / "notebooks" / name).write_text(json.dumps({"metadata": metadata}))
    expected = {"test_b": {"1", "24", "cheb8"}, "test_c": {"1"}}
    assert tool.marked_tests(tmp_path) == {"tests/test_a.py": expected}
    assert tool.notebooks(tmp_path) == {"12": ["01.ipynb"]}


def test_a_page_without_its_markers_is_refused():
    with pytest.raises(ValueError, match="must hold"):
        tool.with_table("# A page", "index", [["header"]])
