"""A fitted list as a listing, with each rule's rows and rates."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._reading.listing import Exact, Rules, listing_of
from .._reading.phrases import Phraser
from .._variation.goals import Floats
from ._python import program
from ._sql import query

if TYPE_CHECKING:
    from ._classifier import RuleListClassifier

# Of several classes, a rule also names the next one, if that has such a share of its rows.
_WORTH_NAMING = 0.05
_RARE = 0.25


class TableRules(Rules):
    """The rules of a fitted classifier: text, like any ``Rules``, that also gives SQL and data.

    ``to_python()`` gives a module with ``predict``, ``predict_proba`` and ``apply``.
    """

    _classifier: "RuleListClassifier"

    def to_sql(self, table: str = "data", dialect: str = "standard") -> str:
        """A query that adds to each row of ``table`` its rule, its label and its probabilities.

        :param dialect: ``"standard"``, as for DuckDB, or ``"sqlite"``. They differ only on times.
        """
        classifier = self._classifier
        return query(self._lines, classifier._model, classifier._language, table, dialect)

    def to_frame(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """For each rule: its condition, its label, its rows and each class's share of those.

        They are counted on the training rows, or else on ``X``. Without ``y``, there are no shares.
        """
        classifier, model = self._classifier, self._classifier._model
        is_new = X is not None
        if not is_new and (y is not None or sample_weight is not None):
            raise ValueError("to count other labels or weights, to_frame needs their X too")
        rows = classifier._counted([model], X, y, sample_weight)[0] if is_new else model.rows
        totals = rows.sum(axis=1)
        columns = {
            "condition": [rule.condition or "otherwise" for rule in self.rows],
            "label": classifier.classes_[model.labels],
            "rows": totals.astype(int) if (totals == totals.round()).all() else totals,
        }
        if y is not None or not is_new:
            shares = rows.T / np.where(totals, totals, np.nan)
            columns |= {f"share of {c}": each for c, each in zip(classifier.classes_, shares)}
        return pd.DataFrame(columns).rename_axis("rule")

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._classifier, "rules_")


def listing(classifier: "RuleListClassifier") -> TableRules:
    """The classifier must be a copy that nobody fits again."""
    model, language = classifier._model, classifier._language
    values = [label.value for (label,) in language.labels]
    names = [repr(each) if isinstance(each, str | bool) else f"class {each}" for each in values]
    lines = Phraser(language.grammar, is_exact=True).lines(model.rules)
    for place, (label, rows) in enumerate(zip(model.labels, model.rows)):
        if classifier._only_labels:
            rates = {label: "right"}
        else:
            rates = {each: names[each] for each in _named(label, rows, model.rows.sum(axis=0))}
        total = float(rows.sum())
        words = [f"{_percent(rows[each] / total)} {name}" for each, name in rates.items() if total]
        remark = ", ".join([_count(total), *words])
        lines[place] = lines[place]._replace(decided=round(total), remark=remark)

    def make_exact() -> Exact:
        return Exact(lines, program(lines, model, language, classifier._by_name))

    result = listing_of(TableRules, lines, language.pset.text, (), make_exact)
    result._classifier = classifier
    return result


def _named(label: int, rows: Floats, totals: Floats) -> list[int]:
    """The classes whose rates a rule shows. Of two, all rules show the same one."""
    if len(totals) == 2:
        return [0 if totals[0] < _RARE * totals.sum() else 1]
    others = [each for each in np.argsort(-rows, kind="stable").tolist() if each != label]
    return [label, *(each for each in others[:1] if rows[each] >= _WORTH_NAMING * rows.sum())]


def _count(rows: float) -> str:
    text = f"{rows:,.0f}" if rows >= 10 else f"{rows:.2g}"
    return f"{text} row{'s' * (text != '1')}"


def _percent(share: float) -> str:
    """Two digits. It reads 0% or 100% only if that is so."""
    if share < 0.1:
        return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"
    return f"{min(round(100 * share), 100 if share == 1 else 99)}%"
