"""What the notebooks import: `confirm` for a claim in the text, `check` for an exercise."""

from __future__ import annotations

import runpy
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def confirm(claim: str, left: ArrayLike, right: ArrayLike, tol: float = 1e-8) -> None:
    """Print that two sides of a claim agree, or raise AssertionError if they do not.

    They agree if no entry differs by more than `tol`. The right side may be one number.
    """
    comparable = np.shape(right) in (np.shape(left), ())
    difference = np.abs(np.subtract(left, right, dtype=float)).max() if comparable else np.inf
    if not difference <= tol:
        raise AssertionError(
            f"Not true: {claim}. The sides differ by {difference:.1e}. "
            "If you have changed the notebook's data, run its cells again from the top."
        )
    print(f"confirmed: {claim}  (largest difference {difference:.0e})")


def check(exercise: str) -> Any:
    """Judge the calling notebook's answer to an exercise, such as "2.3", and print the verdict.

    The result is true if the answer passed. The checks are in the folder `checks`,
    beside the notebooks, and notebooks/README.md says how they work.
    """
    clone = Path(__file__).resolve().parent.parent
    for folder in (Path.cwd(), Path.cwd() / "notebooks", clone / "notebooks"):
        if (judge := folder / "checks" / "judge.py").exists():
            verdict = runpy.run_path(str(judge))["judge"](exercise, sys._getframe(1).f_globals)
            print(verdict)
            return verdict
    print(f"Exercise {exercise}: not checked. Keep this notebook beside its folder `checks`.")
    return None


class NotYetError(Exception):
    """Raised by an exercise's check, with a hint as its message."""


def require(condition: Any, hint: str) -> None:
    """Within an exercise's check: fail the answer with this hint unless the condition holds."""
    if not condition:
        raise NotYetError(hint)
