"""Find each equation's code in the installed package, by the tag in its comment."""

from __future__ import annotations

import ast
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from tsvr_ref.errata import ERRATA
from tsvr_ref.table import Table

PACKAGE = Path(__file__).parent
TAG = re.compile(r"(Eq|Cheb)\. \((\d+)\)")


class Place(NamedTuple):
    """Where an equation is computed. Its key is "24", or "cheb8" for the second paper."""

    key: str
    tag: str
    path: str  # from the package's parent folder
    line: int
    function: str
    formula: str  # the rest of the tag's line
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
            textwrap.shorten(place.formula, 52, placeholder=" ..."),
        ]
        for place in places()
    ]
    note = "* has an erratum. For one equation: tsvr-ref explain 24, or tsvr-ref explain cheb8."
    return Table("The equations and their code", ["equation", "where", "what"], rows, note, 3)


def explain(number: int | str) -> str:
    """An equation's place, commented source and erratum."""
    # "Eq. (24)" will do, but "2.4" must not be taken for it.
    spelling = re.fullmatch(r"(?:eq|(cheb))?[. ]*\(?(\d+)\)?", str(number).lower().strip())
    key = "".join(spelling.groups("")) if spelling else ""
    place = next((place for place in places() if place.key == key), None)
    if place is None:
        raise ValueError(f"There is no equation {number!r}. Choose 1 to 39, or cheb1 to cheb8.")
    parts = [f"{place.tag} is at {place.path}:{place.line}, in {place.function}().", place.source]
    for erratum in ERRATA.get(key, []):
        lines = ["Erratum.", f"As printed: {erratum.printed}", f"Corrected:  {erratum.corrected}"]
        parts.append("\n".join(textwrap.fill(s, 88, subsequent_indent=12 * " ") for s in lines))
    parts.append(f"In a checkout, test it with: pytest --equation {key}")
    return "\n\n".join(parts)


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
        start, stop = function.lineno - 1, function.end_lineno or 0
        if sum(start <= j < stop for j in tagged) > 1:  # several equations: only this paragraph
            start, stop = i, min([*lines, ""].index("", i), stop)
        source = textwrap.dedent("\n".join(lines[start:stop]))
        tags, _, formula = lines[i].partition(":")
        where = path.relative_to(PACKAGE.parent).as_posix()
        for tag in TAG.finditer(tags):
            key = tag[2] if tag[1] == "Eq" else f"cheb{tag[2]}"
            found.append(Place(key, tag[0], where, i + 1, function.name, formula.strip(), source))
    return found
