"""Build the web edition, a static site. docs/web.md describes it.

python tools/build_site.py --out DIR     build it in DIR
python tools/build_site.py --open        build it in build/site, serve it and open it
"""

from __future__ import annotations

import argparse
import contextlib
import importlib.util
import sys
import tempfile
import time
import webbrowser
from pathlib import Path

from site_builder import ROOT, SOURCES, BuildError, folder, runtime, server

# The site describes this checkout, whatever version of the package is installed.
sys.path[:0] = [str(ROOT), str(SOURCES)]


def build(out: Path) -> None:
    """Build in a temporary folder, so that a failure leaves an earlier build as it was."""
    folder.check(out)
    if importlib.util.find_spec("myst_nb") is None:
        raise BuildError('The web edition needs the site extra: pip install ".[site]"')
    from site_builder import pages

    libraries = runtime.fetch()
    with tempfile.TemporaryDirectory() as work:
        print("Writing the pages...", flush=True)
        site = pages.write(Path(work), libraries)
        runtime.install(libraries, site / "_static")
        folder.publish(site, out)
    print(f"The site is in {out}.", flush=True)


def show(out: Path, port: int) -> None:
    """Serve the site to this computer alone, and open it in the default browser."""
    with server.serving(out, port) as address, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving it at {address} until you press Ctrl+C.", flush=True)
        webbrowser.open(address)
        while True:
            time.sleep(60)


def main() -> None:
    """Read the command line, and turn an expected failure into one message."""
    parser = argparse.ArgumentParser(description="Build the web edition, a static site.")
    parser.add_argument(
        "--out",
        type=Path,
        default=ROOT / "build" / "site",
        metavar="DIR",
        help="a new or empty folder, or an earlier build (default: build/site)",
    )
    parser.add_argument("--open", action="store_true", help="then serve it, and open a browser")
    parser.add_argument("--port", type=int, default=0, help="for --open (default: any free port)")
    options = parser.parse_args()
    if not 0 <= options.port < 2**16:
        parser.error("--port must be between 0 and 65535.")
    try:
        build(options.out)
        if options.open:
            show(options.out, options.port)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
