"""Rewrite the two generated tables of derivations.md: the errata, and the index.

    python tools/equation_index.py

An equation's derivation is the display under the anchor `eq-24`. Its code
is its `# Eq. (24)` tag, its tests carry `@pytest.mark.equation(24)`, and a notebook
lists it in the metadata {"tsvr_ref": {"equations": ["24"]}}.
"""

from __future__ import annotations

import ast
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tsvr_ref.errata import MISPRINTS
from tsvr_ref.explain import label, places

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "derivations.md"
KEYS = [*map(str, range(1, 40)), *(f"cheb{n}" for n in range(1, 9))]
NUMBER = re.compile(r"\\qquad (?:\(\d+\)(?:, \(\d+\))*|\\text\{Cheb\. \(\d\)\})")
DISPLAY = re.compile(r'^((?:<a id="eq-\w+"></a>)+)\n\n\$\$\n(.*?)\n\$\$$', re.DOTALL | re.MULTILINE)


class Derivation(NamedTuple):
    """The section that shows an equation, its formula, and the test that is named under it."""

    section: str
    latex: str
    test: str | None


def derivations(page: str) -> dict[str, Derivation]:
    """The display under each anchor `eq-24` or `eq-cheb8`, which must carry that number."""
    found: dict[str, Derivation] = {}
    _, *parts = re.split(r"^## (.*)\n", page, flags=re.MULTILINE)
    for section, text in zip(parts[::2], parts[1::2], strict=True):
        for display in DISPLAY.finditer(text):
            keys = re.findall(r"eq-(\w+)", display[1])
            printed = " ".join(NUMBER.findall(display[2]))
            if re.findall(r"\d+", printed) != [key.removeprefix("cheb") for key in keys]:
                raise ValueError(f"The display under {display[1]} has the number {printed!r}.")
            latex = NUMBER.sub("", display[2]).rstrip(" ,.")
            test = re.search(r"Checked by \[`(\w+)`", text[display.end() :])
            found |= dict.fromkeys(keys, Derivation(section, latex, test[1] if test else None))
    return found


def marked_tests(root: Path = ROOT) -> dict[str, dict[str, set[str]]]:
    """The equations that each test is marked with, by file and then by name."""
    found = {}
    for path in sorted(root.glob("tests/**/test_*.py")):
        body = ast.parse(path.read_text(encoding="utf-8")).body
        whole_file = _marks([node for node in body if isinstance(node, ast.Assign)])
        found[path.relative_to(root).as_posix()] = {
            node.name: whole_file | _marks(node.decorator_list)
            for node in body
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        }
    return found


def _marks(nodes: list[ast.expr] | list[ast.Assign]) -> set[str]:
    calls = (call for node in nodes for call in ast.walk(node) if isinstance(call, ast.Call))
    return {
        str(argument.value)
        for call in calls
        if ast.unparse(call.func).endswith("mark.equation")
        for argument in call.args
        if isinstance(argument, ast.Constant)
    }


def notebooks(root: Path = ROOT) -> dict[str, list[str]]:
    """The file names of the notebooks that teach each equation."""
    found = defaultdict(list)
    for path in sorted(root.glob("notebooks/*.ipynb")):
        metadata = json.loads(path.read_text(encoding="utf-8"))["metadata"]
        for key in metadata.get("tsvr_ref", {}).get("equations", []):
            found[str(key)].append(path.name)
    return dict(found)


def index_table(page: str) -> list[list[str]]:
    """A row for each equation."""
    derived, tests, taught = derivations(page), marked_tests(), notebooks()
    rows = [["Equation", "Derivation", "Code", "Test", "Notebook"]]
    for place in places():
        key, (section, _, named) = place.key, derived[place.key]
        marked = [name for file in tests.values() for name, keys in file.items() if key in keys]
        rows.append(
            [
                label(key),
                f"[§{section.partition('.')[0]}](#eq-{key})",
                f"<sub>[`{Path(place.path).stem}.{place.function}`]({place.path})</sub>",
                _link(named if named in marked else next(iter(marked), None), tests),
                ", ".join(f"[{name[:2]}](notebooks/{name})" for name in taught.get(key, [])),
            ]
        )
    return rows


def errata_table() -> list[list[str]]:
    """A row for each misprint in `tsvr_ref.errata`."""
    tests = marked_tests()
    rows = [["Equation", "As printed", "Corrected"]]
    for equations, printed, corrected, test in MISPRINTS:
        proof = f"<br>{_link(test, tests)}" if test else ""
        rows.append([", ".join(map(label, equations)), printed, corrected + proof])
    return rows


def _link(name: str | None, tests: dict[str, dict[str, set[str]]]) -> str:
    return next((f"<sub>[`{name}`]({path})</sub>" for path in tests if name in tests[path]), "")


def with_table(page: str, name: str, table: list[list[str]]) -> str:
    """The page, with this table between the markers of that name."""
    start, end = f"<!-- {name}: written by tools/equation_index.py -->", f"<!-- end of {name} -->"
    if page.count(start) != 1 or page.count(end) != 1:
        raise ValueError(f"derivations.md must hold {start} and {end}, once each.")
    header, *rows = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in table)
    lines = [f"| {header} |", "|---" * len(table[0]) + "|", *(f"| {row} |" for row in rows)]
    return "\n".join(
        [page.partition(start)[0] + start, "", *lines, "", end + page.partition(end)[2]]
    )


def main() -> None:
    """Rewrite both tables, and say whether anything changed."""
    old = PAGE.read_text(encoding="utf-8")
    new = with_table(with_table(old, "errata", errata_table()), "index", index_table(old))
    PAGE.write_text(new, encoding="utf-8", newline="\n")
    print(f"{PAGE.name} {'was up to date' if new == old else 'is updated'}.")


if __name__ == "__main__":
    main()
