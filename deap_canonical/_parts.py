"""Parts: the nodes and opaque subtrees that logic is made of, each with its role."""

from collections.abc import Iterable, Sequence
from typing import Any

# A DEAP primitive or terminal. DEAP ships no types.
Node = Any

IF, BRANCH = "if", "branch"
AND, OR, NOT, XOR, NAND, NOR = "and", "or", "not", "xor", "nand", "nor"
TRUE, FALSE = "true", "false"
TEST, OUTCOME = "test", "outcome"
PURE, EFFECT = "pure", "effect"

GATES = frozenset({AND, OR, NOT, XOR, NAND, NOR})
CONDITIONALS = frozenset({IF, BRANCH})
OPERATORS = GATES | CONDITIONALS
ARITY = {NOT: 1, AND: 2, OR: 2, XOR: 2, NAND: 2, NOR: 2, IF: 3}

# gp.compile takes 200 nested calls, and a leaf may be a call too.
COMPILABLE_HEIGHT = 199


class OverBudget(Exception):
    """The form asked for is too large, or the set's primitives cannot spell it."""


class Part:
    """One node, or one opaque subtree. Parts are interned, so identity is equality.

    A folded branch holds its primitive and the arguments of its test in ``inner``, and
    takes the two arms that follow it.
    """

    __slots__ = ("arity", "height", "inner", "node", "role", "size")

    def __init__(
        self, role: str, arity: int = 0, node: Node = None, inner: tuple["Part", ...] = ()
    ) -> None:
        self.role = role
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
