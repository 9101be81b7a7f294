"""A web server for this computer alone. Browsers start no worker from a file:// page."""

from __future__ import annotations

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class Handler(SimpleHTTPRequestHandler):
    """Serves files, and prints nothing."""

    # Otherwise Python asks the system, and Windows may answer text/plain for a script.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal for the build's own messages."""


class Server(ThreadingHTTPServer):
    """A page asks for some thirty files at once, and the default queue holds five."""

    request_queue_size = 64


def serve(top: Path, port: int = 0) -> Server:
    """A server for a folder, which answers once `serve_forever` is called."""
    return Server(("127.0.0.1", port), partial(Handler, directory=str(top)))
