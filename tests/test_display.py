"""Tables keep their text as text, and the progress bar shows only to a person who waits."""

import html
import io
import re
import sys
import time

import numpy as np
import pytest

from tsvr_ref import progress
from tsvr_ref.progress import progress_bar
from tsvr_ref.table import Table, plus_minus

TEXTS = ["a|b", "<b>x</b>", "*a* _b_ __c__", "[a](b)", "$1 to $2", "`x`\\", "~~a~~ &lt;", "# a"]
TEXTS += ["- a", "1. a", "12) a", "---", "a\nb", "www.a.example https://a.example", "n_centers -1"]


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(text):
    table = Table(text, [text], [[text]], text)
    rendered = pytest.importorskip("cmarkgfm").github_flavored_markdown_to_html(table.markdown())
    for page in (rendered, table._repr_html_()):
        assert len(re.findall("<[a-z]", page.removeprefix("<div"))) == 10
        assert html.unescape(re.sub("<.*?>", " ", page)).split() == text.split() * 4


def test_cells():
    assert plus_minus(np.array([2000.0, 3000.0])) == "2500 ± 707"
    assert plus_minus(np.array([0.1, 0.3])) == "0.200 ± 0.141"
    assert plus_minus(np.array([1e-9, 3e-9])) == "2e-09 ± 1.41e-09"


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Jupyter(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("screen", "delay", "choice", "shown"),
    [
        (Terminal, 0, None, True),
        (Jupyter, 0, None, True),
        (io.StringIO, 0, None, False),
        (Terminal, 60, None, False),
        (Terminal, 0, False, False),
    ],
)
def test_the_bar(monkeypatch, screen, delay, choice, shown):
    stream = screen()
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "DELAY", delay)
    monkeypatch.setattr(progress, "INTERVAL", 0.001)
    with progress_bar("outer", choice) as report, progress_bar("inner") as inner:
        inner(1, 2)
        report(1, 4)
        for _ in range(1000 if shown else 5):  # the bar is drawn by another thread
            if "25%" not in stream.getvalue():
                time.sleep(0.01)
    text = stream.getvalue()
    assert bool(re.search(r"\router \[#{5} +\] +25% \d+ s\r +\r$", text)) == shown
    assert bool(text) == shown and "inner" not in text
