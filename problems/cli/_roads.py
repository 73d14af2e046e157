"""What the three Royal Road commands share."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import click

from problems.cli._options import POSITIVE, Runner, study_options
from problems.cli._search import make_room, outcome, search_options
from problems.experiments._search import ROYAL_ROAD


def road_options(*, k: int) -> Callable[[Any], Any]:
    letters = click.option("--n", type=POSITIVE, default=8, help="The number of letters.")
    block = click.option("--k", type=POSITIVE, default=k, help="The length of a block.")
    return lambda command: letters(block(search_options(ROYAL_ROAD)(study_options(command))))


def report(runner: Runner, run: Callable[..., Any], settings: dict[str, Any]) -> None:
    n, k = settings["n"], settings["k"]
    make_room(settings, n * k)
    runner.report(run, settings, partial(_show, n, k), fields=["blocks"])


def _show(n: int, k: int, record: dict[str, Any]) -> None:
    runs = [[str(gene) for gene in run] for _, run in groupby(record["genome"])]
    genome = " ".join(f"[{' '.join(run)}]" if len(run) >= k else " ".join(run) for run in runs)
    click.echo(outcome(record))
    click.echo(
        f"The best has {record['blocks']} of {n} blocks in {record['size']} genes, "
        f"and fitness {record['best']:g}:\n\n{genome}"
    )
