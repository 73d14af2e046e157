"""Work out what depends on no input, and drop calls that hand on their operand unchanged."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._form.watchers import watched_by
from .._logic.grammar import Grammar
from .._logic.known import as_bit, is_constant
from .._logic.parts import FALSE, OPAQUE, OUTCOME, TRUE, Node, Part, is_named
from .._logic.roles import FAILED, UNKNOWN
from .._logic.tracing import Term, argument

# Powers and factorials of larger ints could take for ever.
_LARGEST_INT = 10_000
_BOTH = argument(0), argument(1)
# For each operation, the value that changes nothing as its first operand, and as its second.
_NEUTRAL = {
    Term(function, _BOTH): neutral
    for functions, neutral in (
        ((operator.add, np.add), (0, 0)),
        ((operator.sub, np.subtract), (None, 0)),
        ((operator.mul, np.multiply), (1, 1)),
    )
    for function in functions
}


def value_of(part: Part, operands: Sequence[Any], grammar: Grammar) -> Any:
    """What a node gives for these operands, or UNKNOWN if that may not be found out now."""
    if part.reads or part.role == OUTCOME:
        return UNKNOWN
    if not part.meaning:
        is_literal = not is_named(part.node) and is_constant(part.node.value)
        if is_literal or part.role not in (TRUE, FALSE):
            return part.node.value if is_literal else UNKNOWN
        return grammar.pset.context[part.node.value]
    if not part.meaning.may_be_called or any(value is UNKNOWN for value in operands):
        return UNKNOWN
    if any(type(value) is int and abs(value) > _LARGEST_INT for value in operands):
        return UNKNOWN
    value = part.meaning.result(operands)
    return value if value is not FAILED and is_constant(value) else UNKNOWN


def constant_truth(parts: Sequence[Part], grammar: Grammar) -> bool | None:
    """The result of a test on literals alone, such as ``lt(0.3, 0.7)``, or of such a branch."""
    values: list[Any] = [False, True]
    for part in reversed(parts):
        values.append(value_of(part, [values.pop() for _ in range(part.arity)], grammar))
        if values[-1] is UNKNOWN:
            return None
    return as_bit(values[-1]) if grammar.boolean else bool(values[-1])


def fold_constants(nodes: Sequence[Node], grammar: Grammar) -> list[Node]:
    """Equal nodes, with numbers in place of arithmetic on literals, and without identities."""
    parts = grammar.parts(nodes)
    backwards: list[Node] = []
    # For each finished subtree: where it starts in `backwards`, and its value.
    subtrees: list[tuple[int, Any]] = []
    contexts = zip(nodes, parts, watched_by(parts, grammar), _are_compared(parts))
    for node, part, watcher, is_compared in reversed(list(contexts)):
        if not part.arity:
            subtrees.append((len(backwards), value_of(part, (), grammar)))
            backwards.append(node)
            continue
        operands = [subtrees.pop() for _ in range(part.arity)]
        start = operands[-1][0]
        ends = [len(backwards), *(begin for begin, _ in operands)]
        values = [value for _, value in operands]
        value = value_of(part, values, grammar)
        number = _as_literal(value, node, values, watcher) if part.role == OPAQUE else None
        kept = _kept_operand(part, values, grammar, watcher, is_compared)
        if number is not None and not (grammar.survey.boolean and grammar.holds_truth(node.ret)):
            backwards[start:] = [grammar.literal(value := number, node.ret)]
        elif kept is not None and _may_replace(backwards[ends[kept] - 1], part, grammar):
            backwards[start:], value = backwards[ends[kept + 1] : ends[kept]], values[kept]
        else:
            backwards.append(node)
        subtrees.append((start, value))
    return backwards[::-1]


def _as_literal(value: Any, node: Node, operands: list[Any], watcher: Part | None) -> Any:
    """The value as a number that can be written in the node's place, or None."""
    if isinstance(value, np.float64 | np.int64) and not watcher:
        value = value.item()
    if type(value) not in (int, float) or not abs(value) < 2**53 or not math.isfinite(value):
        return None
    fits = isinstance(value, node.ret) or (
        node.ret is not int and type(value) in map(type, operands)
    )
    return value if fits else None


def _are_compared(parts: Sequence[Part]) -> list[bool]:
    """For each node, whether its value goes straight into a comparison, which ignores its type."""
    found, pending = [], [False]
    for part in parts:
        found.append(pending.pop())
        compares = bool(part.meaning and part.meaning.comparison)
        arms = 2 * bool(part.meaning and part.meaning.chooses)
        pending += [False] * arms + [compares] * (part.arity - arms)
    return found


def _kept_operand(
    part: Part, values: list[Any], grammar: Grammar, watcher: Part | None, is_compared: bool
) -> int | None:
    """Which operand a call returns unchanged, as ``x + 0`` does its first."""
    term = part.meaning.term if part.meaning and part.role == OPAQUE and not part.reads else None
    if part.arity == 1 and term == argument(0):
        return 0
    if watcher or values == [UNKNOWN, UNKNOWN] or part.arity != 2 or term not in _NEUTRAL:
        return None
    # `x * 1.0` is also how a column of bytes or bools is made fit for arithmetic.
    has_scalars = grammar.survey.takes_scalars and not grammar.survey.on_columns
    for index, (value, neutral) in enumerate(zip(values, _NEUTRAL[term])):
        keeps_type = has_scalars and (part.node.ret is float or type(value) is int)
        if type(value) in (int, float) and value == neutral and (keeps_type or is_compared):
            return 1 - index
    return None


def _may_replace(operand: Node, part: Part, grammar: Grammar) -> bool:
    """An action stops at a primitive that does not pass it on, and a bool may turn into an int."""
    is_cast = operand.ret is bool and part.node.ret is not bool
    return issubclass(operand.ret, part.node.ret) and not is_cast and not grammar.actions
