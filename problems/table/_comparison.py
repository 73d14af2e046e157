"""Read a labelled table, hold some rows out, and compare the rules with a decision tree."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from deap_canonical.tables import RuleListClassifier
from problems.table_file import find_column, read_table
from problems.table_file._cells import MISSING, plain

_HELD_OUT_EVERY = 4
_LEAST_ROWS = 8
_MOST_NUMBERED_CLASSES, _MOST_CLASSES_SHOWN = 10, 12
_MOST_CATEGORIES = 64
_MOST_ROWS_TO_CHOOSE_SIZE = 20_000
_LEAVES = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128]

_Labelled = tuple[pd.DataFrame, "pd.Series[Any]"]


def read_labelled(path: Path, label: str | None, tell: Callable[[str], Any]) -> _Labelled:
    table = read_table(path)
    label = find_column(table, label, "--label")
    if len(table.columns) < 2:
        raise ValueError(f"{path} has no column from which to predict {label!r}")
    if len(lines := table.index[table[label].isna()]):
        tell(f"Left out {len(lines):,} rows that lack a {label!r}, first on line {lines[0]}.")
        table = table.drop(lines)
    y = table.pop(label)
    if len(y) < _LEAST_ROWS:
        raise ValueError(f"{path} has {len(y)} rows with a label, and needs {_LEAST_ROWS}")
    if not 2 <= y.nunique() <= len(y) / 2:
        raise ValueError(
            f"{path}: {label!r} has {y.nunique():,} different values in {len(y):,} rows, so it "
            "holds no classes; name another column with --label, or fit numbers with "
            "`deap-study regression`"
        )
    # A missing value makes floats of whole numbers.
    is_whole = y.dtype.kind == "f" and (y % 1 == 0).all()
    is_numeric = y.dtype.kind in "iuf"
    if is_numeric and (y.nunique() > _MOST_NUMBERED_CLASSES or (y % 1).any()):
        tell(
            f"{label!r} looks like a quantity, but its {y.nunique():,} values count as classes "
            "without an order. To fit numbers, use `deap-study regression`."
        )
    if odd := [each for each in y.unique() if isinstance(each, str) and plain(each) in MISSING]:
        tell(f"The label {odd[0]!r} counts as a class. If it means missing, empty those cells.")
    return table, y.astype(int if is_whole else object)


def held_out(y: "pd.Series[Any]", seed: int) -> NDArray[np.bool_]:
    """Every fourth row of each class, in a random order."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(pd.factorize(y)[0][shuffled], kind="stable")]
    is_held = np.zeros(len(y), bool)
    is_held[by_class[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]] = True
    return is_held


def compared(model: RuleListClassifier, training: _Labelled, held: _Labelled, seed: int) -> str:
    """The scores of the rules, of a tree and of a guess, and then the rules' confusion matrix."""
    classes = pd.Index(model.classes_)
    known, true = classes.get_indexer(training[1]), classes.get_indexer(held[1])
    tree = _decision_tree(_as_numbers(training[0], training[0]), known, model.loss, seed)
    shares, rates = model.predict_proba(held[0]), np.bincount(known) / len(known)
    commonest = model.classes_.tolist()[rates.argmax()]
    tree_shares = tree.predict_proba(_as_numbers(held[0], training[0]))
    scores = {
        "these rules": _scores(shares, true, model.n_tests_),
        "a decision tree": _scores(tree_shares, true, tree.get_n_leaves() - 1),
        f"always {commonest!r}": _scores(np.tile(rates, (len(true), 1)), true, 0),
    }
    table = pd.DataFrame.from_dict(scores, "index", columns=["accuracy", "AUC", "tests"])
    text = f"On the {len(true):,} rows held out:\n\n{table.to_string()}"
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
    """CART. Three folds choose its size, by the same loss as the rules'."""

    def merit(tree: SmoothedTree, X: NDArray[Any], y: NDArray[np.intp]) -> float:
        if loss == "errors":
            return float(tree.score(X, y))
        return -float(np.square(tree.predict_proba(X) - (y[:, None] == tree.classes_)).sum())

    folds = KFold(3, shuffle=True, random_state=seed)
    sizes = {"max_leaf_nodes": _LEAVES}
    search = GridSearchCV(
        SmoothedTree(random_state=seed), sizes, scoring=merit, cv=folds, refit=False
    )
    some = np.random.default_rng(seed).permutation(len(y))[:_MOST_ROWS_TO_CHOOSE_SIZE]
    return SmoothedTree(random_state=seed, **search.fit(X[some], y[some]).best_params_).fit(X, y)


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
