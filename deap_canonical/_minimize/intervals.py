"""Tests that compare the same values are not independent: ``x < 1`` implies ``x < 2``."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._logic.comparisons import ALWAYS, EQUAL, GREATER, LESS, UNORDERED, mirrored
from .._logic.parts import BRANCH, Part, is_named, subtrees, unfold
from .._logic.tracing import CONSTANT, Term

# A subtree, as single nodes in prefix order.
Side = tuple[Part, ...]


class Compared(NamedTuple):
    """``left`` stands in this relation to ``right``, which is a subtree or else a constant."""

    relation: int
    left: Side
    right: Any

    @property
    def has_constant(self) -> bool:
        return not isinstance(self.right, tuple)


def compared(test: Part) -> Compared | None:
    """The comparison that a test or a branch makes, with any constant on its right."""
    meaning = test.inner[0].meaning if test.inner else None
    if not meaning or not meaning.comparison or meaning.chooses != (test.role == BRANCH):
        return None
    operands = subtrees(unfold([test])[1:])
    relation, *terms = meaning.comparison
    left, right = (_side(term, operands) for term in terms)
    if left is None or right is None:
        return None
    if isinstance(left, tuple):
        return Compared(relation, left, right)
    return Compared(mirrored(relation), right, left) if isinstance(right, tuple) else None


def _side(term: Term, operands: list[Side]) -> Any:
    if term.head == CONSTANT:
        return _orderable(term.operands[0])
    side = operands[term.operands[0]]
    is_literal = not side[0].meaning and not is_named(side[0].node)
    value = _orderable(side[0].node.value) if is_literal else None
    return side if value is None else value


def _orderable(value: Any) -> Any:
    is_plain = type(value) in (bool, int, float, str, np.float64, np.int64, np.str_)
    return value if is_plain and value == value else None


def related_groups(tests: Sequence[Part]) -> list[dict[Part, list[bool]]]:
    """The tests in groups that are independent of each other.

    The values that a group compares can stand to each other in only a few ways. Each of its tests
    comes with its truth in each of those ways.
    """
    groups: dict[Any, dict[Part, Compared | None]] = {}
    for test in tests:
        each = compared(test)
        key: Any = test
        if each and isinstance(each.right, str) and each.relation not in (EQUAL, ALWAYS - EQUAL):
            key = each.left, each.right  # ordered categories need not follow the alphabet
        elif each and (each.has_constant or each.left == each.right):
            key = each.left, isinstance(each.right, str)
        elif each:
            key = frozenset((each.left, each.right))
        groups.setdefault(key, {})[test] = each
    return [_truths(group) for group in groups.values()]


def _truths(group: dict[Part, Compared | None]) -> dict[Part, list[bool]]:
    comparisons = [each for each in group.values() if each]
    if not comparisons:
        return {test: [True, False] for test in group}
    first = comparisons[0]
    if first.has_constant or first.left == first.right:
        cuts = sorted({each.right for each in comparisons if each.has_constant})
        ways = [_on_a_line(each, cuts) for each in comparisons]
    else:
        orders = [LESS, EQUAL, GREATER, UNORDERED]
        ways = [orders if c.left == first.left else [*map(mirrored, orders)] for c in comparisons]
    truths = [[bool(each.relation & way) for way in row] for each, row in zip(comparisons, ways)]
    distinct = dict.fromkeys(zip(*truths))
    return dict(zip(group, map(list, zip(*distinct))))


def _on_a_line(each: Compared, cuts: list[Any]) -> list[int]:
    """How a value stands to the test's constant: between the cuts, on them, and when NaN."""
    if not each.has_constant:
        return [EQUAL] * (2 * len(cuts) + 1) + [UNORDERED]
    below = 2 * cuts.index(each.right) + 1
    return [LESS] * below + [EQUAL] + [GREATER] * (2 * len(cuts) - below) + [UNORDERED]
