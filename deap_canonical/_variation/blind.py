"""The guide that knows no wanted outcomes: it draws inputs, tests and outcomes at random."""

from collections import Counter

from .._logic.comparisons import holds
from .._logic.effects import FUNCTION
from .._logic.gates import XOR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPERATORS, OUTCOME, TEST, Part, Subtree, subtrees
from .._logic.sums import Sums
from .._logic.thresholds import Comparer, comparers_of, operands_of
from .._rules.evidence import Evidence
from .._rules.memo import Memo
from .._rules.rule_list import FAILS, HOLDS, TRUTHS, RuleList, Test
from .._rules.syntax import Syntax
from .chance import Rng, draw_row, pick
from .cuts import is_literal
from .draft import ATTEMPTS, DoesNotApply, Draft, Guide
from .grower import ANY, DEPTHS, Grower
from .scale import Scale

# More samples would guide no better, and every new test is run on all that are kept.
_MOST_SAMPLES = 2048
_NEW_RULE_SIZES, _NEW_RULE_SIZES_WITH_THRESHOLDS = (1, 2, 2, 3), (1, 1, 1, 2)
# The shares of new tests that are grown freely, and that compare an expression with a threshold.
_GROWN, _ON_EXPRESSIONS = 0.05, 0.1
# An input with more levels than this is a quantity: it is not tested for equality.
_MOST_CATEGORIES = 32


def sampled_evidence(grammar: Grammar) -> Evidence:
    samples = grammar.samples and grammar.samples.at_most(_MOST_SAMPLES)
    return Evidence(grammar, samples or grammar.cases)


class Blind(Guide):
    """``operands`` has what the samples let it test, each with the ways to compare it.

    Those that hold fractions are ``quantities``, whose sums the ``tilting`` comparers can test.
    """

    def __init__(self, grammar: Grammar, syntax: Syntax) -> None:
        self.syntax, self.evidence = syntax, grammar.tool(sampled_evidence)
        self._grammar, self._grower, self._scales = grammar, grammar.tool(Grower), Memo[Scale]()
        self._comparers = grammar.tool(comparers_of) if grammar.samples else []
        self.operands = self._find_operands()
        self._variables = set(filter(_is_variable, grammar.terminals + grammar.primitives))
        # Whether results can be put together in a way that no rule spells, as by xor or a sum.
        self.combines = syntax.has_rules and any(map(self._combines, grammar.primitives))
        self.quantities = [each for each, ways in self.operands if ways and self._is_real(each)]
        self.tilting = [each for each in self._comparers if self._can_tilt(each)]
        if self.operands:
            self.situations = Counter(
                thresholds=1 + self.combines,
                combining=self.combines,
                sums_in_tests=bool(self.tilting),
                sums_as_outcomes=self._can_sum(syntax.type_),
            )
        else:
            self.situations = Counter(
                rules=syntax.has_rules,
                combining=self.combines,
                opaque=not self.combines and (self._grower.has_opaque or not syntax.has_rules),
                constants=bool(grammar.ephemerals),
            )

    def _combines(self, part: Part) -> bool:
        type_ = self.syntax.type_
        is_chained = part.role in OPERATORS and part.role != XOR
        takes_results = any(issubclass(type_, slot) for slot in part.node.args)
        return not is_chained and takes_results and part.node.ret is type_

    def _is_real(self, operand: Subtree) -> bool:
        scale = self.scale(operand)
        return bool(scale and not scale.is_whole and len(scale.levels) > 1)

    def _can_sum(self, type_: type) -> bool:
        sums = self._grammar.tool(Sums, type_)
        return not sums.lacking and any(sums.is_term(each[0].node.ret) for each in self.quantities)

    def _can_tilt(self, comparer: Comparer) -> bool:
        takes_fractions = not issubclass(comparer.constant_type, int)
        return comparer.orders and takes_fractions and self._can_sum(comparer.operand_type)

    def _find_operands(self) -> list[tuple[Subtree, list[Comparer]]]:
        """Empty if nothing can be compared. An input that is a test itself has no comparers."""
        syntax, found = self.syntax, list[tuple[Subtree, list[Comparer]]]()
        usable = [each for each in self._comparers if syntax.can_test_with(each.heads[0])]
        for operand in self._grammar.tool(operands_of) if usable else ():
            if not (scale := self.scale(operand)):
                continue
            comparers = [c for c in usable if issubclass(operand[0].node.ret, c.operand_type)]
            if len(scale.levels) > _MOST_CATEGORIES:
                comparers = [each for each in comparers if each.orders] or comparers
            if not scale.levels:
                comparers = [each for each in comparers if not each.orders] or comparers
            if syntax.can_test_with(operand[0]) and (not comparers or set(scale.levels) <= {0, 1}):
                found.append((operand, []))
            elif comparers:
                found.append((operand, comparers))
        return found if any(comparers for _, comparers in found) else []

    def scale(self, operand: Subtree) -> Scale | None:
        """The values of an input or an expression. None if they depend on state."""
        if known := self._scales.get(operand):
            return known
        values = self.evidence.inputs.values(operand) if self.evidence.inputs else None
        if values is None:
            return None
        return self._scales.keep(operand, Scale(values), 16 * len(values))

    def draw_row(self, rules: RuleList, within: int, rng: Rng) -> int:
        return draw_row(within, rng)

    def new_outcome(self, draft: Draft) -> Subtree:
        current, rng = draft.outcome(), draft.rng
        if current in TRUTHS and not (self.syntax.conditional and self._grammar.actions):
            return FAILS if current == HOLDS else HOLDS
        for _ in range(ATTEMPTS):
            outcome = self._grower.grow(self.syntax.type_, pick(DEPTHS, rng), OUTCOME, rng)
            if outcome and outcome != current:
                return outcome
        raise DoesNotApply

    def outcome_for(self, rows: int, current: Subtree) -> Subtree:
        return current

    def adopted(self, draft: Draft, tests: list[Test], outcome: Subtree) -> RuleList:
        rules = draft.rules
        if not tests and not rules.rules:
            raise DoesNotApply  # the parents would only change places
        # Thresholds never quite agree, so near copies would pile up if none made way.
        alike = [
            i for i, rule in enumerate(rules.rules) if self.operands and rule.outcome == outcome
        ]
        if alike:
            index = pick(alike, draft.rng)
            draft = Draft(rules.spliced(index, index + 1), self, draft.within, draft.rng, draft.row)
        return draft.with_rule(tests, outcome, 0)

    def lacking(self, one: RuleList, two: RuleList) -> tuple[int, int]:
        """The rows that the lists give to different outcomes."""
        evidence, alike = self.evidence, 0
        rows_of: dict[Subtree, int] = {}
        for outcome, rows in zip(one.outcomes(), evidence.decided(one, evidence.everything)):
            rows_of[outcome] = rows_of.get(outcome, 0) | rows
        for outcome, rows in zip(two.outcomes(), evidence.decided(two, evidence.everything)):
            alike |= rows_of.get(outcome, 0) & rows
        return evidence.everything ^ alike, evidence.everything ^ alike

    def grown(self, draft: Draft, tests: list[Test], outcome: Subtree, index: int) -> list[Test]:
        """One more test, or a few for a new rule that has none."""
        sizes = _NEW_RULE_SIZES_WITH_THRESHOLDS if self.operands else _NEW_RULE_SIZES
        for _ in range(1 if tests else pick(sizes, draft.rng)):
            tests = [*tests, self._fresh_test(draft, tests)]
        return tests

    def _fresh_test(self, draft: Draft, tests: list[Test]) -> Test:
        """A new test that the row passes, and if possible one that another row fails."""
        spare = None
        for attempt in range(ATTEMPTS):
            subtree = self._drawn_test(draft) or self._grown_test(attempt // 2, draft.rng)
            if not subtree or (test := draft.turned(Test(subtree))) in tests:
                continue
            if self.evidence.rows(test) != self.evidence.everything and self._may_vary(subtree):
                return test
            spare = test
        if not spare:
            raise DoesNotApply
        return spare

    def _may_vary(self, test: Subtree) -> bool:
        """Coins cannot tell that ``1 < 2`` or ``x < x`` depends on no input."""
        if len(test) == 1 or not self._variables:
            return True
        if test[0].arity > 1 and len(set(subtrees(test[1:])[:2])) == 1:
            return False
        return not self._variables.isdisjoint(test)

    def _grown_test(self, deeper: int, rng: Rng) -> Subtree:
        syntax, depth = self.syntax, pick(DEPTHS, rng) + deeper
        if syntax.branches and (not syntax.has_plain_tests or rng.random() < 0.5):
            return self._grower.grow(syntax.type_, depth, BRANCH, rng)
        return self._grower.grow(self._grammar.truth_type, depth, TEST, rng)

    def _drawn_test(self, draft: Draft) -> Subtree:
        """A test with a threshold from the samples, or () to have one grown."""
        rng = draft.rng
        if not self.operands or rng.random() < _GROWN:
            return ()
        operand, comparers = pick(self.operands, rng)
        if not comparers:
            return operand
        if rng.random() < _ON_EXPRESSIONS:
            operand = self._grower.grow(operand[0].node.ret, pick((1, 1, 2), rng), ANY, rng)
        if not (scale := self.scale(operand)):
            return ()
        comparer, value = pick(comparers, rng), scale.values.item(draft.row)
        if not comparer.orders:
            return (
                comparer.test(operand, value, self._grammar)
                if is_literal(value, self._grammar)
                else ()
            )
        if len(scale.levels) < 2:
            return ()
        threshold = scale.draw(_is_whole(scale, comparer.constant_type), rng)
        # A test that holds needs no negation, which the set may lack.
        alike = [c for c in comparers if c.orders and c.constant_type is comparer.constant_type]
        holding = [each for each in alike if holds(each.relation, value, threshold)]
        return pick(holding or alike, rng).test(operand, threshold, self._grammar)

    def nudged(self, parts: Subtree, at: int, rng: Rng) -> Part:
        """A number near the one at this place: for a threshold, on the scale of its operand."""
        number = parts[at]
        for start in reversed(range(at)) if self._comparers else ():
            for comparer in self._comparers if parts[start].arity else ():
                operand, place = comparer.match(parts, start) or ((), -1)
                if place == at and (scale := self.scale(operand)) and len(scale.levels) > 1:
                    if comparer.orders:
                        value = scale.nudge(number.value, _is_whole(scale, number.node.ret), rng)
                    else:
                        value = pick(scale.levels, rng)
                    return self._grammar.constant(value, number.node.ret)
        return self._grower.near(number, rng)


def _is_variable(part: Part) -> bool:
    return part.meaning.proof.mark != FUNCTION if part.meaning else part.is_input or part.reads


def _is_whole(scale: Scale, slot: type) -> bool:
    return issubclass(slot, int) or (scale.is_whole and not issubclass(slot, float))
