"""Tests that compare an operand with a constant: how to recognise them, and how to write them."""

import operator
from typing import Any, NamedTuple

import numpy as np

from .comparisons import GREATER, LESS, UNORDERED, mirrored
from .grammar import Grammar
from .parts import (
    BRANCH,
    NO,
    OPAQUE,
    TRUTH_ARMS,
    Subtree,
    subtree_end,
    subtrees,
    unfold,
)
from .tracing import CONSTANT, Term, argument

_DIFFERENCES = [Term(sub, (argument(0), argument(1))) for sub in (operator.sub, np.subtract)]
_ORDERABLE = (bool, int, float, str, np.float64, np.int64, np.str_)


class Comparison(NamedTuple):
    """``operand`` stands in this relation to ``other``, which is a constant or else a subtree."""

    operand: Subtree
    relation: int
    other: Any

    @property
    def has_constant(self) -> bool:
        return not isinstance(self.other, tuple)


def comparison_of(test: Subtree) -> Comparison | None:
    """The comparison that a test is proven to make, with any constant on its right."""
    head, *rest = unfold(test)
    meaning = head.meaning
    if not meaning or not meaning.comparison or meaning.chooses != (test[-1] is NO):
        return None
    operands = subtrees(rest)
    relation, *terms = meaning.comparison
    left, right = (_side(term, operands) for term in terms)
    if left is None or right is None:
        return None
    if isinstance(left, tuple):
        return Comparison(left, relation, right)
    return Comparison(right, mirrored(relation), left) if isinstance(right, tuple) else None


def _side(term: Term, operands: list[Subtree]) -> Any:
    if term.head == CONSTANT:
        return _orderable(term.operands[0])
    side = operands[term.operands[0]]
    value = _orderable(side[0].value)
    return side if value is None else value


def _orderable(value: Any) -> Any:
    return value if type(value) in _ORDERABLE and value == value else None


class Comparer(NamedTuple):
    """One way to compare: ``heads``, and then an operand and a constant in some order."""

    heads: Subtree
    constant_is_first: bool
    relation: int  # of the operand to the constant, where the test holds
    operand_type: type
    constant_type: type

    @property
    def orders(self) -> bool:
        """Whether it tells below from above, and not only equal from unequal."""
        return bool(self.relation & LESS) != bool(self.relation & GREATER)

    def test(self, operand: Subtree, value: Any, grammar: Grammar) -> Subtree:
        constant = grammar.constant(value, self.constant_type)
        sides = (constant, *operand) if self.constant_is_first else (*operand, constant)
        return self.heads + sides + (TRUTH_ARMS if self.heads[0].role == BRANCH else ())

    def match(self, parts: Subtree, start: int) -> tuple[Subtree, int] | None:
        """The operand and the place of the number, if such a test starts here."""
        first = start + len(self.heads)
        if parts[start:first] != self.heads:
            return None
        second = subtree_end(parts, first)
        if self.constant_is_first and parts[first].is_number:
            return parts[second : subtree_end(parts, second)], first
        if not self.constant_is_first and parts[second].is_number:
            return parts[first:second], second
        return None


def comparers_of(grammar: Grammar) -> list[Comparer]:
    """Every way in which the set can compare something with a constant."""
    found = []
    for heads, relation, (first, second) in _comparing_heads(grammar):
        found.append(Comparer(heads, False, relation, first, second))
        found.append(Comparer(heads, True, mirrored(relation), second, first))
    return found


def operands_of(grammar: Grammar) -> list[Subtree]:
    """What is worth comparing: the inputs, and what readers such as ``heat(row)`` give."""
    slots = {comparer.operand_type for comparer in grammar.tool(comparers_of)}
    readers = [part for part in grammar.primitives if part.role == OPAQUE and part.arity == 1]
    found: list[Subtree] = []
    for part in grammar.inputs:
        found.append((part,))
        if not any(issubclass(part.node.ret, slot) for slot in slots):
            found += [(r, part) for r in readers if issubclass(part.node.ret, r.node.args[0])]
    return found


def _comparing_heads(grammar: Grammar) -> list[tuple[Subtree, int, list[type]]]:
    """The parts that compare the two operands after them, with how, and those operands' types."""
    found: list[tuple[Subtree, int, list[type]]] = []
    subtractions = [
        part
        for part in grammar.primitives
        if part.meaning and not part.reads and part.meaning.term in _DIFFERENCES
    ]
    for part in grammar.primitives:
        is_test = part.role == OPAQUE and grammar.holds_truth(part.node.ret)
        comparison = part.meaning.written_comparison if part.meaning else None
        if not comparison or not (is_test or part.role == BRANCH):
            continue
        relation, *sides = comparison
        slots = part.node.args if is_test else part.node.args[:-2]
        if sides[0] != argument(0):
            relation, sides = mirrored(relation), sides[::-1]
        if sides == [argument(0), argument(1)] and len(slots) == 2:
            found.append(((part,), relation, list(slots)))
        elif sides == [argument(0), Term(CONSTANT, (0,))] and len(slots) == 1:
            fitting = [each for each in subtractions if issubclass(each.node.ret, slots[0])]
            found += [((part, each), relation, list(each.node.args)) for each in fitting]
    return [each for each in found if each[1] != UNORDERED]
