"""Grow fresh tests, outcomes and subtrees from a set's own primitives."""

import math
from collections.abc import Sequence
from typing import Protocol, TypeVar

from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPAQUE, OPERATORS, OUTCOME, TEST, Node, Part
from .._rule import CannotSpell

ANY = "any"
Item = TypeVar("Item")


class Rng(Protocol):
    """The random module, or a random.Random."""

    def random(self) -> float: ...


def check_rng(rng: Rng) -> None:
    if not hasattr(rng, "random"):
        raise TypeError(f"rng must be the random module or a random.Random, got {rng!r}")


def pick(items: Sequence[Item], rng: Rng) -> Item:
    """``rng.choice``, in a third of the time."""
    return items[int(rng.random() * len(items))]


class Grower:
    """Unlike ``gp.generate``, it takes an rng and copes with types that lack terminals."""

    def __init__(self, grammar: Grammar) -> None:
        primitives, terminals, ephemerals = (
            grammar.primitives,
            grammar.terminals,
            grammar.ephemerals,
        )
        self._parts = [*primitives, *terminals, *(Part(TEST, 0, e) for e in ephemerals)]
        self._pools: dict[tuple[type, int, str], list[Node]] = {}
        # By type: each primitive that can take and give it, with the operand that takes it.
        self._sockets: dict[type, list[tuple[Node, int]]] = {}
        self._likes: dict[tuple[type, ...], list[Node]] = {}
        self._least_height: dict[type, float] = {}
        slots = {slot for part in primitives for slot in part.node.args}
        for _ in range(len(slots) + 1):
            for slot in slots:
                fitting = [p for p in self._parts if issubclass(p.node.ret, slot)]
                self._least_height[slot] = min(map(self._height, fitting), default=math.inf)
        self.has_opaque = bool(ephemerals) or any(
            p.role == OPAQUE or (p.role == BRANCH and p.arity > 2) for p in primitives
        )

    def _height(self, part: Part) -> float:
        if not part.arity:
            return 0
        return 1 + max(self._least_height.get(slot, math.inf) for slot in part.node.args)

    def pool(self, type_: type, depth: int, kind: str) -> list[Node]:
        """The nodes that can head a subtree of at most ``depth``, or else of the least depth.

        ``kind`` is TEST, OUTCOME, BRANCH, or ANY for a subtree of any kind.
        """
        key = type_, depth, kind
        if key not in self._pools:
            parts = [p for p in self._parts if issubclass(p.node.ret, type_)]
            parts = [p for p in parts if self._height(p) < math.inf]
            if kind == BRANCH:
                parts = [p for p in parts if p.role == BRANCH and p.node.args[-1] is type_]
            elif kind == TEST:
                parts = [p for p in parts if p.role in (TEST, OPAQUE)]
            elif kind == OUTCOME:
                actions = [p for p in parts if p.role == OUTCOME]
                parts = actions or [p for p in parts if p.role not in OPERATORS]
            allowed = max(depth, min(map(self._height, parts), default=0))
            parts = [p for p in parts if self._height(p) <= allowed]
            # Many arguments would otherwise crowd out the few primitives.
            self._pools[key] = [p.node for p in [p for p in parts if p.arity] or parts]
        return self._pools[key]

    def grow(self, type_: type, depth: int, kind: str, rng: Rng) -> list[Node]:
        """A subtree, or for BRANCH a branch without its arms. Empty if the set has none."""
        pool = self._pools.get((type_, depth, kind)) or self.pool(type_, depth, kind)
        if not pool:
            return []
        node = pick(pool, rng)
        if isinstance(node, type):
            return [node()]
        nodes = [node]
        if isinstance(node, gp.Primitive):
            for slot in node.args[:-2] if kind == BRANCH else node.args:
                nodes += self.grow(slot, int(rng.random() * depth), ANY, rng)
        return nodes

    def around(self, subtree: list[Node], rng: Rng) -> list[Node]:
        """A new node that can stand for the subtree, and has it as one operand."""
        type_ = subtree[0].ret
        if type_ not in self._sockets:
            self._sockets[type_] = [
                (part.node, index)
                for part in self._parts
                if part.arity and issubclass(part.node.ret, type_) and self._height(part) < math.inf
                for index, slot in enumerate(part.node.args)
                if issubclass(type_, slot)
            ]
        if not self._sockets[type_]:
            raise CannotSpell
        node, socket = pick(self._sockets[type_], rng)
        nodes = [node]
        for index, slot in enumerate(node.args):
            nodes += subtree if index == socket else self.grow(slot, 0, ANY, rng)
        return nodes

    def like(self, node: Node, rng: Rng) -> Node:
        """Any node that takes the same operands and can stand for it, perhaps the same one."""
        key = node.ret, *getattr(node, "args", ())
        if key not in self._likes:
            fitting = [p.node for p in self._parts if issubclass(p.node.ret, node.ret)]
            self._likes[key] = [n for n in fitting if tuple(getattr(n, "args", ())) == key[1:]]
        other = pick(self._likes[key] or [node], rng)
        return other() if isinstance(other, type) else other
