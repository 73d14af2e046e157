"""``deap-study royal-road``."""

from typing import Any

import click

from problems.cli._options import Runner
from problems.cli._roads import report, road_options


@click.command("royal-road")
@road_options(k=5)
def command(runner: Runner, **settings: Any) -> None:
    """Evolve a block of K equal genes for each of N letters."""
    from problems.experiments.royal_road import run

    report(runner, run, settings)
