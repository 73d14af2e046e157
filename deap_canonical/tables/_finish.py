"""Turn an evolved tree into rules for people: ranges, sets, short thresholds and counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from .._guided.cuts import shortest_between
from .._guided.ledger import Condition
from .._logic.logic import Logic
from .._logic.samples import Column as Values
from ._clauses import Among, Between, Bound, Clause, among, as_number
from ._columns import DATE, UTC_DATE, Column
from ._language import ABOVE, EQUAL, MISSING, Label, inputs_of, rules_in
from ._model import Model, TableRule, ValuesOf, deciders

_MICROSECONDS_A_DAY = 86_400_000_000
_TIME_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")


def read_tree(tree: gp.PrimitiveTree, logic: Logic, columns: Sequence[Column]) -> Model:
    """The rules of a plain list, with one clause for each column that a rule tests."""
    column_of = {node.name: column for node, column in zip(inputs_of(logic.pset), columns)}
    labels, model = [node.value for node in logic.pset.terminals[Label]], []
    for rule in rules_in(tree, logic):
        by_column: dict[Column, list[Condition]] = {}
        for test in rule.tests:
            by_column.setdefault(column_of[test.code.nodes[1].name], []).append(test)
        if rule.holds:
            in_order = sorted(by_column, key=columns.index)
            clauses = tuple(_clause(column, by_column[column]) for column in in_order)
            model.append(TableRule(clauses, labels.index(rule.outcome.nodes[0].value)))
    return model


def _clause(column: Column, tests: list[Condition]) -> Clause:
    lows: list[float] = []
    highs: list[float] = []
    excluded = []
    for test in tests:
        name, constant = test.code.nodes[0].name, test.code.nodes[-1].value
        if name in (EQUAL, MISSING):
            category = None if name == MISSING else constant
            if test.truth:
                return among(column, [category], True)
            excluded.append(category)
        else:
            (lows if (name == ABOVE) == test.truth else highs).append(constant)
    if not lows and not highs:
        return among(column, excluded, False)
    or_missing = not excluded and not any(test.truth for test in tests)
    return Between(column, max(lows, default=None), min(highs, default=None), or_missing)


def rounded(model: Model, values: dict[Column, Values]) -> Model:
    """Each threshold moved to the shortest number that leaves these rows decided as they were."""
    result, left = [], np.ones(len(next(iter(values.values()))), bool)
    for rule in model:
        clauses = list(rule.clauses)
        holds = [clause.holds(values[clause.column]) for clause in clauses]
        for index, clause in enumerate(clauses):
            if isinstance(clause, Between):
                column = values[clause.column]
                at_stake = column[
                    np.logical_and.reduce([left, *holds[:index], *holds[index + 1 :]])
                ]
                low, high = (_bound(b, at_stake, clause.column) for b in (clause.low, clause.high))
                or_missing = clause.or_missing and bool(np.isnan(column).any())
                clauses[index] = Between(clause.column, low, high, or_missing)
                holds[index] = clauses[index].holds(column)
        left &= ~np.logical_and.reduce([left, *holds])
        result.append(rule._replace(clauses=tuple(clauses)))
    return result


def _bound(bound: Bound, values: Values, column: Column) -> Bound:
    if bound is None:
        return None
    cut, values = as_number(bound), values[np.isfinite(values)]
    below, above = values[values <= cut], values[values > cut]
    low = float(below.max()) if len(below) else cut
    high = float(above.min()) if len(above) else float(np.nextafter(cut, np.inf))
    if column.kind not in (DATE, UTC_DATE):
        return shortest_between(low, high, low)
    middle = np.datetime64(round((low + high) / 2 * _MICROSECONDS_A_DAY), "us")
    times = [middle.astype(f"M8[{unit}]").astype("M8[us]") for unit in _TIME_UNITS]
    fitting = [time for time in times if low <= time.astype(int) / _MICROSECONDS_A_DAY < high]
    return np.datetime_as_string([*fitting, middle][0], "auto").replace("T", " ")


def counted(model: Model, values: ValuesOf, labels: Any, weights: Any, classes: int) -> Model:
    """The rules with what each decides on these rows."""
    cells = deciders(model, values) * classes + labels
    rows: NDArray[Any] = np.bincount(cells[weights > 0], minlength=len(model) * classes)
    totals = np.bincount(cells, weights, minlength=len(model) * classes)
    return [
        rule._replace(rows=tuple(its_rows), weights=tuple(its_weights))
        for rule, its_rows, its_weights in zip(
            model, rows.reshape(-1, classes).tolist(), totals.reshape(-1, classes).tolist()
        )
    ]


def tidied(model: Model) -> Model:
    """Each rule gives its rows' weightiest class. Idle rules go, and alike ones are joined."""
    aimed = [rule._replace(label=int(np.argmax(rule.weights))) for rule in model if any(rule.rows)]
    while len(aimed) > 1 and aimed[-2].label == aimed[-1].label:
        del aimed[-2]
    result: Model = []
    for rule in aimed[:-1]:
        # Neighbours with one outcome may change places.
        for index in reversed(range(len(result))):
            if result[index].label != rule.label:
                result.append(rule)
                break
            if clauses := _either(result[index].clauses, rule.clauses):
                result[index] = rule._replace(clauses=clauses)
                break
        else:
            result.append(rule)
    return [*result, aimed[-1]._replace(clauses=())]


def without_idle_missing(model: Model) -> Model:
    """A range needs no "or missing" below a rule that takes all of its column's missing values."""
    result: Model = []
    for rule in model:
        earlier = [each.clauses for each in result]
        clauses = [
            clause._replace(or_missing=False)
            if isinstance(clause, Between) and (Among(clause.column, (None,), True),) in earlier
            else clause
            for clause in rule.clauses
        ]
        result.append(rule._replace(clauses=tuple(clauses)))
    return result


def _either(first: tuple[Clause, ...], second: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """One condition for two that differ only in the categories of one column, or else ()."""
    differing = [clause for clause in first + second if (clause in first) != (clause in second)]
    if len(differing) != 2 or len(first) != len(second):
        return ()
    one, other = differing
    if not (isinstance(one, Among) and isinstance(other, Among) and one.truth and other.truth):
        return ()
    both = among(one.column, [*one.categories, *other.categories], True)
    return tuple(both if each is one else each for each in first) * (one.column == other.column)
