"""Saving a command's results without ever replacing a file of the user's.

Each folder that we write to has a hidden list of the checksums of what we wrote. A
file may be replaced only if it is on that list, and has not been edited since.
"""

from __future__ import annotations

import csv
import hashlib
import io
import itertools
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsvr_ref.table import Table

CHECKSUMS = ".tsvr-ref.sha256"


def may_write(path: Path) -> bool:
    """Whether nothing is at this path, or only our own earlier output."""
    if not path.exists():
        return True
    listed = path.with_name(CHECKSUMS)
    return (
        path.is_file()
        and listed.exists()
        and _entry(path, path.read_bytes()) in listed.read_bytes()
    )


def save(path: Path, content: bytes) -> None:
    """Write a file. If the user has one of that name, write table1-2.csv for table1.csv."""
    numbered = (path.with_stem(f"{path.stem}-{n}") for n in itertools.count(2))
    target = next(filter(may_write, itertools.chain([path], numbered)))
    with target.with_name(CHECKSUMS).open("ab") as listed:
        listed.write(_entry(target, content))
    target.write_bytes(content)
    if target != path:
        print(f"Kept {path}, which may be your own work. Ours is {target}.", file=sys.stderr)


def save_csv(path: Path, rows: Sequence[Sequence[object]]) -> None:
    """Excel on Windows misreads a ± unless the file starts with a byte-order mark."""
    csv.writer(text := io.StringIO()).writerows(rows)
    save(path, text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig"))


def save_table(stem: Path, table: Table) -> Table:
    """Write a table as Markdown and as CSV, and hand it back."""
    save(stem.with_suffix(".md"), table.markdown().encode())
    save_csv(stem.with_suffix(".csv"), [table.header, *table.rows])
    return table


def save_figure(path: Path, figure: Any) -> None:
    """Write a Matplotlib figure in the format that the path's suffix names."""
    figure.savefig(image := io.BytesIO(), format=path.suffix[1:])
    save(path, image.getvalue())


def _entry(path: Path, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {path.name}\n".encode(errors="replace")
