"""Spell "this input against that constant" with the set's own primitives."""

import operator
from typing import Any, NamedTuple

import numpy as np

from .comparisons import UNORDERED, mirrored
from .grammar import Grammar
from .parts import BRANCH, OPAQUE, Node, Part, is_named
from .tracing import CONSTANT, Term, argument

_DIFFERENCES = [Term(sub, (argument(0), argument(1))) for sub in (operator.sub, np.subtract)]


class Threshold(NamedTuple):
    """A test of one input that lacks only its constant, which goes between the two lists."""

    argument: int  # the input's place among the set's arguments
    relation: int  # of the input to the constant, where the test holds; see `comparisons`
    before: list[Node]
    after: list[Node]
    slot: type
    is_branch: bool  # the first node is then a conditional, whose two arms are left to write

    def nodes(self, value: Any, grammar: Grammar) -> list[Node]:
        return [*self.before, grammar.literal(for_slot(value, self.slot), self.slot), *self.after]


def for_slot(constant: Any, slot: type) -> Any:
    """A whole number as a float where one belongs, or ``from_string`` would refuse the tree."""
    is_exact = isinstance(constant, int) and abs(constant) <= 2**53
    return float(constant) if slot is float and is_exact else constant


def thresholds(grammar: Grammar) -> list[Threshold]:
    """Every way in which the set can compare an input with a constant."""
    arguments = grammar.pset.arguments
    inputs = [t.node for t in grammar.terminals if is_named(t.node) and t.node.value in arguments]
    found = []
    for heads, relation, slots in _comparers(grammar):
        is_branch = grammar.part(heads[0]).role == BRANCH
        for node in inputs:
            index = arguments.index(node.value)
            if issubclass(node.ret, slots[0]):
                found.append(Threshold(index, relation, [*heads, node], [], slots[1], is_branch))
            if issubclass(node.ret, slots[1]):
                found.append(
                    Threshold(index, mirrored(relation), heads, [node], slots[0], is_branch)
                )
    return found


def _comparers(grammar: Grammar) -> list[tuple[list[Node], int, list[type]]]:
    """The nodes that compare the two operands after them, with how, and those operands' types."""
    found = []
    subtractions = [p.node for p in grammar.primitives if _term(p) in _DIFFERENCES]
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
            found.append(([part.node], relation, list(slots)))
        elif sides == [argument(0), Term(CONSTANT, (0,))] and len(slots) == 1:
            fitting = [node for node in subtractions if issubclass(node.ret, slots[0])]
            found += [([part.node, node], relation, list(node.args)) for node in fitting]
    return [each for each in found if each[1] != UNORDERED]


def _term(part: Part) -> Term | None:
    return part.meaning.term if part.meaning and not part.reads else None
