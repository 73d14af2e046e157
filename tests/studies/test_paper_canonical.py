import csv

import numpy as np
import pandas
import pytest
from click.testing import CliRunner

from problems.cli import main
from problems.papers.canonical import _protocol, _rates
from problems.studies import read_runs
from tests.studies.toy import compare_in_this_process


def test_the_papers_numbers_agree_with_its_prose():
    hits = _protocol.PAPER_HITS
    assert round(np.mean(hits[_protocol.CONVENTIONAL])) == 18
    assert np.mean([hits[mix][0] for mix in _protocol.CANONICAL_MIXES]) == 34
    assert min(min(hits[mix][1:]) for mix in _protocol.CANONICAL_MIXES) == 74


def test_reproduce_writes_every_table_and_figure(tmp_path, monkeypatch):
    """The real command on populations of four for two generations."""
    real_settings = _protocol.settings

    def small(mutation, mix, population=_protocol.POPULATION):
        return {**real_settings(mutation, mix), "population": population // 50, "generations": 2}

    for module in "_rates", "_populations", "_trees":
        monkeypatch.setattr(f"problems.papers.canonical.{module}.settings", small)
    monkeypatch.setattr("problems.papers._report.compare", compare_in_this_process)
    arguments = ["reproduce", "canonical", "--quick", "--jobs", "1", "--out", str(tmp_path)]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    assert {path.stem for path in tmp_path.glob("*.png")} == {f"figure-{n}" for n in (5, 6, 7, 8)}

    with (tmp_path / "table-1.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(set(_rates._ROWS)) == 42
    wanted = small(90, (100, 50)).items()
    bests = [run["best"] for run in read_runs(tmp_path) if run["settings"].items() >= wanted]
    assert list(rows[-2].values())[:4] == ["90", "100", "50", "100"]
    assert float(rows[-2]["our score %"]) == pytest.approx(100 * np.mean(bests) / 7168)
    assert float(rows[-2]["95% CI low"]) <= float(rows[-2]["our hits %"])
    for path in tmp_path.glob("*.csv"):
        assert pandas.read_csv(path).select_dtypes(exclude="number").columns.empty
