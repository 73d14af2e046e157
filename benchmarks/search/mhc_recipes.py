"""Tuned MHC beside tuned baselines: ``python -m benchmarks.search.mhc_recipes PROBLEM``."""

from typing import Any

import click

from benchmarks._size import compare
from benchmarks.search._show import show
from problems.cli._options import FOLDER, jobs_option
from problems.hdf import experiment as hdf
from problems.royal_road import experiment as royal_road
from problems.studies import Grid

_RUNS, _FRESH_SEED = 35, 2000  # tuning used seeds from 1000 to 1003, and 0 to 5
_ROAD_CHILDREN = 400_000
_UMAD = {"operator": "none", "mutation": "umad"}
_SHARP = {"tournament": 100, "loser_tournament": 40}
_SEGMENTS = {"mutation_rate": 0.3, "duppb": 1.0, "cutpb": 1.0, "segment": 2}

_HDF: dict[str, dict[str, Any]] = {
    "MHC2": {"points": "uniform", "mutation_rate": 0.5, "tournament": 40},
    "SC": {"operator": "sc", "cxpb": 0.1, **_SHARP},
    "mutation alone": {"operator": "none", "tournament": 400},
    "UMAD": {**_UMAD, "umad_rate": 0.01, **_SHARP},
}
_ROAD: dict[str, dict[str, Any]] = {
    "MHC2": {"cxpb": 0.9, "population": 30, **_SEGMENTS},
    "SC": {"operator": "sc", "cxpb": 0.15, "oversize": "undo", "population": 30, **_SEGMENTS},
    "mutation alone": {"operator": "none", "population": 4, **_SEGMENTS},
    "UMAD": {**_UMAD, "umad_rate": 0.04, "population": 30},
}


@click.command()
@click.argument("problem", type=click.Choice(["hdf", "royal-road"]))
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(problem: str, **options: Any) -> None:
    options.update(runs=_RUNS, seed=_FRESH_SEED, tiny={"population": 10, "generations": 1})
    if problem == "hdf":
        study = compare(hdf.run, _HDF, **options)
        table = Grid({problem: study}).table("generations", maximise=False, average="median")
        show("Median generations", table)
        show("Summary", study.table())
        show("Tests", study.tests("generations", baseline="MHC2"))
        return
    configurations = {
        name: {"n": 16, "generations": _ROAD_CHILDREN // settings["population"], **settings}
        for name, settings in _ROAD.items()
    }
    study = compare(royal_road.run, configurations, **options)
    show("Mean blocks", Grid({problem: study}).table("blocks", maximise=True, baseline="MHC2"))
    show("Summary", study.table())
    show("Tests", study.tests("solved", "evaluations", baseline="MHC2"))


if __name__ == "__main__":
    main()
