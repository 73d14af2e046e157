"""``deap-study royal-road-ordered``."""

from typing import Any

import click

from problems.cli._options import Runner
from problems.cli._roads import report, road_options


@click.command("royal-road-ordered")
@road_options(k=3)
def command(runner: Runner, **settings: Any) -> None:
    """A Royal Road whose blocks count only in the order of their letters."""
    from problems.experiments.royal_road import run_ordered

    report(runner, run_ordered, settings)
