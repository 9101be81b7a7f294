"""A one-line progress bar for a terminal or Jupyter. Piped output and quick jobs get none."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

Progress = Callable[[int, int], object]  # called with the steps done, and their total

DELAY, INTERVAL = 2.0, 0.25  # seconds before the first drawing, and between drawings
_outermost = threading.Lock()  # held by the running job, so that its inner jobs draw nothing


@contextmanager
def progress_bar(label: str, progress: Progress | bool | None = None) -> Iterator[Progress]:
    """Give a job a function to call with (done, total), and erase the bar when it ends.

    `progress` is the user's choice: None or True for the bar, False for nothing, or a
    function to call in its place.
    """
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise ValueError(f"progress must be True, False or a function, not {progress!r}.")
    outermost = _outermost.acquire(blocking=False)
    screen = _screen() if outermost and progress in (None, True) else None
    share, finished = 0.0, threading.Event()

    def report(done: int, total: int) -> None:
        nonlocal share
        share = done / max(total, 1)

    def draw() -> None:
        start, line = time.monotonic(), ""
        while not finished.wait(INTERVAL if line else DELAY):
            line = f"{label} [{'#' * int(20 * share):20}] {share:4.0%}"
            line += f" {time.monotonic() - start:.0f} s"
            print(f"\r{line}", end="", file=screen, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=screen, flush=True)

    # A thread of its own keeps the bar's clock running through a long step.
    drawing = threading.Thread(target=draw, daemon=True)
    try:
        if screen:
            drawing.start()
        yield progress if callable(progress) else report
    finally:
        finished.set()
        if outermost:
            _outermost.release()
        if drawing.is_alive():
            drawing.join()


def _screen() -> TextIO | None:
    """Where a person is watching. Jupyter paints stderr red, so there it is stdout."""
    if "ipykernel" in type(sys.stdout).__module__:
        return sys.stdout
    return sys.stderr if sys.stderr and sys.stderr.isatty() else None
