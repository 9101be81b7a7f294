"""What the two live pages are made from. A row takes each of its parts from where it is kept."""

from __future__ import annotations

import json
import math
import re
import textwrap
from typing import Any

import equation_index
import live
from live import edits, equations, settings, values
from markupsafe import Markup

from site_builder import ROOT, BuildError, links
from tsvr_ref.errata import ERRATA
from tsvr_ref.explain import Place, places

# The paper gives its equations no names. Those with a kernel take the linear ones' titles.
TITLES = {
    "12": "The down-bound's problem",
    "13": "The up-bound's problem",
    "14": "The down-bound's Lagrangian",
    "15": "The derivative in the weights",
    "16": "The derivative in the intercept",
    "17": "The derivative in the slack",
    "18": "The constraints hold",
    "19": "Which points have a multiplier",
    "20": "Which points have slack",
    "21": "The two derivatives, stacked",
    "22": "The normal equations",
    "23": "The down-bound's weights",
    "24": "The down-bound's dual",
    "25": "The up-bound's Lagrangian",
    "26": "The up-bound's dual",
    "27": "The up-bound's weights",
    "28": "The prediction",
    "29": "The two bounds, with a kernel",
    "37": "The prediction, with a kernel",
}
TITLES |= {key: f"{TITLES[same]}, with a kernel" for key, same in equations.LINEAR_FORM.items()}


def context() -> dict[str, Any]:
    """The names that the templates in docs/site/pages use."""
    page = (ROOT / "derivations.md").read_text(encoding="utf-8")
    derived, tests = equation_index.derivations(page), equation_index.marked_tests()
    taught, rules = equation_index.notebooks(), settings.rules()
    rows = [
        _row(place, derived[place.key], tests, taught.get(place.key, []))
        for place in places()
        if place.key in TITLES
    ]
    if missing := set(TITLES) - {row["key"] for row in rows}:
        raise BuildError(f"The package has no tag for Eq. ({min(missing)}).")
    start = rules["defaults"] | next(iter(rules["presets"].values()))["state"]
    return {
        "rows": rows,
        "notation": page.split("\n$$\n")[1],  # the page's first display
        "rules": rules,
        "width": equations.WIDTH,
        "log10": math.log10,
        "source_page": links.source_page,
        "equations": {
            "start": equations.START,
            "largest": settings.LARGEST,
            "first": _first("equations", equations.START),
        },
        "playground": {
            "rules": rules,
            "sources": edits.sources(),
            "first": _first("playground", start),
        },
    }


def _first(page: str, state: settings.State) -> dict[str, Any]:
    """What a page shows before Python has loaded."""
    xs = [x for x, _ in state["points"]]
    margin = (max(xs) - min(xs)) / 10  # as in figure.js
    request = state | {"span": [min(xs) - margin, max(xs) + margin]}
    return json.loads(live.answer(page, json.dumps(request)))


def _row(
    place: Place, derivation: equation_index.Derivation, tests: dict, notebooks: list[str]
) -> dict[str, Any]:
    key, (meaning, statement) = place.key, _under_the_tag(place)
    addresses = {
        f"Derivation, §{derivation.section.partition('.')[0]}": f"derivations.html#eq-{key}",
        f"Code, {place.path.rpartition('/')[2]}": f"{links.source_page(place.path)}#L{place.line}",
        "Test": _test(key, derivation.test, tests),
    }
    for name in notebooks:
        addresses[f"Notebook {int(name[:2])}"] = f"notebooks/{name.removesuffix('.ipynb')}.html"
    if (same := equations.LINEAR_FORM.get(key, key)) in edits.EDITABLE:
        addresses["Edit it"] = f"playground.html#edit-{same}"
    return {
        "key": key,
        "title": TITLES[key],
        "latex": derivation.latex,
        "meaning": _prose(meaning),
        "code": links.coloured(statement),
        "errata": [
            {"printed": _prose(erratum.printed), "corrected": _prose(erratum.corrected)}
            for erratum in ERRATA.get(key, [])
        ],
        "links": addresses,
    }


def _under_the_tag(place: Place) -> tuple[str, str]:
    """The tag's comment without its formula, whose lines are indented, and the code after it."""
    lines = (ROOT / place.path).read_text(encoding="utf-8").splitlines()[place.line :]
    comment = next(i for i, line in enumerate(lines) if not line.lstrip().startswith("#"))
    prose = [found[1] for line in lines[:comment] if (found := re.match(r"\s*# (\S.*)", line))]
    statement = lines[comment : [*lines, ""].index("", comment)]
    return " ".join(prose), textwrap.dedent("\n".join(statement))


def _test(key: str, named: str | None, tests: dict[str, dict[str, set[str]]]) -> str:
    """The address of the test that the derivation names, or else of the first with this mark."""
    marked = [(path, name) for path in tests for name, keys in tests[path].items() if key in keys]
    path, name = min(marked, key=lambda test: test[1] != named)
    text = (ROOT / path).read_text(encoding="utf-8")
    line = text[: text.index(f"def {name}(")].count("\n") + 1
    return f"{links.source_page(path)}#L{line}"


def _prose(text: str) -> Markup:
    """A comment or an erratum as HTML. Its backticks hold plain-text formulas, or names of code."""
    parts = re.split(r"`([a-z_.]{6,})`", text)
    parts[::2] = [values.symbols(part.replace("`", "")) for part in parts[::2]]
    parts[1::2] = [f"<code>{part}</code>" for part in parts[1::2]]
    return Markup("".join(parts))
