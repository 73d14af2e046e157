"""Find a short list of rules for reading. It may use any gate, whatever the set has."""

import contextlib
import functools
from typing import NamedTuple

from ._logic import Logic
from ._meaning import Expr, Inputs, Space, parse
from ._parts import (
    AND,
    BRANCH,
    CONDITIONALS,
    FALSE,
    IF,
    NO,
    NOT,
    OR,
    TEST,
    TRUE,
    YES,
    OverBudget,
    Part,
)
from ._prune import prune
from ._simplify import smallest
from ._synthesis import Cube, Valid, choices, is_tractable, rule_list

_GATES = {AND: Part(AND, 2), OR: Part(OR, 2), NOT: Part(NOT, 1)}
_INLINE_COST = 25
_MOST_NESTING = 8
_MOST_TESTS = 512
_LAST_OUTCOMES_TRIED = 4


class Row(NamedTuple):
    condition: Expr | None  # None in the last row
    outcome: Expr


class _Live(NamedTuple):
    condition: Expr
    outcome: Expr
    right: Inputs  # where its outcome is the tree's
    decided: Inputs


def shortest_rows(
    parts: list[Part], logic: Logic, type_: type
) -> tuple[list[Row], list[int], list[Part]]:
    """The rows, how many cases each decides if there are cases, and the simplified tree."""
    try:
        space = Space(parts, logic)
        expr = smallest(parse(parts, space), space, logic, type_, True)
    except OverBudget:
        space = Space(parts, logic, blind=True)
        return _Lister(space, logic.default).unnest(parse(parts, space)), [], parts
    lister = _Lister(space, logic.default)
    candidates = [lister.unnest(expr)]
    with contextlib.suppress(OverBudget):
        tests, valid = choices(expr, space, logic.default)
        # "THEN x" reads well as a result, but "THEN x < 3" does not.
        valid = {key: right for key, right in valid.items() if key.role != TEST or not key.inner}
        if is_tractable(tests, valid, space):
            for last in (None, *list(valid)[:_LAST_OUTCOMES_TRIED]):
                with contextlib.suppress(OverBudget):
                    most = min(_MOST_TESTS, 2 * min(map(_length, candidates)))
                    rules = rule_list(tests, valid, space, last, most)
                    candidates.append([lister.row(cube, outcome) for cube, outcome in rules])
        candidates = [lister.tidy(rows, valid) for rows in candidates]
    rows = min(candidates, key=_length)
    counts, remaining = [], space.everything
    for condition, _ in rows if logic.cases else ():
        decided = remaining & condition.true if condition else remaining
        counts.append(decided.bit_count())
        remaining ^= decided
    return rows, counts, expr.parts()


def _length(rows: list[Row]) -> int:
    """Tests and outcomes to read. Conditionals inside a line are far harder on the reader."""
    exprs = [expr for row in rows for whole in row if whole for expr in whole.walk()]
    unlisted = any(row.outcome.children for row in rows)
    inline = sum(expr.part.role in CONDITIONALS for expr in exprs if expr.children)
    return sum(not expr.children for expr in exprs) + _INLINE_COST * inline + unlisted * _MOST_TESTS


class _Lister:
    def __init__(self, space: Space, default: Part | None) -> None:
        self._space, self._default = space, default

    def _leaf(self, part: Part) -> Expr:
        return Expr(part, (), self._space)

    def _gate(self, role: str, *operands: Expr) -> Expr:
        return Expr(_GATES[role], operands, self._space)

    def _all(self, conditions: list[Expr]) -> Expr | None:
        if not conditions:
            return None
        return functools.reduce(functools.partial(self._gate, AND), conditions)

    def row(self, cube: Cube, outcome: Part) -> Row:
        tests = [self._leaf(test) for test, _ in cube]
        signed = [t if truth else self._gate(NOT, t) for t, (_, truth) in zip(tests, cube)]
        return Row(self._all(signed), self._leaf(outcome))

    def unnest(self, root: Expr) -> list[Row]:
        """Rows that follow the expression's own structure."""
        rows = []
        yes, no = self._leaf(self._default or YES), self._leaf(self._default or NO)
        pending: list[tuple[Expr, list[Expr]]] = [(root, [])]
        while pending:
            expr, guards = pending.pop()
            role, children = expr.part.role, expr.children
            shallow = len(guards) < _MOST_NESTING
            if shallow and (role == BRANCH or (role == IF and not children[0].acts)):
                test = children[0] if role == IF else self._leaf(expr.part)
                pending += (children[-1], guards), (children[-2], [*guards, test])
            elif expr.acts or (role == TEST and not self._default and not expr.part.inner):
                rows.append(Row(self._all(guards), expr))
            elif role in (TRUE, FALSE):
                rows.append(Row(self._all(guards), yes if role == TRUE else no))
            else:
                rows += Row(self._all([*guards, expr]), yes), Row(self._all(guards), no)
        return rows

    def tidy(self, rows: list[Row], valid: Valid) -> list[Row]:
        """Drop needless tests and rules, and merge rules that share their outcome."""
        if any(row.outcome.children for row in rows):
            return rows
        *rules, last = rows
        conditions = self._loosened(rules, valid)
        needed = self._needed(conditions, valid.get(last.outcome.part, self._space.nothing))
        return [*self._merged(needed), last]

    def _loosened(self, rows: list[Row], valid: Valid) -> list[_Live]:
        space = self._space
        live, remaining = [], space.everything
        for condition, outcome in rows:
            if condition and remaining & condition.true:
                right = valid[outcome.part]
                # The rule may take over any other input on which its outcome is right.
                optional = right & condition.false(space)
                condition = prune(condition, space, _GATES, remaining ^ (remaining & optional))
                live.append(_Live(condition, outcome, right, remaining & condition.true))
                remaining ^= live[-1].decided
        return live

    def _needed(self, rules: list[_Live], right_below: Inputs) -> list[_Live]:
        needed = []
        for rule in reversed(rules):
            if rule.decided & right_below != rule.decided:
                needed.append(rule)
                right_below ^= rule.condition.true & (right_below ^ rule.right)
        return needed[::-1]

    def _merged(self, rules: list[_Live]) -> list[Row]:
        rows, remaining = [], self._space.everything
        while rules:
            first, *others = rules
            condition, rules = first.condition, []
            for later in others:
                taken = remaining & later.condition.true
                if later.outcome.part is first.outcome.part and taken & first.right == taken:
                    condition = self._gate(OR, condition, later.condition)
                else:
                    rules.append(later)
            rows.append(Row(condition, first.outcome))
            remaining ^= remaining & condition.true
        return rows
