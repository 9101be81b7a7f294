"""The course in a real browser, in the JupyterLab that the README's command starts."""

import os
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import time
from urllib.parse import urldefrag

import pytest
from markdown_pages import NOTEBOOKS, ROOT, formulas, links, read, readme_commands

CHROMIUM = shutil.which("chromium")
pytest.importorskip("jupyterlab", reason='needs JupyterLab: pip install ".[dev]"')
playwright = pytest.importorskip("playwright.sync_api", reason='pip install ".[dev]"')
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs a browser: install chromium"),
    pytest.mark.xdist_group("jupyterlab"),
]

COURSE = [ROOT / "notebooks/README.md", ROOT / "derivations.md", *NOTEBOOKS]
each_page = pytest.mark.parametrize("page", COURSE, ids=lambda page: page.name)

# True once the document in front is this one, and shows the anchor near the top of its
# window, or as near as the document's end allows.
LANDED = """([path, anchor]) => {
  const front = jupyterapp.shell.currentWidget;
  if (front?.context?.path !== path) return false;
  if (!anchor) return true;
  const view = front.node.querySelector(".jp-MarkdownViewer");
  const target = view?.querySelector(`[data-jupyter-id="${anchor}"]`);
  if (!target || view.textContent.includes("$$")) return false;
  const top = target.getBoundingClientRect().top - view.getBoundingClientRect().top;
  const end = view.scrollTop + view.clientHeight > view.scrollHeight - 2;
  return top > -30 && top < (end ? view.clientHeight : 60);
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Run the README's command on a copy of the project, with none of the user's settings."""
    home = tmp_path_factory.mktemp("jupyterlab")
    leave = shutil.ignore_patterns(".*", "__pycache__", "build", "node_modules")
    copy = shutil.copytree(ROOT, home / "project", ignore=leave)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    token = secrets.token_hex()
    env = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    env |= {"IPYTHONDIR": str(home / "ipython"), "JUPYTER_TOKEN": token}
    command = shlex.split(readme_commands("jupyter lab")[-1].removeprefix(".venv/bin/"))
    command += ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    server = subprocess.Popen([sys.executable, "-m", *command], cwd=copy, env=os.environ | env)
    try:
        while not list(home.glob("RUNTIME/jpserver-*.json")):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/?token={token}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="module")
def lab(address):
    """A browser's tab, which must open on the rendered list of notebooks."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(60_000)
        tab.goto(address)
        tab.locator(".jp-MarkdownViewer a", has_text="The down-bound").first.wait_for()
        yield tab
        browser.close()


def show(lab, page):
    """Open a file, as a double click in the file browser does, and find its Markdown."""
    path = page.relative_to(ROOT).as_posix()
    lab.evaluate(
        "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }", path
    )
    lab.wait_for_function(LANDED, arg=[path, ""])
    front = lab.evaluate("jupyterapp.shell.currentWidget.id")
    return lab.locator(f'[id="{front}"] .jp-RenderedMarkdown:not(.jp-OutputArea-output)')


def follow(lab, page, link):
    """Click a link of the page, and wait until it has landed."""
    path, anchor = urldefrag(link)
    target = (page.parent / path if path else page).resolve().relative_to(ROOT).as_posix()
    # JupyterLab rewrites the address of a file as /files/PATH?_xsrf=...#anchor.
    href = f'[href*="/files/{target}"]' if path else '[href^="#"]'
    href += f'[href$="#{anchor}"]' if anchor else ':not([href*="#"])'
    show(lab, page).locator(f"a{href}").first.dispatch_event("click")
    try:
        lab.wait_for_function(LANDED, arg=[target, anchor], timeout=30_000)
    except playwright.TimeoutError:
        pytest.fail(f"{link} does not land", pytrace=False)


@each_page
def test_every_formula_is_typeset(lab, page):
    text = show(lab, page)
    playwright.expect(text.first).to_be_attached(timeout=60_000)
    expected, typeset = len(formulas(read(page))), text.locator("mjx-container")
    if expected:
        typeset.nth(expected - 1).wait_for(state="attached")
    assert typeset.count() == expected
    # MathJax shows an error, or an unknown command in red, in place of what it cannot read.
    assert text.locator("mjx-merror, mjx-mtext[style*=red]").all_text_contents() == []


@each_page
def test_every_link_lands_on_its_section(lab, page):
    # A link into derivations.md typesets it all again, so an address that several
    # pages of one folder share is followed from only the first of them.
    before = [other for other in COURSE[: COURSE.index(page)] if other.parent == page.parent]
    followed = {link for other in before for link in links(other) if not link.startswith("#")}
    for link in sorted(set(links(page)) - followed):
        if not link.endswith(".png"):
            follow(lab, page, link)
