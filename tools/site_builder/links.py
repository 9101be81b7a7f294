"""Links that are written for a repository, made to work on a site.

A link to a page or a notebook goes to its HTML. A link to any other file or folder goes to a
page that shows it, under source/.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer
from sphinx.application import Sphinx
from sphinx.util import logging

from site_builder import ROOT

logger = logging.getLogger(__name__)
shown: set[str] = set()  # the files and folders that have been linked to


def source_page(path: str) -> str:
    """The address, from the site's top, of a file or folder of the repository."""
    shown.add(path)
    return f"{_name(path)}.html"


def _name(path: str) -> str:
    return "source/" + re.sub(r"(^|/)\.", r"\1dot-", path)  # hosts hide names that start with a dot


def add_anchors(app: Sphinx, tree: nodes.document) -> None:
    """Give each heading the anchor that GitHub gives it, unless the page has that already."""
    explicit = set(re.findall(r'<a id="([^"]+)"', " ".join(map(str, tree.findall(nodes.raw)))))
    for section in tree.findall(nodes.section):
        slug = section.get("slug", section["ids"][0])
        section["ids"] = [f"section-{slug}" if slug in explicit else slug]


def redirect(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Rewrite the relative links of one page."""
    for link in tree.findall(nodes.reference):
        url = urlsplit(link.get("refuri", ""))
        if url.scheme or not url.path or url.path.endswith(".html"):
            continue
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(url.path)))
        if target := app.env.path2doc(path if "." in path else f"{path}/README.md"):
            target = f"{target}.html" if target in app.env.found_docs else None
        if target is None and (path.startswith("..") or not (ROOT / path).exists()):
            logger.warning(f"{page} links to {path}, which is not in the repository.")
            continue
        address = "../" * page.count("/") + (target or source_page(path))
        link["refuri"] = address + (f"#{url.fragment}" if url.fragment else "")


def source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """A page for everything in `shown`. A folder's page links to its files, so they join it."""
    done: set[str] = set()
    while shown - done:
        path = min(shown - done)
        done.add(path)
        context: dict[str, Any] = {"title": path}
        if (ROOT / path).is_dir():
            files = [file for file in sorted((ROOT / path).glob("[!.]*")) if file.suffix == ".py"]
            context["files"] = {file.name: source_page(f"{path}/{file.name}") for file in files}
        else:
            text = (ROOT / path).read_text(encoding="utf-8", errors="replace")
            context["code"] = coloured(text, path.endswith(".py"), lines=True)
        yield _name(path), context, "source.html"


def coloured(code: str, python: bool = True, lines: bool = False) -> Markup:
    """Code as HTML. With `lines`, line 12 has the anchor #L12, as on GitHub."""
    lexer = (PythonLexer if python else TextLexer)(stripnl=False)
    formatter = HtmlFormatter(linespans="L" if lines else "")
    return Markup(highlight(code, lexer, formatter).replace('<span id="L-', '<span id="L'))
