"""Compare fitted rules with a decision tree and with a guess, on rows that were held out."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import r2_score, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from deap_canonical.tables import RuleListClassifier, RuleListRegressor
from problems.table._rows import Answered

_MOST_CLASSES_SHOWN = 12
_MOST_CATEGORIES = 64
_MOST_ROWS_TO_CHOOSE_SIZE = 20_000
_LEAVES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128]


def numbers_compared(model: RuleListRegressor, training: Answered, held: Answered) -> str:
    """The error is the root of the mean squared one."""
    X, y = _as_numbers(training[0], training[0]), training[1].to_numpy()
    tree = _sized(
        DecisionTreeRegressor(random_state=model.random_state), X, y, "neg_mean_squared_error"
    )
    results = {
        "these rules": (model.predict(held[0]), model.n_terms_),
        "a decision tree": (
            tree.predict(_as_numbers(held[0], training[0])),
            tree.get_n_leaves() - 1,
        ),
        "always the mean": (np.full(len(held[1]), y.mean()), 0),
    }
    scores = {
        name: [
            f"{r2_score(held[1], each):.3f}",
            f"{root_mean_squared_error(held[1], each):.4g}",
            size,
        ]
        for name, (each, size) in results.items()
    }
    return _as_text(scores, ["R²", "error", "terms"], len(held[1]))


def _as_text(scores: dict[str, list[Any]], columns: list[str], rows: int) -> str:
    table = pd.DataFrame.from_dict(scores, "index", columns=columns)
    return f"On the {rows:,} rows held out:\n\n{table.to_string()}"


def classes_compared(model: RuleListClassifier, training: Answered, held: Answered) -> str:
    """The scores of the rules, of a tree and of a guess, and then the rules' confusion matrix."""
    classes = pd.Index(model.classes_)
    known, true = classes.get_indexer(training[1]), classes.get_indexer(held[1])
    tree = _decision_tree(
        _as_numbers(training[0], training[0]), known, model.loss, model.random_state
    )
    shares, rates = model.predict_proba(held[0]), np.bincount(known) / len(known)
    commonest = model.classes_.tolist()[rates.argmax()]
    tree_shares = tree.predict_proba(_as_numbers(held[0], training[0]))
    scores = {
        "these rules": _scores(shares, true, model.n_tests_),
        "a decision tree": _scores(tree_shares, true, tree.get_n_leaves() - 1),
        f"always {commonest!r}": _scores(np.tile(rates, (len(true), 1)), true, 0),
    }
    text = _as_text(scores, ["accuracy", "AUC", "tests"], len(true))
    if len(classes) > _MOST_CLASSES_SHOWN:
        return text
    names = [*map(repr, model.classes_.tolist())]
    confusion = pd.crosstab(
        pd.Categorical(held[1].map(repr), dict.fromkeys([*names, *held[1].map(repr)])),
        pd.Categorical.from_codes(shares.argmax(axis=1), pd.Index(names)),
        rownames=["true"],
        colnames=["the rules say"],
        dropna=False,
    )
    return f"{text}\n\n{confusion.to_string()}"


def _scores(shares: NDArray[Any], true: NDArray[np.intp], tests: int) -> list[Any]:
    """The AUC is the mean over the classes, each against all others."""
    told_apart = [label for label in set(true) - {-1} if (true != label).any()]
    each = [roc_auc_score(true == label, shares[:, label]) for label in told_apart]
    auc = f"{np.mean(each):.3f}" if each else "-"
    return [f"{np.mean(shares.argmax(axis=1) == true):.1%}", auc, tests]


class SmoothedTree(DecisionTreeClassifier):
    """Like a rule, each leaf counts one more row, which has the whole table's shares."""

    def predict_proba(self, X: Any) -> NDArray[Any]:
        rows = self.tree_.n_node_samples[self.apply(X), None]
        return (super().predict_proba(X) * rows + self.tree_.value[0]) / (rows + 1)


def _decision_tree(X: NDArray[Any], y: NDArray[np.intp], loss: str, seed: int) -> SmoothedTree:
    """CART, whose size is chosen by the same loss as the rules'."""

    def merit(tree: SmoothedTree, X: NDArray[Any], y: NDArray[np.intp]) -> float:
        if loss == "errors":
            return float(tree.score(X, y))
        return -float(np.square(tree.predict_proba(X) - (y[:, None] == tree.classes_)).sum())

    return _sized(SmoothedTree(random_state=seed), X, y, merit)


def _sized(tree: Any, X: NDArray[Any], y: NDArray[Any], merit: Any) -> Any:
    """Fitted, with the number of leaves that does best on three folds."""
    folds, sizes = (
        KFold(3, shuffle=True, random_state=tree.random_state),
        {"max_leaf_nodes": _LEAVES},
    )
    search = GridSearchCV(tree, sizes, scoring=merit, cv=folds, refit=False)
    some = np.random.default_rng(tree.random_state).permutation(len(y))[:_MOST_ROWS_TO_CHOOSE_SIZE]
    return tree.set_params(**search.fit(X[some], y[some]).best_params_).fit(X, y)


def _as_numbers(table: pd.DataFrame, training: pd.DataFrame) -> NDArray[np.float32]:
    """A column for each common category. Numbers become ranks, which fit a float32."""
    columns = []
    for name in sorted(table.columns, key=lambda name: (len(name), name.casefold())):
        cells, known = table[name], training[name].dropna()
        if cells.dtype == "category":
            counts = known.astype(object).value_counts()[:_MOST_CATEGORIES]
            columns += [cells == category for category in counts.index[counts > 1]]
            columns.append(cells.isna())
        else:
            ranks, is_known = np.full(len(cells), np.nan, np.float32), cells.notna().to_numpy()
            ranks[is_known] = np.searchsorted(
                np.unique(known.to_numpy()), cells.dropna().to_numpy()
            )
            columns.append(ranks)
    return np.array(columns, np.float32).T
