"""Statistics against values worked out by hand, and what tables and plots show."""

import csv
import io
import math

import pytest
from matplotlib.figure import Figure

from problems.studies import Study, Table, mean_interval, rate_interval


def study_of(field, **samples):
    return Study({name: [{"best": 0, field: x} for x in xs] for name, xs in samples.items()})


@pytest.mark.parametrize(("k", "n"), [(0, 10), (3, 10), (97, 100), (35, 35)])
def test_rate_interval_is_wilsons(k, n):
    z = 1.959964
    half = z * math.sqrt(k * (n - k) / n + z * z / 4)
    expected = [(k + z * z / 2 + sign * half) / (n + z * z) for sign in (-1, 1)]
    assert rate_interval(k, n) == pytest.approx(expected, abs=1e-6)


def test_mean_interval_is_students():
    half = 2.776445 * math.sqrt(2.5 / 5)
    assert mean_interval([1, 2, 3, 4, 5]) == pytest.approx((3 - half, 3 + half))


def test_summary():
    runs = [(True, 100, 1), (True, 300, 2), (False, 1000, 6)]
    records = [dict(zip(("solved", "evaluations", "best"), run)) for run in runs]
    summary = Study({"a": records}).summary("a")
    assert (summary.runs, summary.solved) == (3, 2)
    assert (summary.median_evaluations, summary.evaluations_per_success) == (200, 700)
    assert (summary.best_mean, summary.best_median) == (3, 2)
    assert summary.best_sd == pytest.approx(math.sqrt(7))


@pytest.mark.parametrize(("runs", "shown"), [(4, "75% "), (100, "99% "), (1000, "99.9% ")])
def test_one_failure_never_rounds_to_all_solved(runs, shown):
    assert shown in str(study_of("solved", a=[False] + [True] * (runs - 1)))


def test_welch_does_not_pool_the_variances():
    # t = 2 * sqrt(3) on 2 degrees of freedom, where p = 1 - t / sqrt(2 + t^2).
    difference = study_of("best", a=[1, 2, 3], b=[0] * 5).test("a", "b")
    assert difference.welch == pytest.approx(1 - math.sqrt(12 / 14))


def test_rank_and_fisher_tests_count_orderings():
    extreme = 2 / math.comb(8, 4)
    study = study_of("best", a=[1, 2, 3, 4], b=[5, 6, 7, 800])
    assert study.test("a", "b").rank == pytest.approx(extreme)
    solved = study_of("solved", a=[True] * 4, b=[False] * 4).tests().rows[0]
    assert (solved[2], solved[5]) == ("solved", round(extreme, 3))


def test_giving_up_early_does_not_count_as_quick_success():
    def runs(solved, spent):
        return [{"best": 0, "solved": solved, "evaluations": n} for n in spent]

    study = Study({"a": runs(True, range(100, 120)), "b": runs(False, range(100, 120))})
    difference = study.test("a", "b", "evaluations")
    assert difference.rank < 1e-6
    assert math.isnan(difference.welch)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", [[1], [1, 1], [1, math.inf], [math.nan, 1]])
def test_degenerate_samples_print_without_warnings(sample):
    text = str(study_of("best", a=sample, b=sample))
    assert text.split()[:4] == ["configuration", "runs", "best", "(sd)"]


def test_a_run_that_stopped_keeps_its_last_value_in_the_curve():
    ax = Figure().subplots()
    study_of("best_by_generation", a=[[0, 6], [0, 0, 3], [3, 3, 3]]).draw(ax, average="mean")
    assert list(ax.lines[0].get_ydata()) == [1, 3, 4]


def test_names_stay_text_in_a_plot(tmp_path):
    names = ["_hidden", r"$\broken{$", "<b>"]
    study_of("best_by_generation", **{name: [[0, 1]] for name in names}).plot(tmp_path / "a.svg")
    picture = (tmp_path / "a.svg").read_text()
    assert all(text in picture for text in ("_hidden", r"$\broken{$", "&lt;b&gt;"))


def test_names_stay_text_in_tables():
    names = ["a|b\nc", "=1+1", "-x", "<b>*x*", "cx_mhc", "-1.5 (0.2)", -0.123456789]
    table = Table(["name"], [[name] for name in names])
    cells = [line[1:-1].strip() for line in table.markdown().splitlines()[2:]]
    assert cells == [r"a\|b c", "=1+1", "-x", r"\<b>\*x\*", "cx_mhc", "-1.5 (0.2)", "-0.1235"]
    cells = [row[0] for row in csv.reader(io.StringIO(table.csv()))][1:]
    assert cells == ["a|b\nc", "'=1+1", "'-x", "<b>*x*", "cx_mhc", "-1.5 (0.2)", "-0.123456789"]
