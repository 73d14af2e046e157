"""The scikit-learn estimator for labels."""

from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from .._variation.goals import Floats
from ._classification import search
from ._estimator import MOST_SIZE, RuleListEstimator
from ._inputs import places_among, read_weights
from ._losses import errors, log_loss
from ._model import ClassModel, Model
from ._sizes import accuracy, auc, best_of_each_size
from ._training import ClassTraining


class RuleListClassifier(ClassifierMixin, RuleListEstimator):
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

    _SIZE = "tests"
    _only_labels: bool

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
        if self.loss not in ("squared", "errors"):
            raise ValueError(f"loss must be 'squared' or 'errors', got {self.loss!r}")
        budget, only_labels = self._budget(self.max_tests), self.loss == "errors"
        training = ClassTraining(X, y, sample_weight, self.class_weight)
        costs = training.sample_costs if only_labels else None
        lists, chosen = search(training.language, training.sample, costs, budget)
        models = [training.finished(rules, only_labels) for rules in lists]
        loss = partial(errors, costs=training.costs) if only_labels else log_loss
        self._keep(X, training, *best_of_each_size(models, chosen, loss))
        self.classes_, self._only_labels = training.classes, only_labels
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row's rule, which is its likeliest class."""
        rules = self.apply(X)
        return self.classes_[self._model.labels][rules]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The rates of each row's rule, smoothed by one average row, times any class weights."""
        rules = self.apply(X)
        return self._model.shares[rules]

    @property
    def n_tests_(self) -> int:
        return self._model.size

    def with_tests(self, count: int) -> "RuleListClassifier":
        """A fitted copy that uses the best list of at most ``count`` tests, its ``max_tests``."""
        return self._with_size(count).set_params(max_tests=min(count, MOST_SIZE))

    def _counted(self, models: list[Model], X: Any, y: Any, sample_weight: Any) -> list[Floats]:
        """One more column has the labels of no class."""
        rows, classes = self._rows(X, models), len(self.classes_)
        weights = read_weights(sample_weight, rows.count)
        labels = places_among(self.classes_, y, rows.count)
        return [rows.counted(model.rules, labels, classes + 1, weights) for model in models]

    def _scores(self, model: ClassModel, rows: Floats) -> dict[str, float]:
        return {"accuracy": accuracy(model, rows), "AUC": auc(model, rows)}

    @property
    def _score(self) -> str:
        return "accuracy" if self._only_labels else "AUC"
