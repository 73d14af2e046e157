"""Other readings of the MHC paper: ``python -m benchmarks.search.mhc_readings PROBLEM``."""

from typing import Any

import click

from benchmarks._size import compare
from benchmarks.search._show import show
from problems.cli._options import FOLDER, jobs_option
from problems.hdf import experiment as hdf
from problems.papers.mhc._protocol import TABLE_1
from problems.royal_road import experiment as royal_road
from problems.studies import Grid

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


def _hdf(options: Settings) -> None:
    readings = _readings(0.3) | {
        "a child replaces the worst of 100": {"loser_tournament": 100},
        "a generation is 2,000 children": {"generations": 100},
    }
    studies = {}
    for reading, changes in readings.items():
        pair = _pair(0.15, 1.0, **{"generations": 50, **changes})
        studies[reading] = compare(hdf.run, pair, runs=_HDF_RUNS, **options)
    show("Runs solved", Grid(studies).table("solved", maximise=True, baseline="SC"))
    show("Mean distance", Grid(studies).table("best", maximise=False, baseline="SC"))


def _royal_road(options: Settings) -> None:
    rates = TABLE_1[16]["sc"].cxpb, TABLE_1[16]["mhc2"].cxpb
    studies = {}
    for reading, changes in _readings(0.9).items():
        pair = _pair(*rates, n=16, count_events=True, **changes)
        studies[reading] = compare(royal_road.run, pair, runs=_ROAD_RUNS, **options)
    show("Mean blocks", Grid(studies).table("blocks", maximise=True, baseline="SC"))
    show("Mean size", Grid(studies).table("size", maximise=False, baseline="SC"))


@click.command()
@click.argument("problem", type=click.Choice(["hdf", "royal-road"]))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(problem: str, **options: Any) -> None:
    options["tiny"] = {"population": 10, "generations": 1}
    (_hdf if problem == "hdf" else _royal_road)(options)


if __name__ == "__main__":
    main()
