"""Show an equation's code, which is found in the installed package by the tag in its comment."""

from __future__ import annotations

import ast
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from tsvr_ref.errata import ERRATA
from tsvr_ref.notation import SECTIONS, names_for
from tsvr_ref.table import Table

PACKAGE = Path(__file__).parent
TAG = re.compile(r"(Eq|Cheb)\. \((\d+)\)")
SUBJECTS = {key: subject for keys in SECTIONS.values() for key, subject in keys.items()}
WIDTH = 100
# What looks like a name but is English: the s of "point's", the A of "A step", and some
# ordinary words where they are not being assigned to.
ENGLISH = re.compile(
    r"(?<=\w[a-zA-Z])'s\b|\bA (?=[a-z]{3})|\b(left|right|linear|constant)\b(?! ?=)"
)


class Place(NamedTuple):
    """Where an equation is computed. Its key is "24", or "cheb8" for the second paper."""

    key: str
    tag: str
    path: str  # from the package's parent folder
    line: int
    function: str
    source: str


def places() -> list[Place]:
    """Every tag in the package, in the papers' order."""
    found = [place for path in PACKAGE.rglob("*.py") for place in _places_in(path)]
    return sorted(found, key=lambda place: (len(place.key), place.key))


def label(key: str) -> str:
    """An equation's number as prose writes it: "(24)", or "Cheb. (8)"."""
    return f"Cheb. ({key[4:]})" if key.startswith("cheb") else f"({key})"


def overview() -> Table:
    """A line for each equation."""
    rows = [
        [
            place.tag + ("*" if place.key in ERRATA else ""),
            f"{place.path.removeprefix('tsvr_ref/')}:{place.line}",
            SUBJECTS[place.key],
        ]
        for place in places()
    ]
    note = "* has an erratum. For one equation: tsvr-ref explain 24, or tsvr-ref explain cheb8."
    return Table("The equations and their code", ["equation", "where", "what"], rows, note, 3)


def explain(number: int | str) -> str:
    """An equation's commented source, its erratum, the meaning of each name, and its derivation."""
    # "Eq. (24)" will do, but "2.4" must not be taken for it.
    spelling = re.fullmatch(r"(?:eq|(cheb))?[. ]*\(?(\d+)\)?", str(number).lower().strip())
    key = "".join(spelling.groups("")) if spelling else ""
    place = next((place for place in places() if place.key == key), None)
    if place is None:
        raise ValueError(f"There is no equation {number!r}. Choose 1 to 39, or cheb1 to cheb8.")
    parts = [f"{place.tag}: {SUBJECTS[key]}.", place.source]
    for erratum in ERRATA.get(key, []):
        both = {"As printed:": erratum.printed, "Corrected:": erratum.corrected}
        parts.append(f"Erratum.\n{_two_columns(both)}")

    heading = "Names."
    if not key.startswith("cheb") and int(key) < 38:
        heading += " A prime ' is a transpose, @ a matrix product, and bars |...| a length."
    parts.append(f"{heading}\n{_two_columns(_meanings(key, ' '.join(parts)))}")

    section = next(section for section, keys in SECTIONS.items() if key in keys)
    further = {
        "Code:": f"{place.path}:{place.line}",
        "Derivation:": f'derivations.md#eq-{key}, in the section "{section}"',
        "Tests:": f"in a clone, run pytest --equation {key}",
    }
    return "\n\n".join([*parts, _two_columns(further)])


def _meanings(key: str, text: str) -> dict[str, str]:
    """The meaning of each name in the text, and of each name that those meanings use."""
    table = names_for(key)
    found: set[str] = set()
    waiting = [text]
    while waiting:
        words = set(re.findall(r"\w+", ENGLISH.sub(" ", waiting.pop())))
        new = {names for names in table if words.intersection(names.split(", "))} - found
        found |= new
        waiting += [table[names] for names in new]
    return {names: meaning for names, meaning in table.items() if names in found}


def _two_columns(rows: dict[str, str]) -> str:
    indent = max(map(len, rows)) + 4
    return "\n".join(
        textwrap.fill(
            right, WIDTH, initial_indent=f"  {left}".ljust(indent), subsequent_indent=" " * indent
        )
        for left, right in rows.items()
    )


def _places_in(path: Path) -> list[Place]:
    text = path.read_text(encoding="utf-8")
    lines = text.splitlines()
    tagged = [i for i, line in enumerate(lines) if re.match(rf"\s*# {TAG.pattern}", line)]
    if not tagged:
        return []
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    found = []
    for i in tagged:
        function = next(f for f in functions if f.lineno <= i < (f.end_lineno or 0))
        source = textwrap.dedent("\n".join(lines[function.lineno - 1 : function.end_lineno]))
        tags = lines[i].partition(":")[0]
        where = path.relative_to(PACKAGE.parent).as_posix()
        for tag in TAG.finditer(tags):
            key = tag[2] if tag[1] == "Eq" else f"cheb{tag[2]}"
            found.append(Place(key, tag[0], where, i + 1, function.name, source))
    return found
