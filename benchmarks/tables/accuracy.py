"""Held-out accuracy, tests and time on real tables: ``python -m benchmarks.tables.accuracy``."""

import time
import warnings
from pathlib import Path

import click
import numpy as np
import pandas as pd

from benchmarks._size import sized
from benchmarks.tables._data import REPORTED, TUNING, folds, load
from benchmarks.tables._peers import PEERS, cross_validated

OURS = "rule list"


def measure(learner: str, table: str) -> dict[str, object]:
    """Means over the folds. The seconds include the choice of size."""
    X, y = load(table)
    found = []
    for train, test in folds(len(y)):
        started = time.process_time()
        if learner == OURS:
            from deap_canonical.tables import RuleListClassifier

            model = RuleListClassifier(random_state=0).fit(X.iloc[train], y[train])
            predict, tests = model.predict, model.n_tests_
        else:
            (predict, tests), _ = cross_validated(*PEERS[learner], X.iloc[train], y[train])
        seconds = time.process_time() - started
        found.append((100 * np.mean(predict(X.iloc[test]) == y[test]), tests, seconds))
    means = dict(zip(("accuracy", "tests", "seconds"), np.mean(found, axis=0)))
    return {"learner": learner, "table": table, **means}


@click.command()
@click.argument("learners", nargs=-1, type=click.Choice([OURS, *PEERS]))
@click.option("--tuning", is_flag=True, help="Use the tables that the defaults were chosen on.")
@click.option("--out", type=Path, help="Keep the results in this CSV file, and resume from it.")
def main(learners: tuple[str, ...], tuning: bool, out: Path | None) -> None:
    warnings.simplefilter("ignore")
    rows = pd.read_csv(out).to_dict("records") if out and out.exists() else []
    learners, tables = learners or (OURS, *PEERS), sized(TUNING if tuning else REPORTED, ["iris"])
    for learner in learners:
        for table in tables:
            if not any((row["learner"], row["table"]) == (learner, table) for row in rows):
                rows.append(measure(learner, table))
                if out:
                    pd.DataFrame(rows).to_csv(out, index=False)
    results = pd.DataFrame(rows).pivot(index="table", columns="learner").loc[tables]
    for field in ("accuracy", "tests", "seconds"):
        part = results[field][list(learners)]
        click.echo(f"\n{field}\n{pd.concat([part, part.agg(['mean', 'median'])]).round(2)}")


if __name__ == "__main__":
    main()
