import csv
import datetime
import decimal
import gzip
import random
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from problems.table_file import _reader, read_table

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
HOUR = pd.Timedelta(hours=1)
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
    "a line of dashes": CLEAN.replace("joined\n", "joined\n" + ",".join(["---"] * 6) + "\n"),
    "spellings": CLEAN.replace("true", "TRUE").replace("NA,980", "#n/a,980.0").replace(",", " , "),
    **{form: with_dates(form) for form in ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]},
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
        ('1.5  2\t"a b"\n2.5  3\t"c"\n', {"x0": [1.5, 2.5], "x1": [2, 3], "x2": ["a b", "c"]}),
        ("full name\tn\nAnn Lee\t1\nBo Ek\t2\n", {"full name": ["Ann Lee", "Bo Ek"], "n": [1, 2]}),
        ("pin\tn\n55 12\t1\n55 13\t2\n", {"pin": ["55 12", "55 13"], "n": [1, 2]}),
        ("1990,a\n1995,b\n", {"x0": [1990, 1995], "x1": ["a", "b"]}),
        ("n,who\n,Ann\n1,Bo\n2,Cy\n", {"n": [None, 1, 2], "who": ["Ann", "Bo", "Cy"]}),
        ("n,c\n,a\n1,a\n2,b\n3,b\n", {"n": [None, 1, 2, 3], "c": list("aabb")}),
        ('"n","c"\n1,NA\n2,EU\n', {"n": [1, 2], "c": ["NA", "EU"]}),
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
        (["5%", "12.5 %", "?"], "float64", [5, 12.5, None]),
        (["1700000000000000001", "2"], "int64", [1700000000000000001, 2]),
        (["1700000000000000001", ""], "category", ["1700000000000000001", None]),
        (["89014103211118510720", "1"], "category", ["89014103211118510720", "1"]),
        (["10²", "10³", "m²", "m2"], "category", ["10²", "10³", "m²", "m2"]),
        (["1_0", "2_0"], "category", ["1_0", "2_0"]),
        (["20-45-77", "40-11-62", "60-83-71"], "category", ["20-45-77", "40-11-62", "60-83-71"]),
        (["0", "0.5", "12", "12.0"], "float64", [0, 0.5, 12, 12]),
        (["6:30", "NA", "18:00"], "timedelta64[us]", [6.5 * HOUR, None, 18 * HOUR]),
        (["12:30:00 AM", "1:00:00 pm"], "timedelta64[us]", [HOUR / 2, 13 * HOUR]),
        (["2024-01-31 10:00:00 UTC"], "datetime64[us]", [pd.Timestamp(2024, 1, 31, 10)]),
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
    ("cells", "cause"),
    [
        (["10115", "01067", "1067"], "line 3, column 'c': '01067' starts with a zero"),
        (["038.9", "401.9"], "'038.9' starts with a zero"),
        (["3.1", "3.9", "3.10"], "line 4, column 'c': '3.10' also occurs without its last zero"),
        (["2", "3", "4", "5more", "5more"], "'5more' is not a number"),
        (["4", "1,3", "2,3"], "line 3, column 'c': '1,3' has the other decimal mark"),
        (["19:30", "21:05", "41:10"], "'41:10' is not a time of day"),
    ],
)
def test_codes_stay_as_they_are_written(cells, cause, read):
    with pytest.warns(UserWarning, match=cause):
        table = read("n,c\n" + "".join(f'0.5,"{cell}"\n' for cell in cells))
    assert table["c"].tolist() == cells


R_ROWS = [['"1"', "0.5", '"NA"'], ['"2"', "NA", "NA"], ['"4"', "2", '"an ""NA"",\nNA,\tb"']]


@pytest.mark.parametrize("corner", [[], ['""']], ids=["write.table", "write.csv"])
@pytest.mark.parametrize("separator", ",; \t")
def test_r_quotes_its_text_and_may_leave_its_row_names_unnamed(separator, corner, read):
    text = "".join(separator.join(row) + "\n" for row in [[*corner, '"x"', '"c"'], *R_ROWS])
    table = read(text.replace(".", ",") if separator == ";" else text).astype(object)
    columns = {"x": [0.5, None, 2], "c": ["NA", None, 'an "NA",\nNA,\tb']}
    assert table.where(table.notna(), None).to_dict("list") == columns


ANSWERS = "1,yes,Tea,\n2,no,,Milk\n3,yes,Tea,Milk\n4,no,Tea,\n5,no,,Milk\n6,no,Tea,\n"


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
        (
            CLEAN.replace("joined\n", "joined\n,m,EUR,,,\n"),
            "header seems to have two lines, 1 and 2",
        ),
        ("Who,Thirsty?,Hot,Cold\n,Answer,Tea,Milk\n" + ANSWERS, "two lines, 1 and 2"),
        ("Who,Thirsty?,Drinks,\n,Answer,Tea,Milk\n" + ANSWERS, "two lines, 1 and 2"),
        ("Poll\nWho,Drinks,,\n,Any,Tea,Milk\n" + ANSWERS, "two lines, 2 and 3"),
        ("Q1,Q2\nHot?,Wet?\n" + "yes,no\nno,yes\n" * 3, "two lines, 1 and 2"),
        ("x\ty\n1\t0.5\ta\n2\t1.5\tb\n", "lacks one name"),
        ("% A\n@RELATION r\n@ATTRIBUTE x REAL\n@DATA\n1,2\n", "this is ARFF; replace"),
        *(
            (f"a,b\n1,{date}\n", f"line 2, column 'b': '{date}' has a year of two digits; save")
            for date in ["31/12/68", "68/12/31", "31.12.68 10:00", "31-Dec-68"]
        ),
        ("a,b\n1,2024-01-31 10:00Z\n2,2024-01-31 11:00\n", "line 3.* has no time zone"),
        ("a,b\n1,2024-01-31 10:00 EST\n", "line 2.* is not a date in a known form"),
        ("a,b\n1,0.1\n2,20%\n", "line 2, column 'b': '0.1' has no '%'; write all in the same"),
        ("a,b\n1,$5\n2,€5\n", "line 3, column 'b': '€5' has no '\\$'"),
        ("a,b\n1,5\n2,-\n", "line 3, column 'b': '-' could be 0"),
        ("a,b\n1,5\n2,(7)\n3,(7)\n4,8-\n", r"line 3, column 'b': '\(7\)' .* minus sign"),
        ("land,2015,2005\nA,1.5,2.5\n", "line 1: 2015, 2005 could be column names or values"),
        ("5,10,20,kind\n" + "1,3,2,a\n2,2,1,b\n" * 3, "line 1: 5, 10, 20 could be column names"),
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
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_unclear_is_refused_with_its_place(text, message, read):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_packed_file_reads_the_same(tmp_path):
    (tmp_path / "t.csv.GZ").write_bytes(gzip.compress(SAVED["title"].encode()))
    assert_frame_equal(read_table(tmp_path / "t.csv.GZ").reset_index(drop=True), EXPECTED)


def test_the_limit_holds_for_the_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(_reader, "MOST_DATA_BYTES", 1000)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"1,2\n" * 250))
    assert len(read_table(tmp_path / "t.gz")) == 250
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"1,2\n" * 251))
    with pytest.raises(ValueError, match="at most 1,000 bytes"):
        read_table(tmp_path / "t.gz")


def test_a_workbook_reads_the_same(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        EXPECTED.to_excel(book, sheet_name="Members", startrow=2, startcol=1, index=False)
        book.sheets["Members"]["A1"] = "Members; March"
        EXPECTED[:1].to_excel(book, sheet_name="Notes")
    with pytest.warns(UserWarning, match="only the first sheet, 'Members'"):
        table = read_table(tmp_path / "t.xlsx")
    assert table.index.tolist() == [4, 5, 6, 7]
    assert_frame_equal(table.reset_index(drop=True), EXPECTED, check_exact=True)


def test_parquet_keeps_its_types(tmp_path):
    stored = EXPECTED.assign(
        code=["1", "2", "NA", None],
        price=[decimal.Decimal("1.250")] * 3 + [None],
        opens=datetime.time(6),
        seen=pd.Timestamp("2024-01-31 12:00+01:00"),
    )
    stored.set_index("region").to_parquet(tmp_path / "t.parquet")
    expected = stored.assign(
        code=pd.Categorical(["1", "2", "NA", None]),
        price=[1.25] * 3 + [np.nan],
        opens=np.full(4, 6 * 3600 * 10**6, "m8[us]"),
        seen=np.full(4, "2024-01-31T11:00", "M8[us]"),
    )
    assert_frame_equal(read_table(tmp_path / "t.parquet").reset_index(drop=True), expected)


def test_a_missing_reader_is_named(tmp_path, monkeypatch):
    EXPECTED.to_excel(tmp_path / "t.xlsx")
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match=r"install (the )?(openpyxl|python-calamine)"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("name", "save"), [("t.gz", "to_csv"), ("t.xlsx", "to_excel"), ("t.parquet", "to_parquet")]
)
def test_a_file_that_was_cut_short_is_refused(name, save, tmp_path):
    path = tmp_path / name
    getattr(EXPECTED, save)(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ValueError, match=name):
        read_table(path)


def test_an_archive_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("table.csv", CLEAN)
    with pytest.raises(ValueError, match=r"is an archive.*unpack it"):
        read_table(tmp_path / "table.zip")


def test_cells_far_below_the_first_rows_are_read_as_carefully(read):
    rows = "a;b\n" + "1,5;2\n" * 20_000
    assert read(rows + "1.234;n/A\n").iloc[-1].fillna(-1).tolist() == [1234, -1]
    with pytest.raises(ValueError, match=r"line 20002, column 'a': '2\.5' is not a number"):
        read(rows + "2.5;2\n")
    with pytest.raises(ValueError, match=r"line 30002, column 'b': '1\.000' could be"):
        read("a;b\n" + "1;2\n" * 30_000 + "1;1.000\n")
    with pytest.warns(UserWarning, match="line 30002, column 'b': '007' starts with a zero"):
        assert read("a,b\n" + "1,2\n" * 30_000 + "1,007\n")["b"].iloc[-1] == "007"


@pytest.mark.parametrize("separator", ",;\t")
def test_what_the_csv_module_writes_comes_back(separator, tmp_path):
    rng = random.Random(separator)
    for _ in range(15):
        texts = ["w" + "".join(rng.choices('é,;\t" \n|', k=rng.randrange(4))) + "z" for _ in "abc"]
        rows = [[rng.choice(texts), rng.gauss(0, 1e3), rng.randrange(99)] for _ in range(12)]
        with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows([["text", "real", "whole"], *rows])
        assert read_table(tmp_path / "t.csv").to_numpy().tolist() == rows
