"""``deap-study royal-road-epistatic``."""

from typing import Any

import click

from problems.cli._options import Runner
from problems.cli._roads import report, road_options


@click.command("royal-road-epistatic")
@click.option(
    "--epistasis", type=click.IntRange(min=0), default=2, help="The partners of each block."
)
@road_options(k=3)
def command(runner: Runner, **settings: Any) -> None:
    """A Royal Road on which a block's worth depends on other blocks."""
    from problems.experiments.royal_road import run_epistatic
    from problems.royal_road_epistatic import check_epistasis

    check_epistasis(settings["epistasis"], settings["n"])
    report(runner, run_epistatic, settings)
