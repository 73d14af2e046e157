"""What the classifier and the regressor share."""

import copy
import math
import random
import sys
import time
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from deap import gp
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from deap_mhc._shared.options import whole
from deap_mhc._shared.plotting import PicturePath, axes

from .._rules.write import write
from .._variation.goals import Floats
from ._climb import Budget
from ._inputs import as_table, has_names, matched
from ._language import Language, primitive_set, where_objects
from ._listing import TableRules, listing
from ._model import Model, Rows
from ._sizes import draw_sizes
from ._stored import from_state, to_state
from ._training import Training

# A longer list could be too tall for gp.compile.
MOST_SIZE = 180


class RuleListEstimator(BaseEstimator):
    _SIZE: str  # what the size counts
    _language: Language
    _by_name: bool
    _models: list[Any]  # the best of each size
    _chosen: int

    def apply(self, X: Any) -> NDArray[np.intp]:
        """For each row, the number of the first rule that applies. They count from 0."""
        return self._rows(X, [self._model]).deciders(self._model.rules)

    @property
    def rules_(self) -> TableRules:
        """The model as text, which also exports it."""
        return listing(copy.copy(self))

    @property
    def pset_(self) -> gp.PrimitiveSetTyped:
        check_is_fitted(self)
        labels = [label.value for (label,) in self._language.labels]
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
        """The best list found of each size: its rules, and its training accuracy and AUC, or R².

        With ``X`` and ``y``, it is scored on those rows too. Class weights count in no score.
        """
        check_is_fitted(self)
        if (X is None) != (y is None):
            raise ValueError("sizes needs both X and y, or neither")
        models, counts = self._models, {"training ": [model.rows for model in self._models]}
        if X is not None:
            counts[""] = self._counted(models, X, y, sample_weight)
        table = pd.DataFrame({"rules": [len(model.rows) for model in models]})
        table["chosen"] = table.index == self._chosen
        for prefix, counted in counts.items():
            table = table.join(pd.DataFrame(map(self._scores, models, counted)).add_prefix(prefix))
        return table.set_axis(pd.Index([model.size for model in models], name=self._SIZE))

    def plot_sizes(
        self, path: PicturePath = None, ax: Any = None, *, X: Any = None, y: Any = None
    ) -> Any:
        """Draw ``sizes(X, y)``, and return the axes. Needs the ``plot`` extra.

        It shows R², the AUC or, if the loss is ``"errors"``, the accuracy.

        :param path: Where to save the figure.
        :param ax: The axes to draw on, in place of a new figure.
        """
        table = self.sizes(X, y)
        with axes(path, ax) as ax:
            draw_sizes(table, self._score, ax)
        return ax

    def _with_size(self, count: int) -> Any:
        check_is_fitted(self)
        count, other = whole("count", count, 0), copy.copy(self)
        other._chosen = sum(model.size <= count for model in self._models) - 1
        return other

    def _keep(self, X: Any, training: Training, models: list[Any], chosen: int) -> None:
        """Only now does a fit change the estimator."""
        self._check_names(as_table(X), has_names(X), reset=True)
        self._language, self._by_name = training.language, training.by_name
        self._models, self._chosen = models, chosen

    def _counted(self, models: list[Any], X: Any, y: Any, sample_weight: Any) -> list[Floats]:
        """Each model's ``rows`` on another table."""
        raise NotImplementedError

    @property
    def _score(self) -> str:
        """The one that is plotted."""
        raise NotImplementedError

    def _scores(self, model: Any, rows: Floats) -> dict[str, float]:
        raise NotImplementedError

    @property
    def _model(self) -> Any:
        check_is_fitted(self)
        return self._models[self._chosen]

    def _rows(self, X: Any, models: list[Model]) -> Rows:
        """The table, with its columns read as these models test them."""
        table, language = as_table(X), self._language
        table = matched(table, language.columns, self._by_name) if has_names(X) else table
        self._check_names(table, has_names(X), reset=False)
        tested = {c: named for model in models for c, named in model.tested(language).items()}
        return Rows(language, len(table), lambda column: column.values(table, tested.get(column)))

    def _check_names(self, table: pd.DataFrame, is_named: bool, reset: bool) -> None:
        """scikit-learn checks names only if they are different texts, and else their number."""
        are_texts = all(type(name) is str for name in table.columns.tolist())
        is_checked = is_named and table.columns.is_unique and are_texts
        shown = table if is_checked else np.broadcast_to(0, table.shape)
        validate_data(self, shown, reset=reset, skip_check_array=True)

    def _budget(self, max_size: int) -> Budget:
        """It checks the options too."""
        max_size, seconds = whole(f"max_{self._SIZE}", max_size, 0), self.max_seconds
        if max_size > MOST_SIZE:
            raise ValueError(f"max_{self._SIZE} must be at most {MOST_SIZE}, got {max_size}")
        if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
            raise ValueError(f"max_seconds must be a positive number or None, got {seconds!r}")
        # scikit-learn would take numpy's global generator for None.
        state = np.random.RandomState() if self.random_state is None else self.random_state
        rng = random.Random(int(check_random_state(state).randint(2**31 - 1)))
        return Budget(max_size, time.monotonic() + float(seconds or math.inf), rng, self._tell)

    def _tell(self, stage: str, size: int) -> None:
        if self.verbose:
            unit = self._SIZE if size != 1 else self._SIZE[:-1]
            print(f"Searching {stage}: {size} {unit}", file=sys.stderr)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __copy__(self) -> "RuleListEstimator":
        """Without the round trip through the stored form."""
        other = object.__new__(type(self))
        other.__dict__ = dict(self.__dict__)
        return other

    def __getstate__(self) -> dict[str, Any]:
        return to_state(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(from_state(state))
