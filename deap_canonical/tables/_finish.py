"""Make a list that the search found fit for people: short thresholds, sets, and counts."""

import numpy as np
from numpy.typing import NDArray

from .._logic.given import Column as Values
from .._logic.inputs import unpack
from .._minimize.shortest_list import shortest_list
from .._rules.regions import outermost_region
from .._rules.rule_list import Rule, RuleList
from .._rules.write import write
from .._variation.cuts import shortest_between
from ._columns import DATE, MICROSECONDS_A_DAY, UTC_DATE, Column
from ._language import Language, as_bound, size_of
from ._model import Model, Rows, carried_over

_TIME_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")


def finished(
    rules: RuleList, sample: Rows, table: Rows, classes: NDArray[np.intp], weights: Values
) -> Model:
    """``classes`` and ``weights`` are those of the table's rows."""
    language = table.language
    rules = _tidied(_rounded(carried_over(rules, language.grammar), sample), language)
    while True:
        model = _counted(rules, table, classes, weights)
        # Each rule gives the weightiest class of its rows, and one that has no rows goes.
        *aimed, last = [
            Rule(rule.tests, language.labels[its_weights.argmax()])
            for rule, its_weights in zip([*rules.rules, Rule([], ())], model.weights)
            if its_weights.any()
        ]
        if [rule.outcome for rule in (*aimed, last)] == rules.outcomes():
            return model
        rules = _tidied(RuleList(aimed, last.outcome), language)


def _tidied(rules: RuleList, language: Language) -> RuleList:
    """As ``rules`` would list it, however often."""
    syntax, grammar = language.syntax, language.grammar
    while True:
        region = outermost_region(write(rules, syntax), grammar, syntax.type_)
        tidy = carried_over(shortest_list(tuple(region), syntax, keeps_order=True).rules, grammar)
        if (size_of(tidy), len(tidy.rules)) == (size_of(rules), len(rules.rules)):
            return tidy
        rules = tidy


def _counted(rules: RuleList, table: Rows, classes: NDArray[np.intp], weights: Values) -> Model:
    labels = table.language.labels
    shape = len(rules.rules) + 1, len(labels)
    cells = table.deciders(rules) * len(labels) + classes
    rows = np.bincount(cells[weights > 0], minlength=shape[0] * shape[1]).reshape(shape)
    totals = np.bincount(cells, weights, minlength=rows.size).reshape(shape)
    return Model(rules, [*map(labels.index, rules.outcomes())], rows, totals)


def _rounded(rules: RuleList, sample: Rows) -> RuleList:
    """Each threshold moved to the shortest number that leaves these rows decided as they were.

    A test keeps its "or missing" only if that lets a row in. The tests go in the columns' order.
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
                tests[index] = language.bound(
                    column, _short(cut, values, column), is_upper, or_missing
                )
        result.append(Rule(tests, rule.outcome))
    return RuleList(result, rules.default)


def _short(cut: float, values: Values, column: Column) -> float:
    values = values[np.isfinite(values)]
    below, above = values[values <= cut], values[values > cut]
    low = float(below.max()) if len(below) else cut
    high = float(above.min()) if len(above) else float(np.nextafter(cut, np.inf))
    if column.kind not in (DATE, UTC_DATE):
        return shortest_between(low, high, low)
    middle = np.datetime64(round((low + high) / 2 * MICROSECONDS_A_DAY), "us")
    times = [middle.astype(f"M8[{unit}]").astype("M8[us]") for unit in _TIME_UNITS]
    days = [int(time.astype(int)) / MICROSECONDS_A_DAY for time in times]
    return next((each for each in days if low <= each < high), days[-1])
