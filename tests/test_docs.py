"""The pages and notebooks: their Python runs, their links land, and their formulas survive."""

import configparser
import os
import re
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from markdown_pages import (
    FENCE,
    NOTEBOOKS,
    PAGES,
    ROOT,
    broken_links,
    maths_faults,
    read,
    shell_faults,
)

from tsvr_ref.experiments import DataError


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda p: p.relative_to(ROOT).as_posix())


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


@each([page for page in PAGES if "```python" in read(page)])
def test_python_blocks_run(page, tmp_path, monkeypatch):
    run_blocks(page, tmp_path, monkeypatch)


@each(PAGES + NOTEBOOKS)
def test_links_land(page):
    assert broken_links(page) == []


@each(PAGES + NOTEBOOKS)
def test_formulas_survive_markdown(page):
    assert maths_faults(read(page)) == []


@each(PAGES + NOTEBOOKS)
def test_commands_can_be_pasted_into_any_shell(page):
    assert shell_faults(read(page)) == []


def test_the_readme_lists_every_page_of_the_manual():
    table = read(ROOT / "README.md").partition("## Documentation")[2]
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in table
    ] == []


def test_each_section_of_the_derivations_has_its_own_anchor():
    text = read(ROOT / "derivations.md")
    assert re.findall(r"(?<!</a>\n\n)^##+ .*", text, re.MULTILINE) == []
    names = re.findall(r'<a id="(.*?)">', text)
    assert len(names) == len(set(names))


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
    (tmp_path / "b.md").write_text('<a id="one"></a>\n\n# One\n# Two\n```\n<a id="code"></a>\n```')
    good = ["b.md", "b.md#one", "#here", "https://example.org"]
    bad = ["c.md", "b.md#two", "b.md#code", "#there", "#ε"]
    page = tmp_path / "a.md"
    links = " ".join(f"[`a`]({link})" for link in good + bad)
    page.write_text(f'<a id="here"><a id="ε">\n{links} `f[0](x)` <img src="d.png">', "utf-8")
    assert broken_links(page) == [*bad, "d.png"]


def test_sound_formulas_pass():
    text = "($x_1$) and `$HOME/$USER`\n\n$$\na & b \\cr\nc^\\ast\n$$\n\n$$y$$\n\n```sh\n$A\n```"
    assert maths_faults(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "$$\na \\\\ b\n$$",
        "$$\na\n- b\n$$",
        "text\n$$\na\n$$",
        r"$a \, b$",
        r"$\mathrm{a}_i$ and $b_{j}$",
        "$a^*$ and $b^*$",
        "$a<b>c$",
        "| a |\n|---|\n| $|x|$ |",
        r"$x \tag{1}$",
        r"$\operatorname{f}$",
        "$`x`$",
        "```math\nx\n```",
        "the $n$th",
        "5-$x$",
        "$ x $",
        "[$x$](a.md)",
        "costs $5",
    ],
)
def test_unsound_formulas_are_found(text):
    assert maths_faults(text)


def test_commands_that_some_shell_misreads_are_found():
    bad = ["ls  # files", "# files", "cd a && ls", "pip install '.[test]'"]
    block = "\n".join(['pip install ".[test]"', "open a.html#top", *bad])
    assert shell_faults(f"```sh\n{block}\n```\n```python\nx = 1  # one\n```") == bad
