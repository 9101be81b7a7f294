"""The parts of tools/build_site.py.

runtime.py   fetches Pyodide, NumPy, KaTeX and the fonts, and packs our own Python
pages.py     runs Sphinx on the repository's Markdown and notebooks
links.py     points their links at the site, and shows the source files that they name
rows.py      gathers each equation's formula, meaning, code, errata and links
typeset.py   turns LaTeX into HTML with KaTeX
folder.py    moves the result into the user's folder
server.py    serves it on this computer
browser.py   opens it in Chromium, for the tests, the benchmark and the README's picture
"""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "docs" / "site"


class BuildError(Exception):
    """A failure whose message tells the user all that is needed."""


def run(program: str, *arguments: str, cwd: Path, stdin: str = "") -> str:
    """What another program prints."""
    path = shutil.which(program)
    if path is None:
        raise BuildError(f"Building the site needs Node.js, and `{program}` is not on the PATH.")
    done = subprocess.run(
        [path, *arguments], cwd=cwd, input=stdin, capture_output=True, encoding="utf-8",
        errors="replace",
    )  # fmt: skip
    if done.returncode:
        raise BuildError(f"`{Path(program).name} {' '.join(arguments)}` failed:\n{done.stderr}")
    return done.stdout
