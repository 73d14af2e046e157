"""Work out what depends on no input, and drop calls that hand on their operand unchanged."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._logic.grammar import Grammar
from .._logic.known import as_bit, is_constant
from .._logic.parts import OPAQUE, OUTCOME, VARIABLE, Node, Part
from .._logic.roles import FAILED, UNKNOWN
from .._logic.tracing import Term, argument
from .._rules.watchers import watched_by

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


def value_of(part: Part, operands: Sequence[Any]) -> Any:
    """What a node gives for these operands, or UNKNOWN if that may not be found out now."""
    if part.reads or part.role == OUTCOME:
        return UNKNOWN
    if not part.meaning:
        return part.value if part.value is not VARIABLE and is_constant(part.value) else UNKNOWN
    if not part.meaning.may_be_called or any(value is UNKNOWN for value in operands):
        return UNKNOWN
    if any(type(value) is int and abs(value) > _LARGEST_INT for value in operands):
        return UNKNOWN
    value = part.meaning.result(operands)
    return value if value is not FAILED and is_constant(value) else UNKNOWN


def constant_truth(parts: Sequence[Part], grammar: Grammar) -> bool | None:
    """The result of a test on literals alone, such as ``lt(0.3, 0.7)``, or of such a branch."""
    if any(part.is_input for part in parts):
        return None
    values: list[Any] = [False, True]
    for part in reversed(parts):
        values.append(value_of(part, [values.pop() for _ in range(part.arity)]))
        if values[-1] is UNKNOWN:
            return None
    return as_bit(values[-1]) if grammar.boolean else bool(values[-1])


def fold_constants(parts: Sequence[Part], grammar: Grammar, literals: Any) -> list[Part]:
    """Equal parts, with numbers in place of arithmetic on literals, and without identities."""
    backwards: list[Part] = []
    # For each finished subtree: where it starts in `backwards`, and its value.
    starts: list[int] = []
    known: list[Any] = []
    watchers, identities = watched_by(parts, grammar), grammar.tool(_identities)
    for position in reversed(range(len(parts))):
        part = parts[position]
        if not part.arity:
            starts.append(len(backwards))
            known.append(UNKNOWN if part.is_input else value_of(part, ()))
            backwards.append(part)
            continue
        values, ends = known[: -part.arity - 1 : -1], starts[: -part.arity - 1 : -1]
        del starts[len(starts) - part.arity + 1 :]
        known[-part.arity :] = [UNKNOWN]
        if values.count(UNKNOWN) == part.arity and part not in identities:
            backwards.append(part)
            continue
        start, ends, watcher = starts[-1], [len(backwards), *ends], watchers[position]
        known[-1] = value_of(part, values)
        number = _as_literal(known[-1], part.node, values, watcher) if part.role == OPAQUE else None
        kept = 0 if part in identities else _kept_operand(parts, position, values, grammar, watcher)
        if number is not None and not (
            grammar.survey.boolean and grammar.holds_truth(part.node.ret)
        ):
            known[-1] = number
            backwards[start:] = [grammar.part(grammar.literal(number, part.node.ret), literals)]
        elif kept is not None and _may_replace(backwards[ends[kept] - 1].node, part, grammar):
            backwards[start:], known[-1] = backwards[ends[kept + 1] : ends[kept]], values[kept]
        else:
            backwards.append(part)
    return backwards[::-1]


def _identities(grammar: Grammar) -> set[Part]:
    """The primitives that hand on their one operand."""
    return {p for p in grammar.primitives if p.arity == 1 and _term(p) == argument(0)}


def _term(part: Part) -> Term | None:
    return part.meaning.term if part.meaning and part.role == OPAQUE and not part.reads else None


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


def _is_compared(parts: Sequence[Part], position: int) -> bool:
    """Whether a node's value goes straight into a comparison, which ignores its type."""
    finished = 0  # subtrees between a part and this node
    for part in reversed(parts[:position]):
        if part.arity > finished:
            arms = 2 * bool(part.meaning and part.meaning.chooses)
            return bool(part.meaning and part.meaning.comparison) and finished < part.arity - arms
        finished += 1 - part.arity
    return False


def _kept_operand(
    parts: Sequence[Part], position: int, values: list[Any], grammar: Grammar, watcher: Part | None
) -> int | None:
    """Which operand a call returns unchanged, as ``x + 0`` does its first."""
    part = parts[position]
    if watcher or part.arity != 2 or not any(value in (0, 1) for value in values):
        return None
    if (term := _term(part)) not in _NEUTRAL:
        return None
    # `x * 1.0` is also how a column of bytes or bools is made fit for arithmetic.
    has_scalars = grammar.survey.takes_scalars and not grammar.survey.on_columns
    for index, (value, neutral) in enumerate(zip(values, _NEUTRAL[term])):
        keeps_type = has_scalars and (part.node.ret is float or type(value) is int)
        is_neutral = type(value) in (int, float) and value == neutral
        if is_neutral and (keeps_type or _is_compared(parts, position)):
            return 1 - index
    return None


def _may_replace(operand: Node, part: Part, grammar: Grammar) -> bool:
    """An action stops at a primitive that does not pass it on, and a bool may turn into an int."""
    is_cast = operand.ret is bool and part.node.ret is not bool
    return issubclass(operand.ret, part.node.ret) and not is_cast and not grammar.actions
