"""Put a build in the user's folder, touching only files that an earlier build wrote."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from site_builder import BuildError

MANIFEST = ".tsvr-ref-site"  # lists the files of the build, one a line


def check(out: Path) -> None:
    """Refuse anything but a new folder, an empty one or an earlier build."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Give --out a folder.")
    if out.is_dir() and any(out.iterdir()) and not (out / MANIFEST).is_file():
        raise BuildError(
            f"{out} is not empty, and is not an earlier build of this site. Nothing was changed. "
            "Give --out a new or empty folder."
        )


def publish(site: Path, out: Path) -> None:
    """Replace the earlier build. Files that the user has added, such as a CNAME, stay."""
    check(out)
    manifest, new = out / MANIFEST, _files(site)
    listed = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    old = _files(out) & set(listed)
    if in_the_way := sorted(name for name in new - old if os.path.lexists(out / name)):
        raise BuildError(
            f"The site would replace {out / in_the_way[0]}, which it did not write. Nothing was "
            "changed. Move that file, or give --out another folder."
        )
    # Both builds are listed at first, so that a copy that is interrupted can be run again.
    out.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted(old | new)), encoding="utf-8")
    for name in old:
        (out / name).unlink()
    for name in new:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, out / name)
    manifest.write_text("\n".join(sorted(new)), encoding="utf-8")


def _files(top: Path) -> set[str]:
    return {path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file()}
