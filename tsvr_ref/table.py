"""A small table of results that shows well in a terminal, in Jupyter and in a file."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# What Markdown would read as formatting, HTML, a formula or a link.
_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&$~]
    | (?<![^\W_])_ | _(?![^\W_])             # an underscore, unless it is inside a word
    | :(?=//) | (?<=www)\.                   # an address
    | ^[\#+-](?![\d.])                       # a heading, a bullet or a rule
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text under a header. The first `labels` columns align left, the rest right.

    The text stays text in every form, and `pandas.DataFrame(table)` holds the cells.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1

    def __iter__(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def __repr__(self) -> str:
        header, *rows = ("  ".join(cells) for cells in self._aligned())
        lines = [self.title, header, "-" * len(header), *rows, self.note]
        return "\n".join(line.rstrip() for line in lines if line)

    def markdown(self) -> str:
        """The table as GitHub's Markdown."""
        rule = ["---" if i < self.labels else "--:" for i in range(len(self.header))]
        header, *rows = (map(_escaped, cells) for cells in [self.header, *self.rows])
        body = "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
        parts = [f"**{_escaped(self.title)}**", body, _escaped(self.note)]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            sides = ["left"] * self.labels + ["right"] * len(cells)
            return "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=False)
            )

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self.rows)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'  # two dollar signs are no formula
            f"<p><b>{html.escape(self.title)}</b></p>"
            f"<table><thead><tr>{line('th', self.header)}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{html.escape(self.note)}</p></div>"
        )

    def _aligned(self) -> list[list[str]]:
        lines = [list(map(_one_line, cells)) for cells in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return [
            [
                cell.ljust(widths[i]) if i < self.labels else cell.rjust(widths[i])
                for i, cell in enumerate(cells)
            ]
            for cells in lines
        ]


class ShownAsTable:
    """A result that shows as its `table`."""

    table: Table

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def plus_minus(values: NDArray[np.float64]) -> str:
    """The mean, and the sample standard deviation to the same decimal place."""
    mean = float(np.mean(values))
    if np.isnan(mean) or len(values) == 1:
        return digits(mean)
    return f"{digits(mean)} ± {digits(float(np.std(values, ddof=1)), like=mean)}"


def digits(value: float, like: float | None = None) -> str:
    """A number to three digits below 1 and four above, or to the same place as `like`."""
    size = abs(value if like is None else like)
    if not 1e-3 <= size < 1e6:
        return "n/a" if np.isnan(value) else f"{value:.3g}"
    return f"{value:.{max(0, 2 + (size >= 1) - int(np.floor(np.log10(size))))}f}"


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", text)


def _escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", _one_line(text).strip())
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)  # a numbered list
