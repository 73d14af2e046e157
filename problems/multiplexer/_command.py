"""``deap-study multiplexer``."""

from typing import Any

import click

from problems._limits import MOST_GENERATIONS
from problems.cli._options import POSITIVE, Runner, study_options
from problems.multiplexer import MOST_ROWS, PRICE, ROWS


@click.command("multiplexer")
@click.option("--bits", type=click.Choice(list(ROWS)), default=20, help="The number of inputs.")
@click.option(
    "--operator",
    type=click.Choice(["guided", "rules", "subtree"], case_sensitive=False),
    multiple=True,
    default=["guided"],
    help="Rule operators with wanted outcomes or without, or DEAP's. Repeat it to compare.",
)
@click.option(
    "--rows",
    type=click.IntRange(1, MOST_ROWS),
    show_default="2,000 for 20 bits, up to 40,000 for 135",
    help="Random rows to learn from.",
)
@click.option(
    "--evaluations", type=click.IntRange(1, MOST_GENERATIONS), default=30_000, help="At most."
)
@click.option("--population", type=POSITIVE, help="Trees.  [guided: 1, others: 300]")
@click.option("--price", type=click.FloatRange(min=0), default=PRICE, help="The cost of a test.")
@study_options
def command(runner: Runner, **settings: Any) -> None:
    """Learn a multiplexer from random rows, and test it on 100,000 others."""
    from deap_canonical import rules
    from problems.multiplexer import Multiplexer
    from problems.multiplexer.experiment import run

    # Bad input is refused before any run starts.
    problem = Multiplexer(**{k: settings[k] for k in ("bits", "rows", "price")}, seed=runner.seed)

    def show(record: dict[str, Any]) -> None:
        click.echo(
            f"{'Solved' if record['solved'] else 'Not solved'}: right on "
            f"{record['unseen_accuracy']:.3%} of 100,000 unseen rows, "
            f"after {record['evaluations']:,} evaluations.\n"
            f"{record['errors']:,} of {problem.rows:,} training rows wrong, "
            f"with {record['tests']:,} tests. Simplified, the tree is:\n\n"
            f"{rules(problem.parse(record['program']), logic=problem.logic)}"
        )

    runner.report(run, settings, show, fields=["unseen_accuracy", "tests"])
