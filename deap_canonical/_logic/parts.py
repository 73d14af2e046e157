"""Parts: the nodes and opaque subtrees that logic is made of, each with its role."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from deap import gp

from .gates import GATES, IF

Node: TypeAlias = gp.Primitive | gp.Terminal

# The roles other than the gates'.
BRANCH = "branch"
TRUE, FALSE = "true", "false"
TEST, OUTCOME = "test", "outcome"
OPAQUE = "opaque"
PURE, EFFECT = "pure", "effect"

CONDITIONALS = frozenset({IF, BRANCH})
OPERATORS = frozenset({*GATES, BRANCH})
CONNECTIVES = OPERATORS - CONDITIONALS


class Part:
    """One node, or one opaque subtree. Parts are interned, so identity is equality.

    A folded branch holds its primitive and the arguments of its test in ``inner``, and
    takes the two arms that follow it.
    """

    __slots__ = ("acts", "arity", "gate", "height", "inner", "node", "role", "size")

    def __init__(
        self, role: str, arity: int = 0, node: Node = None, inner: tuple["Part", ...] = ()
    ) -> None:
        self.role = OPAQUE if role in (PURE, EFFECT) else role
        self.gate = GATES.get(role)
        self.acts = role == EFFECT
        self.arity = arity
        self.node = node
        self.inner = inner
        self.size: int = size_of(inner) if inner else 1
        self.height: int = height_of(inner + (YES,) * arity) if inner else 0


# Truth values as outcomes, whether or not the set has terminals for them.
YES, NO = Part(TRUE), Part(FALSE)


def size_of(parts: Iterable[Part]) -> int:
    return sum([part.size for part in parts])


def height_of(parts: Sequence[Part]) -> int:
    heights: list[int] = []
    for part in reversed(parts):
        height = part.height
        for _ in range(part.arity):
            height = max(height, heights.pop() + 1)
        heights.append(height)
    return heights[0]


def unfold(parts: Sequence[Part]) -> list[Part]:
    """The single-node parts, in prefix order."""
    flat = []
    pending = list(reversed(parts))
    while pending:
        part = pending.pop()
        if part.inner:
            pending += reversed(part.inner)
        else:
            flat.append(part)
    return flat


def nodes_of(parts: Sequence[Part]) -> list[Node]:
    return [part.node for part in unfold(parts)]
