"""Held-out R², terms and time on real tables: ``python -m benchmarks.tables.regression``."""

import time
from pathlib import Path
from typing import Any

import click
import pandas as pd
from sklearn.metrics import r2_score

from benchmarks._size import sized
from benchmarks.tables._data import NUMBERS_REPORTED, NUMBERS_TUNING, folds, load_numbers
from benchmarks.tables._peers import Model, cross_validated
from benchmarks.tables._regressors import PEERS, squared_error
from benchmarks.tables._report import report
from deap_canonical.tables import RuleListRegressor

OURS = {"rule list": "linear", "rule list of constants": "constant"}


def _fitted(learner: str, X: pd.DataFrame, y: Any) -> Model:
    if learner not in OURS:
        return cross_validated(*PEERS[learner], squared_error, X, y)
    model = RuleListRegressor(outcome=OURS[learner], random_state=0).fit(X, y)
    return Model(model.predict, model.n_terms_)


def measure(learner: str, table: str) -> dict[str, float]:
    """Means over the folds. The seconds include the choice of size."""
    (X, y), found = load_numbers(table), []
    for train, test in folds(y):
        started = time.process_time()
        model = _fitted(learner, X.iloc[train], y[train])
        seconds = time.process_time() - started
        score = 100 * r2_score(y[test], model.predict(X.iloc[test]))
        found.append({"R²": score, "terms": model.tests, "seconds": seconds})
    return dict(pd.DataFrame(found).mean())


@click.command()
@click.argument("learners", nargs=-1, type=click.Choice([*OURS, *PEERS]))
@click.option("--tuning", is_flag=True, help="Use the tables that the defaults were chosen on.")
@click.option("--out", type=Path, help="Keep the results in this CSV file, and resume from it.")
def main(learners: tuple[str, ...], tuning: bool, out: Path | None) -> None:
    tables = sized(list(NUMBERS_TUNING if tuning else NUMBERS_REPORTED), ["diabetes"])
    report(measure, learners or [*OURS, *PEERS], tables, out)


if __name__ == "__main__":
    main()
