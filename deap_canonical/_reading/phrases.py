"""The one walk over a list of rules. It gives plain phrases, which each format then spells."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._logic.comparisons import ALWAYS, EQUAL, RELATION_OF, SIGNS, UNORDERED
from .._logic.gates import AND, GATES, IF, NOT, OR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, TRUTH_ARMS, Part, Subtree, literal_value, unfold
from .._logic.sums import ARITHMETIC_SIGNS
from .._logic.thresholds import comparison_of
from .._logic.tracing import argument
from .._minimize.intervals import LacksNan
from .._rules.evidence import Evidence
from .._rules.rule_list import Rule, RuleList, Test
from .ranges import Compared, merged
from .spelling import Phrase

_SIGNS: dict[Any, str] = {function: SIGNS[relation] for function, relation in RELATION_OF.items()}
_SIGNS |= ARITHMETIC_SIGNS | {operator.truediv: "/", np.divide: "/"}


class Line(NamedTuple):
    """A rule in phrases. An outcome that is a list of rules is also given as ``inner`` lines."""

    condition: Phrase | None  # None for the final ELSE
    outcome: Phrase
    inner: Sequence["Line"] = ()
    decided: int | None = None
    remark: str = ""


class _Junction(NamedTuple):
    """An AND or an OR that is not yet a phrase, since more operands may join it."""

    role: str
    operands: list[Phrase | Compared]


class _Place(NamedTuple):
    truth: bool = True  # negations move down to the tests, where a comparison can take them in
    is_condition: bool = False
    is_operand: bool = False  # of an opaque primitive


_OPERAND = _Place(is_operand=True)
_Item = Phrase | Compared | _Junction


class Phraser:
    """``ignores_nan`` and ``rounds`` tell what it did for the reader: if ``is_exact``, neither."""

    def __init__(
        self, grammar: Grammar, lacks_nan: LacksNan | None = None, is_exact: bool = False
    ) -> None:
        self._grammar, self._lacks_nan, self._is_exact = grammar, lacks_nan, is_exact
        self.ignores_nan = self.rounds = False

    def lines(
        self, rules: RuleList, evidence: Evidence | None = None, unit: str = "", within: int = -1
    ) -> list[Line]:
        """With ``evidence``, each line counts the rows that it decides."""
        lines = []
        counted = evidence.decided(rules, within & evidence.everything) if evidence else None
        for index, rule in enumerate([*rules.rules, Rule([], rules.default)]):
            rows = counted[index] if counted else 0
            count = rows.bit_count() if counted else None
            tests = [self._item(test, is_condition=True) for test in rule.tests]
            condition = self._phrase(self._joined(AND, tests)) if tests else None
            if isinstance(rule.outcome, RuleList):
                inner = self.lines(rule.outcome, evidence, unit, rows)
                lines.append(Line(condition, _as_choice(inner), inner, count))
            else:
                outcome = self._phrase(self._item(Test(rule.outcome), is_condition=False))
                remark = "" if count is None else f"{count} {unit}{'' if count == 1 else 's'}"
                lines.append(Line(condition, outcome, (), count, remark))
        return lines

    def _item(self, test: Test, is_condition: bool) -> _Item:
        parts, places = unfold(test.subtree), self._places(test, is_condition)
        items: list[_Item] = []
        spans: list[Subtree] = []
        for part, (place, is_logic) in zip(reversed(parts), reversed(places)):
            if not part.arity and not part.meaning and place.truth:
                items.append(self._terminal(part))
                spans.append((part,))
                continue
            operands = [items.pop() for _ in range(part.arity)]
            subtrees = [spans.pop() for _ in range(part.arity)]
            spans.append(sum(subtrees, (part,)))
            if is_logic and part.gate:
                items.append(self._gate(part.role, place.truth, operands))
            elif is_logic:
                items.append(self._branch(part, place.truth, operands, subtrees))
            else:
                items.append(self._opaque(part, place, [*map(self._phrase, operands)], subtrees))
        return items[0]

    def _places(self, test: Test, is_condition: bool) -> list[tuple[_Place, bool]]:
        """For each single node: where it stands, and whether it shows as logic."""
        found, pending = [], [_Place(test.truth, is_condition)]
        for folded in test.subtree:
            for position, part in enumerate(folded.inner or (folded,)):
                if not part.gate and part.role != BRANCH:
                    found.append((pending.pop(), False))
                    pending += [_OPERAND] * part.arity
                    continue
                truth, is_condition, is_operand = pending.pop()
                is_operand |= bool(folded.inner) and (position > 0 or folded.role != BRANCH)
                is_logic = self._shows_as_logic(part, is_condition, is_operand)
                found.append((_Place(truth, is_condition, is_operand), is_logic))
                arm = _Place(True, is_condition, is_operand)
                if not is_logic:
                    pending += [_OPERAND] * part.arity
                elif part.role == BRANCH:
                    pending += [arm, arm] + [_OPERAND] * (part.arity - 2)
                elif part.role == IF:
                    pending += arm, arm, _Place(True, True, is_operand)
                else:
                    pending += [
                        _Place(_operand_truth(part.role, truth), True, is_operand)
                    ] * part.arity
        return found

    def _shows_as_logic(self, part: Part, is_condition: bool, is_operand: bool) -> bool:
        if is_operand and self._is_exact:
            # Python's own gates give other types than numpy's, which a sum can tell.
            meaning = part.meaning
            return bool(
                part.role == IF
                and meaning
                and meaning.takes_scalars
                and meaning.conditional() == IF
            )
        return part.role in (IF, BRANCH) or is_condition or self._grammar.boolean

    def _gate(self, role: str, truth: bool, operands: list[_Item]) -> _Item:
        if role == NOT:
            return operands[0]
        if junction := _junction(role, truth):
            return self._joined(junction, operands)
        kind = "choice" if role == IF else "differ"
        return _signed(Phrase(kind, (), tuple(map(self._phrase, operands))), truth)

    def _branch(
        self, part: Part, truth: bool, operands: list[_Item], subtrees: list[Subtree]
    ) -> _Item:
        *tested, then, otherwise = map(self._phrase, operands)
        is_test = [*subtrees[-2], *subtrees[-1]] == [*TRUTH_ARMS]
        test: _Item | None = self._compared(part, truth or not is_test, tested, subtrees)
        if not test:
            # As Python, a branch gives its test by choosing between True and False.
            arms = [self._constant(True), self._constant(False)] if self._is_exact else []
            call = Phrase("call", (part.text,), (*tested, *arms))
            test = _signed(
                call if call.operands else Phrase("terminal", (part.text,)), truth or not is_test
            )
        if is_test:
            return test
        return _signed(Phrase("choice", (), (self._phrase(test), then, otherwise)), truth)

    def _opaque(
        self, part: Part, place: _Place, operands: list[Phrase], subtrees: list[Subtree]
    ) -> _Item:
        meaning, truth = part.meaning, place.truth
        if part in TRUTH_ARMS:
            return self._constant(part.value == truth)
        if not meaning:
            return _signed(self._terminal(part), truth)
        # Elsewhere than in a condition, its result may be a number.
        is_test = place.is_condition and not meaning.chooses
        if is_test and (compared := self._compared(part, truth, operands, subtrees)):
            return compared
        head, sides = meaning.term or (None, ())
        if (
            head in _SIGNS
            and sides == (argument(0), argument(1))
            and part.arity == 2
            and not part.reads
        ):
            details = part.text, _SIGNS[head], isinstance(head, np.ufunc)
            return _signed(Phrase("operator", details, tuple(operands)), truth)
        return _signed(Phrase("call", (part.text,), tuple(operands)), truth)

    def _terminal(self, part: Part) -> Phrase:
        if part.is_name:
            return Phrase("name" if part.is_input else "terminal", (part.text,))
        return self._constant(literal_value(part.node))

    def _constant(self, value: Any, beside: str | None = None) -> Phrase:
        if isinstance(value, float) and not self._is_exact:
            short = float(f"{value:.10g}") + 0.0  # not -0.0
            if abs(short - value) <= 1e-12 * abs(value):
                self.rounds |= bool(short != value)
                value = short
        return Phrase("constant", (value, beside))

    def _compared(
        self, part: Part, truth: bool, operands: list[Phrase], subtrees: list[Subtree]
    ) -> Compared | None:
        arms = TRUTH_ARMS if part.role == BRANCH else ()
        each = comparison_of((*sum(subtrees[: len(operands)], (part,)), *arms))
        if not each:
            return None
        phrase_of = dict(zip(subtrees, operands))
        left, relation = phrase_of[each.operand], each.relation if truth else ALWAYS - each.relation
        if len(operands) == 1 and each.other == each.operand:
            asks_for_nan = bool(relation & EQUAL) != bool(relation & UNORDERED)
            return (
                Compared(each.operand, left, relation & (EQUAL + UNORDERED), None)
                if asks_for_nan
                else None
            )
        if each.has_constant:
            right = self._constant(each.other, left.details[0] if left.kind == "name" else None)
        else:
            right = phrase_of[each.other]
        sides = [each.operand] if each.has_constant else [each.operand, each.other]
        if relation not in SIGNS and self._lacks_nan and all(map(self._lacks_nan, sides)):
            relation, self.ignores_nan = relation - UNORDERED, True
        return Compared(each.operand, left, relation, right)

    def _joined(self, role: str, operands: Sequence[_Item]) -> _Junction:
        joined = _Junction(role, [])
        for each in operands:
            if not isinstance(each, _Junction):
                joined.operands.append(each)
            else:
                joined.operands.extend(each.operands if each.role == role else [self._phrase(each)])
        return joined

    def _phrase(self, item: _Item) -> Phrase:
        if isinstance(item, _Junction):
            phrases = merged(item.operands, is_and=item.role == AND)
            kind = "all_of" if item.role == AND else "any_of"
            return phrases[0] if len(phrases) == 1 else Phrase(kind, (), tuple(phrases))
        return item.phrase() if isinstance(item, Compared) else item


def _as_choice(lines: Sequence[Line]) -> Phrase:
    choice = lines[-1].outcome
    for line in reversed(lines[:-1]):
        choice = Phrase("choice", (), (line.condition, line.outcome, choice))
    return choice


def _signed(phrase: Phrase, truth: bool) -> Phrase:
    return phrase if truth else Phrase("negation", (), (phrase,))


def _junction(role: str, truth: bool) -> str | None:
    """Whether a gate that must have this truth is an AND or an OR of its signed operands."""
    for junction in (AND, OR) if role != IF else ():
        signs = GATES[role].as_junction(junction)
        if signs and signs[1] == truth:
            return junction
    return None


def _operand_truth(role: str, truth: bool) -> bool:
    if role == NOT:
        return not truth
    junction = _junction(role, truth)
    signs = GATES[role].as_junction(junction) if junction else None
    return signs[0] if signs else True
