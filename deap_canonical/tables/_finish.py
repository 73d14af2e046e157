"""Make a list that the search found fit for people: short thresholds, and sets."""

import math

import numpy as np

from .._logic.given import Column as Values
from .._logic.inputs import unpack
from .._logic.parts import Subtree
from .._logic.sums import Sum
from .._minimize.shortest_list import shortest_list
from .._rules.regions import outermost_region
from .._rules.rule_list import Rule, RuleList
from .._rules.write import write
from .._variation.cuts import shortest_between
from ._columns import DATES, MICROSECONDS_A_DAY, TIMES, Column
from ._language import Language, as_bound
from ._model import Rows, carried_over

_CALENDAR_UNITS, _CLOCK_UNITS = ("Y", "M"), ("D", "h", "m", "s", "ms", "us")
# A result may leave the range of its rule's rows by up to this share of it.
_MARGIN = 0.1


def tidied(rules: RuleList, language: Language) -> RuleList:
    """Without the tests that it does not need. Rules with one outcome may merge into a set."""
    syntax, grammar = language.syntax, language.grammar
    region = outermost_region(write(rules, syntax), grammar, syntax.type_)
    return carried_over(shortest_list(tuple(region), syntax, keeps_order=True).rules, grammar)


def rounded(rules: RuleList, sample: Rows) -> RuleList:
    """Each threshold moved to the shortest number that leaves these rows decided as they were.

    Of "x > 1 or missing", only the parts stay that let a row in. Tests go in the columns' order.
    """
    language, evidence, result = sample.language, sample.evidence, []
    for place, rule in enumerate(rules.rules):
        reaching = evidence.reaching(rules, place, sample.everything)
        tests = sorted(rule.tests, key=lambda test: language.columns.index(language.column(test)))
        for index, test in enumerate(tests):
            if bound := as_bound(test):
                (cut, is_upper, or_missing), column = bound, language.column(test)
                rows = evidence.passing(tests[:index] + tests[index + 1 :], reaching)
                values = sample.column(column)[unpack(rows, sample.count)]
                or_missing = or_missing and bool(np.isnan(values).any())
                if or_missing and not (values <= cut if is_upper else values > cut).any():
                    tests[index] = language.category(column, None)
                else:
                    cut = _short(cut, values, column) + 0.0  # not -0.0
                    tests[index] = language.bound(column, cut, is_upper, or_missing)
        result.append(Rule(tests, rule.outcome))
    return RuleList(result, rules.default)


def for_real_rows(
    outcome: Subtree, targets: Values, weights: Values, language: Language
) -> Subtree:
    """A constant becomes their mean. A formula is kept near their range, and their sign."""
    total, low, high = language.as_formula(outcome)[0], float(targets.min()), float(targets.max())
    if low == high:
        return language.formula(Sum({}, float(f"{low:.10g}")), low, high)
    mean, margin = float(np.average(targets, weights=weights)), _MARGIN * (high - low)
    if not total.terms:
        doubt = max(margin / math.sqrt(weights.sum()) / 2, abs(mean) * 1e-15)
        total = Sum({}, shortest_between(mean - doubt, mean + doubt, mean))
    below, above = (
        shortest_between(low - margin, low, low),
        shortest_between(high, high + margin, high),
    )
    below, above = max(below, 0.0) if low >= 0 else below, min(above, 0.0) if high <= 0 else above
    return language.formula(total, below, above)


def _short(cut: float, values: Values, column: Column) -> float:
    values = values[np.isfinite(values)]
    below, above = values[values <= cut], values[values > cut]
    low = float(below.max()) if len(below) else cut
    high = float(above.min()) if len(above) else float(np.nextafter(cut, np.inf))
    if column.kind in TIMES:
        middle = np.datetime64(round((low + high) / 2 * MICROSECONDS_A_DAY), "us")
        for unit in _CALENDAR_UNITS * (column.kind in DATES) + _CLOCK_UNITS:
            days = (
                int(middle.astype(f"M8[{unit}]").astype("M8[us]").astype(int)) / MICROSECONDS_A_DAY
            )
            if low <= days < high:
                return days
    if column.kind in DATES:
        return low
    short = shortest_between(low, high, low)
    # A float32 is compared with the threshold as a float32, which must not round up to `high`.
    with np.errstate(over="ignore"):
        return low if float(np.float32(short)) == high else short
