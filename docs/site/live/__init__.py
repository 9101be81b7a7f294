"""The Python behind the two live pages. It runs in the browser, and once when the site is built.

It holds no equation of its own: it calls tsvr_ref, and arranges the answers for the reader.

settings.py     the presets, the sliders' ranges, and the limits of an address
playground.py   one frame of the playground
detours.py      the fits that go wrong on purpose: the misprint, an edit, a solver's iterate
edits.py        which code a reader may edit, and how it is run
picture.py      what the figure draws, and a sentence on each point
equations.py    the values beside each equation
values.py       those values as HTML
"""

from __future__ import annotations

import json

from live import equations, playground
from tsvr_ref.estimators import PrecisionError
from tsvr_ref.qp import ConvergenceError

PAGES = {"equations": equations.frame, "playground": playground.frame}


def answer(page: str, request: str) -> str:
    """The JSON that a page shows, for its state in JSON."""
    try:
        result = PAGES[page](json.loads(request))
    except (PrecisionError, ConvergenceError, ValueError) as error:
        result = {"error": f"No fit. {error}"}
    return json.dumps(result)
