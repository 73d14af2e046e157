"""The inputs that a list of rules is tried on. A set of them is an int, with a bit for each row."""

import hashlib
from collections.abc import Iterable
from typing import Any

from .._logic.gates import IF
from .._logic.grammar import Grammar
from .._logic.inputs import Inputs
from .._logic.parts import FALSE, TRUE, Subtree, subtree_end, unfold
from .memo import Memo
from .read import read
from .rule_list import Rule, RuleList, Test
from .syntax import Syntax

_IMAGINED_ROWS = 256


class CannotRun(Exception):
    """A subtree uses state, or fails on a row."""


class Evidence:
    """The user's ``inputs``, or without those some imagined ones, on which each test is a coin.

    So is a test that cannot be run, unless ``is_strict``: then it raises CannotRun.
    """

    def __init__(self, grammar: Grammar, inputs: Inputs | None, is_strict: bool = False) -> None:
        self.inputs, self._is_strict = inputs, is_strict
        self.count = inputs.count if inputs else _IMAGINED_ROWS
        self.everything = (1 << self.count) - 1
        self.mask_bytes = self.count // 7
        self._masks = Memo[int]()
        self._truth_type = grammar.truth_type

    def rows(self, test: Test) -> int:
        """The rows that pass a test."""
        true = self._masks.get(test.subtree)
        if true is None:
            true = self.remember(test.subtree, self._true_rows(test.subtree))
        return true if test.truth else true ^ self.everything

    def remember(self, subtree: Subtree, true: int) -> int:
        return self._masks.keep(subtree, true, self.mask_bytes + 8 * len(subtree))

    def passing(self, tests: Iterable[Test], within: int) -> int:
        for test in tests:
            within &= self.rows(test)
        return within

    def applying(self, rule: Rule) -> int:
        """The rows that pass all of a rule's tests."""
        rows = self._masks.get(rule)
        if rows is None:
            rows = self.passing(rule.tests, self.everything)
            self._masks.keep(rule, rows, self.mask_bytes + 40 * len(rule.head))
        return rows

    def applying_each(self, rules: RuleList) -> list[int]:
        known = self._masks.get
        return [known(rule) or self.applying(rule) for rule in rules.rules]

    def decider(self, rules: RuleList, row: int) -> int:
        """The index of the rule, or of the default, that decides a row."""
        bit, known = 1 << row, self._masks.get
        for index, rule in enumerate(rules.rules):
            if (known(rule) or self.applying(rule)) & bit:
                return index
        return len(rules.rules)

    def decided(self, rules: RuleList, within: int) -> list[int]:
        """For each rule and for the default, the rows that it decides."""
        found = []
        for rows in self.applying_each(rules):
            found.append(rows := rows & within)
            within ^= rows
        return [*found, within]

    def reaching(self, rules: RuleList, index: int, within: int) -> int:
        """The rows that no rule before this one decides."""
        known, taken = self._masks.get, 0
        for rule in rules.rules[:index]:
            taken |= known(rule) or self.applying(rule)
        return within ^ (within & taken)

    def results(self, subtree: Subtree, syntax: Syntax) -> dict[Subtree, int]:
        """Each outcome that a subtree ends in, however deep it nests, with its rows."""
        found: dict[Subtree, int] = {}
        pending = [(subtree, self.everything)]
        while pending:
            outcome, within = pending.pop()
            rules = read(outcome, syntax)
            if rules.rules:
                pending += zip(rules.outcomes(), self.decided(rules, within))
            else:
                found[rules.default] = found.get(rules.default, 0) | within
        return found

    def _true_rows(self, parts: Subtree) -> int:
        """Gates work on whole masks. Only what they join is run."""
        if not parts[0].gate:
            return self._opaque_rows(parts)
        steps: list[Any] = []
        start, known, truth_type = 0, self._masks.get, self._truth_type
        while start < len(parts):
            part = parts[start]
            if part.gate and (part.role != IF or not part.node or part.node.args[-1] is truth_type):
                steps.append(part.gate)
                start += 1
                continue
            leaf = parts[start : subtree_end(parts, start)] if part.arity else (part,)
            rows = known(leaf)
            steps.append(self.remember(leaf, self._opaque_rows(leaf)) if rows is None else rows)
            start += len(leaf)
        stack: list[int] = []
        for step in reversed(steps):
            if type(step) is int:
                stack.append(step)
            else:
                stack[-step.arity :] = [
                    step.on_sets(self.everything, *stack[: -step.arity - 1 : -1])
                ]
        return stack[0]

    def _opaque_rows(self, subtree: Subtree) -> int:
        if subtree[0].role in (TRUE, FALSE):
            return self.everything if subtree[0].role == TRUE else 0
        rows = self.inputs.passing(subtree) if self.inputs else None
        if rows is not None:
            return rows
        if self._is_strict:
            raise CannotRun
        # The coins follow from the text, so that equal tests agree in every tree and every process.
        text = " ".join([part.text for part in unfold(subtree)])
        coins = hashlib.shake_128(text.encode(errors="replace")).digest(self.count // 8 + 1)
        return int.from_bytes(coins, "little") & self.everything
