"""The peers. Each fits a table, and gives a model of any size."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.tables._data import folds
from problems.table._comparison import SmoothedTree


class Model(NamedTuple):
    predict: Callable[[pd.DataFrame], Any]
    tests: int
    # A column for each label of the training rows, in order. None if it gives only labels.
    shares: Callable[[pd.DataFrame], Any] | None = None


Learner = Callable[[pd.DataFrame, Any], Callable[[Any], Model]]


def wrong_rows(model: Model, trained_on: Any, X: pd.DataFrame, y: Any) -> float:
    return np.mean(model.predict(X) != y)


def all_shares(model: Model, trained_on: Any, X: pd.DataFrame, y: Any) -> Any:
    """With a column for every label, even one that training lacked."""
    shares = np.zeros((len(y), 1 + max(y.max(), trained_on.max())))
    shares[:, np.unique(trained_on)] = model.shares(X)
    return shares


def log_loss(model: Model, trained_on: Any, X: pd.DataFrame, y: Any) -> float:
    """No model pays more for a row than if it had said one in a thousand."""
    return -np.log(all_shares(model, trained_on, X, y)[range(len(y)), y].clip(0.001)).mean()


def cross_validated(
    learner: Learner, sizes: list[Any], loss: Callable[..., float], X: pd.DataFrame, y: Any
) -> Model:
    """The model of the smallest size among those that do best on three folds."""
    losses = np.zeros(len(sizes))
    for train, test in folds(y) if len(sizes) > 1 else ():
        of_size = learner(X.iloc[train], y[train])
        losses += [
            loss(of_size(size), y[train], X.iloc[test], y[test]) * len(test) for size in sizes
        ]
    return learner(X, y)(sizes[losses.round(9).argmin()])


def encoder(X: pd.DataFrame, imputes: bool) -> Callable[[pd.DataFrame], Any]:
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
    encode = encoder(X, imputes)
    numbers, (labels, codes) = encode(X), np.unique(y, return_inverse=True)

    def of_size(size: Any) -> Model:
        model = make(size).fit(numbers, codes)
        shares = getattr(model, "predict_proba", None)
        return Model(
            lambda rows: labels[model.predict(encode(rows)).astype(int)],
            tests(model),
            shares and (lambda rows: shares(encode(rows))),
        )

    return of_size


def _figs(splits: int) -> Any:
    from imodels import FIGSClassifier

    return FIGSClassifier(max_rules=max(splits, 1), random_state=0)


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

        kept = [rule for _, rules in models.values() for rule in rules[:most]]
        return Model(predict, sum(len(rule.conds) for rule in kept))

    return of_size


def _ceiling(make: Callable[[], Any], imputes: bool) -> tuple[Learner, list[Any], Any]:
    return partial(_on_numbers, lambda _: make(), lambda _: 0, imputes), [None], None


CART = partial(
    _on_numbers,
    lambda tests: SmoothedTree(max_leaf_nodes=max(tests + 1, 2), random_state=0),
    lambda model: int(model.get_n_leaves()) - 1,
    False,
)
FIGS = partial(_on_numbers, _figs, lambda model: model.complexity_, True)
_TESTS = [1, 2, 3, 5, 7, 11, 15, 23, 31, 47, 63, 95, 127]

# Each learner, with its sizes and the loss that chooses among them.
PEERS: dict[str, tuple[Learner, list[Any], Any]] = {
    "CART": (CART, _TESTS, wrong_rows),
    "CART on log-loss": (CART, _TESTS, log_loss),
    "FIGS": (FIGS, [2, 5, 10, 20, 40], wrong_rows),
    "RIPPER": (_ripper, [1, 2, 4, 8, 1000], wrong_rows),
    "STreeD": (
        partial(_on_numbers, _streed, lambda model: model.get_n_leaves() - 1, True),
        [(1, 1), (2, 3), (3, 5), (3, 7), (4, 15)],
        wrong_rows,
    ),
    "logistic": _ceiling(lambda: make_pipeline(StandardScaler(), LogisticRegression()), True),
    "boosting": _ceiling(partial(HistGradientBoostingClassifier, random_state=0), False),
    "forest": _ceiling(partial(RandomForestClassifier, random_state=0), False),
}
