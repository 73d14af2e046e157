"""A run that costs nothing, and a command for it: ``python -m tests.studies.toy toy``."""

import os
import random
import time
from pathlib import Path

import click
import numpy as np

from problems.cli._group import OneLineErrors
from problems.cli._options import PROBABILITY, study_options
from problems.studies import compare


def walk(seed, *, progress=None, operator="short", generations=5, rate=0.5, desk=None):
    """In the folder ``desk``, it signs in, then waits, raises or dies if a file there says so."""
    step = {"short": 1, "long": 2}[operator]
    curve = [random.random() + np.random.random()]
    if desk:
        with Path(desk, "started").open("a") as started:
            print(seed, os.getpid(), file=started)
        time.sleep(0.005)  # lets any other thread disturb the generator
        while Path(desk, f"hold-{seed}").exists():
            time.sleep(0.02)
        if Path(desk, f"fail-{seed}").exists():
            raise ValueError("no luck")
        if Path(desk, f"crash-{seed}").exists():
            os._exit(3)
    for _ in range(generations):
        curve.append(curve[-1] + step * rate * random.random())
        if progress:
            progress()
    return {
        "best": curve[-1],
        "solved": curve[-1] > 2.5,
        "evaluations": random.randint(10, 1000),
        "size": seed % 7,
        "best_by_generation": curve,
        "size_by_generation": [seed % 7] * len(curve),
        "evaluations_by_generation": list(range(len(curve))),
    }


def started(desk):
    """(seed, process id) of each run that began."""
    path = Path(desk, "started")
    lines = path.read_text().splitlines() if path.exists() else []
    return [tuple(map(int, line.split())) for line in lines]


def compare_in_this_process(*arguments, **options):
    """Spares a paper's report the start of a worker for each of its many studies."""
    return compare(*arguments, **{**options, "jobs": 1, "timeout": None})


@click.command("toy")
@click.option("--operator", type=click.Choice(["short", "long"]), multiple=True, default=["short"])
@click.option("--generations", default=5)
@click.option("--rate", type=PROBABILITY, default=0.5)
@click.option("--desk")
@study_options
def command(runner, **settings):
    from tests.studies.toy import walk  # as itself, not as __main__.walk

    runner.report(walk, settings, lambda record: click.echo(f"reached {record['best']}"))


main = OneLineErrors("deap-study", [command])

if __name__ == "__main__":
    main()
