"""Getting a verified copy of a public file, from the user's folder or by download."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path


class DataError(RuntimeError):
    """A data file is missing or damaged. The message says how to supply it."""


def fetch(url: str, sha256: str, data_dir: str | os.PathLike[str] | None = None) -> bytes:
    """The file's bytes. A file that exists is only ever read, never replaced."""
    name = url.rpartition("/")[2]
    folder = data_dir or os.environ.get("TSVR_REF_DATA")
    path = Path(folder).expanduser() / name if folder else _download(url, sha256, name)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DataError(
            f"Cannot read {name} ({error.strerror}). Download {url} and save it as {path}."
        ) from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise DataError(
            f"{name} has the wrong checksum, and was left as it is. Move it away, then "
            f"download {url} and save it, unchanged, as {path}."
        )
    return content


def _download(url: str, sha256: str, name: str) -> Path:
    """The file's place in the cache, after downloading it if it is not there."""
    try:
        import pooch
    except ImportError:
        raise DataError(
            f"Downloading {name} needs the experiments extra: pip install '.[experiments]'. "
            f"Or save {url} in a folder, and name that with --data-dir or TSVR_REF_DATA."
        ) from None
    path = Path(pooch.os_cache("tsvr_ref")) / name
    if not path.exists():  # pooch would replace a file whose checksum differs
        try:
            pooch.Pooch(path.parent, "", {name: sha256}, {name: url}, retry_if_failed=2).fetch(name)
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if type(error) is ValueError else str(error)
            raise DataError(
                f"Could not download {name} ({cause}). Get it from {url} and save it as {path}, "
                "or in a folder that you name with --data-dir or TSVR_REF_DATA."
            ) from None
    return path
