"""Write and recognise tests that compare an operand with a constant."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._logic.comparisons import ALWAYS, EQUAL, GREATER, LESS
from .._logic.grammar import Grammar
from .._logic.parts import Node, subtree_end
from .._logic.thresholds import thresholds
from .constants import is_number

_OPERATORS = {
    LESS: operator.lt,
    LESS + EQUAL: operator.le,
    GREATER: operator.gt,
    GREATER + EQUAL: operator.ge,
    EQUAL: operator.eq,
    ALWAYS - EQUAL: operator.ne,
}


class Comparer(NamedTuple):
    """One way to compare: ``heads``, and then an operand and a constant in either order."""

    heads: list[Node]
    constant_is_first: bool
    relation: int  # of the operand to the constant, where the test holds
    slot: type  # the constant's
    is_branch: bool
    inputs: list[Node]  # the arguments that can be the operand

    @property
    def orders(self) -> bool:
        """Whether it tells below from above, and not only equal from unequal."""
        return bool(self.relation & LESS) != bool(self.relation & GREATER)

    def write(self, operand: list[Node], constant: Node) -> list[Node]:
        if self.constant_is_first:
            return [*self.heads, constant, *operand]
        return [*self.heads, *operand, constant]


class Found(NamedTuple):
    """Where in a tree the parts of a comparison stand."""

    operand: slice
    constant: int
    end: int
    relation: int
    slot: type


def comparers_of(grammar: Grammar) -> list[Comparer]:
    found: dict[Any, Comparer] = {}
    for each in thresholds(grammar):
        *heads, node = each.before + each.after
        key = *map(id, heads), bool(each.after)
        new = Comparer(heads, bool(each.after), each.relation, each.slot, each.is_branch, [])
        found.setdefault(key, new).inputs.append(node)
    return [*found.values()]


def holds(relation: int, values: Any, constant: Any) -> Any:
    """Whether a value, or each of a column, stands in the relation to the constant."""
    if relation in _OPERATORS:
        return _OPERATORS[relation](values, constant)
    return _OPERATORS[ALWAYS - relation](values, constant) ^ True


def read_threshold(tree: list[Node], at: int, comparers: Sequence[Comparer]) -> Found | None:
    """The comparison with a number that starts at ``at``, if one does."""
    for heads, constant_is_first, relation, slot, _, _ in comparers:
        first = at + len(heads)
        if tree[at].name != heads[0].name or tree[first - 1].name != heads[-1].name:
            continue
        second = subtree_end(tree, first)
        if constant_is_first and is_number(tree[first]):
            end = subtree_end(tree, second)
            return Found(slice(second, end), first, end, relation, slot)
        if not constant_is_first and is_number(tree[second]):
            return Found(slice(first, second), second, second + 1, relation, slot)
    return None
