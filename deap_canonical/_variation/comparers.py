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
    orders: bool  # whether it tells below from above, and not only equal from unequal
    is_branch: bool
    inputs: list[Node]  # the arguments that can be the operand

    def write(self, operand: list[Node], constant: Node) -> list[Node]:
        if self.constant_is_first:
            return [*self.heads, constant, *operand]
        return [*self.heads, *operand, constant]


class Found(NamedTuple):
    """Where in a tree the parts of a comparison stand."""

    operand: slice
    constant: int
    end: int
    comparer: Comparer


def comparers_of(grammar: Grammar) -> list[Comparer]:
    found: dict[Any, Comparer] = {}
    for each in thresholds(grammar):
        *heads, node = each.before + each.after
        key = *map(id, heads), bool(each.after)
        orders = bool(each.relation & LESS) != bool(each.relation & GREATER)
        new = Comparer(
            heads, bool(each.after), each.relation, each.slot, orders, each.is_branch, []
        )
        found.setdefault(key, new).inputs.append(node)
    return [*found.values()]


def holds(relation: int, values: Any, constant: Any) -> Any:
    """Whether a value, or each of a column, stands in the relation to the constant."""
    if relation in _OPERATORS:
        return _OPERATORS[relation](values, constant)
    return _OPERATORS[ALWAYS - relation](values, constant) ^ True


def read_threshold(tree: list[Node], at: int, comparers: Sequence[Comparer]) -> Found | None:
    """The comparison with a number that starts at ``at``, if one does."""
    for comparer in comparers:
        heads, constant_is_first = comparer.heads, comparer.constant_is_first
        first = at + len(heads)
        if tree[at].name != heads[0].name or tree[first - 1].name != heads[-1].name:
            continue
        second = subtree_end(tree, first)
        if constant_is_first and is_number(tree[first]):
            end = subtree_end(tree, second)
            return Found(slice(second, end), first, end, comparer)
        if not constant_is_first and is_number(tree[second]):
            return Found(slice(first, second), second, second + 1, comparer)
    return None


def comparison_with(tree: list[Node], constant: int, comparers: Sequence[Comparer]) -> Found | None:
    """The comparison whose number stands at ``constant``, if there is one."""
    for at in reversed(range(constant)):
        found = tree[at].arity and read_threshold(tree, at, comparers)
        if found and found.constant == constant:
            return found
    return None
