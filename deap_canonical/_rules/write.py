"""From a list of rules to a tree, with whichever primitives the set has."""

import contextlib
from collections.abc import Sequence

from .._logic.gates import AND, OR
from .._logic.parts import OUTCOME, TRUTH_ARMS, Part, Subtree
from .rule_list import FAILS, HOLDS, TRUTHS, CannotSpell, Outcome, Rule, RuleList, Test
from .syntax import Syntax


def write(rules: RuleList, syntax: Syntax, spare: Subtree = ()) -> Subtree:
    """A subtree that behaves as the list does. Raises CannotSpell if the set has none.

    ``spare`` is a test to make a constant from, if neither the set nor the list has one.
    """
    if not spare and rules.rules and not rules.rules[0].tests[0].is_branch:
        spare = rules.rules[0].tests[0].subtree
    writer = _Writer(syntax, spare)
    return writer.spelled(writer.chain(rules))


class _Writer:
    """What it has written is held as a Test, since a negation may yet cancel out."""

    __slots__ = ("_conditions", "_spare", "_syntax")

    def __init__(self, syntax: Syntax, spare: Subtree) -> None:
        self._syntax, self._conditions, self._spare = syntax, syntax.conditions, spare

    def chain(self, outcome: Outcome) -> Test:
        """From the default upward. Most rules are only a head in front of the later ones."""
        if not isinstance(outcome, RuleList):
            return Test(outcome)
        rest = self.chain(outcome.default)
        heads: list[Subtree] = []
        for rule in reversed(outcome.rules):
            if (heads or rest.subtree not in TRUTHS) and (rule.head or self._give_head(rule)):
                heads.append(rule.head)
            else:
                rest, heads = self._choice(rule, self._behind(heads, rest) if heads else rest), []
        return self._behind(heads, rest) if heads else rest

    def spelled(self, written: Test, known: Sequence[Test] = ()) -> Subtree:
        """As a subtree. A truth value may borrow a test that is ``known`` to hold there."""
        if written.subtree not in TRUTHS:
            return self._conditions.signed(written, self._spare)
        with contextlib.suppress(CannotSpell):
            return self._conditions.constant(written.subtree == HOLDS, known)
        return self._conditions.tautology(written.subtree == HOLDS, self._spare)

    def _behind(self, heads: list[Subtree], rest: Test) -> Test:
        parts: list[Part] = []
        for head in reversed(heads):
            parts += head
        parts += self.spelled(rest)
        return Test(tuple(parts))

    def _give_head(self, rule: Rule) -> bool:
        """Spell what goes in front of the later rules, if it is that simple."""
        syntax, conditions, tests = self._syntax, self._conditions, rule.tests
        if isinstance(rule.outcome, RuleList) or tests[0].is_branch or not conditions.conjoins:
            return False
        if rule.outcome in TRUTHS:
            gate = conditions.symbols.get(OR if rule.outcome == HOLDS else AND)
            rule.head = (gate, *self.spelled(self._guard(tests, rule.outcome))) if gate else ()
        elif syntax.conditional:
            condition = self.spelled(conditions.join(AND, tests))
            rule.head = (syntax.conditional, *condition, *rule.outcome)
        return bool(rule.head)

    def _guard(self, tests: Sequence[Test], truth: Subtree) -> Test:
        """A condition that has this truth where the tests hold, and the other one elsewhere."""
        if truth == HOLDS:
            return self._conditions.join(AND, tests)
        return self._conditions.join(OR, [test.negated() for test in tests])

    def _choice(self, rule: Rule, rest: Test) -> Test:
        """The shortest spelling of "the rule's outcome if its tests hold, or else ``rest``"."""
        syntax, tests, then = self._syntax, rule.tests, self.chain(rule.outcome)
        if tests[0].is_branch:
            return self._with_arms(tests[0].subtree[: -len(TRUTH_ARMS)], tests[0], then, rest)
        if syntax.boolean and (
            then.subtree in TRUTHS or rest.subtree in TRUTHS or not syntax.conditional
        ):
            try:
                written = self._by_gates(tests, then, rest)
                return written if self._conditions.negates else Test(self.spelled(written))
            except CannotSpell:
                pass  # the conditional may still do
        if not syntax.conditional:
            raise CannotSpell
        condition = self._conditions.join(AND, tests)
        return self._with_arms((syntax.conditional, *condition.subtree), condition, then, rest)

    def _with_arms(self, head: Subtree, test: Test, then: Test, rest: Test) -> Test:
        first, second = self.spelled(then, [test]), self.spelled(rest, [test.negated()])
        return Test(head + first + second if test.truth else head + second + first)

    def _by_gates(self, tests: Sequence[Test], then: Test, rest: Test) -> Test:
        join, spare = self._conditions.join, self._spare
        if then.subtree in TRUTHS:
            guard = self._guard(tests, then.subtree)
            if rest.subtree in TRUTHS:
                return rest if then == rest else guard
            return join(OR if then.subtree == HOLDS else AND, [guard, rest], spare)
        if rest.subtree == HOLDS:
            return join(OR, [self._guard(tests, FAILS), then], spare)
        taken = join(AND, [*tests, then], spare)
        if rest.subtree == FAILS:
            return taken
        # An action ends the evaluation. Any other outcome must keep the later rules out.
        if then.subtree[0].role != OUTCOME:
            rest = join(AND, [self._guard(tests, FAILS), rest], spare)
        return join(OR, [taken, rest], spare)
