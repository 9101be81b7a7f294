"""What the notebooks import: `confirm` for a claim in the text, `check` for an exercise."""

from __future__ import annotations

import runpy
import sys
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def confirm(claim: str, left: ArrayLike, right: ArrayLike, tol: float = 1e-8) -> None:
    """Print that two sides of a claim agree, or raise AssertionError if they do not.

    They agree if no entry differs by more than `tol`. The right side may be one number.
    """
    difference = _difference(left, right if np.ndim(right) else np.full(np.shape(left), right))
    if not difference <= tol:
        raise AssertionError(f"Not true: {claim}. The sides differ by {difference:.1e}.")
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


class Check:
    """Judge an exercise, and answer with a hint in place of an exception.

        with Check("Exercise 1", hint="Start from the residual.") as check:
            check.close(answer(), expected, "Is every term there?", [(-expected, "A sign?")])

    The block stops at the first failure and prints one line: "passed", "not yet" with
    that failure's hint, or "not started" with `hint` if a stub raised NotImplementedError.
    Any other exception is left alone, since its traceback is the best hint.
    """

    def __init__(self, name: str, hint: str) -> None:
        self.name, self.hint, self.tests = name, hint, 0

    def true(self, condition: Any, hint: str) -> None:
        """Require a condition."""
        self.tests += 1
        if not condition:
            raise _NotYetError(hint)

    def close(
        self,
        answer: Any,
        expected: ArrayLike,
        hint: str,
        mistakes: Iterable[tuple[ArrayLike, str]] = (),
        tol: float = 1e-8,
    ) -> None:
        """Require an answer within `tol`. `mistakes` pairs likely wrong answers with hints."""
        self.true(answer is not None, "Your function returned None. Is a `return` missing?")
        try:
            values = np.asarray(answer, float)
        except (TypeError, ValueError):
            raise _NotYetError(f"Expected a number or an array, not {answer!r}.") from None
        shape = np.shape(expected)
        self.true(values.shape == shape, f"Expected shape {shape}, not {values.shape}. {hint}")
        likely = (advice for wrong, advice in mistakes if _difference(values, wrong) <= tol)
        self.true(_difference(values, expected) <= tol, next(likely, hint))

    def __enter__(self) -> Check:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if isinstance(error, NotImplementedError):
            print(f"{self.name}: not started. Hint: {self.hint}")
        elif isinstance(error, _NotYetError):
            print(f"{self.name}: not yet. {error}")
        elif error is not None:
            return False
        elif not self.tests:
            raise RuntimeError(f"The check of {self.name} tested nothing.")
        else:
            print(f"{self.name}: passed.")
        return True


class _NotYetError(Exception):
    """Ends a `Check` block with a hint."""


def _difference(left: ArrayLike, right: ArrayLike) -> float:
    """The largest difference between entries; infinite if the shapes differ."""
    if np.shape(left) != np.shape(right):
        return np.inf
    return float(np.abs(np.asarray(left, float) - np.asarray(right, float)).max())
