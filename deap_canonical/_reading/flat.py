"""Write an expression as a flat list of rules, and take out of it all that is not needed."""

import functools
from typing import NamedTuple

from .._logic.gates import AND, IF, NOT, OR
from .._logic.parts import BRANCH, FALSE, NO, TEST, TRUE, YES, Part
from .._minimize.meaning import Expr
from .._minimize.prune import prune
from .._minimize.space import Inputs, Space
from .._minimize.synthesis import Valid
from .._rule import Rule, RuleList, Test

_GATES = {AND: Part(AND, 2), OR: Part(OR, 2), NOT: Part(NOT, 1)}
_MOST_GUARDS = 8
_MOST_ROUNDS = 4
# A longer condition reads better as several rules.
_LONGEST_MERGED = 16


class _Live(NamedTuple):
    condition: Expr
    outcome: Expr
    right: Inputs  # where its outcome is the tree's
    decided: Inputs


class Flattener:
    """Its rules have one test, their whole condition, but for the last, which has none."""

    def __init__(self, space: Space, default: Part | None) -> None:
        self._space, self._default = space, default

    def leaf(self, part: Part) -> Expr:
        return Expr(part, (), self._space)

    def gate(self, role: str, *operands: Expr) -> Expr:
        return Expr(_GATES[role], operands, self._space)

    def _rule(self, conditions: list[Expr], outcome: Expr) -> Rule[Expr]:
        if not conditions:
            return Rule([], outcome)
        return Rule(
            [Test(functools.reduce(functools.partial(self.gate, AND), conditions))], outcome
        )

    def spelled(self, rule: Rule[Part]) -> Rule[Expr]:
        leaves = [self.leaf(test.code) for test in rule.tests]
        signed = [leaf if t.truth else self.gate(NOT, leaf) for leaf, t in zip(leaves, rule.tests)]
        return self._rule(signed, self.leaf(rule.outcome))

    def unnest(self, root: Expr) -> RuleList[Expr]:
        """Rules that follow the expression's own structure."""
        rules = []
        yes, no = self.leaf(self._default or YES), self.leaf(self._default or NO)
        pending: list[tuple[Expr, list[Expr]]] = [(root, [])]
        while pending:
            expr, guards = pending.pop()
            role, children = expr.part.role, expr.children
            shallow = len(guards) < _MOST_GUARDS
            if shallow and (role == BRANCH or (role == IF and not children[0].acts)):
                test = children[0] if role == IF else self.leaf(expr.part)
                pending += (children[-1], guards), (children[-2], [*guards, test])
            elif expr.acts or (role == TEST and not self._default and not expr.part.inner):
                rules.append(self._rule(guards, expr))
            elif role in (TRUE, FALSE):
                rules.append(self._rule(guards, yes if role == TRUE else no))
            else:
                ways = [expr] if guards else _alternatives(expr)
                rules += [self._rule([*guards, way], yes) for way in ways]
                rules.append(self._rule(guards, no))
        return rules

    def tidy(self, rules: RuleList[Expr], valid: Valid) -> RuleList[Expr]:
        """Drop needless tests and rules, and merge rules that share their outcome."""
        if any(rule.outcome.children for rule in rules):
            return rules
        size = 0
        for _ in range(_MOST_ROUNDS):
            *heads, last = rules
            live, remaining = self._loosened(heads, valid)
            if live and not remaining:  # no input is left for the default
                last = Rule([], live.pop().outcome)
            needed = self._needed(live, self._right(last.outcome, valid))
            rules = [*self._merged(needed), last]
            if size == (size := sum(rule.tests[0].code.size for rule in rules[:-1])):
                break
        return rules

    def _right(self, outcome: Expr, valid: Valid) -> Inputs:
        """The inputs on which an outcome is the tree's."""
        if outcome.part.role == TEST and outcome.part not in valid:
            yes, no = (valid.get(truth, self._space.nothing) for truth in (YES, NO))
            return yes & outcome.true | no & outcome.false(self._space)
        return valid.get(outcome.part, self._space.nothing)

    def _loosened(self, rules: RuleList[Expr], valid: Valid) -> tuple[list[_Live], Inputs]:
        space = self._space
        live, remaining = [], space.everything
        for rule in rules:
            condition, right = rule.tests[0].code, self._right(rule.outcome, valid)
            if remaining & condition.true:
                # The rule may take over any other input on which its outcome is right.
                optional = right & condition.false(space)
                condition = prune(condition, space, _GATES, remaining ^ (remaining & optional))
                live.append(_Live(condition, rule.outcome, right, remaining & condition.true))
                remaining ^= live[-1].decided
        return live, remaining

    def _needed(self, rules: list[_Live], right_below: Inputs) -> list[_Live]:
        needed = []
        for rule in reversed(rules):
            if rule.decided & right_below != rule.decided:
                needed.append(rule)
                right_below ^= rule.condition.true & (right_below ^ rule.right)
        return needed[::-1]

    def _merged(self, rules: list[_Live]) -> RuleList[Expr]:
        merged, remaining = [], self._space.everything
        while rules:
            first, *others = rules
            condition, rules = first.condition, []
            for later in others:
                taken = remaining & later.condition.true
                is_short = condition.size + later.condition.size <= _LONGEST_MERGED
                if (
                    later.outcome.part is first.outcome.part
                    and is_short
                    and taken & first.right == taken
                ):
                    condition = self.gate(OR, condition, later.condition)
                else:
                    rules.append(later)
            merged.append(self._rule([condition], first.outcome))
            remaining ^= remaining & condition.true
        return merged


def _alternatives(condition: Expr) -> list[Expr]:
    """A long OR as its operands."""
    found, pending = [], [condition]
    while pending:
        expr = pending.pop()
        if expr.part.role == OR and condition.size > _LONGEST_MERGED:
            pending += reversed(expr.children)
        else:
            found.append(expr)
    return found
