"""``deap-study hdf``."""

import dataclasses
import random
from typing import Any

import click

from problems.cli._options import POSITIVE, Runner, study_options
from problems.cli._search import make_room, outcome, search_options
from problems.hdf import SEARCH

_ROW = 32  # columns of the alignment on one line


@click.command("hdf")
@click.option("--n", type=POSITIVE, default=16, help="The number of letters.")
@click.option("--size", type=POSITIVE, default=80, help="The length of the target.")
@search_options(SEARCH)
@study_options
def command(runner: Runner, **settings: Any) -> None:
    """Evolve a copy of a random target sequence (Homology Driven Fitness)."""
    from deap import base

    from problems.hdf import register
    from problems.hdf.experiment import run

    make_room(settings, settings["size"])
    register(base.Toolbox(), n=settings["n"], size=settings["size"])  # refuses before any run
    runner.report(run, settings, _show)


def _show(record: dict[str, Any]) -> None:
    from deap_mhc import align

    click.echo(outcome(record))
    if record["solved"]:
        click.echo(f"The best equals the target:\n\n{' '.join(map(str, record['genome']))}")
        return
    alignment = align(record["target"], record["genome"], rng=random.Random(0))
    click.echo(f"The best is {alignment.distance} edits from the target.")
    for start in range(0, len(alignment.pairs), _ROW):
        part = dataclasses.replace(alignment, pairs=alignment.pairs[start : start + _ROW])
        target, best = str(part).split("\n")
        click.echo(f"\ntarget  {target}\nbest    {best}")
