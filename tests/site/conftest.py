"""The web edition is built once, by its own command, and opened in a real browser."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tools"), str(ROOT / "docs" / "site")]

from site_builder import browser  # noqa: E402


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb", reason='needs the site extra: pip install ".[dev]"')
    if not shutil.which("npm"):
        pytest.skip("needs Node.js, with npm")
    out = tmp_path_factory.mktemp("host") / "a course"
    command = [sys.executable, ROOT / "tools" / "build_site.py", "--out", out]
    done = subprocess.run(command, cwd=out.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture(scope="module")
def tabs(request):
    """Opens pages. It lasts for one file, because Playwright's event loop bars any other."""
    pytest.importorskip("playwright", reason='needs Playwright: pip install ".[dev]"')
    if not browser.CHROMIUM:
        pytest.skip("needs a browser: install chromium")
    with browser.visit(request.getfixturevalue("site")) as (chromium, address):
        yield Tabs(chromium, address)


@pytest.fixture(autouse=True)
def clean_console(request):
    """Every test with a browser also checks that it logged nothing, and asked no other host."""
    tabs = request.getfixturevalue("tabs") if "tabs" in request.fixturenames else None
    yield
    if tabs:
        complaints, tabs.complaints[:] = list(tabs.complaints), []
        assert complaints == []


class Tabs:
    def __init__(self, chromium, address):
        self.chromium, self.address, self.complaints = chromium, address, []

    def new(self, phone=False, python=True, **options):
        size = {"width": 360, "height": 740} if phone else {"width": 1366, "height": 800}
        context = self.chromium.new_context(
            base_url=self.address, viewport=size, is_mobile=phone, **options
        )
        context.set_default_timeout(120_000)
        context.on("console", lambda message: self.complaints.append(message.text))
        context.on("weberror", lambda failure: self.complaints.append(failure.error.stack))
        context.on("response", self._check)
        context.on("request", self._check)
        if not python:  # a worker that never answers
            context.route(
                "**/worker.js", lambda route: route.fulfill(content_type="text/javascript")
            )
        return context.new_page()

    def _check(self, traffic):
        if not traffic.url.startswith(self.address) or getattr(traffic, "status", 0) >= 400:
            self.complaints.append(traffic.url)
