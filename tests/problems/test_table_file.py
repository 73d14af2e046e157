import csv
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from problems.table_file import read_table

CLEAN = """\
region,height,income,visits,member,joined
NA,1.75,1234.5,3,true,2021-03-14
EU,1.6,25000.25,10,false,2020-11-25
NA,NA,980,1200,true,2019-01-31
EU,-1.825,,7,false,2022-07-04
"""
EXPECTED = pd.DataFrame(
    {
        "region": pd.Categorical(["NA", "EU", "NA", "EU"]),
        "height": [1.75, 1.6, np.nan, -1.825],
        "income": [1234.5, 25000.25, 980, np.nan],
        "visits": [3, 10, 1200, 7],
        "member": [True, False, True, False],
        "joined": np.array(["2021-03-14", "2020-11-25", "2019-01-31", "2022-07-04"], "M8[us]"),
    }
)
LINES = CLEAN.splitlines(keepends=True)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def with_dates(form):
    text = CLEAN
    for date in EXPECTED["joined"]:
        text = text.replace(f"{date:%Y-%m-%d}", date.strftime(form))
    return text


SAVED = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r").rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("25000", "25.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "currency": CLEAN.replace("1234.5", '"$1,234.5"').replace("980", "$980"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + "  \n,,,,,\n",
    "title": "Members, March\nDraft, 2\n\n" + EUROPEAN,
    "padded title": "Members,,,,,\nRows:,4,,,,\n,,,,,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + EUROPEAN,
    "group names": "Who,,What,,,\n" + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": LINES[0] + "".join(LINES[1:]).replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "row numbers": "".join(f"{n or ''},{line}" for n, line in enumerate(LINES)),
    "two files joined": "".join([*LINES[:3], LINES[0], *LINES[3:]]),
    "spellings": CLEAN.replace("true", "TRUE").replace("NA,980", "#n/a,980.0").replace(",", " , "),
    **{form: with_dates(form) for form in ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y"]},
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "table.csv")

    return read


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(how, read):
    assert_frame_equal(read(SAVED[how]).reset_index(drop=True), EXPECTED, check_exact=True)


def test_the_index_is_the_line_of_each_row(read):
    assert read('Title\n\na,b\n1,"two\nlines"\n\n3,x\n').index.tolist() == [4, 7]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,2\n3,4\n", {"x0": [1, 3], "x1": [2, 4]}),
        ("1,5;2,5\n3,5;4\n", {"x0": [1.5, 3.5], "x1": [2.5, 4]}),
        ("Title\n  1.0e+00   2\n -3.5e+00   4\n", {"x0": [1, -3.5], "x1": [2, 4]}),
        ("# a,b\n1,2\n", {"a": [1], "b": [2]}),
        ("a,p\nb,q\na,q\nb,p\n", {"x0": list("abab"), "x1": list("pqqp")}),
        ("u,v\na,p\nb,q\n", {"u": ["a", "b"], "v": ["p", "q"]}),
        (",u\n0,a\n1,b\n", {"u": ["a", "b"]}),
        ("Ann,NA\nBob,2\n", {"x0": ["Ann", "Bob"], "x1": [None, 2]}),
        ("Heights, 2024\n\nx,y\n1,2\n", {"x": [1], "y": [2]}),
        ("id,2020\n1,5.5\n", {"id": [1], "2020": [5.5]}),
        ("n,tags\n1,a;b\n2,c;d\n", {"n": [1, 2], "tags": ["a;b", "c;d"]}),
        (
            "n,kind\n1,Total\n2,Part\n3,Total\n",
            {"n": [1, 2, 3], "kind": ["Total", "Part", "Total"]},
        ),
        ("a\tb\n1.234\t1\n5.678\t2\n", {"a": [1.234, 5.678], "b": [1, 2]}),
    ],
)
def test_headers_and_separators_are_found(text, columns, read):
    table = read(text).astype(object)
    assert table.where(table.notna(), None).to_dict("list") == columns


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["true", "NA", "False"], "boolean", [True, None, False]),
        (["NA", "None", "", "?"], "category", ["NA", "None", None, "?"]),
        (["male", "Male.", "male", "NA"], "category", ["male", "male", "male", "NA"]),
        (["2", "3", "4", "5more", "5more"], "category", ["2", "3", "4", "5more", "5more"]),
        (["5%", "12.5 %", "?"], "float64", [5, 12.5, None]),
        (["1700000000000000001", "2"], "int64", [1700000000000000001, 2]),
        (["", ""], "float64", [None, None]),
        (["2024-01-31T12:00+01:00", ""], "datetime64[us]", [pd.Timestamp(2024, 1, 31, 11), None]),
        (["1/31/2024 1:05 pm"], "datetime64[us]", [pd.Timestamp(2024, 1, 31, 13, 5)]),
    ],
)
def test_a_column_gets_its_type(cells, kind, values, read):
    column = read("n,c\n" + "".join(f"7,{cell}\n\n" for cell in cells))["c"]
    assert column.dtype == kind
    assert [None if pd.isna(value) else value for value in column] == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1;980\n2;1.234\n", "line 3, column 'b': '1.234' could be 1.234 or 1234; save"),
        ('a,b\n1,"1,234"\n', "line 2, column 'b': '1,234' could be 1.234 or 1234"),
        (
            "a,b\n1,01/02/2024\n",
            "line 2, column 'b': '01/02/2024' could be 2024-02-01 or 2024-01-02",
        ),
        (CLEAN.replace("980", "about 980"), "line 4, column 'income': 'about 980' is not a number"),
        (EUROPEAN.replace("980", "98.5"), "line 4, column 'income': '98.5' is not a number"),
        (CLEAN.replace("01-31", "02-31"), "line 4, column 'joined': '2019-02-31' is not a date"),
        (CLEAN.replace("EU,-", "eu,-"), "line 5, column 'region': 'eu' could be 'EU'"),
        (CLEAN.replace("joined\n", "joined\n,m,EUR,,,\n"), "line 2, column 'height': 'm'"),
        (CLEAN + "Total,,27214.75,1220,,\n", "line 6 looks like a row of totals"),
        (CLEAN[:-20], "line 5 should have 6 cells, not 3"),
        (CLEAN.replace("1200", "1,200"), "line 4 should have 6 cells, not 7"),
        (CLEAN.replace("EU,-", '"EU,-'), "line 5 cannot be read"),
        (CLEAN.replace("income", "height"), "2 columns called 'height'"),
        ("land,2020,2021\nA,1.5,2.5\n", "line 1: 2020, 2021 could be column names or values"),
        ("a\n1\n2\n", "one column only"),
        (LINES[0], "no rows"),
        ("\n", "empty"),
        ("1," * 20_000, "at most 10,000 columns"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
    ids=range(19),
)
def test_what_is_unclear_is_refused_with_its_place(text, message, read):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_workbook_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "")
    with pytest.raises(ValueError, match=r"is a workbook.*CSV UTF-8"):
        read_table(tmp_path / "table.xlsx")


def test_cells_far_below_the_first_rows_are_read_as_carefully(read):
    rows = "a;b\n" + "1,5;2\n" * 20_000
    assert read(rows + "1.234;n/A\n").iloc[-1].fillna(-1).tolist() == [1234, -1]
    with pytest.raises(ValueError, match=r"line 20002, column 'a': '2\.5' is not a number"):
        read(rows + "2.5;2\n")
    with pytest.raises(ValueError, match=r"line 30002, column 'b': '1\.000' could be"):
        read("a;b\n" + "1;2\n" * 30_000 + "1;1.000\n")


@pytest.mark.parametrize("separator", ",;\t")
def test_what_the_csv_module_writes_comes_back(separator, tmp_path):
    rng = random.Random(separator)
    for _ in range(15):
        texts = ["w" + "".join(rng.choices('é,;\t" \n|', k=rng.randrange(4))) + "z" for _ in "abc"]
        rows = [[rng.choice(texts), rng.gauss(0, 1e3), rng.randrange(99)] for _ in range(12)]
        with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows([["text", "real", "whole"], *rows])
        assert read_table(tmp_path / "t.csv").to_numpy().tolist() == rows
