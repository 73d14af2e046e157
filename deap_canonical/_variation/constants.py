"""Nudge a constant to a nearby value that its set can hold."""

import numbers
from typing import Any

from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import Node
from .._rule import CannotSpell
from .grow import Rng, pick

# The nearest of more draws is a smaller step: from a quarter of the range, to a hundredth.
_DRAWS = (2, 4, 8, 16, 48)


def is_number(node: Node) -> bool:
    """Whether a node is a constant that has neighbours, as a truth value or a name has not."""
    return not node.arity and _is_real(getattr(node, "value", None))


def _is_real(value: Any) -> bool:
    return type(value) not in (str, bool) and isinstance(value, (float, numbers.Real))


def nudged(node: Node, grammar: Grammar, rng: Rng) -> Node:
    """The nearest other value among a few that the constant's own generator draws.

    Only the generator knows which values are allowed, such as whole numbers or a few codes.
    A number that has none, as ``from_string`` makes them, borrows one of its type.
    """
    kinds = [type(node)] if isinstance(type(node), gp.MetaEphemeral) else []
    kinds = kinds or [kind for kind in grammar.ephemerals if issubclass(kind.ret, node.ret)]
    if not kinds:
        raise CannotSpell
    kind, value = pick(kinds, rng), node.value
    drawn = [kind.func() for _ in range(pick(_DRAWS, rng))]
    others = [each for each in drawn if _is_real(each) and each != value]
    if not others:
        raise CannotSpell
    return _instance(kind, min(others, key=lambda other: abs(float(other) - float(value))))


def with_value(node: Node, value: float) -> Node:
    """A constant of the same kind. The node itself may be shared with other trees."""
    if isinstance(type(node), gp.MetaEphemeral):
        return _instance(type(node), value)
    return gp.Terminal(value, False, node.ret)


def _instance(kind: gp.MetaEphemeral, value: Any) -> Node:
    node = object.__new__(kind)  # its constructor would draw
    node.value = value
    return node
