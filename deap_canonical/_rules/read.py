"""From a tree to its list of rules."""

from itertools import accumulate

from .._logic.gates import AS_AND, IF, NOT
from .._logic.parts import BRANCH, CONDITIONALS, FALSE, OUTCOME, TRUE, TRUTH_ARMS, Subtree
from .paths import paths_to_actions
from .rule_list import FAILS, TRUTHS, Rule, RuleList, Test
from .syntax import Syntax

_BYTES_A_PART = 40


def read(subtree: Subtree, syntax: Syntax) -> RuleList:
    """The chain of rules at the root of a subtree, which behaves as the subtree does.

    ``if(a, b, rest)`` is a rule, and so are ``or(a, rest)`` and ``and(a, rest)``, whose outcomes
    are truth values. An outcome stays a subtree, which can be read in its turn.
    """
    rules = syntax.lists_read.get(subtree)
    if not rules:
        rules = _Reader(subtree, syntax).chain()
        rules.source = subtree
        syntax.lists_read.keep(subtree, rules, _BYTES_A_PART * len(subtree))
    return rules


def conjuncts(test: Test, syntax: Syntax) -> list[Test]:
    """Tests that all hold exactly where this one does."""
    return _Reader(test.subtree, syntax).conjuncts(0, test.truth)


class _Reader:
    def __init__(self, parts: Subtree, syntax: Syntax) -> None:
        self._parts, self._syntax = parts, syntax
        self._lacks_not = NOT not in syntax.grammar.symbols
        # How many operands are still missing before each part, less one.
        self._open = list(accumulate([part.arity - 1 for part in parts], initial=0))
        if self._open[-1] != -1 or self._end(0) != len(parts):
            raise ValueError("the tree is malformed: its nodes do not match their arities")

    def _end(self, start: int) -> int:
        return self._open.index(self._open[start] - 1, start + 1)

    def chain(self) -> RuleList:
        """Follow the last operands. ``truth`` is False below a negation."""
        parts, syntax, index = self._parts, self._syntax, self._open.index
        known, boolean = syntax.rules_read.get, syntax.boolean
        rules: list[Rule] = []
        start, truth = 0, True
        while True:
            part = parts[start]
            if boolean and part.role != IF:
                start, truth = self._past_negations(start, truth)
                part = parts[start]
            is_gate = boolean and part.role in AS_AND
            if not is_gate and not (truth and part.role in CONDITIONALS and syntax.is_own(part)):
                return self._ended(rules, start, truth)
            # The last operand starts where as many are missing as before this part.
            rest = index(self._open[start], start + 1)
            head = parts[start:rest]
            rule = known((head, truth)) or self._rule(start, head, truth)
            if not rule:
                return self._by_paths(rules, start, truth)
            rules.append(rule)
            start = rest
            if is_gate:
                operands_keep_sign, result_keeps_sign = AS_AND[part.role]
                truth ^= operands_keep_sign != result_keeps_sign

    def _rule(self, start: int, head: Subtree, truth: bool) -> Rule | None:
        """The rule that a conditional or a gate heads. None if an action hides in its condition."""
        part, syntax = head[0], self._syntax
        if part.role in CONDITIONALS:
            arm = start + 1
            for _ in range(part.arity - 2):
                arm = self._end(arm)
            condition, outcome = head[: arm - start], head[arm - start :]
        else:
            condition, outcome = head, ()
        if syntax.grammar.actions and any(each.role == OUTCOME for each in condition):
            return None
        if part.role == BRANCH:
            rule = Rule([Test(condition + TRUTH_ARMS)], outcome, head)
        elif part.role == IF:
            rule = Rule(self.conjuncts(start + 1, True), outcome, head)
        else:
            operands_keep_sign, result_keeps_sign = AS_AND[part.role]
            tests = self.conjuncts(start + 1, not operands_keep_sign)
            is_plain = truth and operands_keep_sign == result_keeps_sign
            rule = Rule(tests, self._truth(result_keeps_sign != truth), head if is_plain else ())
        return syntax.rules_read.keep((head, truth), rule, _BYTES_A_PART * len(head))

    def _ended(self, rules: list[Rule], start: int, truth: bool) -> RuleList:
        """The list with what its chain ends in: an outcome, or a last test."""
        syntax, last = self._syntax, self._parts[start : self._end(start)]
        grammar, role = syntax.grammar, last[0].role
        if not syntax.boolean or role == OUTCOME:
            return RuleList(rules, last)
        # "THEN x" reads well as a result, but "THEN x < 3" does not.
        is_result = len(last) == 1 and not last[0].inner and syntax.conditional
        if is_result and truth and not grammar.default:
            return RuleList(rules, last)
        if role in (TRUE, FALSE):
            return RuleList(rules, self._truth((role == TRUE) == truth))
        if grammar.actions and any(part.role == OUTCOME for part in last):
            return self._by_paths(rules, start, truth)
        # and(a, b) is one rule that gives true, rather than one for each way to fail.
        tests = [Test(last, truth)]
        while rules and rules[-1].outcome == FAILS and len(rules[-1].tests) == 1:
            tests.append(rules.pop().tests[0].negated())
        return RuleList([*rules, Rule(tests[::-1], self._truth(True))], self._truth(False))

    def _by_paths(self, rules: list[Rule], start: int, truth: bool) -> RuleList:
        """An action ends the evaluation even inside a condition, so each way to one is a rule."""
        rest = self._parts[start : self._end(start)]
        paths = paths_to_actions(rest, truth, self._syntax)
        if paths:
            return RuleList(rules + paths.rules, paths.default)
        return RuleList(rules, self._syntax.conditions.signed(Test(rest, truth)))

    def _truth(self, truth: bool) -> Subtree:
        default = self._syntax.grammar.default
        return (default,) if default else TRUTHS[truth]

    def conjuncts(self, start: int, truth: bool) -> list[Test]:
        parts, tests, pending = self._parts, [], [(start, truth)]
        while pending:
            start, truth = self._past_negations(*pending.pop())
            signs = AS_AND.get(parts[start].role)
            if signs and signs[1] == truth:
                pending += (self._end(start + 1), signs[0]), (start + 1, signs[0])
            else:
                tests.append(Test(parts[start : self._end(start)], truth))
        return tests

    def _past_negations(self, start: int, truth: bool) -> tuple[int, bool]:
        parts = self._parts
        while parts[start].role == NOT or (self._lacks_not and self._stands_for_not(start)):
            start, truth = start + 1, not truth
        return start, truth

    def _stands_for_not(self, start: int) -> bool:
        parts, conditions = self._parts, self._syntax.conditions
        if not conditions.negates or parts[start].arity != 2 or not parts[start].gate:
            return False
        second = self._end(start + 1)
        operands = parts[start + 1 : second], parts[second : self._end(second)]
        return conditions.is_negation(parts[start], *operands)
