"""Nudge a constant to a nearby value that its set can hold."""

from typing import Any

import numpy as np
from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import Node
from .._rule import CannotSpell
from .grow import Rng, pick

# The nearest of more draws is a smaller step: from a quarter of the range, to a sixtieth.
_DRAWS = (2, 4, 8, 16, 32)
# The values that have neighbours, as a truth value or a name has not.
_NUMBERS = frozenset({int, float, np.int32, np.int64, np.float32, np.float64})


def is_number(node: Node) -> bool:
    return isinstance(node, gp.Terminal) and type(node.value) in _NUMBERS


def places_of_numbers(nodes: list[Node]) -> list[int]:
    return [at for at, node in enumerate(nodes) if type(getattr(node, "value", None)) in _NUMBERS]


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
    steps = {abs(each - value): each for each in drawn if type(each) in _NUMBERS and each != value}
    if not steps:
        raise CannotSpell
    return _instance(kind, steps[min(steps)])


def with_value(node: Node, value: float) -> Node:
    """A constant of the same kind. The node itself may be shared with other trees."""
    if isinstance(type(node), gp.MetaEphemeral):
        return _instance(type(node), value)
    return gp.Terminal(value, False, node.ret)


def _instance(kind: gp.MetaEphemeral, value: Any) -> Node:
    node = object.__new__(kind)  # its constructor would draw
    node.value = value
    return node
