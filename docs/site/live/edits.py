"""The code that a reader may edit: the statements that a fit runs."""

from __future__ import annotations

import contextlib
import inspect
import re
import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple

from tsvr_ref.equations import down_bound, matrices, up_bound

FILE = "<your edit>"


class Editable(NamedTuple):
    """A function or class of the package, and an edit that is worth trying."""

    label: str
    module: ModuleType
    name: str
    idea: str


EDITABLE = {
    "23": Editable(
        "(23), (35): the down-bound's weights",
        down_bound,
        "weights",
        "Try g1 + alpha for g1 - alpha.",
    ),
    "24": Editable(
        "(24), (33): the down-bound's dual", down_bound, "dual", "Try at_most=c1 / 2, or 2 * c1."
    ),
    "26": Editable(
        "(26), (34): the up-bound's dual", up_bound, "dual", "Try dropping - u1 @ M @ N_inv_Gt."
    ),
    "27": Editable(
        "(27), (36): the up-bound's weights", up_bound, "weights", "Try dropping + N_inv_M @ u1."
    ),
    "matrices": Editable(
        "The matrices G, M, N and H",
        matrices,
        "Matrices",
        "Try a penalty on b: [5.0] for [0.0] in M. At a tiny ridge, these plain matrices can "
        "lose enough digits to fail with no edit.",
    ),
}


def sources() -> dict[str, dict[str, str]]:
    """What the editor offers."""
    return {
        key: {"label": label, "idea": idea, "code": _statements(getattr(module, name))}
        for key, (label, module, name, idea) in EDITABLE.items()
    }


def _statements(code: Any) -> str:
    """The source without its docstrings and comments, which the front page has already shown."""
    source = re.sub(r'(?ms)^ *""".*?"""\n+', "", inspect.getsource(code))
    return re.sub(r"(?m)^ *#.*\n", "", source)


def compiled(edit: dict[str, str]) -> tuple[ModuleType, str, Any]:
    """Run the reader's code among its module's names. Returns the arguments of `replaced`."""
    _, module, name, _ = EDITABLE[edit["name"]]
    names = {key: value for key, value in vars(module).items() if key != name}
    exec(compile(edit["code"], FILE, "exec"), names)
    if name not in names:
        raise NameError(f"the code must define {name}")
    return module, name, names[name]


@contextlib.contextmanager
def replaced(module: ModuleType, name: str, value: Any) -> Iterator[None]:
    """Put something else under a name of the package, for the length of a `with` block."""
    original = getattr(module, name)
    setattr(module, name, value)
    try:
        yield
    finally:
        setattr(module, name, original)


def described(error: BaseException) -> str:
    """An error, with its line if that is in the reader's code."""
    if isinstance(error, SyntaxError):
        return f"Line {error.lineno}: SyntaxError: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"Line {frame.lineno}: " for frame in frames if frame.filename == FILE]
    return f"{lines[-1] if lines else ''}{type(error).__name__}: {error}"[:600]
