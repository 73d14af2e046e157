"""``deap-study regression``."""

import zipfile
from functools import partial
from pathlib import Path
from typing import Any

import click

from problems.cli._options import PROBABILITY, Runner, study_options
from problems.cli._search import make_room, outcome, search_options
from problems.regression import SEARCH


@click.command("regression")
@click.option(
    "--function",
    metavar="NAME",
    help="quartic (the default), sextic, nguyen5, nguyen7, keijzer11 or pagie1.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own points: a table such as a CSV file, or numpy.savez(FILE, X=X, y=y).",
)
@click.option(
    "--target", metavar="NAME", show_default="the last", help="The table's column to predict."
)
@click.option("--held-out", type=PROBABILITY, default=0.25, help="The share of --data to test on.")
@click.option(
    "--operations",
    metavar="A,B,...",
    callback=lambda ctx, param, text: text and text.upper().replace(",", " ").split(),
    help="Some of ADD, SUB, MUL, DIV, SIN, COS, EXP, LOG, SQRT, DUP and SWAP, instead of all.",
)
@search_options(SEARCH)
@study_options
def command(runner: Runner, data: Path | None, target: str | None, **settings: Any) -> None:
    """Evolve a stack program that fits a benchmark function or your own points."""
    from deap import base

    from problems import regression
    from problems.regression.experiment import run

    make_room(settings)
    if data and settings["function"]:
        raise click.UsageError("give either --function or --data")
    if target is not None and not data:
        raise click.UsageError("--target names a column of --data")
    problem = {name: settings[name] for name in ("function", "held_out", "operations")}
    problem |= _read(data, target) if data else {}
    regression.register(base.Toolbox(), **problem)  # bad input is refused before any run starts
    runner.report(run, settings | problem, _show, fields=["test_error"])


def _read(path: Path, target: str | None) -> dict[str, Any]:
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm", ".ods")
    if path.suffix.lower() in (".npz", ".npy") or (zipfile.is_zipfile(path) and not is_workbook):
        from problems.regression._points import read_npz

        if target is not None:
            raise click.UsageError("--target is for tables; an .npz file's target is its y")
        return read_npz(path)
    from problems.regression._table import read_points

    return read_points(path, target, tell=partial(click.echo, err=True))


def _show(record: dict[str, Any]) -> None:
    click.echo(outcome(record))
    click.echo(
        f"Relative RMS error {record['best']:.3g} in training and {record['test_error']:.3g} "
        f"held out, with {record['size']} instructions:\n{record['formula']}"
    )
