"""A web server for this computer alone. Browsers start no worker from a file:// page."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class Handler(SimpleHTTPRequestHandler):
    """Serves files, and prints nothing."""

    # Otherwise Python asks the system, and Windows may answer text/plain for a script.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def handle(self) -> None:
        """A reader who leaves a page in the middle of a download is no error."""
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal for the build's own messages."""


class Server(ThreadingHTTPServer):
    """A page asks for some thirty files at once, and the default queue holds five."""

    request_queue_size = 64


@contextlib.contextmanager
def serving(top: Path, port: int = 0) -> Iterator[str]:
    """Serve a folder for the length of a `with` block, which gets its address."""
    with Server(("127.0.0.1", port), partial(Handler, directory=str(top))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
