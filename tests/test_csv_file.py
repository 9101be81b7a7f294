"""A file as people save it gives the numbers of a clean one, or a message with the cause."""

import re

import numpy as np
import pytest

pd = pytest.importorskip("pandas")

from tsvr_ref.cli.csv_file import read_numbers  # noqa: E402

CLEAN = """area,slope,price
1552.5,0.98,190943
980.25,-1.5,140502
2210.0,0.125,251000
640.5,2.0,71250
1200.75,-0.4,130800
"""
NAMES, *LINES = CLEAN.splitlines()
VALUES = np.loadtxt(LINES, delimiter=",")
BODY = CLEAN.removeprefix(NAMES + "\n")
EUROPEAN = CLEAN.translate(str.maketrans(",.", ";,"))


def labelled(name, labels="01234"):
    return "\n".join(map("{},{}".format, [name, *labels], [NAMES, *LINES]))


def grouped(cell, separator):
    return "\n".join(
        [NAMES.replace(",", separator), *(separator.join(map(cell, r)) for r in VALUES)]
    )


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "a.csv").write_bytes(text.encode(saved_as))
        return read_numbers(tmp_path / "a.csv", **options)

    return read


SAME = {  # the text, the options, and the end of the note
    "clean": (CLEAN, {}, ""),
    "Excel on Windows": (CLEAN.replace("\n", ",,\r\n") + ",,,,\r\n", {"saved_as": "utf-8-sig"}, ""),
    "UTF-16": (CLEAN.replace(",", "\t"), {"saved_as": "utf-16", "encoding": "utf-16"}, ""),
    "spaces": (CLEAN.replace(",", "   "), {}, ""),
    "decimal commas": (EUROPEAN, {}, ""),
    "typeset minus": (CLEAN.replace("-", "−"), {}, ""),
    "1,552.500": (grouped('"{:,.3f}"'.format, ","), {}, ""),
    "1.552,500": (grouped(lambda v: f"{v:_}".replace(".", ",").replace("_", "."), ";"), {}, ""),
    "1 552.5": (grouped(lambda v: f"{v:_}".replace("_", "\xa0"), "\t"), {}, ""),
    "1.5525E+03": (grouped("{:E}".format, "|"), {}, ""),
    "title": ("Sales, 2024\n\n" + CLEAN, {}, "row 1."),
    "units and a footnote": (f"{NAMES}\nm2,,USD\n{BODY}Source: 2024 census", {}, "rows 2, 8."),
    "a repeated header": (CLEAN.replace("2210", NAMES + "\n2210"), {}, "row 4."),
    "totals": (CLEAN + "Total,,784495", {}, "row 7."),
    "rounded totals with no label": (CLEAN + "6580,1.2,784500", {}, "row 7."),
    "an average": (labelled("", "abcde") + "\nAverage,1316.8,0.24,156899", {}, "column ''."),
    "pandas' index": (labelled(""), {}, "column ''."),
    "a sampled index": (labelled("Unnamed: 0", "73914"), {}, "column 'Unnamed: 0'."),
    "identifiers": (labelled("House ID", "abcde"), {}, "column 'House ID'."),
    "a cell of two lines": (
        labelled("at", ['"4, Elm St\nEly, UK"', *"bcde"]),
        {"drop": ["at"]},
        "",
    ),
    "inches": (labelled("pipe", ['2"', '3"', *"cde"]), {"drop": ["pipe"]}, ""),
    "repeated units": (f"{NAMES}\nm2,m,USD\n{BODY}".replace("2210", "m2,m,USD\n2210"), {}, "2, 5."),
    "a note among the rows": (CLEAN.replace("2210", "Later, by price\n2210"), {}, "row 4."),
    "a dog named Max": (labelled("dog", ["a", "Max", *"cde"]), {"drop": ["dog"]}, "row 3, 'Max'."),
    "subtotals": (
        labelled("n", "abcde").replace("\nc", "\nSubtotal,2533,,331445\nc")
        + "\nSubtotal,4051,,453050\nTotal,6584,,784495\nMax,2210,2,251000",
        {"drop": ["n"]},
        "rows 4, 8, 9, 10.",
    ),
    "dropped text": (labelled("town", ["a;b", '"c,d"', *"eee"]), {"drop": ["town"]}, ""),
}


@pytest.mark.parametrize("form", SAME)
def test_it_reads_as_the_clean_file(read, form):
    text, options, note = SAME[form]
    frame, notes = read(text, **options)
    assert ",".join(frame) == NAMES and np.array_equal(frame, VALUES)
    assert notes[0].endswith(note) if note else not notes


REFUSED = {
    "no header": (BODY, "Row 1 has numbers .* --no-header"),
    "no header, under a title": ("Sales\n" + EUROPEAN.partition("\n")[2], "Row 2 has numbers"),
    "a counter": (labelled("day", "21345"), 'number the rows.*--drop "day".*--keep "day"'),
    "a repeated index": (labelled("", "01201"), 'number the rows.*--drop ""'),
    "R's short header": (labelled("")[1:], "Row 2 .* column 4, which has no name"),
    "bare thousands": (CLEAN.replace("71250", "71,250"), "Row 5 has '250' in column 4"),
    "a name twice": (CLEAN.replace("slope", "area"), "Two columns are named 'area'"),
    "text": (labelled("town", "aabbc"), "'town' has 'a' in row 2.*0/1 column.*--drop"),
    "dates": (labelled("on", ["01.02.2024"] * 5), "'on' has '01.02.2024' in row 2"),
    "empty cells": (CLEAN.replace("-1.5", "").replace("2.0", "NA"), "'slope' .* 2 of 5 .* row 3"),
    "a short row": (CLEAN.replace(",71250", ""), "'price' has no value .* row 5. Fill"),
    "two decimal marks": (EUROPEAN.replace("0,98", "0.98"), "'slope' has '0.98' in row 2"),
    "1.234 between semicolons": ("a;b\n1.234;5\n2.500;7", "'1.234' in column 'a', row 2"),
    "1,234 alone": ('a,b\n5,"1,234"\n7,900', "'1,234' in column 'b'.*--decimal"),
    "an open quote": (CLEAN.replace("640", '"640'), "quotation mark"),
    "ditto marks": (labelled("n", 'a""de'), "quotation mark in row 3 joins 2 .* Remove"),
    "ditto marks between spaces": (labelled("n", 'a""de').replace(",", " "), "row 3 joins 2"),
    "two stray quotes": (labelled("n", ["a", '"pipe', *"cd", 'end"']), "row 3 joins 4"),
    "8.434 beside 6,2": ("a;b\n8.434;6,2\n2.500;7", "'8.434' .* row 2.*--decimal \",\""),
    "8,434 beside 6.2": ("a;b\n8,434;6.2\n2,500;7", "'8,434' .* row 2.*--decimal \"[.]\""),
    "8.434 beside a quoted 6,2": ('a,b\n8.434,"6,2"\n2.500,7', "'8.434' .* row 2"),
    "swapped columns": (f"{CLEAN}Price,Area,Slope\n{BODY}", "Row 7 .* second header.* delete"),
    "a second table": (f"{CLEAN}\nage,mass,cost\n{BODY}", "Row 8 .* second header"),
    "half a total": (labelled("", "abcde") + "\nTotal,9,9,784495", "Row 7 .* only some.* Delete"),
    "a false total": (CLEAN + "Total,7,2", "'Total' in row 7"),
    "an overflow": (CLEAN.replace("2.0", "2e999"), "'2e999' in row 5"),
    "only a header": (NAMES, "no table"),
    "nothing": ("", "no table"),
    "only prices": ("a,b\n$1,$2\n$3,$4", "Remove any units"),
    "only totals": ("a,b\nTotal,2", "no rows of numbers"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_it_is_refused_with_the_place_and_the_remedy(read, form):
    with pytest.raises(ValueError, match=REFUSED[form][1]):
        read(REFUSED[form][0])


def test_the_options_that_the_messages_offer(read):
    assert np.array_equal(read(BODY, header=False)[0][["1", "2", "3"]], VALUES)
    assert list(read("0,1,2\n" + BODY, header=True)[0]) == ["0", "1", "2"]
    for name in ("day", "id"):
        assert read(labelled(name), keep=[name])[0][name].tolist() == [0, 1, 2, 3, 4]
    for mark, value in [(".", 1.234), (",", 1234)]:
        assert read("a;b\n1.234;5\n2.500;7", decimal=mark)[0].iloc[0, 0] == value
    assert read("a;b\n8.434;6,2\n2.500;7", decimal=",")[0].iloc[0].tolist() == [8434, 6.2]
    with pytest.raises(ValueError, match="--encoding cp1252"):
        read("°C" + CLEAN, "cp1252")
    assert "°Carea" in read("°C" + CLEAN, "cp1252", encoding="cp1252")[0]
    with pytest.raises(ValueError, match=re.escape("['area', 'slope', 'price']")):
        read(CLEAN, drop=["Area"])


def test_rows_named_like_totals_stay_and_count_towards_the_true_total(read):
    text = labelled("food", ["Oats", "Total", "Max", "Wheaties Total", "Bran"])
    for total in ("", "\nTotal,6584,1.205,784495\nMean,1316.8,0.24,156899"):
        assert np.array_equal(read(text + total, drop=["food"])[0], VALUES)


def test_ordinary_data_is_not_taken_for_totals_or_labels(read):
    # In a column with two ones, each is the sum of the rest. A lone input may count the rows.
    assert len(read("a,b,y\n1,1,5\n0,0,6\n0,0,2\n0,0,4\n1,1,9")[0]) == 5
    assert read("x,y\n1,1.234\n2,2.345\n3,1.000")[0].to_numpy().tolist()[0] == [1, 1.234]
    assert len(read(labelled("grade", ["average", "average", *"abc"]), drop=["grade"])[0]) == 5
