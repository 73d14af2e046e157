"""The peers of ``RuleListRegressor``. A model's size is its mentions of a column."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from benchmarks.tables._peers import Learner, Model, encoder

# From a size and the scaled rows: a fitted model, and its mentions.
Fit = Callable[[Any, Any, Any], tuple[Any, int]]


def squared_error(model: Model, trained_on: Any, X: pd.DataFrame, y: Any) -> float:
    return np.mean((model.predict(X) - y) ** 2)


def _on_numbers(fit: Fit, X: pd.DataFrame, y: Any) -> Callable[[Any], Model]:
    """Like ours, every peer's results are kept within the range that training saw."""
    encode = encoder(X, imputes=True)
    scaler = StandardScaler().fit(encode(X))

    def of_size(size: Any) -> Model:
        model, mentions = fit(size, scaler.transform(encode(X)), (y - y.mean()) / y.std())

        def predict(rows: pd.DataFrame) -> Any:
            results = np.ravel(model.predict(scaler.transform(encode(rows))))
            return (y.mean() + y.std() * results).clip(y.min(), y.max())

        return Model(predict, mentions)

    return of_size


def _cubist(X: pd.DataFrame, y: Any) -> Callable[[Any], Model]:
    """It reads categories and missing values itself. A size is its most rules."""
    from cubist import Cubist

    def of_size(rules: int) -> Model:
        model = Cubist(n_rules=rules, random_state=0).fit(X, y)
        lines = model.model_.splitlines()
        tests = sum(line.startswith("type=") for line in lines)
        terms = sum(len(re.findall(" att=", line)) for line in lines if line.startswith("coeff="))
        return Model(model.predict, tests + terms)

    return of_size


def _cart(tests: int, X: Any, y: Any) -> tuple[Any, int]:
    model = DecisionTreeRegressor(max_leaf_nodes=tests + 1, random_state=0).fit(X, y)
    return model, int(model.get_n_leaves()) - 1


def _linear_tree(depth: int, X: Any, y: Any) -> tuple[Any, int]:
    from lineartree import LinearTreeRegressor
    from sklearn.utils.validation import validate_data

    def validated(self: Any, *data: Any, force_all_finite: Any = True, **options: Any) -> Any:
        return validate_data(self, *data, **options)

    # It calls a method that scikit-learn has since made a function.
    LinearTreeRegressor._validate_data = validated
    model = LinearTreeRegressor(Ridge(), max_depth=depth, max_bins=10).fit(X, y)
    leaves = model.summary(only_leaves=True).values()
    terms = sum(np.count_nonzero(np.abs(leaf["models"].coef_) > 1e-9) for leaf in leaves)
    return model, len(leaves) - 1 + terms


def _claritree(depth: int, X: Any, y: Any) -> tuple[Any, int]:
    """Each leaf has a coefficient for every column that is not a category."""
    from clari_tree import CLARITree

    model = CLARITree(kappa=0.001, depth=depth, lambda_=0.001, verbose=False)
    model.fit(X, y)
    numeric = sum(len(set(column)) > 2 for column in X.T)
    return model, model.n_leaves() * (numeric + 1) - 1


def _ridge(_: None, X: Any, y: Any) -> tuple[Any, int]:
    return RidgeCV(np.logspace(-3, 3, 7)).fit(X, y), X.shape[1]


def _boosting(_: None, X: Any, y: Any) -> tuple[Any, int]:
    return HistGradientBoostingRegressor(random_state=0).fit(X, y), 0


# Each learner, with the sizes among which cross-validation chooses.
PEERS: dict[str, tuple[Learner, list[Any]]] = {
    "Cubist": (_cubist, [500]),
    "Cubist, tuned": (_cubist, [1, 2, 4, 8, 16, 500]),
    "CART": (partial(_on_numbers, _cart), [1, 3, 7, 15, 31, 63, 127]),
    "linear-tree": (partial(_on_numbers, _linear_tree), [1, 2, 4]),
    "claritree": (partial(_on_numbers, _claritree), [1, 2, 3]),
    "ridge": (partial(_on_numbers, _ridge), [None]),
    "boosting": (partial(_on_numbers, _boosting), [None]),
}
