"""The Markdown pages: their Python runs, their links resolve, and their maths suits GitHub."""

import configparser
import os
import re
import runpy
import textwrap
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import matplotlib.pyplot as plt
import pytest

from tsvr_ref.experiments import DataError

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("*/README.md"), *ROOT.glob("docs/**/*.md")])
PAGES = [page for page in dict.fromkeys(PAGES) if not page.parent.name.startswith(".")]
FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
anchor = runpy.run_path(str(ROOT / "tools" / "equation_index.py"))["anchor"]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda p: p.relative_to(ROOT).as_posix())


def read(page):
    return page.read_text(encoding="utf-8")


def optional_modules():
    """What the extras in setup.cfg install. Any other missing module is a mistake."""
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg", encoding="utf-8")
    lines = "\n".join(config["options.extras_require"].values())
    return {*re.findall(r"^\w+", lines, re.MULTILINE), "sklearn", "distributed", "IPython"}


def run_blocks(page, folder, monkeypatch):
    """Run a page's Python blocks in order, in one namespace, and offline."""
    data = os.environ.get("TSVR_REF_DATA")
    # Naming a folder, even an empty one, keeps `load` from downloading.
    monkeypatch.setenv("TSVR_REF_DATA", str(Path(data or folder).expanduser().resolve()))
    monkeypatch.chdir(folder)
    text, namespace = read(page), {"__name__": "__main__"}
    try:
        for block in FENCE.finditer(text):
            if block[1] == "python":
                above = "\n" * text.count("\n", 0, block.start(2))  # for the page's line numbers
                exec(compile(above + textwrap.dedent(block[2]), str(page), "exec"), namespace)
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in optional_modules():
            raise
        pytest.skip(f"{page.name} needs {error.name}: pip install '.[test]'")
    except DataError:
        if data:
            raise
        pytest.skip(f"{page.name} needs the real data: set TSVR_REF_DATA to its folder")
    finally:
        plt.close("all")


def anchors(page):
    """The fragments that a link into this page may use."""
    text = FENCE.sub("", read(page))
    headings = Counter(map(anchor, re.findall(r"^#+ (.*)", text, re.MULTILINE)))
    repeats = {f"{name}-{i}" for name, count in headings.items() for i in range(1, count)}
    return {*headings, *repeats, *re.findall(r'<a (?:id|name)="([^"]+)"', text)}


def broken_links(page):
    """The relative links, images and anchors of a page that lead nowhere."""
    text = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
    links = re.findall(r'(?:\]\(|(?:src|href)="|^\[[^\]^]+\]: +)([^)"\s]+)', text, re.MULTILINE)
    broken = []
    for link in links:
        if not re.match(r"[a-z]+:", link):
            path, _, fragment = unquote(link).partition("#")
            target = page.parent / path if path else page
            found = target.exists()
            if found and fragment and target.suffix == ".md":
                found = fragment in anchors(target)
            broken += [] if found else [link]
    return broken


def maths_traps(text):
    """What GitHub would refuse, or read as Markdown, in a page's formulas."""
    formulas = [block[2] for block in FENCE.finditer(text) if block[1] == "math"]
    prose = FENCE.sub("", text)
    formulas += re.findall(r"\$`([^`]+)`\$", prose)
    traps = [trap for f in formulas for trap in re.findall(r"\\tag|\\operatorname|\*", f)]
    for row in re.findall(r"^\|.*", prose, re.MULTILINE):
        traps += [formula for formula in re.findall(r"\$`([^`]+)`\$", row) if "|" in formula]
    return traps + re.findall(r"\$[^$\n]*\$", re.sub(r"\$`[^`]+`\$|`[^`\n]*`", "", prose))


@each([page for page in PAGES if "```python" in read(page)])
def test_python_blocks_run(page, tmp_path, monkeypatch):
    run_blocks(page, tmp_path, monkeypatch)


@each(PAGES)
def test_links_resolve(page):
    assert broken_links(page) == []


@each(PAGES)
def test_maths_suits_github(page):
    assert maths_traps(read(page)) == []


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("assert x == 2", AssertionError),
        ("import tsvr_ref.no_such_module", ModuleNotFoundError),
        ("raise ModuleNotFoundError(name='sklearn.svm')", pytest.skip.Exception),
        ("from tsvr_ref.experiments import load; load('diabetes')", pytest.skip.Exception),
    ],
)
def test_a_block_fails_or_skips_as_it_should(code, outcome, tmp_path, monkeypatch):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    page = tmp_path / "page.md"
    page.write_text(f"```python\nx = 1\n```\n```sh\nls\n```\n- a\n  ```python\n  {code}\n  ```\n")
    with pytest.raises(BaseException) as raised:  # a wrong skip must fail this test, not skip it
        run_blocks(page, tmp_path, monkeypatch)
    assert raised.type is outcome


def test_broken_links_are_found(tmp_path):
    (tmp_path / "b.md").write_text("# 1. Why `ε`?\n## Again\n## Again\n```\n# Code\n```\n", "utf-8")
    good = ["b.md", "b.md#1-why-ε", "b.md#again-1", "#here", "https://example.org"]
    bad = ["c.md", "b.md#code", "b.md#again-2", "#there"]
    page = tmp_path / "a.md"
    links = " ".join(f"[`a`]({link})" for link in good + bad)
    page.write_text(f'# Here\n{links} `f[0](x)` <img src="d.png">', "utf-8")
    assert broken_links(page) == [*bad, "d.png"]


def test_maths_traps_are_found():
    assert maths_traps("$`|x|`$ and `$HOME/$USER`\n```math\nx^\\ast\n```") == []
    assert maths_traps("$x_1$\n| $`|x|`$ |\n```math\nx \\tag{1}\n```") == ["\\tag", "|x|", "$x_1$"]
