"""``deap-study parity``."""

from typing import Any

import click

from problems.cli._options import POSITIVE, Runner, study_options
from problems.cli._search import make_room, outcome, search_options
from problems.parity import SEARCH


@click.command("parity")
@click.option("--bits", type=POSITIVE, default=6, help="The number of inputs.")
@click.option(
    "--xor/--no-xor", default=True, help="AND, OR, XOR and NOT; or AND, OR, NAND and NOR."
)
@search_options(SEARCH)
@study_options
def command(runner: Runner, **settings: Any) -> None:
    """Evolve a stack program for even parity."""
    from problems.parity import Parity
    from problems.parity.experiment import run

    make_room(settings)
    Parity(settings["bits"])  # too many bits are refused before any run starts

    def show(record: dict[str, Any]) -> None:
        click.echo(outcome(record))
        click.echo(
            f"{record['best']:.0f} of {2 ** settings['bits']:,} cases wrong, "
            f"with {record['size']} instructions:\n{record['formula']}"
        )

    runner.report(run, settings, show)
