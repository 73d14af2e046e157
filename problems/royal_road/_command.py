"""``deap-study royal-road``, ``royal-road-ordered`` and ``royal-road-epistatic``."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

import click

from problems.cli._options import POSITIVE, Runner, study_options
from problems.cli._search import make_room, outcome, search_options
from problems.royal_road import SEARCH


def _road_options(*, k: int) -> Callable[[Any], Any]:
    letters = click.option("--n", type=POSITIVE, default=8, help="The number of letters.")
    block = click.option("--k", type=POSITIVE, default=k, help="The length of a block.")
    return lambda command: letters(block(search_options(SEARCH)(study_options(command))))


@click.command("royal-road")
@_road_options(k=5)
def plain(runner: Runner, **settings: Any) -> None:
    """Evolve a block of K equal genes for each of N letters."""
    from problems.royal_road.experiment import run

    _report(runner, run, settings)


@click.command("royal-road-ordered")
@_road_options(k=3)
def ordered(runner: Runner, **settings: Any) -> None:
    """A Royal Road whose blocks count only in the order of their letters."""
    from problems.royal_road.experiment import run_ordered

    _report(runner, run_ordered, settings)


@click.command("royal-road-epistatic")
@click.option(
    "--epistasis", type=click.IntRange(min=0), default=2, help="The partners of each block."
)
@_road_options(k=3)
def epistatic(runner: Runner, **settings: Any) -> None:
    """A Royal Road on which a block's worth depends on other blocks."""
    from problems.royal_road import RoyalRoad
    from problems.royal_road._epistatic import check_epistasis
    from problems.royal_road.experiment import run_epistatic

    check_epistasis(settings["epistasis"], RoyalRoad(settings["n"], settings["k"]).n)
    _report(runner, run_epistatic, settings)


def _report(runner: Runner, run: Callable[..., Any], settings: dict[str, Any]) -> None:
    from problems.royal_road import RoyalRoad

    n, k = settings["n"], settings["k"]
    RoyalRoad(n, k)  # too long a road is refused before any run starts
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
