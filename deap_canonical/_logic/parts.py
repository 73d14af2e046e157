"""Parts: the nodes and opaque subtrees that logic is made of, each with its role."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from deap import gp

from .effects import EFFECT, FUNCTION
from .gates import BRANCH, GATES, IF
from .roles import Meaning

Node: TypeAlias = gp.Primitive | gp.Terminal

# The roles other than the gates'.
TRUE, FALSE = "true", "false"
TEST, OUTCOME = "test", "outcome"
OPAQUE = "opaque"

CONDITIONALS = frozenset({IF, BRANCH})
OPERATORS = frozenset({*GATES, BRANCH})
CONNECTIVES = OPERATORS - CONDITIONALS


class Part:
    """One node, or one opaque subtree. Parts are interned, so identity is equality.

    A folded branch holds its primitive and the arguments of its test in ``inner``, and
    takes the two arms that follow it.
    """

    __slots__ = (
        "acts",
        "arity",
        "gate",
        "height",
        "inner",
        "meaning",
        "node",
        "reads",
        "role",
        "size",
    )

    def __init__(
        self,
        role: str,
        arity: int = 0,
        node: Node = None,
        inner: tuple["Part", ...] = (),
        meaning: Meaning | None = None,
    ) -> None:
        self.role, self.gate = role, GATES.get(role)
        self.arity, self.node, self.inner, self.meaning = arity, node, inner, meaning
        # Whether it may change state, and whether it may depend on more than the arguments.
        self.acts: bool = meaning.mark == EFFECT if meaning else any(part.acts for part in inner)
        self.reads: bool = meaning.mark != FUNCTION if meaning else any(p.reads for p in inner)
        self.size: int = size_of(inner) if inner else 1
        self.height: int = height_of(inner + (YES,) * arity) if inner else 0


# Truth values as outcomes, whether or not the set has terminals for them.
YES, NO = Part(TRUE), Part(FALSE)


def members(by_type: Mapping[type, list[Node]]) -> list[Node]:
    """Each of a set's nodes once. ``pset.mapping`` would lose those that share a name."""
    return list({id(node): node for nodes in by_type.values() for node in nodes}.values())


def is_named(terminal: Node) -> bool:
    return terminal.conv_fct is str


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


def subtree_end(nodes: Sequence[Node], position: int) -> int:
    count = 1
    while count:
        count += nodes[position].arity - 1
        position += 1
    return position


def subtrees(parts: Sequence[Part]) -> list[tuple[Part, ...]]:
    """Cut a run of whole subtrees, such as a node's operands, into those."""
    found, start, missing = [], 0, 1
    for end, part in enumerate(parts, 1):
        missing += part.arity - 1
        if not missing:
            found.append(tuple(parts[start:end]))
            start, missing = end, 1
    return found


def nodes_of(parts: Sequence[Part]) -> list[Node]:
    return [part.node for part in unfold(parts)]
