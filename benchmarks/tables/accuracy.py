"""Held-out scores, tests and time on real tables: ``python -m benchmarks.tables.accuracy``."""

import time
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks._size import sized
from benchmarks.tables._data import RARE_REPORTED, RARE_TUNING, REPORTED, TUNING, folds, load
from benchmarks.tables._peers import CART, FIGS, PEERS, Model, all_shares, cross_validated, log_loss
from benchmarks.tables._report import report
from deap_canonical.tables import RuleListClassifier

OURS = {"rule list": "squared", "rule list on errors": "errors"}
AT_OUR_SIZE = {"CART at our size": CART, "FIGS at our size": FIGS}
LEARNERS = [*OURS, *PEERS, *AT_OUR_SIZE]


def _ours(learner: str, X: pd.DataFrame, y: Any, seed: int = 0) -> Model:
    model = RuleListClassifier(loss=OURS[learner], random_state=seed).fit(X, y)
    return Model(model.predict, model.n_tests_, model.predict_proba)


def _fitted(learner: str, X: pd.DataFrame, y: Any) -> Model:
    if learner in AT_OUR_SIZE:
        return AT_OUR_SIZE[learner](X, y)(_ours("rule list", X, y).tests)
    return _ours(learner, X, y) if learner in OURS else cross_validated(*PEERS[learner], X, y)


def measure(learner: str, table: str, with_second_seed: bool = True) -> dict[str, Any]:
    """Means over the folds. The seconds include the choice of size. AUC is the classes' mean."""
    X, y = load(table)
    found = []
    for train, test in folds(y):
        training, held = (X.iloc[train], y[train]), X.iloc[test]
        started = time.process_time()
        model = _fitted(learner, *training)
        row = {"seconds": time.process_time() - started, "tests": model.tests}
        labels = model.predict(held)
        row["accuracy"] = 100 * np.mean(labels == y[test])
        if model.shares:
            shares = all_shares(model, y[train], held, y[test])
            each = [roc_auc_score(y[test] == label, shares[:, label]) for label in set(y[test])]
            row |= {
                "AUC": 100 * np.mean(each),
                "log-loss": log_loss(model, y[train], held, y[test]),
            }
        if learner in OURS and with_second_seed:
            others = _ours(learner, *training, seed=1).predict(held)
            row["changed by the seed"] = 100 * np.mean(labels != others)
        found.append(row)
    return dict(pd.DataFrame(found).mean())


@click.command()
@click.argument("learners", nargs=-1, type=click.Choice(LEARNERS))
@click.option("--rare", is_flag=True, help="Use the tables that have a rare class.")
@click.option("--tuning", is_flag=True, help="Use the tables that the defaults were chosen on.")
@click.option("--out", type=Path, help="Keep the results in this CSV file, and resume from it.")
def main(learners: tuple[str, ...], rare: bool, tuning: bool, out: Path | None) -> None:
    groups = (RARE_REPORTED, RARE_TUNING) if rare else (REPORTED, TUNING)
    report(measure, learners or LEARNERS, sized(groups[tuning], ["iris"]), out)


if __name__ == "__main__":
    main()
