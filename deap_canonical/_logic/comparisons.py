"""Which primitives compare two values, and how."""

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from .known import as_bit
from .tracing import ARGUMENT, CHOICE, CONSTANT, WHERE, Term

# How two values can stand to each other. A relation is the sum of those on which it holds, so
# `not x < 2` is EQUAL + GREATER + UNORDERED, and differs from `x >= 2` where x is NaN.
LESS, EQUAL, GREATER, UNORDERED = 1, 2, 4, 8
ALWAYS = LESS + EQUAL + GREATER + UNORDERED

_RELATIONS = [
    ("<", LESS, operator.lt, np.less),
    ("<=", LESS + EQUAL, operator.le, np.less_equal),
    (">", GREATER, operator.gt, np.greater),
    (">=", GREATER + EQUAL, operator.ge, np.greater_equal),
    ("==", EQUAL, operator.eq, np.equal),
    ("!=", ALWAYS - EQUAL, operator.ne, np.not_equal),
]
SIGNS = {relation: sign for sign, relation, *_ in _RELATIONS}
_OPERATORS = {relation: function for _, relation, function, _ in _RELATIONS}
RELATION_OF: dict[Any, int] = {f: each[1] for each in _RELATIONS for f in each[2:]}


class TracedComparison(NamedTuple):
    """Each side is a term: an argument of the primitive, or a constant in its code."""

    relation: int
    left: Term
    right: Term


def holds(relation: int, left: Any, right: Any) -> Any:
    """Whether two values stand in a relation, or the rows of two columns."""
    if relation in _OPERATORS:
        return _OPERATORS[relation](left, right)
    if relation == UNORDERED:
        return (left != left) | (right != right)
    return np.logical_not(holds(ALWAYS - relation, left, right))


def mirrored(relation: int) -> int:
    """The relation with its sides exchanged."""
    unchanged = relation & (EQUAL + UNORDERED)
    return unchanged + GREATER * bool(relation & LESS) + LESS * bool(relation & GREATER)


def read_comparison(test: Term) -> TracedComparison | None:
    """The comparison that gives a term's truth, if one does."""
    head, operands = test
    if head in (CHOICE, WHERE):
        ways = [as_bit(arm.operands[0]) if arm.head == CONSTANT else None for arm in operands[1:]]
        if ways not in ([True, False], [False, True]):
            return None
        return _signed(read_comparison(operands[0]), ways[0] is True)
    if head in (operator.not_, np.logical_not):
        return _signed(read_comparison(operands[0]), False)
    if head in (ARGUMENT, CONSTANT) or any(o.head not in (ARGUMENT, CONSTANT) for o in operands):
        return None
    if head in (math.isnan, np.isnan):
        return TracedComparison(UNORDERED, operands[0], operands[0])
    return TracedComparison(RELATION_OF[head], *operands) if head in RELATION_OF else None


def _signed(comparison: TracedComparison | None, truth: bool) -> TracedComparison | None:
    if comparison is None or truth:
        return comparison
    return comparison._replace(relation=ALWAYS - comparison.relation)
