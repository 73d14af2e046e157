"""The scikit-learn estimator."""

import copy
import math
import sys
import time
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from deap import gp
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from deap_mhc._shared.options import whole
from deap_mhc._shared.plotting import PicturePath, axes

from .._reading.listing import Rules
from .._rules.write import write
from ._columns import Column, check_categories
from ._inputs import as_table, check_has_columns, in_training_order, plain_labels
from ._language import Language, as_bound, categories_in, primitive_set
from ._listing import listing
from ._model import Model, Rows
from ._search import search
from ._sizes import best_of_each_size, draw_sizes, sizes_table
from ._stored import from_state, to_state
from ._training import Training

# A longer list could be too tall for gp.compile.
MOST_TESTS = 180


class RuleListClassifier(ClassifierMixin, BaseEstimator):
    """A short list of IF-THEN rules, found by ``mutRule``'s edits on the table's own columns.

    Columns may hold numbers, categories, truth values and dates, and any value may be missing.

    :param max_tests: The most tests in the list, up to 180. Each end of a range, and each category
        of a set, is one. Below this cap, the list is as long as pays.
    :param max_seconds: Stop searching after this long, or None. A fit that is cut short depends
        on the machine's speed. Reading the table and counting each rule's rows come on top.
    :param class_weight: None, ``"balanced"``, or a dict from labels to weights.
    :param random_state: A seed, a ``numpy.random.RandomState``, or None for a new result each time.
    :param verbose: Whether to write the search's progress to standard error.

    After ``fit``, ``rules_`` is the model as text, and ``n_tests_`` counts its tests. ``tree_`` is
    the same model as a DEAP tree of the set ``pset_``.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": range(10, 70), "pet": ["cat", "dog", None] * 20})
    >>> walks = (table["age"] > 30) & (table["pet"] == "dog")
    >>> model = RuleListClassifier(random_state=0).fit(table, walks)
    >>> print(model.rules_)
    IF   age > 30 and pet == 'dog' THEN True   # 13 rows, 100% right
    ELSE                                False  # 47 rows, 100% right
    """

    _language: Language
    _by_name: bool
    _models: list[Model]  # the best of each size
    _chosen: int

    def __init__(
        self,
        *,
        max_tests: int = 50,
        max_seconds: float | None = None,
        class_weight: Any = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.max_tests = max_tests
        self.max_seconds = max_seconds
        self.class_weight = class_weight
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RuleListClassifier":
        """Whole numbers in ``sample_weight`` count as repeated rows, and others as shares."""
        max_tests, deadline, seed = self._checked_options()
        training = Training(X, y, sample_weight, self.class_weight)
        lists, chosen = search(
            training.language.pset, training.sample, max_tests, deadline, seed, self._tell
        )
        models = [training.finished(rules) for rules in lists]
        self._check_names(X, as_table(X), reset=True)
        self.classes_, self._language = training.classes, training.language
        self._by_name = training.by_name
        self._models, self._chosen = best_of_each_size(models, chosen)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of the first rule that applies to each row."""
        rules = self._deciders(X)
        return self.classes_[self._model.labels][rules]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The classes' shares among that rule's training rows, smoothed by one row."""
        rules = self._deciders(X)
        weights = self._model.weights + 1 / len(self.classes_)
        return (weights / weights.sum(axis=1, keepdims=True))[rules]

    @property
    def rules_(self) -> Rules:
        """The model as text. ``rules_.to_python()`` exports it."""
        return listing(self._model, self._language, self._by_name)

    @property
    def n_tests_(self) -> int:
        return self._model.size

    @property
    def pset_(self) -> gp.PrimitiveSetTyped:
        check_is_fitted(self)
        return primitive_set(self._language.columns, plain_labels(self.classes_))

    @property
    def tree_(self) -> gp.PrimitiveTree:
        """``gp.compile(model.tree_, model.pset_)(*model.arguments(X))`` gives the predictions."""
        return gp.PrimitiveTree(p.node for p in write(self._model.rules, self._language.syntax))

    def arguments(self, X: Any) -> list[NDArray[Any]]:
        """A table's columns, as the tree takes them. Dates are days since 1970."""
        rows = self._rows(X)
        return [*map(rows.column, self._language.columns)]

    def sizes(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """The best list of each size: its tests, its rules and its training accuracy.

        With ``X`` and ``y``, there is also a column with the accuracy on those rows.
        """
        check_is_fitted(self)
        table = sizes_table(self._models, self._chosen)
        if X is not None or y is not None:
            table["accuracy"] = [self.with_tests(count).score(X, y) for count in table.index]
        return table

    def plot_sizes(
        self, path: PicturePath = None, ax: Any = None, *, X: Any = None, y: Any = None
    ) -> Any:
        """Draw ``sizes(X, y)``, and return the axes. Needs the ``plot`` extra.

        :param path: Where to save the figure.
        :param ax: The axes to draw on, in place of a new figure.
        """
        table = self.sizes(X, y)
        with axes(path, ax) as ax:
            draw_sizes(table, ax)
        return ax

    def with_tests(self, count: int) -> "RuleListClassifier":
        """A fitted copy that uses the best list of at most ``count`` tests."""
        check_is_fitted(self)
        count, other = whole("count", count, 0), copy.copy(self)
        other._chosen = sum(model.size <= count for model in self._models) - 1
        return other

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self._models[self._chosen]

    def _deciders(self, X: Any) -> NDArray[np.intp]:
        return self._rows(X).deciders(self._model.rules)

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self)
        table = as_table(X)
        if table is X:
            X = table = in_training_order(table, self._language.columns, self._by_name)
        self._check_names(X, table, reset=False)
        if table is X and self._by_name:
            check_has_columns(table, self._language.columns)
        rows = Rows(self._language, len(table), partial(Column.values, table=table))
        tested: dict[Column, list[Any]] = {}
        for test in self._model.rules.tests():
            if not as_bound(test):
                tested.setdefault(self._language.column(test), []).extend(categories_in(test))
        for column, categories in tested.items():
            check_categories(column, rows.column(column), categories)
        return rows

    def _check_names(self, X: Any, table: pd.DataFrame, reset: bool) -> None:
        """scikit-learn checks names only if they are different texts, and else their number."""
        are_texts = all(type(name) is str for name in table.columns.tolist())
        has_names = table is X and table.columns.is_unique and are_texts
        shown = table if has_names else np.broadcast_to(0, table.shape)
        validate_data(self, shown, reset=reset, skip_check_array=True)

    def _checked_options(self) -> tuple[int, float, int]:
        """The cap on tests, the deadline and the seed."""
        max_tests, seconds = whole("max_tests", self.max_tests, 0), self.max_seconds
        if max_tests > MOST_TESTS:
            raise ValueError(f"max_tests must be at most {MOST_TESTS}, got {max_tests}")
        if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
            raise ValueError(f"max_seconds must be a positive number or None, got {seconds!r}")
        # scikit-learn would take numpy's global generator for None.
        state = np.random.RandomState() if self.random_state is None else self.random_state
        seed = int(check_random_state(state).randint(2**31 - 1))
        return max_tests, time.monotonic() + (seconds or math.inf), seed

    def _tell(self, done: float, tests: int, accuracy: float) -> None:
        if self.verbose:
            print(f"Searching, {done:4.0%}: {tests} tests, {accuracy:.1%} right", file=sys.stderr)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return to_state(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(from_state(state))
