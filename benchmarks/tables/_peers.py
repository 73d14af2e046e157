"""The peers. Each fits a table, and gives a function that predicts and its number of tests."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.tables._data import folds

Model = tuple[Callable[[pd.DataFrame], Any], int]
# Takes a table and its labels, and gives the model of any size.
Learner = Callable[[pd.DataFrame, Any], Callable[[Any], Model]]


def cross_validated(
    learner: Learner, sizes: list[Any], X: pd.DataFrame, y: Any
) -> tuple[Model, Any]:
    """The model of the smallest size among those that do best on three folds, and that size."""
    right = np.zeros(len(sizes))
    for train, test in folds(len(y)) if len(sizes) > 1 else ():
        of_size = learner(X.iloc[train], y[train])
        right += [np.sum(of_size(size)[0](X.iloc[test]) == y[test]) for size in sizes]
    size = sizes[right.argmax()]
    return learner(X, y)(size), size


def _encoder(X: pd.DataFrame, imputes: bool) -> Callable[[pd.DataFrame], Any]:
    """One column for each category, and the median for a missing number if the peer needs it."""
    dummies = pd.get_dummies(X, dtype=float)
    medians = dummies.median().fillna(0) if imputes else {}

    def encode(rows: pd.DataFrame) -> Any:
        wide = pd.get_dummies(rows, dtype=float).reindex(columns=dummies.columns, fill_value=0)
        return wide.fillna(medians).to_numpy(float)

    return encode


def _on_numbers(
    make: Callable[[Any], Any], tests: Callable[[Any], int], imputes: bool, X: pd.DataFrame, y: Any
) -> Callable[[Any], Model]:
    encode = _encoder(X, imputes)
    numbers, (labels, codes) = encode(X), np.unique(y, return_inverse=True)

    def of_size(size: Any) -> Model:
        model = make(size).fit(numbers, codes)
        return lambda rows: labels[model.predict(encode(rows)).astype(int)], tests(model)

    return of_size


def _figs(splits: int) -> Any:
    from imodels import FIGSClassifier

    return FIGSClassifier(max_rules=splits, random_state=0)


def _streed(size: tuple[int, int]) -> Any:
    from pystreed import STreeDClassifier

    return STreeDClassifier(max_depth=size[0], max_num_nodes=size[1], time_limit=5, random_seed=0)


def _ripper(X: pd.DataFrame, y: Any) -> Callable[[Any], Model]:
    """As in Cohen's paper: the rarest class first. A size keeps each class's first rules."""
    from wittgenstein import RIPPER

    fill = {c: X[c].median() if X[c].dtype.kind in "if" else "missing" for c in X}
    *classes, default = pd.Series(y).value_counts(ascending=True).index

    def filled(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.fillna(fill).astype({c: object for c in X if fill[c] == "missing"})

    models, left = {}, np.ones(len(y), bool)
    for label in classes:
        model = RIPPER(random_state=0)
        model.fit(filled(X[left]).reset_index(drop=True), y[left] == label, pos_class=True)
        models[label], left = (model, model.ruleset_.rules[:]), left & (y != label)

    def of_size(most: int) -> Model:
        def predict(rows: pd.DataFrame) -> Any:
            result, rows = np.full(len(rows), default), filled(rows).reset_index(drop=True)
            for label, (model, rules) in reversed(models.items()):
                model.ruleset_.rules = rules[:most]
                if rules:
                    result[np.array(model.predict(rows.copy()), bool)] = label
            return result

        return predict, sum(
            len(rule.conds) for _, rules in models.values() for rule in rules[:most]
        )

    return of_size


PEERS: dict[str, tuple[Learner, list[Any]]] = {
    "CART": (
        partial(
            _on_numbers,
            lambda leaves: DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0),
            lambda model: int(model.get_n_leaves()) - 1,
            False,
        ),
        [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128],
    ),
    "FIGS": (
        partial(_on_numbers, _figs, lambda model: model.complexity_, True),
        [2, 5, 10, 20, 40],
    ),
    "RIPPER": (_ripper, [1, 2, 4, 8, 1000]),
    "STreeD": (
        partial(_on_numbers, _streed, lambda model: model.get_n_leaves() - 1, True),
        [(1, 1), (2, 3), (3, 5), (3, 7), (4, 15)],
    ),
    "forest": (
        partial(_on_numbers, lambda _: RandomForestClassifier(random_state=0), lambda _: 0, False),
        [None],
    ),
}
