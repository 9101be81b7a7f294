"""The command serves the site, and touches no file that it did not write. No extra is needed."""

import subprocess
import sys
import webbrowser
from http.client import HTTPConnection
from urllib.parse import urlsplit

import build_site
import pytest
from site_builder import ROOT, BuildError, folder


def tree(top, files=None):
    """Write these files, and return all that the folder then holds."""
    for name, text in (files or {}).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    found = (path for path in top.rglob("*") if path.is_file() and path.name != folder.MANIFEST)
    return {path.relative_to(top).as_posix(): path.read_text() for path in found}


@pytest.mark.parametrize(
    ("out", "cause"), [(".", "not an earlier build"), ("index.html", "a file")]
)
def test_the_command_refuses_what_is_the_user_s(tmp_path, out, cause):
    mine = tree(tmp_path, {"index.html": "my home page"})
    command = [sys.executable, ROOT / "tools" / "build_site.py", "--out", out]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert tree(tmp_path) == mine


def test_a_new_build_replaces_the_old_one_and_keeps_what_the_user_added(tmp_path):
    old, new, out = tmp_path / "old", tmp_path / "new", tmp_path / "out"
    tree(old, {"index.html": "old", "docs/gone.html": "old"})
    built = tree(new, {"index.html": "new", "docs/added.html": "new"})
    folder.publish(old, out)
    mine = {"CNAME": "mine", "docs/notes.txt": "mine"}
    tree(out, mine)
    folder.publish(new, out)
    assert tree(out) == built | mine


def test_a_new_page_does_not_replace_a_file_that_the_user_added(tmp_path):
    site, out = tmp_path / "site", tmp_path / "out"
    tree(site, {"index.html": "old"})
    folder.publish(site, out)
    before = tree(out, {"notes.html": "mine"})
    tree(site, {"index.html": "new", "notes.html": "new"})
    with pytest.raises(BuildError, match=r"notes\.html"):
        folder.publish(site, out)
    assert tree(out) == before


def test_the_site_is_being_served_by_the_time_the_browser_opens(tmp_path, monkeypatch):
    pages = []

    def read_and_press_ctrl_c(address):
        connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
        connection.request("GET", "/")
        pages.append(connection.getresponse().read())
        raise KeyboardInterrupt

    tree(tmp_path, {"index.html": "the front door"})
    monkeypatch.setattr(webbrowser, "open", read_and_press_ctrl_c)
    build_site.show(tmp_path, port=0)
    assert pages == [b"the front door"]
