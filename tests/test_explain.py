"""`tsvr-ref explain` shows the code that runs, from wherever the package is installed."""

import ast
import builtins
import importlib
import inspect
import re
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
    assert words(place.source) == words(inspect.getsource(getattr(module, place.function)))
    assert place.tag in inspect.getsource(module).splitlines()[place.line - 1]
    assert place.tag in place.source


GREEK = "alpha|beta|gamma|delta|epsilon|eta|xi|theta|lambda|mu|phi"


def symbols(text):
    """The words that look like mathematics: a lone letter, a Greek one, or one with a subscript."""
    text = re.sub(r"(?<=\w[a-zA-Z])'s\b|\b(a|A(?= [a-z]{3}))\b|\.T\b|'_\(", " ", text)
    return set(re.findall(rf"\b(?:(?:[A-Za-z]|{GREEK})\d?|[A-Za-z]_\w+)\b", text))


def names_in_code(source):
    nodes = list(ast.walk(ast.parse(source)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    names |= {node.arg for node in nodes if isinstance(node, ast.arg | ast.keyword)}
    return names - set(dir(builtins)) - {"a"}  # `polynomials` explains its argument a


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.key)
def test_every_name_that_is_printed_is_defined(place):
    text = explain(place.key).rpartition("\n\n")[0]
    rows = re.findall(r"^  (\w+(?:, \w+)*)  ", text.partition("\nNames.")[2], re.MULTILINE)
    defined = set(", ".join(rows).split(", "))
    assert (names_in_code(place.source) | symbols(text)) - defined == set()


def test_names_that_are_not_used_are_left_out():
    assert re.search(r"^  (G|gamma|N)\b", explain(19), re.MULTILINE) is None


def test_24_shows_its_source_erratum_place_derivation_and_test():
    text = words(explain(24))
    assert text.startswith("Eq. (24): the down-bound's dual problem. def dual(")
    assert "As printed: The second term is `-g1'(G N^-1 G' - I3) alpha`." in text
    assert "Code: tsvr_ref/equations/down_bound.py:" in text
    assert 'derivations.md#eq-24, in the section "4. The down-bound"' in text
    assert text.endswith("pytest --equation 24")


@pytest.mark.parametrize("erratum", MISPRINTS, ids=lambda erratum: ",".join(erratum.equations))
def test_an_erratum_uses_none_of_our_own_symbols(erratum):
    ours = {"I", "r", "s", "q", "g", "u"} | (set() if "10" in erratum.equations else {"H"})
    assert symbols(f"{erratum.printed} {erratum.corrected}") & ours == set()


def test_an_equation_without_a_misprint_has_no_erratum():
    assert "Erratum" not in explain(23)


def test_an_equation_with_two_misprints_shows_both():
    corrections = [erratum.corrected for erratum in MISPRINTS if "33" in erratum.equations]
    assert len(corrections) == 2
    assert all(correction in words(explain(33)) for correction in corrections)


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
    copy.write_text(copy.read_text("utf-8").replace("def dual(", "def copied("), "utf-8")
    command = [sys.executable, "-m", "tsvr_ref", "explain", "24"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "copied" in output.stdout
    assert "Erratum" in output.stdout
