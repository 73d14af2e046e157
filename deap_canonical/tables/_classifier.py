"""The scikit-learn estimator."""

import copy
import math
import random
import sys
import time
from functools import partial
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from deap import gp
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from deap_mhc._shared.options import whole
from deap_mhc._shared.plotting import PicturePath, axes

from .._rules.write import write
from .._variation.goals import Floats
from ._inputs import as_table, has_names, matched, places_among, plain_labels, read_weights
from ._language import Language, primitive_set, where_objects
from ._listing import TableRules, listing
from ._losses import errors, log_loss
from ._model import Model, Rows
from ._search import Budget, search
from ._sizes import best_of_each_size, draw_sizes, sizes_table
from ._stored import from_state, to_state
from ._training import Training

# A longer list could be too tall for gp.compile.
MOST_TESTS = 180


class RuleListClassifier(ClassifierMixin, BaseEstimator):
    """A short list of IF-THEN rules, found by ``mutRule``'s edits on the table's own columns.

    Columns may hold numbers, categories, truth values and dates, and any value may be missing.

    :param loss: With ``"squared"``, the rules part rows whose classes' shares differ, so they rank
        risk. ``"errors"`` gives the shortest list for labels.
    :param max_tests: The most tests in the list, up to 180. Each end of a range, and each category
        of a set, is one. Below this cap, the list is as long as pays.
    :param max_seconds: Stop searching after this long, or None. A fit that is cut short depends
        on the machine's speed. Reading the table, growing forests and counting rows come on top.
    :param class_weight: What an error costs on each class: None, ``"balanced"``, or a dict from
        labels to weights. The probabilities are multiplied by them, and the printed rates are not.
    :param random_state: A seed, a ``numpy.random.RandomState``, or None for a new result each time.
    :param verbose: Whether to write the search's progress to standard error.

    After ``fit``, ``rules_`` is the model as text, and ``n_tests_`` counts its tests. ``tree_`` is
    the same model as a DEAP tree of the set ``pset_``.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": range(10, 70), "pet": ["cat", "dog", None] * 20})
    >>> walks = (table["age"] > 30) & (table["pet"] == "dog")
    >>> model = RuleListClassifier(random_state=0).fit(table, walks)
    >>> print(model.rules_)
    IF   age > 30 and pet == 'dog' THEN True   # 13 rows, 100% True
    ELSE                                False  # 47 rows, 0% True
    """

    _language: Language
    _by_name: bool
    _only_labels: bool
    _models: list[Model]  # the best of each size
    _chosen: int

    def __init__(
        self,
        *,
        loss: Literal["squared", "errors"] = "squared",
        max_tests: int = 50,
        max_seconds: float | None = None,
        class_weight: Any = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.loss = loss
        self.max_tests = max_tests
        self.max_seconds = max_seconds
        self.class_weight = class_weight
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RuleListClassifier":
        """Whole numbers in ``sample_weight`` count as repeated rows, and others as shares."""
        budget, only_labels = self._budget(), self.loss == "errors"
        training = Training(X, y, sample_weight, self.class_weight)
        costs = training.sample_costs if only_labels else None
        lists, chosen = search(training.language, training.sample, costs, budget)
        models = [training.finished(rules, only_labels) for rules in lists]
        self._check_names(as_table(X), has_names(X), reset=True)
        self.classes_, self._language = training.classes, training.language
        self._by_name, self._only_labels = training.by_name, only_labels
        loss = partial(errors, costs=training.costs) if only_labels else log_loss
        self._models, self._chosen = best_of_each_size(models, chosen, loss)
        return self

    def apply(self, X: Any) -> NDArray[np.intp]:
        """For each row, the number of the first rule that applies. They count from 0."""
        return self._rows(X, [self._model]).deciders(self._model.rules)

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row's rule, which is its likeliest class."""
        rules = self.apply(X)
        return self.classes_[self._model.labels][rules]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The rates of each row's rule, smoothed by one average row, times any class weights."""
        rules = self.apply(X)
        return self._model.shares[rules]

    @property
    def rules_(self) -> TableRules:
        """The model as text, which also exports it."""
        return listing(copy.copy(self))

    @property
    def n_tests_(self) -> int:
        return self._model.size

    @property
    def pset_(self) -> gp.PrimitiveSetTyped:
        check_is_fitted(self)
        labels = plain_labels(self.classes_)
        pset = primitive_set(self._language.columns, labels)
        if len(set(map(type, labels))) > 1:
            pset.context["if_"] = where_objects
        return pset

    @property
    def tree_(self) -> gp.PrimitiveTree:
        """``gp.compile(model.tree_, model.pset_)(*model.arguments(X))`` gives the predictions."""
        tree = gp.PrimitiveTree(p.node for p in write(self._model.rules, self._language.syntax))
        # Rules with one label differ in their rates. So `rules` leaves this very tree as it is.
        tree.fitted = str(tree)
        return tree

    def arguments(self, X: Any) -> list[NDArray[Any]]:
        """A table's columns, as the tree takes them. Times are in days, and dates since 1970."""
        rows = self._rows(X, [self._model])
        return [*map(rows.column, self._language.columns)]

    def sizes(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """The best list found of each size: its tests, rules, and training accuracy and AUC.

        With ``X`` and ``y``, it is scored on those rows too. Class weights count in neither score.
        """
        check_is_fitted(self)
        if (X is None) != (y is None):
            raise ValueError("sizes needs both X and y, or neither")
        new_rows = [] if X is None else self._counted(self._models, X, y, sample_weight)
        return sizes_table(self._models, self._chosen, new_rows)

    def plot_sizes(
        self, path: PicturePath = None, ax: Any = None, *, X: Any = None, y: Any = None
    ) -> Any:
        """Draw ``sizes(X, y)``, and return the axes. Needs the ``plot`` extra.

        It shows the AUC or, if the loss is ``"errors"``, the accuracy.

        :param path: Where to save the figure.
        :param ax: The axes to draw on, in place of a new figure.
        """
        table = self.sizes(X, y)
        with axes(path, ax) as ax:
            draw_sizes(table, "accuracy" if self._only_labels else "AUC", ax)
        return ax

    def with_tests(self, count: int) -> "RuleListClassifier":
        """A fitted copy that uses the best list of at most ``count`` tests, its ``max_tests``."""
        check_is_fitted(self)
        count, other = whole("count", count, 0), copy.copy(self)
        other._chosen = sum(model.size <= count for model in self._models) - 1
        other.max_tests = min(count, MOST_TESTS)
        return other

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self._models[self._chosen]

    def _rows(self, X: Any, models: list[Model]) -> Rows:
        """The table, with its columns read as these models test them."""
        table, language = as_table(X), self._language
        table = matched(table, language.columns, self._by_name) if has_names(X) else table
        self._check_names(table, has_names(X), reset=False)
        tested = {c: named for model in models for c, named in model.tested(language).items()}
        return Rows(language, len(table), lambda column: column.values(table, tested.get(column)))

    def _counted(self, models: list[Model], X: Any, y: Any, sample_weight: Any) -> list[Floats]:
        """Each model's ``rows`` on another table. One more column has the labels of no class."""
        rows, classes = self._rows(X, models), len(self.classes_)
        weights = read_weights(sample_weight, rows.count)
        labels = places_among(self.classes_, y, rows.count)
        return [rows.counted(model.rules, labels, classes + 1, weights) for model in models]

    def _check_names(self, table: pd.DataFrame, is_named: bool, reset: bool) -> None:
        """scikit-learn checks names only if they are different texts, and else their number."""
        are_texts = all(type(name) is str for name in table.columns.tolist())
        is_checked = is_named and table.columns.is_unique and are_texts
        shown = table if is_checked else np.broadcast_to(0, table.shape)
        validate_data(self, shown, reset=reset, skip_check_array=True)

    def _budget(self) -> Budget:
        """It checks the options too."""
        if self.loss not in ("squared", "errors"):
            raise ValueError(f"loss must be 'squared' or 'errors', got {self.loss!r}")
        max_tests, seconds = whole("max_tests", self.max_tests, 0), self.max_seconds
        if max_tests > MOST_TESTS:
            raise ValueError(f"max_tests must be at most {MOST_TESTS}, got {max_tests}")
        if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
            raise ValueError(f"max_seconds must be a positive number or None, got {seconds!r}")
        # scikit-learn would take numpy's global generator for None.
        state = np.random.RandomState() if self.random_state is None else self.random_state
        rng = random.Random(int(check_random_state(state).randint(2**31 - 1)))
        return Budget(max_tests, time.monotonic() + (seconds or math.inf), rng, self._tell)

    def _tell(self, stage: str, tests: int) -> None:
        if self.verbose:
            print(f"Searching {stage}: {tests} test{'s' * (tests != 1)}", file=sys.stderr)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __copy__(self) -> "RuleListClassifier":
        """Without the round trip through the stored form."""
        other = object.__new__(type(self))
        other.__dict__ = dict(self.__dict__)
        return other

    def __getstate__(self) -> dict[str, Any]:
        return to_state(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(from_state(state))
