"""Take out of a flat list of rules all that is not needed."""

from typing import NamedTuple

from .._logic.comparisons import EQUAL
from .._logic.gates import AND, NOT, OR
from .._logic.grammar import Grammar
from .._logic.parts import Part, Subtree, size_of
from .._logic.thresholds import comparison_of
from .._rules.conditions import Conditions
from .._rules.read import conjuncts
from .._rules.rule_list import Outcome, Rule, RuleList, Test
from .._rules.syntax import Syntax
from .meaning import Table, parse
from .prune import prune
from .space import InputSet, Space

# A listing may use these, whatever the set has.
_GATES = {AND: Part(AND, 2), OR: Part(OR, 2), NOT: Part(NOT, 1)}
_MOST_ROUNDS = 4
# A longer condition reads better as several rules.
_LONGEST_MERGED = 16


class _Live(NamedTuple):
    rule: Rule
    applies: InputSet
    right: InputSet  # where its outcome is the list's
    decided: InputSet


def free_conditions(grammar: Grammar) -> Conditions:
    """AND, OR and NOT: the set's own, or else ones that only a listing can hold."""
    return Conditions({role: grammar.symbols.get(role, gate) for role, gate in _GATES.items()})


class Meanings:
    """What tests, outcomes and lists do in a space."""

    def __init__(self, space: Space, syntax: Syntax) -> None:
        self.space, self._default = space, syntax.grammar.default
        self._true: dict[Subtree, InputSet] = {}

    def passing(self, test: Test) -> InputSet:
        if test.subtree not in self._true:
            self._true[test.subtree] = parse(test.subtree, self.space).true
        true = self._true[test.subtree]
        return true if test.truth else true ^ self.space.everything

    def applying(self, tests: list[Test]) -> InputSet:
        inputs = self.space.everything
        for test in tests:
            inputs &= self.passing(test)
        return inputs

    def table(self, outcome: Outcome) -> Table:
        """The inputs that give each result."""
        if not isinstance(outcome, RuleList):
            return parse(outcome, self.space).table(self.space, self._default)
        table: Table = {}
        remaining = self.space.everything
        for rule in [*outcome.rules, Rule([], outcome.default)]:
            decided = remaining & self.applying(list(rule.tests))
            remaining ^= decided
            for result, inputs in self.table(rule.outcome).items():
                if inputs := inputs & decided:
                    table[result] = table.get(result, self.space.nothing) | inputs
        return table


class Tidier(Meanings):
    """For lists that give the results in ``target``. With ``keeps_order``, only sets are merged."""

    def __init__(self, space: Space, syntax: Syntax, target: Table, keeps_order: bool) -> None:
        super().__init__(space, syntax)
        self._syntax, self._target, self._keeps_order = syntax, target, keeps_order
        self._conditions = syntax.grammar.tool(free_conditions)
        self._rights: dict[Subtree, InputSet] = {}

    def tidied(self, rules: RuleList) -> RuleList:
        """Drop needless tests and rules, and merge rules that share their outcome."""
        size = None
        for _ in range(_MOST_ROUNDS):
            live, default = self._loosened(rules)
            rules = RuleList(self._merged(self._needed(live, self._right(default))), default)
            size, before = [len(test.subtree) for test in rules.tests()], size
            if size == before:
                break
        return rules

    def _right(self, outcome: Subtree) -> InputSet:
        if outcome not in self._rights:
            right = self.space.nothing
            for result, inputs in self.table(outcome).items():
                right |= inputs & self._target.get(result, self.space.nothing)
            self._rights[outcome] = right
        return self._rights[outcome]

    def _loosened(self, rules: RuleList) -> tuple[list[_Live], Subtree]:
        """A rule may take over any other input on which its outcome is right."""
        live, remaining = list[_Live](), self.space.everything
        for rule in rules.rules:
            tests, right = list(rule.tests), self._right(rule.outcome)
            if not remaining & self.applying(tests):
                continue
            wrong = remaining ^ (remaining & right)
            for test in rule.tests:
                tests.remove(test)
                if let_in := wrong & self.applying(tests):
                    tests += self._pruned(test, let_in | remaining & self.applying([*tests, test]))
            if not tests:
                return live, rule.outcome
            applies = self.applying(tests)
            live.append(_Live(Rule(tests, rule.outcome), applies, right, remaining & applies))
            remaining ^= remaining & applies
        return live, rules.default

    def _pruned(self, test: Test, care: InputSet) -> list[Test]:
        if len(test.subtree) == 1 or test.is_branch:
            return [test]
        symbols = {} if self._keeps_order else self._conditions.symbols
        pruned = prune(parse(test.subtree, self.space), self.space, symbols, care)
        return conjuncts(Test(pruned.parts(), test.truth), self._syntax)

    def _needed(self, rules: list[_Live], right_below: InputSet) -> list[_Live]:
        needed = []
        for live in reversed(rules):
            if live.decided & right_below != live.decided:
                needed.append(live)
                right_below ^= live.applies & (right_below ^ live.right)
        return needed[::-1]

    def _merged(self, rules: list[_Live]) -> list[Rule]:
        merged, remaining = [], self.space.everything
        while rules:
            first, *others = rules
            tests, rules = list(first.rule.tests), []
            for later in others:
                taken = remaining & later.applies
                may_move = later.rule.outcome == first.rule.outcome and taken & first.right == taken
                if may_move and (either := self._either(tests, list(later.rule.tests))):
                    tests = either
                else:
                    rules.append(later)
            merged.append(Rule(tests, first.rule.outcome))
            remaining ^= remaining & self.applying(tests)
        return merged

    def _either(self, first: list[Test], second: list[Test]) -> list[Test]:
        """The tests of one rule that stands for two, or none if that would read no better."""
        join = self._conditions.join
        only_first = [test for test in first if test not in second]
        only_second = [test for test in second if test not in first]
        if len(only_first) == len(only_second) == 1:
            operand = set_operand(only_first[0])
            if operand and operand == set_operand(only_second[0]):
                either = join(OR, only_first + only_second)
                return [either if test in only_first else test for test in first]
        size = sum(size_of(test.subtree) + 1 + (not test.truth) for test in first + second) - 2
        if self._keeps_order or size > _LONGEST_MERGED:
            return []
        return [join(OR, [join(AND, first), join(AND, second)])]


def set_operand(test: Test) -> Subtree | None:
    """The operand of a test that only asks for one of some values, or for a missing one."""
    operands = set()
    for part in test.subtree if test.truth else ():
        each = comparison_of((part,)) if part.inner and not part.arity else None
        is_missing = each and each.operand == each.other and not each.relation & EQUAL
        if each and (is_missing or (each.relation == EQUAL and each.has_constant)):
            operands.add(each.operand)
        elif part.role != OR:
            return None
    return operands.pop() if len(operands) == 1 else None
