"""Problems by methods, against values worked out by hand."""

import math

import pytest

from problems.studies import Failure, Grid, Study, cross, read_runs
from tests.studies.test_paper_ready import columns
from tests.studies.test_results import study_of

LOW, HIGH, MIXED = [1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [0, 2.5, 3.5, 5.5, 6.5]
APART = 2 / math.comb(10, 5)  # the rank p of two samples of five that do not overlap
GRID = Grid(
    {
        "p": study_of("best", base=HIGH, new=LOW, other=HIGH),
        "q": study_of("best", base=LOW, new=HIGH, other=MIXED),
        "r": study_of("best", base=HIGH, new=LOW),
    }
)


def test_the_table_has_the_best_in_bold_marks_and_a_tally():
    lines = GRID.table(maximise=False, baseline="base").markdown().splitlines()
    assert [[text.strip() for text in line.split("|")[1:-1]] for line in lines[2:]] == [
        ["p", "8 (1.6)", "**3 (1.6) +**", "8 (1.6)"],
        ["q", "**3 (1.6)**", "8 (1.6) -", "3.6 (2.6)"],
        ["r", "8 (1.6)", "**3 (1.6) +**", "-"],
        ["wins/ties/losses", "baseline", "2/0/1", "0/2/0"],
    ]


def test_maximising_turns_it_round_and_equals_are_both_bold():
    table = GRID.table(maximise=True, baseline="base", average="median")
    assert table.latex().splitlines()[4] == (
        r"p & \textbf{\boldmath 8 (6 to 10)} & 3 (1 to 5) $-$ & \textbf{\boldmath 8 (6 to 10)} \\"
    )
    assert table.rows[-1][2] == "1/0/2"
    assert table.html().count("<b>") == 4


def test_a_mark_needs_the_p_that_is_corrected_within_its_row():
    table = GRID.table(maximise=False, baseline="base", alpha=1.5 * APART)
    assert table.rows[-1][2] == "1/2/0"


def test_csv_has_one_number_to_a_cell():
    table = columns(GRID.table(maximise=False, baseline="base"))
    assert table["problem"] == ["p", "q", "r", "wins", "ties", "losses"]
    assert table["new outcome"] == ["1", "-1", "1", "2", "0", "1"]
    assert table["new is best"][:3] == ["1", "0", "1"]
    assert float(table["new sd"][0]) == pytest.approx(math.sqrt(2.5))
    corrected = [float(text) for text in table["new Holm p"][:3]]
    assert corrected == pytest.approx([2 * APART, 2 * APART, APART])


def test_success_is_counted_and_tested_by_fisher():
    grid = Grid({"p": study_of("solved", a=[False] * 5, b=[True] * 5, c=[True] + [False] * 4)})
    table = grid.table("solved", maximise=True, baseline="a")
    assert table.rows[0] == ["p", "0 of 5", "5 of 5 +", "1 of 5"]


def test_in_evaluations_bold_ranks_unsolved_runs_last_as_the_marks_do():
    def row(**methods):
        records = {
            name: [{"evaluations": spent + i, "solved": i < solved} for i in range(5)]
            for name, (spent, solved) in methods.items()
        }
        table = Grid({"p": Study(records)}).table("evaluations", maximise=False, baseline="a")
        return [text.strip() for text in table.markdown().splitlines()[2].split("|")[2:-1]]

    assert row(a=(100, 5), b=(10, 0)) == ["**102 (1.6)**", "12 (1.6), 5 unsolved -"]
    assert row(a=(100, 5), b=(10, 1)) == ["**102 (1.6)**", "12 (1.6), 4 unsolved"]
    assert row(a=(100, 5), b=(10, 4)) == ["102 (1.6)", "**12 (1.6), 1 unsolved**"]
    assert row(a=(100, 0), b=(10, 0)) == ["102 (1.6), 5 unsolved", "12 (1.6), 5 unsolved"]


@pytest.mark.parametrize(
    ("a", "b", "average", "cells"),
    [
        ([-1234.2] * 2, [-1234.4] * 2, "mean", ["-1234.2 (0)", "-1234.4 (0)"]),
        ([0.99991], [0.99992, 0.99994], "mean", ["0.99991 (-)", "0.99993 (1.4e-05)"]),
        ([0.98158, 0.98862], [0, 400], "mean", ["0.9851 (0.005)", "200 (283)"]),
        ([0.1 + 0.2], [0.3], "mean", ["0.3 (-)", "0.3 (-)"]),
        ([1000.1, 1000.3], [1000], "median", ["1000.2 (1000.1 to 1000.3)", "1000 (1000 to 1000)"]),
    ],
)
def test_averages_get_the_digits_that_tell_them_apart_and_the_spread_two(a, b, average, cells):
    table = Grid({"p": study_of("best", a=a, b=b)}).table(maximise=True, average=average)
    assert table.rows[0][1:] == cells


def test_failures_and_nan_show_and_win_nothing():
    records = study_of("best", a=LOW, b=[math.nan, 0, 0], c=[], d=[9]).records
    failures = [Failure(name, 0, "", "") for name in "ccd"]
    table = Grid({"p": Study(records, failures)}).table(maximise=False, baseline="a")
    assert table.rows == [
        ["p", "3 (1.6)", "NaN in 1 of 3 runs", "2 failed", "9 (-), 1 failed"],
        ["wins/ties/losses", "baseline", "0/0/0", "0/0/0", "0/0/0"],
    ]


def test_names_stay_text():
    table = Grid({"=a_1 & *b*": study_of("best", **{"@x|y": LOW})}).table(maximise=True)
    assert r"=a\_1 \& {*}b{*} & " in table.latex()
    assert r"@x\|y" in table.markdown() and r"\*b\*" in table.markdown()
    assert columns(table)["problem"] == ["'=a_1 & *b*"] and "'@x|y mean" in columns(table)


def test_tests_take_one_baseline_and_the_named_measures_alone():
    def runs(bests):
        return [{"best": x, "size": i, "solved": i % 2} for i, x in enumerate(bests)]

    study = Study({"a": runs(LOW), "b": runs(HIGH), "c": runs(MIXED)})
    assert len(study.tests().rows) == 9
    frame = study.tests("best", baseline="b").to_frame()
    assert frame[["first", "second", "measure"]].values.tolist() == [
        ["a", "b", "best"],
        ["c", "b", "best"],
    ]
    assert list(frame["Holm p"]) == pytest.approx([2 * APART] * 2)
    assert list(GRID.tests(baseline="new").to_frame().problem) == list("ppqqr")


def test_cross_runs_each_pair_and_resumes(tmp_path):
    def run(seed, size, step):
        return {"best": seed + size / step}

    steps = {"stuck": {"step": 0}, "fast": {"step": 2}}
    sizes = {"small": {"size": 4}, "large": {"size": 40}}
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="(small|large): stuck"):
            grid = cross(run, steps, sizes, runs=2, jobs=1, out=tmp_path, resume=True)
    assert len(read_runs(tmp_path)) == 4
    assert grid.to_frame().loc["large"].best.tolist() == [20, 21]
    assert grid.table(maximise=True).rows[0] == ["small", "2 failed", "2.5 (0.71)"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GRID.table("bets", maximise=True), "'bets'"),
        (lambda: GRID.table(maximise=True, baseline="x"), "baseline must be one of"),
        (lambda: GRID.table(maximise=True, average="mode"), "average must"),
        (lambda: GRID.table(maximise=True, alpha=5), "alpha must"),
        (lambda: GRID.studies["p"].tests("size"), "'size'"),
        (lambda: GRID.studies["r"].tests(baseline="other"), "baseline must be one of"),
        (lambda: cross(print, {"a": {"k": 1}}, {"p": {"k": 2}}), "both set k"),
        (lambda: Grid([GRID.studies["p"]]), "studies must map"),
        (lambda: Grid({}), "studies must map"),
        (lambda: cross(print, {"a": {}}, ["p"]), "problems must"),
        (lambda: cross(print, {"c": {}, "b: c": {}}, {"a": {}, "a: b": {}}), "both read"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("call", [GRID.tests, GRID.studies["p"].tests, GRID.studies["p"].table])
def test_a_list_of_fields_is_named(call):
    with pytest.raises(TypeError, match=r"one name, not \['best'\]"):
        call(["best"])
