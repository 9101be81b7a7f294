"""Run Sphinx on a copy of the repository's pages and notebooks, as they are."""

from __future__ import annotations

import shutil
import sys
import textwrap
from pathlib import Path

import jinja2
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from site_builder import ROOT, SOURCES, links, rows, typeset

COPIED = ["derivations.md", "README.md", "CHANGELOG.md", "docs/*.md", "docs/figures/*"]
COPIED += ["notebooks/*.md", "notebooks/*.ipynb"]


def write(work: Path, libraries: Path) -> Path:
    """Write the pages under `work`, and return their folder."""
    source, site = work / "source", work / "site"
    for path in (path for pattern in COPIED for path in ROOT.glob(pattern)):
        copy = source / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    live_pages(source)
    with docutils_namespace():
        app = Sphinx(source, SOURCES, site, work / "trees", "html", status=None, warning=sys.stderr)
        app.build()
    typeset.typeset(site, libraries)
    (site / ".nojekyll").touch()  # or GitHub Pages may drop the folders that start with _
    return site


def live_pages(source: Path) -> None:
    """The two pages that run Python. They go through Sphinx too, so that search finds them."""
    loader = jinja2.FileSystemLoader(SOURCES / "pages")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {}  # keys keep their order: the first preset opens
    templates.globals.update(math=typeset.mark, **rows.context())
    for name, title in (("index", "Equation by equation"), ("playground", "Playground")):
        body = textwrap.indent(templates.get_template(f"{name}.html").render(), "   ")
        text = f"{title}\n{'=' * len(title)}\n\n.. raw:: html\n\n{body}\n"
        (source / f"{name}.rst").write_text(text, encoding="utf-8")


def navigation(app: Sphinx, page: str, template: str, context: dict, tree: object) -> None:
    """Give each page its part of the site: the notebooks by number, the manual as the README."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    names = sorted(app.env.found_docs - {"index", "playground", "derivations"})
    notebooks = [name for name in names if name.startswith("notebooks/")]
    manual = [name for name in names if name not in notebooks]
    notebooks.sort(key=lambda name: name != "notebooks/README")
    manual.sort(key=lambda name: (name != "README", readme.rfind(f"({name}.md)") % len(readme)))
    part = next((part for part in (notebooks, manual) if page in part), [page])
    context["part"] = {name: app.env.titles[name].astext() for name in part if name in names}
    context["part_top"] = part[0]


def setup(app: Sphinx) -> None:
    """Sphinx calls this, because docs/site/conf.py lists this module as an extension."""
    app.add_html_math_renderer("katex", (typeset.visit, None), (typeset.visit, None))
    app.connect("doctree-read", links.add_anchors, priority=100)
    app.connect("doctree-resolved", links.redirect)
    app.connect("html-page-context", navigation)
    app.connect("html-collect-pages", links.source_pages)
