"""Find what would go wrong in a Markdown page on GitHub, in JupyterLab or in a shell."""

import html
import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("notebooks/*.md"), *ROOT.glob("docs/*.md")])
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)

# What both GitHub and JupyterLab take for a formula: a paragraph between double dollars,
# or single dollars that stand clear of the words around them.
FORMULA = re.compile(
    r"(?:\A|(?<=\n\n)) *\$\$[^$]+\$\$(?=\n\n|\n?\Z)|(?<![^\s(])\$(?!\s)[^$\n]+(?<!\s)\$(?!\w)"
)


def read(page):
    """A page's Markdown. A notebook's is that of its Markdown cells."""
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
        return "\n\n".join("".join(cell["source"]) for cell in cells)
    return text


@cache
def prose(text):
    """The text without its code."""
    return re.sub(r"`[^`\n]*`", "``", FENCE.sub("", text))


def links(page):
    """The addresses of a page's links and images, other than those on the web."""
    pattern = r'(?:\]\(|(?:src|href)="|^\[[^\]^]+\]: +)([^)"\s]+)'
    found = re.findall(pattern, prose(read(page)), re.MULTILINE)
    return [link for link in found if not re.match(r"[a-z]+:", link)]


def broken_links(page):
    """The links that lead nowhere.

    GitHub and JupyterLab make different anchors from one heading, so a link to a section
    must name an explicit `<a id="...">`. JupyterLab finds it only if it is in ASCII.
    """
    broken = []
    for link in links(page):
        path, _, fragment = unquote(link).partition("#")
        target = page.parent / path if path else page
        found = target.exists()
        if found and fragment:
            found = fragment.isascii() and f'<a id="{fragment}">' in prose(read(target))
        if not found:
            broken.append(link)
    return broken


def formulas(text):
    """The page's formulas, each with its dollars."""
    return [formula.strip() for formula in FORMULA.findall(prose(text))]


def maths_faults(text):
    """The formulas that would not be typeset as they are written.

    GitHub applies Markdown first, and looks for formulas in what is left. So each one must
    come through GitHub's own parser unchanged, in one piece and in its turn.
    """
    cmarkgfm = pytest.importorskip("cmarkgfm", reason='pip install ".[test]"')
    rendered = html.unescape(cmarkgfm.github_flavored_markdown_to_html(text))
    faults, position = re.findall(r"^ *```math", text, re.MULTILINE), 0
    for formula in formulas(text):
        found = rendered.find(re.sub(r"\n +", "\n", formula), position)
        if found < 0 or re.search(r"\\tag|\\operatorname|`", formula):
            faults.append(formula)
        else:
            position = found + 1
    faults += re.findall(
        r"\[[^\[\]$\n]*\$[^$\n]*\$[^\[\]$\n]*\]\(", prose(text)
    )  # in a link's text
    return faults + re.findall(r".{0,20}\$.{0,20}", FORMULA.sub("", prose(text)))


def shell_faults(text):
    """The commands that some shell would misread when they are pasted into it.

    An interactive zsh takes a comment for arguments, Windows PowerShell 5.1 has no `&&`,
    and cmd.exe keeps single quotes.
    """
    shells = {"sh", "bash", "zsh", "shell", "console", "powershell", "bat"}
    lines = [line for m in FENCE.finditer(text) if m[1] in shells for line in m[2].splitlines()]
    return [line for line in lines if re.search(r"(^|\s)#|&&|(^|\s)'", line)]


def readme_commands(word, shell="sh"):
    """The lines of the README's first block for this shell that holds the word."""
    blocks = FENCE.findall(read(ROOT / "README.md"))
    return next(body for kind, body in blocks if kind == shell and word in body).splitlines()
