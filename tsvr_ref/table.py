"""A small table of results that shows well in a terminal, in Jupyter and in a file."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text under a header. The first `labels` columns align left, the rest right."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1

    def __repr__(self) -> str:
        header, *rows = ("  ".join(cells) for cells in self._aligned())
        lines = [self.title, header, "-" * len(header), *rows, self.note]
        return "\n".join(line.rstrip() for line in lines if line)

    def markdown(self) -> str:
        """The table as GitHub's Markdown."""
        rule = ["---" if i < self.labels else "--:" for i in range(len(self.header))]
        body = "\n".join(f"| {' | '.join(cells)} |" for cells in [self.header, rule, *self.rows])
        return "\n\n".join(filter(None, [f"**{self.title}**", body, self.note])) + "\n"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            sides = ["left"] * self.labels + ["right"] * len(cells)
            return "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=False)
            )

        body = "".join(f"<tr>{line('td', row)}</tr>" for row in self.rows)
        return (
            f"<p><b>{html.escape(self.title)}</b></p>"
            f"<table><thead><tr>{line('th', self.header)}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{html.escape(self.note)}</p>"
        )

    def _aligned(self) -> list[list[str]]:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return [
            [
                cell.ljust(widths[i]) if i < self.labels else cell.rjust(widths[i])
                for i, cell in enumerate(cells)
            ]
            for cells in lines
        ]
