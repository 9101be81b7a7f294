"""`tsvr-ref explain` shows the code that runs, from wherever the package is installed."""

import importlib
import inspect
import shutil
import subprocess
import sys

import pytest

from tsvr_ref.cli import main
from tsvr_ref.errata import ERRATA, MISPRINTS
from tsvr_ref.explain import PACKAGE, explain, overview, places

PLACES = places()


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.key)
def test_each_place_is_the_function_that_runs(place):
    module = importlib.import_module(place.path.removesuffix(".py").replace("/", "."))
    assert words(place.source) in words(inspect.getsource(getattr(module, place.function)))
    assert place.tag in inspect.getsource(module).splitlines()[place.line - 1]
    assert place.tag in place.source
    assert any(not line.lstrip().startswith("#") for line in place.source.splitlines())


def test_24_shows_its_place_source_erratum_and_test():
    text = words(explain(24))
    assert text.startswith("Eq. (24) is at tsvr_ref/equations/down_bound.py:")
    assert "def dual(" in text
    assert "Erratum. As printed: `-g1'(H - I) alpha` is the linear term." in text
    assert text.endswith("pytest --equation 24")


def test_an_equation_without_a_misprint_has_no_erratum():
    assert "Erratum" not in explain(23)


def test_an_equation_with_two_misprints_shows_both():
    corrections = [erratum.corrected for erratum in MISPRINTS if "33" in erratum.equations]
    assert len(corrections) == 2
    assert all(correction in words(explain(33)) for correction in corrections)


def test_equations_that_share_a_function_get_a_paragraph_each():
    text = explain(16)
    assert 'residuals["16"]' in text
    assert "Eq. (15)" not in text
    assert "Eq. (17)" not in text


@pytest.mark.parametrize(
    ("spelling", "key"),
    [("(24)", 24), ("Eq. (24)", 24), (" eq24 ", 24), ("Cheb. (8)", "cheb8"), ("CHEB8", "cheb8")],
)
def test_spellings(spelling, key):
    assert explain(spelling) == explain(key)


@pytest.mark.parametrize("number", [0, 40, -1, "", "cheb9", "dual", 2.4, "2.4", "2 4"])
def test_an_unknown_number_says_what_to_choose(number):
    with pytest.raises(ValueError, match="Choose 1 to 39"):
        explain(number)


def test_overview_is_in_order_and_stars_the_errata():
    tags = [row[0] for row in overview().rows]
    expected = [f"Eq. ({n})" + "*" * (str(n) in ERRATA) for n in range(1, 40)]
    assert tags == expected + [f"Cheb. ({n})" + "*" * (f"cheb{n}" in ERRATA) for n in range(1, 9)]


def test_the_command(capsys):
    assert main(["explain", "26"]) == 0
    assert capsys.readouterr().out == explain(26) + "\n"
    assert main(["explain"]) == 0
    assert capsys.readouterr().out == f"{overview()}\n"
    assert main(["explain", "99"]) == 1
    assert "no equation '99'" in capsys.readouterr().err


def test_it_needs_only_the_package(tmp_path):
    # A copy with no checkout around it, as after an install. Its source differs by a word.
    shutil.copytree(PACKAGE, tmp_path / "tsvr_ref")
    copy = tmp_path / "tsvr_ref" / "equations" / "down_bound.py"
    copy.write_text(copy.read_text("utf-8").replace("Eq. (33):", "Eq. (33): copied"), "utf-8")
    command = [sys.executable, "-m", "tsvr_ref", "explain", "24"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "copied" in output.stdout
    assert "Erratum" in output.stdout
