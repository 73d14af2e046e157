"""The scikit-learn estimator for numbers."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from .._variation.goals import Floats
from ._estimator import MOST_SIZE, RuleListEstimator
from ._inputs import read_numbers, read_weights
from ._model import Model
from ._regression import search
from ._sizes import best_of_each_size, r_squared
from ._training import NumberTraining


class RuleListRegressor(RegressorMixin, RuleListEstimator):
    """A short list of IF-THEN rules, each of which gives a linear formula in the table's units.

    It takes the same tables as ``RuleListClassifier``. In a formula, a missing value counts as its
    column's median, and the result is kept within about the range that the rule saw in training.

    :param outcome: ``"linear"``, or ``"constant"`` for one number in each rule.
    :param max_terms: The most mentions of a column, in tests and formulas, up to 180. Below this
        cap, the list is as long as pays.
    :param max_seconds: As for the classifier, and so are ``random_state`` and ``verbose``.

    After ``fit``, ``rules_`` is the model as text, and ``n_terms_`` counts its mentions of columns.
    ``tree_`` is the same model as a DEAP tree of the set ``pset_``.

    >>> import numpy as np, pandas as pd
    >>> trips = pd.DataFrame({"km": range(1, 61), "time": ["day", "night"] * 30})
    >>> fares = np.where(trips["time"] == "day", 3 + 2 * trips["km"], 5 + 3 * trips["km"])
    >>> print(RuleListRegressor(random_state=0).fit(trips, fares).rules_)
    IF   time == 'day' THEN 2 * km + 3, within 0 to 127  # 30 rows, error 0
    ELSE                    3 * km + 5, within 0 to 190  # 30 rows, error 0
    # If they are missing, formulas take km=31.
    """

    def __init__(
        self,
        *,
        outcome: Literal["linear", "constant"] = "linear",
        max_terms: int = 100,
        max_seconds: float | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.outcome = outcome
        self.max_terms = max_terms
        self.max_seconds = max_seconds
        self.random_state = random_state
        self.verbose = verbose

    _SIZE = "terms"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RuleListRegressor":
        """Whole numbers in ``sample_weight`` count as repeated rows, and others as shares."""
        if self.outcome not in ("linear", "constant"):
            raise ValueError(f"outcome must be 'linear' or 'constant', got {self.outcome!r}")
        budget, training = self._budget(self.max_terms), NumberTraining(X, y, sample_weight)
        lists, chosen = search(training.language, training.sample, self.outcome == "linear", budget)
        models = [*map(training.finished, lists)]
        self._keep(X, training, *best_of_each_size(models, chosen, lambda rows: -r_squared(rows)))
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The result of each row's rule."""
        return self._rows(X, [self._model]).results(self._model.rules)

    @property
    def n_terms_(self) -> int:
        return self._model.size

    def with_terms(self, count: int) -> "RuleListRegressor":
        """A fitted copy that uses the best list of at most ``count`` terms, its ``max_terms``."""
        return self._with_size(count).set_params(max_terms=min(count, MOST_SIZE))

    def _counted(self, models: list[Model], X: Any, y: Any, sample_weight: Any) -> list[Floats]:
        rows = self._rows(X, models)
        weights = read_weights(sample_weight, rows.count)
        numbers = np.zeros(rows.count) if y is None else read_numbers(y, rows.count)
        return [rows.summed(model.rules, numbers, weights) for model in models]

    @property
    def _score(self) -> str:
        return "R²"

    def _scores(self, model: Model, rows: Floats) -> dict[str, float]:
        return {"R²": r_squared(rows)}
