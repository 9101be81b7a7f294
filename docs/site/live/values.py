"""Numbers, matrices and tables as HTML. An entry's `data-points` lists the points it belongs to."""

from __future__ import annotations

import functools
import html
import re

import numpy as np
from numpy.typing import ArrayLike

GREEK = dict(alpha="α", beta="β", gamma="γ", delta="δ", epsilon="ε", eta="η", xi="ξ", phi="φ")


def number(value: float, small: bool = False) -> str:
    """Three decimals at most. With `small`, a value that is not zero never reads as 0."""
    text = f"{float(value):.3f}".rstrip("0").rstrip(".")
    if text in ("0", "-0"):
        text = f"{value:.1g}" if small and value else "0"
    return text.replace("-", "−")


@functools.cache
def greek(text: str) -> str:
    """The package's plain-text mathematics, with real letters and signs."""
    text = re.sub(rf"\b({'|'.join(GREEK)})(?![a-z])", lambda found: GREEK[found[0]], text)
    return re.sub(r"(?<![\w)])-", "−", text.replace(">=", "≥").replace("<=", "≤"))


@functools.cache
def symbols(text: str) -> str:
    """Text such as "g1 - alpha" as HTML, with letters in italics and subscripts lowered."""
    text = html.escape(greek(text), quote=False)
    # A letter that stands alone is a symbol, unless it is the article or the s of "point's".
    letter = r"(?<![\w&])(?<![a-z]{2}')(?![aA] [A-Za-z]{2})([A-Za-zα-ω])(?:([123])|\[(i)\])?(?!\w)"
    text = re.sub(letter, r"<i>\1</i><sub>\2\3</sub>", text).replace("<sub></sub>", "")
    text = re.sub(r"(?<=[>)\]])'", "<sup>⊤</sup>", text)
    return re.sub(r"\^(−?\d)", r"<sup>\1</sup>", text).replace(")-(", ")–(")


def scalar(label: str, value: float) -> str:
    """One number, on a line of its own."""
    return f"<p>{symbols(label)} = <b>{number(value)}</b></p>"


def matrix(label: str, entries: ArrayLike, rows: int = 0, columns: int = 0) -> str:
    """A matrix or a column. Its first `rows` rows and `columns` columns each stand for a point."""
    array = np.asarray(entries, float)
    body = "".join(
        "<tr>"
        + "".join(
            _cell(value, [i] * (i < rows) + [j] * (j < columns)) for j, value in enumerate(row)
        )
        + "</tr>"
        for i, row in enumerate(array.reshape(len(array), -1))
    )
    return f'<div class="matrix"><span>{symbols(label)} =</span><table>{body}</table></div>'


def by_point(vectors: dict[str, ArrayLike]) -> str:
    """A table with a row for each vector, and a column for each point."""
    rows = [(symbols(label), np.asarray(vector, float)) for label, vector in vectors.items()]
    points = range(len(rows[0][1]))
    head = "".join(f'<th scope="col" data-points="{i}">{i + 1}</th>' for i in points)
    body = "".join(
        f'<tr><th scope="row">{label}</th>{"".join(_cell(vector[i], [i]) for i in points)}</tr>'
        for label, vector in rows
    )
    return f"<table><thead><tr><th>point</th>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(value: float, points: list[int]) -> str:
    owners = f' data-points="{" ".join(map(str, points))}"' if points else ""
    return f"<td{owners}>{number(value)}</td>"
