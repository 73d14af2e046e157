import csv
import inspect
import json
import random
from statistics import fmean

import pandas
import pytest
from click.testing import CliRunner

from problems.cli import main
from problems.hdf import experiment as hdf
from problems.papers import mhc
from problems.papers.mhc._protocol import Scale
from problems.royal_road import experiment as royal_road
from problems.search import linear
from problems.search.settings import Search
from tests.studies.toy import compare_in_this_process

SMALL = {"population": 60, "generations": 8}


@pytest.mark.parametrize(
    "run", [hdf.run, royal_road.run, royal_road.run_epistatic, royal_road.run_ordered]
)
def test_a_seed_gives_one_record(run):
    ticks = []
    record = run(1, progress=lambda: ticks.append(1), n=16, **SMALL)
    assert record == json.loads(json.dumps(run(1, n=16, **SMALL))) != run(2, n=16, **SMALL)
    assert len(ticks) == record["generations"] == len(record["size_by_generation"]) - 1 == 8
    assert record["evaluations"] == 9 * 60
    assert record["best_by_generation"] == sorted(record["best_by_generation"], reverse=True)
    assert (record["best"], record["size"]) == (
        record["best_by_generation"][-1],
        len(record["genome"]),
    )
    assert inspect.signature(run).parameters["max_len"].default == 100


def test_mhc_solves_hdf_and_standard_crossover_does_not():
    settings = {"size": 40, "population": 200, "generations": 40}
    assert hdf.run(0, **settings)["solved"]
    assert not hdf.run(0, operator="sc", **settings)["solved"]


def test_counting_events_leaves_the_run_alone():
    counted = royal_road.run(0, count_events=True, **SMALL)
    for field in ("events", "child_events"):
        rows = counted.pop(field)
        assert sum(r["deleterious"] + r["neutral"] + r["advantageous"] for r in rows) == 8 * 30 / 10
    assert counted == royal_road.run(0, **SMALL)


@pytest.mark.parametrize(
    ("settings", "moves_genes", "loses_genes"),
    [
        ({"operator": "mhc2"}, False, False),
        ({"operator": "mhc1", "sc_share": 0.5}, True, True),
        ({"operator": "sc"}, True, True),
        ({"operator": "sc", "oversize": "undo"}, True, False),
    ],
)
def test_crossovers_keep_the_size_limit(settings, moves_genes, loses_genes):
    random.seed(0)
    mate, parent = linear.crossover(Search(**settings)), list(range(80))
    pairs = [mate(parent[:], parent[:]) for _ in range(100)]
    assert max(len(child) for pair in pairs for child in pair) <= 100
    assert any(first != parent for first, _ in pairs) == moves_genes
    assert any(len(first + second) < 160 for first, second in pairs) == loses_genes


@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_umad_adds_and_deletes_at_its_rates(rate):
    random.seed(0)
    children = [linear.umad(lambda: 1, rate, 1000, [0] * 50)[0] for _ in range(1000)]
    assert fmean(map(len, children)) == pytest.approx(50, abs=0.5)
    assert fmean(map(sum, children)) == pytest.approx(50 * rate / (1 + rate), abs=0.4)


@pytest.mark.parametrize(
    "line",
    [
        "hdf",
        "royal-road",
        "royal-road-epistatic",
        "royal-road-ordered",
        "hdf --size 120 --n 2 --population 200 --points uniform",
    ],
)
def test_a_command_shows_a_solved_problem(line):
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code == 0
    assert result.stdout.startswith("Solved in generation")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hdf --points 0", "--points"),
        ("hdf --cxpb 2", "--cxpb"),
        ("royal-road --max-len 45", "initial length (50) exceeds"),
        ("royal-road --operator messy", "--operator"),
        ("royal-road-epistatic --epistasis 8", "from 0 to 7"),
    ],
)
def test_a_wrong_option_gets_one_line(line, cause):
    result = CliRunner().invoke(main, line.split())
    assert result.exit_code
    assert cause in result.output
    assert len(result.output.splitlines()) == 1


def test_the_papers_report_has_every_table_and_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(mhc, "QUICK", Scale(2, 1, road_generations=10, population=10))
    monkeypatch.setattr("problems.papers._report.compare", compare_in_this_process)
    line = ["reproduce", "mhc", "--quick", "--jobs", "1", "--out", str(tmp_path)]
    result = CliRunner().invoke(main, line)
    assert result.exit_code == 0, result.output
    assert {path.stem for path in tmp_path.glob("*.png")} == {f"figure-{n}" for n in range(2, 7)}
    with (tmp_path / "table-1.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 9
    last = {"n": 16, "cxpb": 0.45, "population": 10, "generations": 10}
    blocks = fmean(royal_road.run(seed, **last)["blocks"] for seed in (0, 1))
    assert (rows[-1]["blocks, paper"], float(rows[-1]["blocks"])) == ("8.11", blocks)
    for path in tmp_path.glob("*.csv"):
        texts = pandas.read_csv(path).select_dtypes(exclude="number")
        assert set(texts) <= {"crossover", "first", "second", "measure"}
