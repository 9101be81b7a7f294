"""Read a user's CSV file as a frame of numbers, or say what stands in the way.

pandas splits the text into cells. This module decides which cells are the data, and
never guesses between two readings. Rows are numbered from 1, as in a spreadsheet.
"""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from tsvr_ref.cli.csv_totals import STATISTIC, TOTAL, labelled_totals, without_sums

# A number, by its decimal mark. The other mark, a space or an apostrophe may group thousands.
GROUPING = " \xa0\u202f'’"
NUMBER = {
    mark: rf"[-+−]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{GROUPING}][0-9]{{3}})+)"
    rf"(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE](?:[-−][0-9]+|\+?0*[0-9]{{1,2}}))?"
    for mark, other in [(".", ","), (",", ".")]
}
ANY_NUMBER = "|".join(f"(?:{form})" for form in NUMBER.values())
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."]
STRAY_QUOTE = 'Remove any stray ", such as a ditto mark, and any line break inside a cell.'
ROW_LABEL = r"(?i)|unnamed: 0.*|index|row|no\.?|#|(?:.*[ _])?id"  # the names of index columns


def read_numbers(
    path: Path,
    drop: Sequence[str] = (),
    keep: Sequence[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """The file's columns of numbers by name, and a note of everything that was left out."""
    cells, separator = _cells(path, encoding)
    every_row = cells.index
    cells, header_row = _under_header(cells, header)
    for name in [*drop, *keep]:
        if name not in cells:
            raise ValueError(f"There is no column {name!r}. The columns are {list(cells)}.")

    words = ~_matches(cells, r"[^A-Za-z0-9]*[0-9](?s:.*)").any(axis=1)  # units, or a footnote
    _refuse_second_header(cells, words)
    cells = cells[~words]
    once = ~cells.apply(lambda column: column.duplicated(keep=False))
    named = _matches(cells, TOTAL) | _matches(cells, STATISTIC) & once
    labels = cells[named.any(axis=1)].where(named).stack().dropna().groupby(level=0).first()
    data = cells.drop(index=labels.index, columns=list(drop))
    if data.empty:
        raise ValueError(f"{path} has no rows of numbers left to read.")
    data, notes = _without_index(data, keep)
    cells = cells[data.columns]
    if len(labels):  # Unlike data, a row of totals may have gaps, or its label among the numbers.
        gaps = ~_matches(cells, ANY_NUMBER)
        gaps.loc[data.index] = False
        frame = _numbers(cells.mask(gaps, "0"), decimal, separator).mask(gaps)
        cells = cells.drop(index=labelled_totals(frame, cells, labels))
    frame = without_sums(_numbers(cells, decimal, separator))
    for name in frame.columns.difference(list(keep)):
        counts = frame[name].min() in (0, 1) and set(np.diff(np.sort(frame[name]))) == {1}
        if re.fullmatch(ROW_LABEL, name) or (counts and frame.shape[1] > 2):
            raise ValueError(
                f'Column {name!r} may only number the rows. If so, pass --drop "{name}". If it is '
                f'a measurement, such as the day, pass --keep "{name}".'
            )

    if rows := every_row.difference([*frame.index, header_row]).tolist():
        listed = ", ".join(map(str, rows[:10])) + f" and {len(rows) - 10} more" * (len(rows) > 10)
        notes.append(f"Left out as a title, a note or totals: row{'s' * (len(rows) > 1)} {listed}.")
    for row, label in labels[labels.index.isin(frame.index)].head(10).items():
        notes.append(f"Read as data, since its numbers are no totals: row {row}, {label!r}.")
    return frame, notes


def _cells(path: Path, encoding: str | None) -> tuple[pd.DataFrame, str]:
    """Every cell as text, without the blank rows and columns, and the separator."""
    try:
        text = path.read_text(encoding or "utf-8").lstrip("\ufeff")
    except UnicodeError:
        text = "\0"
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}.") from None
    if "\0" in text:
        raise ValueError(
            f'{path} is not {encoding or "UTF-8"} text. Save it as "CSV UTF-8", or name its '
            "encoding, as in --encoding cp1252 or --encoding utf-16."
        )
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).split("\n") if line.strip()]
    # The comma comes after the others, since it may be a part of the numbers.
    separator = next((s for s in "\t;|," if sum(s in x for x in lines) > len(lines) / 2), r"\s+")
    width = 1 + max((len(re.findall(separator.replace("|", r"\|"), x)) for x in lines), default=0)
    as_text = {
        "dtype": str,
        "na_filter": False,
        "skip_blank_lines": False,
        "skipinitialspace": True,
    }
    try:
        cells = pd.read_csv(io.StringIO(text), sep=separator, names=range(width), **as_text)
    except pd.errors.ParserError as error:
        raise ValueError(
            f"{path} has a quotation mark without its pair. {STRAY_QUOTE} {error}"
        ) from None
    cells.index += 1
    _refuse_swallowed_rows(cells, " " if separator == r"\s+" else separator)
    cells = cells.apply(lambda column: column.str.strip())
    cells = cells.loc[(cells != "").any(axis=1), (cells != "").any()]
    if min(cells.shape) < 2:
        raise ValueError(
            f"{path} holds no table. It needs rows of two or more columns, separated by commas, "
            "semicolons or tabs."
        )
    return cells, separator


def _refuse_swallowed_rows(cells: pd.DataFrame, separator: str) -> None:
    """A quoted cell may run over several lines, but not over lines that are rows themselves."""
    filled = (cells != "").sum(axis=1)
    width = filled[filled > 0].median()
    for row, record in cells[_matches(cells, r"(?s:.*\n.*)").any(axis=1)].iterrows():
        lines = [line.split(separator) for line in separator.join(record).split("\n")]
        full = [line for line in lines if len(line) >= width]
        if any(re.fullmatch(ANY_NUMBER, cell.strip()) for line in full[1:] for cell in line):
            raise ValueError(
                f"A quotation mark in row {row} joins {len(lines)} lines that look like rows of "
                f"data into one. {STRAY_QUOTE}"
            )


def _refuse_second_header(cells: pd.DataFrame, words: pd.Series) -> None:
    """A row of words above data may repeat the header or the units, but not rename the columns."""
    names = [name.lower() for name in cells]
    known = [names]
    for row, record in cells[words & (~words)[::-1].cummax()[::-1]].iterrows():
        texts = record.str.lower().tolist()
        given = [(a, b) for a, b in zip(texts, names, strict=True) if a not in MISSING]
        moved = len(given) > 1 and any(text != name and text in names for text, name in given)
        if not moved and words.loc[:row].all():
            known.append(texts)
        elif texts not in known and (moved or len(given) >= sum(map(bool, names))):
            raise ValueError(
                f"Row {row} looks like a second header, with other columns than {list(cells)}. "
                "Put the rows below it in that order, or in a file of their own, and delete it."
            )


def _under_header(cells: pd.DataFrame, header: bool | None) -> tuple[pd.DataFrame, int]:
    """The rows under the header, with its names, and the header's row number (0 for none)."""
    filled = (cells != "").sum(axis=1)
    numbers = _matches(cells, ANY_NUMBER).sum(axis=1)
    if not numbers.any():
        raise ValueError("No cell is a plain number. Remove any units, and use one separator only.")
    first = ((numbers >= max(1, numbers.median() / 2)) & (filled > filled.median() / 2)).idxmax()
    # The header is the fullest row above the numbers. It may leave the row labels unnamed.
    above = filled[(filled.index < first) & (filled >= max(2, filled.median() - 1))]
    row = above.idxmax() if len(above) else first
    if header is None and numbers[row]:
        raise ValueError(
            f"Row {row} has numbers where the columns' names should be. Pass --no-header if it "
            "is data, or --header if these are the names."
        )
    cells = cells.loc[row:, (cells.loc[row:] != "").any()]
    if header is False:
        return cells.set_axis([str(i + 1) for i in range(cells.shape[1])], axis=1), 0

    names = cells.loc[row].tolist()
    for i, name in enumerate(names):
        if i and not name:
            at = (cells.iloc[:, i] != "").idxmax()
            raise ValueError(
                f"Row {at} has {cells.loc[at].iloc[i]!r} in column {i + 1}, which has no name in "
                f"row {row}. Name every column, and put quotes around any cell that holds a comma."
            )
        if name in names[:i]:
            raise ValueError(f"Two columns are named {name!r} in row {row}. Rename one.")
    return cells.iloc[1:].set_axis(names, axis=1), row


def _without_index(cells: pd.DataFrame, keep: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """Leave out a first column that is named like an index and has a distinct label a row."""
    for name in cells.columns[:1].difference(list(keep)):
        decimals = cells[name].str.fullmatch(r"-?[0-9]*[.,][0-9]+").any()
        if re.fullmatch(ROW_LABEL, name) and cells[name].is_unique and not decimals:
            return cells.drop(columns=name), [f"Left out as row labels: column {name!r}."]
    return cells, []


def _numbers(cells: pd.DataFrame, decimal: str | None, separator: str) -> pd.DataFrame:
    """The cells as numbers, with one decimal mark for the whole file."""
    valid = {mark: _matches(cells, NUMBER[mark]) for mark in decimal or ".,"}
    mark = max(valid, key=lambda mark: valid[mark].sum().sum())
    faults = [
        _fault(cells[name], valid[mark][name]) for name in cells if not valid[mark][name].all()
    ]
    if faults:
        more = [f"{len(faults) - 5} more columns have such cells."] * (len(faults) > 5)
        raise ValueError("\n".join(faults[:5] + more))

    if len(valid) == 2 and all(each.all(axis=None) for each in valid.values()):
        # Between commas, 1.234 is taken at its word. Elsewhere it may mean 1234.
        doubtful = _matches(cells, ".*,.*" if separator == "," else ".*[.,].*").stack()
        if doubtful.any():
            row, name = doubtful.idxmax()
            raise ValueError(
                f"{cells.loc[row, name]!r} in column {name!r}, row {row}, could have decimals or "
                'thousands. Name the decimal mark: --decimal "." or --decimal ",".'
            )
    elif len(valid) == 2 and (separator, mark) != (",", "."):
        # Beside 6,2 the dot of 8.434 may still be a decimal point. 1.234,5 proves that it is not.
        other = "," if mark == "." else "."
        grouped = _matches(cells, f".*[{other}].*")
        if grouped.any(axis=None) and not (grouped & ~valid[other]).any(axis=None):
            row, name = grouped.stack().idxmax()
            raise ValueError(
                f"{cells.loc[row, name]!r} in column {name!r}, row {row}, could have decimals or "
                f'thousands. If thousands, pass --decimal "{mark}". If decimals, write them with '
                f'"{mark}", as the other numbers do.'
            )
    plain = cells.apply(
        lambda column: (
            column.str.replace(f"[^-−0-9eE{mark}]", "", regex=True)
            .str.replace("−", "-")
            .str.replace(",", ".")
        )
    )
    return plain.astype(float)


def _fault(column: pd.Series, valid: pd.Series) -> str:
    """What is wrong with a column, and how to mend it."""
    bad, drop = column[~valid], f'leave the column out with --drop "{column.name}"'
    text = bad[~bad.str.lower().isin(MISSING)]
    if text.empty:
        return (
            f"Column {column.name!r} has no value in {len(bad)} of {len(column)} rows, first in "
            f"row {bad.index[0]}. Fill those cells, delete those rows, or {drop}."
        )
    remedy = (
        "Correct it" if valid.mean() > 0.5 else "Remove any units, give each category a 0/1 column"
    )
    return (
        f"Column {column.name!r} has {text.iloc[0]!r} in row {text.index[0]}, which is not a "
        f"number like the others. {remedy}, or {drop}."
    )


def _matches(cells: pd.DataFrame, pattern: str) -> pd.DataFrame:
    found = {name: cells[name].str.fullmatch(f"(?:{pattern})", case=False) for name in cells}
    return pd.DataFrame(found, index=cells.index, dtype=bool)
