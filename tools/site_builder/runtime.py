"""What the browser runs: other people's libraries at pinned versions, and our own Python."""

from __future__ import annotations

import hashlib
import json
import shutil
import sys
import zipfile
from pathlib import Path

from site_builder import ROOT, SOURCES, run

PINS = [ROOT / "package.json", ROOT / "package-lock.json", SOURCES / "runtime.txt"]

# From node_modules to the site. Some hosts serve .mjs under a type that browsers will not run,
# so those files become .js.
COPIES = {
    "pyodide/pyodide*.mjs": "python",
    "pyodide/pyodide.asm.wasm": "python",
    "pyodide/pyodide-lock.json": "python",
    "pyodide/python_stdlib.zip": "python",
    "katex/LICENSE": "katex",
    "katex/dist/katex.min.css": "katex",
    "katex/dist/fonts/*.woff2": "katex/fonts",
    "@fontsource-variable/source-serif-4/LICENSE": "serif",
    "@fontsource-variable/source-serif-4/wght*.css": "serif",
    "@fontsource-variable/source-serif-4/files/*-wght-*.woff2": "serif/files",
    "@fontsource-variable/source-code-pro/LICENSE": "mono",
    "@fontsource-variable/source-code-pro/wght.css": "mono",
    "@fontsource-variable/source-code-pro/files/*-wght-normal.woff2": "mono/files",
}


def fetch() -> Path:
    """A folder with node_modules and NumPy's wheel. It is fetched once for each set of pins."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in PINS)).hexdigest()
    cache = ROOT / "build" / "site-cache" / digest[:12]
    if not (cache / "complete").exists():
        print("Fetching Pyodide, NumPy, KaTeX and the fonts, with npm and pip...", flush=True)
        cache.mkdir(parents=True, exist_ok=True)
        for path in PINS:
            shutil.copy(path, cache)
        run("npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", cwd=cache)
        lock = cache / "node_modules" / "pyodide" / "pyodide-lock.json"
        target = json.loads(lock.read_text(encoding="utf-8"))["info"]
        download = (
            "-m pip download --requirement runtime.txt --no-deps --only-binary=:all: "
            f"--python-version {target['python']} "
            f"--platform pyemscripten_{target['abi_version']}_wasm32"
        )
        run(sys.executable, *download.split(), cwd=cache)
        (cache / "complete").touch()
    return cache


def install(cache: Path, static: Path) -> None:
    """Copy the libraries into the site, and pack the package with the pages' own Python."""
    for pattern, name in COPIES.items():
        (static / name).mkdir(parents=True, exist_ok=True)
        for path in (cache / "node_modules").glob(pattern):
            shutil.copyfile(path, static / name / path.name.replace(".mjs", ".js"))
    shutil.copyfile(next(cache.glob("numpy-*.whl")), static / "python" / "numpy.zip")
    with zipfile.ZipFile(static / "python" / "tsvr_ref.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for package in (ROOT / "tsvr_ref", SOURCES / "live"):
            for path in sorted(package.rglob("*.py")):
                archive.write(path, path.relative_to(package.parent))
