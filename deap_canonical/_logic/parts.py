"""Parts: the nodes and opaque subtrees that logic is made of, each with its role."""

import ast
import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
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


# The value of a part that is no constant.
VARIABLE: Any = object()
# The values that have neighbours, as a truth value or a name has not.
NUMBER_TYPES = frozenset({int, float, np.int32, np.int64, np.float32, np.float64})


class Part:
    """One node, or one opaque subtree. Parts are interned, so identity is equality.

    ``inner`` holds the single nodes of a subtree that is folded into one part. A folded branch
    holds its primitive and the arguments of its test, and takes the two arms that follow it.
    """

    __slots__ = (
        "__weakref__",
        "acts",
        "arity",
        "gate",
        "inner",
        "is_input",
        "is_number",
        "meaning",
        "node",
        "reads",
        "role",
        "size",
        "text",
        "value",
    )

    def __init__(
        self,
        role: str,
        arity: int = 0,
        node: Node = None,
        inner: "Subtree" = (),
        meaning: Meaning | None = None,
        value: Any = VARIABLE,
    ) -> None:
        self.role, self.gate, self.value = role, GATES.get(role), value
        self.arity, self.node, self.inner, self.meaning = arity, node, inner, meaning
        # Whether it may change state, and whether it may depend on more than the arguments.
        self.acts = self.reads = self.is_input = False
        self.size, self.text, self.is_number = 1, "", type(value) in NUMBER_TYPES
        if meaning:
            self.acts, self.reads = meaning.mark == EFFECT, meaning.mark != FUNCTION
            self.text = node.name
        elif inner:
            self.size = len(inner)
            self.acts = any(part.acts for part in inner)
            self.reads = any(part.reads for part in inner)
        elif isinstance(node, gp.Terminal):
            self.text = node.format()

    @property
    def is_name(self) -> bool:
        """Whether it is a terminal that ``gp.compile`` looks up, and not a literal."""
        return self.is_input or (not self.meaning and literal_value(self.node) is VARIABLE)


# A node and its operands, in prefix order.
Subtree: TypeAlias = tuple[Part, ...]

# Truth values as outcomes, whether or not the set has terminals for them.
YES = Part(TRUE, node=gp.Terminal(True, False, bool), value=True)
NO = Part(FALSE, node=gp.Terminal(False, False, bool), value=False)
# A branch serves as a test by choosing between these.
TRUTH_ARMS = (YES, NO)


def members(by_type: Mapping[type, list[Node]]) -> list[Node]:
    """Each of a set's nodes once. ``pset.mapping`` would lose those that share a name."""
    return list({id(node): node for nodes in by_type.values() for node in nodes}.values())


def is_named(terminal: Node) -> bool:
    return terminal.conv_fct is str


def literal_value(terminal: Node) -> Any:
    """What ``gp.compile`` reads a terminal as, or VARIABLE. The name "7" is read as a number."""
    if not is_named(terminal):
        return terminal.value
    if not terminal.value.isidentifier():
        with contextlib.suppress(ValueError, SyntaxError):
            return ast.literal_eval(terminal.value)
    return VARIABLE


def size_of(parts: Iterable[Part]) -> int:
    return sum([part.size for part in parts])


def unfold(parts: Sequence[Part]) -> Subtree:
    """The single-node parts, in prefix order."""
    flat: list[Part] = []
    for part in parts:
        flat += part.inner or (part,)
    return tuple(flat)


def subtree_end(parts: Sequence[Part], position: int) -> int:
    count = 1
    while count:
        count += parts[position].arity - 1
        position += 1
    return position


def subtrees(parts: Sequence[Part]) -> list[Subtree]:
    """Cut a run of whole subtrees, such as a node's operands, into those."""
    found, start, missing = [], 0, 1
    for end, part in enumerate(parts, 1):
        missing += part.arity - 1
        if not missing:
            found.append(tuple(parts[start:end]))
            start, missing = end, 1
    return found


def as_test(part: Part) -> Subtree:
    """The subtree of a folded test, or of a folded branch's test."""
    return (part, *TRUTH_ARMS) if part.role == BRANCH else (part,)


def nodes_of(parts: Sequence[Part]) -> list[Node]:
    return [part.node for part in unfold(parts)]
