"""What a set offers for writing rules that give values of one type."""

from collections.abc import Sequence

from deap import gp

from .._logic.gates import AND, OR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPAQUE, OPERATORS, TEST, Part
from .conditions import Conditions
from .memo import Memo
from .rule_list import HOLDS, TRUTHS, Outcome, Rule, RuleList, Test


class Syntax:
    """Rules are chained by a ``conditional``, by ``branches`` or, if ``boolean``, by gates."""

    def __init__(self, grammar: Grammar, type_: type) -> None:
        self.grammar, self.type_, self.conditions = grammar, type_, Conditions(grammar.symbols)
        self.conditional, self.boolean = grammar.conditionals.get(type_), grammar.is_boolean(type_)
        logic = [part for part in grammar.primitives if grammar.continues(part, type_, False)]
        self.has_rules, self.branches = bool(logic), [p for p in logic if p.role == BRANCH]
        opaque_slots = {
            slot
            for part in grammar.primitives
            if part.role == BRANCH or part.role not in OPERATORS
            for slot in (part.node.args[:-2] if part.role == BRANCH else part.node.args)
        }
        # Whether rules may stand below the root, as the operands of something else.
        self.holds_rules_below = any(
            grammar.continues(part, slot, False)
            for part in grammar.primitives
            for slot in opaque_slots
        )
        self.has_plain_tests = bool(self.conditional or self.boolean)
        has_and = self.conditions.conjoins or AND in grammar.symbols
        # Whether a rule can have several tests. If not, rules nest.
        self.joins = self.has_plain_tests and has_and and not self.branches
        # Whether AND and OR can chain rules that give truth values.
        self.chains_truths = self.boolean and (
            self.conditions.conjoins or grammar.symbols.keys() >= {AND, OR}
        )
        # What `read` has made of whole subtrees, and of single rules' heads.
        self.lists_read, self.rules_read = Memo[RuleList](), Memo[Rule]()

    def is_own(self, conditional: Part) -> bool:
        """Whether a conditional gives this type. A folded one does, or it would not be here."""
        return bool(conditional.inner) or conditional.node.args[-1] is self.type_

    def can_test_with(self, part: Part) -> bool:
        """Whether a part other than a gate can head a test."""
        if part.role == BRANCH:
            return part in self.branches
        gives_truth = part.role in (TEST, OPAQUE) and self.grammar.holds_truth(part.node.ret)
        return gives_truth and self.has_plain_tests

    def only_sign(self, outcome: Outcome) -> bool | None:
        """The truth that all tests of a rule must have, where gates chain it but cannot negate."""
        if self.chains_truths and outcome in TRUTHS and not self.conditions.negates:
            return bool(outcome == HOLDS)
        return None

    def can_join(self, tests: Sequence[Test], outcome: Outcome) -> bool:
        """Whether one rule can have all these tests."""
        if len(tests) == 1:
            return True
        if self.branches and any(test.is_branch for test in tests):
            return False
        if self.conditions.conjoins:
            return True
        sign = self.only_sign(outcome) is not False
        return AND in self.grammar.symbols and all(test.truth == sign for test in tests)


def syntax_of(grammar: Grammar, tree: gp.PrimitiveTree) -> Syntax:
    return grammar.tool(Syntax, grammar.rule_type(tree))
