"""Effect sizes, corrections, spoilt cells, curves, and the formats that a table goes out in."""

import csv
import io
import math
import random
import statistics

import pytest

from problems.studies import Failure, Study, Table, compare
from tests.studies.test_results import study_of

INF, NAN = math.inf, math.nan


def columns(table):
    return {name: list(cells) for name, *cells in zip(*csv.reader(io.StringIO(table.csv())))}


def test_the_effect_size_counts_pairs():
    rng = random.Random(0)
    for _ in range(20):
        a, b = (rng.choices([0, 1, 2, 3, INF], k=rng.randint(2, 9)) for _ in "ab")
        expected = statistics.mean((x > y) + (x == y) / 2 for x in a for y in b)
        assert study_of("best", a=a, b=b).test("a", "b").effect == pytest.approx(expected)


def test_holm_corrects_for_every_row():
    study = study_of("best", a=[1, 2, 3, 4, 5], b=[6, 7, 8, 9, 10], c=[0, 2.5, 3.5, 5.5, 6.5])
    table = study.tests().to_frame()
    ab, ac, bc = table["rank p"]
    assert ab == pytest.approx(2 / 252) and ab < bc < ac
    assert list(table["Holm p"]) == pytest.approx([3 * ab, ac, 2 * bc])
    assert list(table["A"]) == pytest.approx([0, 0.4, 0.96])


@pytest.mark.parametrize("unit", [1e-300, 1e-85, 1e85, 1e307])
def test_statistics_do_not_depend_on_the_unit(unit):
    a, b = [10, 12, 11, 15], [13, 17, 16, 14, 17]
    plain = study_of("best", a=a, b=b)
    scaled = study_of("best", a=[x * unit for x in a], b=[x * unit for x in b])
    assert vars(scaled.test("a", "b")) == pytest.approx(vars(plain.test("a", "b")))
    summary = scaled.summary("a")
    found = [value / unit for value in (summary.best_mean, summary.best_sd, summary.best_median)]
    assert found == pytest.approx([12, statistics.stdev(a), 11.5])


def test_nan_is_never_solved():
    results = [{"best": 1, "solved": NAN}, {"best": NAN, "solved": True}, {"best": 1, "solved": 1}]
    assert Study({"a": results}).summary("a").solved == 1
    study = compare(lambda seed: results[seed], {"a": {}}, runs=3, jobs=1)
    assert study.values("a", "solved") == [False, False, True]


def test_a_spoilt_cell_says_why():
    study = study_of("best", a=[1, 2], b=[1, NAN, 3], c=[INF, -INF], d=[1, INF])
    cells = [row[2] for row in study.table().rows]
    assert cells == ["1.5 (0.7071)", "NaN in 1 of 3 runs", "both inf and -inf", "inf (-)"]
    assert study.tests().rows[0][-1] == "b: NaN in 1 of 3 runs"
    assert columns(study.table())["best mean"] == ["1.5", "", "", "inf"]
    assert columns(study.table())["note"][1] == "best: NaN in 1 of 3 runs"


def test_csv_holds_plain_numbers():
    runs = [{"best": -x / 3, "solved": x == 1, "evaluations": x, "size": x} for x in (1, 2, 4)]
    table = columns(Study({"a": runs}).table())
    assert table.pop("configuration") == ["a"]
    numbers = {name: float(text) for name, (text,) in table.items()}
    assert (numbers["rate"], numbers["best mean"]) == pytest.approx((1 / 3, -7 / 9), rel=1e-14)
    assert numbers["rate low"] < 1 / 3 < numbers["rate high"]


def test_a_frame_has_a_row_for_each_run():
    def run(seed, size, rate=0.5):
        return {"best": seed * size, "size": 7}

    frame = compare(run, {"a": {"size": 1}, "b": {"size": 2}}, runs=3, jobs=1).to_frame()
    assert frame.groupby("configuration").best.sum().to_dict() == {"a": 3, "b": 6}
    assert frame.loc[5, ["seed", "size", "settings.size", "rate"]].tolist() == [2, 7, 2, 0.5]


def test_names_stay_text_in_latex():
    names = [r"\input{x}", "[a]", "a--b", "(μ+λ) <5%", "1e-05", "~^#$"]
    assert Table(["n"], [[name] for name in names]).latex().splitlines()[4:-2] == [
        r"\textbackslash{}input\{x\} \\",
        r"{[}a] \\",
        r"a-{}-b \\",
        r"($\mu$+$\lambda$) $<$5\% \\",
        r"1e-05 \\",
        r"\textasciitilde{}\textasciicircum{}\#\$ \\",
    ]


def test_save_writes_the_file_that_it_is_given(tmp_path):
    table = study_of("best", a=[-1, -2]).table()
    for name in ("t.tex", "t.CSV", "t.html", "rate-0.5"):
        table.save(tmp_path / name)
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"t.tex", "t.CSV", "t.html", "rate-0.5.md", "rate-0.5.csv"}
    assert r"a & 2 & $-1.5$ (0.7071) \\" in (tmp_path / "t.tex").read_text()
    assert (tmp_path / "t.CSV").read_bytes() == table.csv().encode()


def test_every_greek_letter_is_spelt_for_pdflatex():
    letters = [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)]
    assert Table(["".join(map(chr, letters))], []).latex().isascii()
    assert r"$\epsilon$$\varsigma$" in Table(["\u03f5\u03c2"], []).latex()


def test_a_saved_plot_is_returned_too(tmp_path):
    (ax,) = study_of("best_by_generation", a=[[0, 1]]).plot(tmp_path / "a.svg").axes
    assert list(ax.lines[0].get_ydata()) == [0, 1] and (tmp_path / "a.svg").exists()


def test_jupyter_gets_tables_and_a_picture():
    runs = [{"best": 1, "best_by_generation": [0, 1]}] * 2
    study = Study({"<b>": runs, "c": runs}, [Failure("c", 2, "<i>", "")])
    page = study._repr_html_()
    assert page.count("<table") == 2
    assert "<b>" not in page and "&lt;b&gt;" in page and "failed: &lt;i&gt; (c, seed 2)" in page
    assert study.plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_a_plot_agrees_with_the_table_about_infinities():
    curves = [[INF, 1, 1], [INF, 2, 2], [5, INF, 3]]
    study = study_of("best_by_generation", a=curves, b=[[1, NAN, 1], [1, 1, 1]])
    (ax,) = study.plot().axes
    line, arrows, _ = ax.lines
    assert list(line.get_ydata()) == [INF, 2, 2]
    assert (list(arrows.get_xdata()), arrows.get_marker()) == ([0], "^")
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == ["a (infinite at the arrows)", "b (NaN in 1 of 2 runs)"]
    assert list(study.plot(average="mean").axes[0].lines[0].get_ydata()) == [INF, INF, 2]


def test_a_curve_by_evaluations_holds_what_each_run_had_by_then():
    def runs(*spent):
        return [{"best_by_generation": [8, 4, 0], "evaluations_by_generation": s} for s in spent]

    study = Study({"a": runs([10, 20, 30], [15, 40, 50])})
    (line,) = study.plot(by="evaluations", average="mean").axes[0].lines
    assert line.get_xydata().tolist() == [[15, 8], [20, 6], [30, 4], [40, 2], [50, 0]]
    for spent in None, [10, 20], [10, 8, 9]:
        with pytest.raises(ValueError, match="the evaluations so far"):
            Study({"a": runs(spent)}).plot(by="evaluations")
