"""Typeset every formula at build time, so that a page reads with no script at all."""

from __future__ import annotations

import html
import json
import re
from pathlib import Path

from docutils import nodes
from markupsafe import Markup
from sphinx.writers.html5 import HTML5Translator

from site_builder import run

MARK = re.compile(r'<(span|div) class="math" data-latex="([^"]*)"></\1>')


def mark(latex: str, display: bool = False) -> Markup:
    """An empty element that `typeset` will fill."""
    return Markup('<{0} class="math" data-latex="{1}"></{0}>').format(
        "div" if display else "span", latex
    )


def visit(translator: HTML5Translator, node: nodes.Element) -> None:
    """How Sphinx writes a formula."""
    translator.body.append(mark(node.astext(), isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def typeset(site: Path, libraries: Path) -> None:
    """Fill the marks of all pages, with one run of KaTeX. A formula that it refuses is an error."""
    pages = {path: path.read_text(encoding="utf-8") for path in site.rglob("*.html")}
    marks = sorted({found for page in pages.values() for found in MARK.findall(page)})
    jobs = [[html.unescape(latex), tag == "div"] for tag, latex in marks]
    script = str(Path(__file__).with_suffix(".js"))
    results = json.loads(run("node", script, cwd=libraries, stdin=json.dumps(jobs)))
    filled = {
        (tag, latex): f'<{tag} class="math">{result}</{tag}>'
        for (tag, latex), result in zip(marks, results, strict=True)
    }
    for path, page in pages.items():
        path.write_text(MARK.sub(lambda found: filled[found[1], found[2]], page), encoding="utf-8")
