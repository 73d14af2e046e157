"""``deap-study classify``."""

from pathlib import Path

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
    "--export",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE.py",
    help="Save the rules as a Python function.",
)
def command(file: Path, label: str | None, seed: int, max_tests: int, export: Path | None) -> None:
    """Find a short list of rules that predicts one column of a table FILE."""
    if export and export.suffix.lower() != ".py":
        raise click.UsageError(f"--export must name a .py file, got {export}")
    if export and not export.parent.is_dir():
        raise click.UsageError(f"--export: the folder {export.parent} does not exist")

    from deap_canonical.tables import RuleListClassifier
    from problems.table._comparison import decision_tree, held_out, read_labelled

    X, y = read_labelled(file, label, tell=lambda text: click.echo(text, err=True))
    is_held = held_out(y, seed)
    training, held = (X[~is_held], y[~is_held]), (X[is_held], y[is_held])
    model = RuleListClassifier(max_tests=max_tests, random_state=seed, verbose=True).fit(*training)
    click.echo(f"Rules for {y.name!r}, from {len(training[1]):,} rows:\n\n{model.rules_}\n")
    if export:
        export.write_text(model.rules_.to_python(), encoding="utf-8")
    click.echo("Fitting a decision tree to compare with.", err=True)
    tree_labels, tree_tests = decision_tree(*training, held[0], seed)
    click.echo(f"Accuracy on the {len(held[1]):,} rows held out:")
    for name, labels, tests in (
        ("these rules", model.predict(held[0]), model.n_tests_),
        ("a decision tree", tree_labels, tree_tests),
    ):
        accuracy = (held[1].to_numpy() == labels).mean()
        click.echo(f"  {name:15} {accuracy:7.1%}, with {tests} test{'s' * (tests != 1)}")
