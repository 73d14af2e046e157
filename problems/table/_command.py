"""``deap-study classify``."""

from pathlib import Path
from typing import Any

import click


@click.command("classify")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--label", metavar="NAME", show_default="the last", help="The column to predict.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    help="Of the search and the held-out rows.",
)
@click.option("--max-tests", type=click.IntRange(0, 180), default=50, help="The longest list.")
@click.option(
    "--loss",
    type=click.Choice(["squared", "errors"]),
    default="squared",
    help="Rules that rank risk, or the shortest list for labels.",
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="PATH",
    help="Save the rules as a module (.py), or as a query (.sql) on a table named like FILE.",
)
def command(file: Path, label: str | None, seed: int, export: Path | None, **options: Any) -> None:
    """Find a short list of rules that predicts one column of a table FILE."""
    if export and export.suffix.lower() not in (".py", ".sql"):
        raise click.UsageError(f"--export must name a .py or a .sql file, got {export}")
    if export and not export.parent.is_dir():
        raise click.UsageError(f"--export: the folder {export.parent} does not exist")

    from deap_canonical.tables import RuleListClassifier
    from problems.table import _export
    from problems.table._comparison import compared, held_out, read_labelled

    X, y = read_labelled(file, label, tell=lambda text: click.echo(text, err=True))
    is_held = held_out(y, seed)
    training, held = (X[~is_held], y[~is_held]), (X[is_held], y[is_held])
    model = RuleListClassifier(random_state=seed, verbose=True, **options).fit(*training)
    click.echo(f"Rules for {y.name!r}, from {len(training[1]):,} rows:\n\n{model.rules_}\n")
    if export:
        _export.export(model, X, export, table_name=file.name.partition(".")[0])
    click.echo("Fitting a decision tree to compare with.", err=True)
    click.echo(compared(model, training, held, seed))
