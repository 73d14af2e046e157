"""``deap-study classify`` and ``deap-study estimate``."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

_tell = partial(click.echo, err=True)


def _checked_export(context: Any, option: Any, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".py", ".sql"):
        raise click.UsageError(f"--export must name a .py or a .sql file, got {path}")
    if path and not path.parent.is_dir():
        raise click.UsageError(f"--export: the folder {path.parent} does not exist")
    return path


_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_column = partial(
    click.option, metavar="NAME", show_default="the last", help="The column to predict."
)
_seed = click.option(
    "--seed",
    "random_state",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    help="Of the search and the held-out rows.",
)
_export = click.option(
    "--export",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_checked_export,
    metavar="PATH",
    help="Save the rules as a module (.py), or as a query (.sql) on a table named like FILE.",
)


@click.command()
@_file
@_column("--label")
@_seed
@click.option("--max-tests", type=click.IntRange(0, 180), default=50, help="The longest list.")
@click.option(
    "--loss",
    type=click.Choice(["squared", "errors"]),
    default="squared",
    help="Rules that rank risk, or the shortest list for labels.",
)
@_export
def classify(file: Path, label: str | None, export: Path | None, **options: Any) -> None:
    """Find a short list of rules that predicts a column of labels in a table FILE."""
    from deap_canonical.tables import RuleListClassifier
    from problems.table._comparison import classes_compared
    from problems.table._rows import read_labelled

    model = RuleListClassifier(verbose=True, **options)
    _fit_and_show(model, *read_labelled(file, label, _tell), classes_compared, file, export)


@click.command()
@_file
@_column("--target")
@_seed
@click.option("--max-terms", type=click.IntRange(0, 180), default=100, help="The longest list.")
@click.option(
    "--outcome",
    type=click.Choice(["linear", "constant"]),
    default="linear",
    help="What each rule gives.",
)
@_export
def estimate(file: Path, target: str | None, export: Path | None, **options: Any) -> None:
    """Find a short list of formulas that predicts a column of numbers in a table FILE."""
    from deap_canonical.tables import RuleListRegressor
    from problems.table._comparison import numbers_compared
    from problems.table._rows import read_numbered

    model = RuleListRegressor(verbose=True, **options)
    _fit_and_show(model, *read_numbered(file, target, _tell), numbers_compared, file, export)


def _fit_and_show(
    model: Any, X: Any, y: Any, compared: Callable[..., str], file: Path, path: Path | None
) -> None:
    from problems.table._export import export
    from problems.table._rows import held_out

    is_held = held_out(y, model.random_state)
    training, held = (X[~is_held], y[~is_held]), (X[is_held], y[is_held])
    model.fit(*training)
    click.echo(f"Rules for {y.name!r}, from {len(training[1]):,} rows:\n\n{model.rules_}\n")
    if path:
        export(model, X, path, table_name=file.name.partition(".")[0])
        _tell(f"Saved the rules in {path}.")
    _tell("Fitting a decision tree to compare with.")
    click.echo(compared(model, training, held))
