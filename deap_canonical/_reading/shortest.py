"""Find a short list of rules for reading. It may use any gate, whatever the set has."""

import contextlib
import functools
from typing import NamedTuple

from .._logic.gates import AND, IF, NOT, OR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, CONDITIONALS, FALSE, NO, TEST, TRUE, YES, Part
from .._minimize.meaning import Expr, Inputs, Space, parse
from .._minimize.prune import prune
from .._minimize.simplify import smallest
from .._minimize.synthesis import Valid, choices, is_tractable, rule_list
from .._rule import Rule, RuleList, Test, TooLarge

_GATES = {AND: Part(AND, 2), OR: Part(OR, 2), NOT: Part(NOT, 1)}
_INLINE_COST = 25
_MOST_NESTING = 8
_MOST_TESTS = 512
_LAST_OUTCOMES_TRIED = 4


class _Live(NamedTuple):
    condition: Expr
    outcome: Expr
    right: Inputs  # where its outcome is the tree's
    decided: Inputs


def shortest_rows(
    parts: list[Part], grammar: Grammar, type_: type
) -> tuple[RuleList[Expr], list[int], list[Part]]:
    """The rows, how many cases each decides if there are cases, and the simplified tree."""
    try:
        space = Space(parts, grammar)
        expr = smallest(parse(parts, space), space, grammar, type_, True)
    except TooLarge:
        space = Space(parts, grammar, blind=True)
        return _Lister(space, grammar.default).unnest(parse(parts, space)), [], parts
    lister = _Lister(space, grammar.default)
    candidates = [lister.unnest(expr)]
    with contextlib.suppress(TooLarge):
        tests, valid = choices(expr, space, grammar.default)
        # "THEN x" reads well as a result, but "THEN x < 3" does not.
        valid = {key: right for key, right in valid.items() if key.role != TEST or not key.inner}
        if is_tractable(tests, valid, space):
            for last in (None, *list(valid)[:_LAST_OUTCOMES_TRIED]):
                with contextlib.suppress(TooLarge):
                    most = min(_MOST_TESTS, 2 * min(map(_length, candidates)))
                    rules = rule_list(tests, valid, space, last, most)
                    candidates.append([lister.row(rule) for rule in rules])
        candidates = [lister.tidy(rows, valid) for rows in candidates]
    rows = min(candidates, key=_length)
    counts, remaining = [], space.everything
    for row in rows if grammar.cases else ():
        decided = remaining & row.tests[0].code.true if row.tests else remaining
        counts.append(decided.bit_count())
        remaining ^= decided
    return rows, counts, expr.parts()


def _length(rows: RuleList[Expr]) -> int:
    """Tests and outcomes to read. Conditionals inside a line are far harder on the reader."""
    exprs = [
        expr
        for row in rows
        for whole in (*[t.code for t in row.tests], row.outcome)
        for expr in whole.walk()
    ]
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

    def _row(self, conditions: list[Expr], outcome: Expr) -> Rule[Expr]:
        if not conditions:
            return Rule([], outcome)
        return Rule(
            [Test(functools.reduce(functools.partial(self._gate, AND), conditions))], outcome
        )

    def row(self, rule: Rule[Part]) -> Rule[Expr]:
        leaves = [self._leaf(test.code) for test in rule.tests]
        signed = [leaf if t.truth else self._gate(NOT, leaf) for leaf, t in zip(leaves, rule.tests)]
        return self._row(signed, self._leaf(rule.outcome))

    def unnest(self, root: Expr) -> RuleList[Expr]:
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
                rows.append(self._row(guards, expr))
            elif role in (TRUE, FALSE):
                rows.append(self._row(guards, yes if role == TRUE else no))
            else:
                rows += self._row([*guards, expr], yes), self._row(guards, no)
        return rows

    def tidy(self, rows: RuleList[Expr], valid: Valid) -> RuleList[Expr]:
        """Drop needless tests and rules, and merge rules that share their outcome."""
        if any(row.outcome.children for row in rows):
            return rows
        *rules, last = rows
        conditions = self._loosened(rules, valid)
        needed = self._needed(conditions, valid.get(last.outcome.part, self._space.nothing))
        return [*self._merged(needed), last]

    def _loosened(self, rows: RuleList[Expr], valid: Valid) -> list[_Live]:
        space = self._space
        live, remaining = [], space.everything
        for row in rows:
            condition, outcome = row.tests[0].code if row.tests else None, row.outcome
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

    def _merged(self, rules: list[_Live]) -> RuleList[Expr]:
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
            rows.append(self._row([condition], first.outcome))
            remaining ^= remaining & condition.true
        return rows
