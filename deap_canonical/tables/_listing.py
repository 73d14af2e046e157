"""A fitted list as a listing, with each rule's rows and rates."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._reading.listing import Exact, Rules, listing_of, terms_of
from .._reading.phrases import Phraser
from .._variation.goals import Floats
from ._language import Language
from ._model import ERROR, MEAN, WEIGHT, ClassModel, Model
from ._python import program
from ._sql import query

if TYPE_CHECKING:
    from ._estimator import RuleListEstimator

# Of several classes, a rule also names the next one, if that has such a share of its rows.
_WORTH_NAMING = 0.05
_RARE = 0.25


class TableRules(Rules):
    """The rules of a fitted estimator: text, like any ``Rules``, with exports that read a table.

    ``to_python()`` gives a module with ``predict``, ``apply`` and, for labels, ``predict_proba``.
    """

    _estimator: "RuleListEstimator"

    def to_sql(self, table: str | None = None, dialect: str = "standard") -> str:
        """One ``CASE`` expression that gives the prediction.

        :param table: Make it a query that adds to each row of this table its rule, its prediction
            and any probabilities.
        :param dialect: ``"standard"``, as for DuckDB, or ``"sqlite"``.
        """
        estimator = self._estimator
        return query(self._lines, estimator._model, estimator._language, table, dialect)

    def to_frame(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """For each rule: its condition, its outcome, its rows, and how it does on those.

        That is each class's share, or the targets' mean and the root of the mean squared error.
        They are counted on the training rows, or else on ``X``, and then need ``y``.
        """
        estimator, model = self._estimator, self._estimator._model
        is_new = X is not None
        if not is_new and (y is not None or sample_weight is not None):
            raise ValueError("to count other labels or weights, to_frame needs their X too")
        rows = estimator._counted([model], X, y, sample_weight)[0] if is_new else model.rows
        totals, frame = _totals(model, rows), super().to_frame().drop(columns="cases")
        divisors = np.where(totals, totals, np.nan)
        if isinstance(model, ClassModel):
            frame = frame.drop(columns="outcome").assign(label=estimator.classes_[model.labels])
            scores = {
                f"share of {c}": each / divisors for c, each in zip(estimator.classes_, rows.T)
            }
        else:
            means = np.where(totals, rows[:, MEAN], np.nan)
            scores = {"mean": means, "error": np.sqrt(rows[:, ERROR] / divisors)}
        frame["rows"] = totals.astype(int) if (totals == totals.round()).all() else totals
        return frame.assign(**scores) if y is not None or not is_new else frame

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._estimator, "rules_")


def listing(estimator: "RuleListEstimator") -> TableRules:
    """The estimator must be a copy that nobody fits again."""
    model, language = estimator._model, estimator._language
    lines = Phraser(language.grammar, is_exact=True).lines(model.rules)
    for place, total in enumerate(_totals(model, model.rows).tolist()):
        if not total:
            scores = []
        elif isinstance(model, ClassModel):
            scores = _rates(model, place, language, estimator._only_labels)
        else:
            scores = [f"error {_short(math.sqrt(model.rows[place, ERROR] / total))}"]
        remark = ", ".join([_count(total), *scores])
        lines[place] = lines[place]._replace(decided=round(total), remark=remark)

    def make_exact() -> Exact:
        python = program(lines, model, language, estimator._by_name)
        return Exact(lines, python, terms_of(language.grammar))

    text = language.pset.text
    notes = text.notes_on([part for outcome in model.rules.outcomes() for part in outcome])
    result = listing_of(TableRules, lines, text, notes, make_exact)
    result._estimator = estimator
    return result


def _totals(model: Model, rows: Floats) -> Floats:
    return rows.sum(axis=1) if isinstance(model, ClassModel) else rows[:, WEIGHT]


def _rates(model: ClassModel, place: int, language: Language, only_labels: bool) -> list[str]:
    label, rows = model.labels[place], model.rows[place]
    if only_labels:
        return [f"{_percent(rows[label] / rows.sum())} right"]
    rates = []
    for each in _named(label, rows, model.rows.sum(axis=0)):
        value = language.labels[each][0].value
        name = repr(value) if isinstance(value, str | bool) else f"class {value}"
        rates.append(f"{_percent(rows[each] / rows.sum())} {name}")
    return rates


def _short(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"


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
