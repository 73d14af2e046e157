"""Grow fresh tests, outcomes and subtrees from a set's own primitives."""

import math
from collections.abc import Sequence
from typing import Protocol, TypeVar

from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPAQUE, OPERATORS, OUTCOME, TEST, Node, Part

ANY = "any"
Item = TypeVar("Item")


class Rng(Protocol):
    """The random module, or a random.Random."""

    def random(self) -> float: ...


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
                parts = [p for p in parts if p.role == BRANCH and p.node.ret is type_]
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
        pool = self.pool(type_, depth, kind)
        if not pool:
            return []
        node = pick(pool, rng)
        if isinstance(node, type):
            return [node()]
        nodes = [node]
        slots = getattr(node, "args", ())
        for slot in slots[:-2] if kind == BRANCH else slots:
            nodes += self.grow(slot, int(rng.random() * depth), ANY, rng)
        return nodes
