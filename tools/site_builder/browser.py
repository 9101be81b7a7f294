"""A built site in a headless Chromium. It needs Playwright, and `chromium` on the PATH."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from site_builder import server

CHROMIUM = shutil.which("chromium")


@contextlib.contextmanager
def visit(site: Path) -> Iterator[tuple[Any, str]]:
    """A browser, and the site's address. That is a sub-path, as it may be on any host."""
    from playwright.sync_api import sync_playwright

    with server.serving(site.parent) as host, sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM), f"{host}{quote(site.name)}/"


def settle(page: Any) -> None:
    """Wait until Python has loaded and has answered the last request."""
    page.wait_for_selector("main[aria-busy=false]", timeout=180_000)
