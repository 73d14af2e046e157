"""Other readings of the MHC paper: ``python -m benchmarks.search.mhc_readings PROBLEM``."""

from statistics import fmean
from typing import Any

import click

from benchmarks._size import compare
from problems.cli._options import FOLDER, jobs_option
from problems.hdf import experiment as hdf
from problems.papers._cells import mean_cell
from problems.papers.mhc._protocol import TABLE_1
from problems.royal_road import experiment as royal_road
from problems.studies import Study, Table

Settings = dict[str, Any]
_HDF_RUNS, _ROAD_RUNS = 12, 20


def _readings(mutation_rate: float) -> dict[str, Settings]:
    return {
        "ours": {},
        "a child replaces anyone": {"loser_tournament": 1},
        "the three edits come together": {"mutpb": mutation_rate, "mutation_rate": 1.0},
        "too long a standard crossover is undone": {"oversize": "undo"},
    }


def _pair(sc_rate: float, mhc_rate: float, **settings: Any) -> dict[str, Settings]:
    """MHC has no use for `oversize`, and without it shares its runs."""
    mhc = {name: value for name, value in settings.items() if name != "oversize"}
    return {
        "SC": {"operator": "sc", "cxpb": sc_rate, **settings},
        "MHC2": {"cxpb": mhc_rate, **mhc},
    }


def _means(study: Study, field: str) -> list[str]:
    return [f"{fmean(study.values(name, field)):.1f}" for name in study.records]


def _hdf(options: Settings) -> Table:
    readings = _readings(0.3) | {
        "a child replaces the worst of 100": {"loser_tournament": 100},
        "a generation is 2,000 children": {"generations": 100},
    }
    rows = []
    for reading, changes in readings.items():
        pair = _pair(0.15, 1.0, **{"generations": 50, **changes})
        study = compare(hdf.run, pair, runs=_HDF_RUNS, **options)
        rows.append(
            [reading, *(study.summary(name).solved for name in pair), *_means(study, "best")]
        )
    return Table(["reading", "solved, SC", "MHC2", "mean distance, SC", "MHC2"], rows)


def _royal_road(options: Settings) -> Table:
    rates = TABLE_1[16]["sc"].cxpb, TABLE_1[16]["mhc2"].cxpb
    rows = []
    for reading, changes in _readings(0.9).items():
        pair = _pair(*rates, n=16, count_events=True, **changes)
        study = compare(royal_road.run, pair, runs=_ROAD_RUNS, **options)
        blocks = [mean_cell(study.values(name, "blocks"), 1) for name in pair]
        rows.append([reading, *blocks, *_means(study, "size")])
    return Table(["reading", "blocks, SC", "MHC2", "size, SC", "MHC2"], rows)


@click.command()
@click.argument("problem", type=click.Choice(["hdf", "royal-road"]))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(problem: str, **options: Any) -> None:
    options["tiny"] = {"population": 10, "generations": 1}
    click.echo((_hdf if problem == "hdf" else _royal_road)(options).markdown())


if __name__ == "__main__":
    main()
