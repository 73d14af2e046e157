"""``deap-study regression --data`` on table files."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from problems.cli import main
from problems.regression._table import read_points

X = np.random.default_rng(0).uniform(1, 2, (40, 2)).round(2)
TABLE = pd.DataFrame({"width": X[:, 0], "height (m)": X[:, 1], "area": X[:, 0] * X[:, 1]})


def fit(path, *options):
    line = ["regression", "--jobs", "1", "--operations", "add,mul", "--data", str(path), *options]
    return CliRunner().invoke(main, line)


def test_the_formula_has_the_columns_names_however_the_table_was_saved(tmp_path):
    path = tmp_path / "rooms.csv"
    TABLE.to_csv(path, index=False)
    result = fit(path)
    assert result.stdout.startswith("Solved")
    formula = result.stdout.splitlines()[-1].replace("`height (m)`", "height")
    assert eval(formula, {"width": 10, "height": 3}) == pytest.approx(30)

    path.write_text("\ufeffRooms\n\n" + TABLE.to_csv(sep=";", decimal=","), encoding="utf-8")
    assert fit(path).stdout == result.stdout
    TABLE[["area", "height (m)", "width"]].to_csv(path, sep="\t", index=False)
    assert fit(path, "--target", "Area").stdout == result.stdout


def test_a_table_without_a_header_is_fitted_as_its_arrays_are(tmp_path):
    np.savetxt(tmp_path / "points.txt", TABLE)
    np.savez(tmp_path / "points.npz", X=X, y=TABLE["area"])
    assert "x0" in fit(tmp_path / "points.txt").stdout == fit(tmp_path / "points.npz").stdout


def test_every_kind_of_column_is_used_or_said_to_be_left_out(tmp_path):
    (tmp_path / "t.csv").write_text(
        "name,zone,EXP,member,day,y\n"
        "Ann,NA,1,true,1970-01-03,5\n"
        "Bob,EU,2,false,1970-01-01 12:00,6\n"
        "Cy,EU,NA,true,1970-01-01,7\n"
        "Dee,NA,4,false,1970-02-01,8\n"
    )
    notes = []
    points = read_points(tmp_path / "t.csv", None, notes.append)
    assert points["inputs"] == ["days(day)", "`EXP`", "(zone == 'EU')", "(zone == 'NA')", "member"]
    assert points["X"].tolist() == [[2, 1, 0, 1, 1], [0.5, 2, 1, 0, 0], [31, 4, 0, 1, 0]]
    assert points["y"].tolist() == [5, 6, 8]
    assert "column 'name'" in notes[0]
    assert "1 of 4 rows" in notes[1] and "line 4" in notes[1]


def test_a_time_of_day_counts_in_hours(tmp_path):
    (tmp_path / "t.csv").write_text("at,y\n06:30,1\n18:00,2\n")
    points = read_points(tmp_path / "t.csv", None, print)
    assert points["inputs"] == ["hours(at)"]
    assert points["X"].tolist() == [[6.5], [18]]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x,y\n1,a\n2,b\n", [], "'y', does not hold numbers"),
        ("x,y\n1,2\n", ["--target", "z"], "one of x, y, got 'z'"),
        ("x,y\n1,2\ninf,3\n", [], "line 3, column 'x': inf"),
        ("x,y\n1,2\n,3\n,4\n", [], "2 of 3 rows lack a value, first on line 3"),
        ("x,y\nAnn,2\nBob,3\n", [], "no column from which to predict"),
    ],
)
def test_a_table_that_cannot_be_fitted_is_refused(text, options, cause, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    result = fit(tmp_path / "t.csv", *options)
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
