"""Grow fresh tests, outcomes and subtrees from a set's own primitives."""

import math

from deap import gp

from .._logic.grammar import Grammar, drawn_as
from .._logic.parts import (
    BRANCH,
    NUMBER_TYPES,
    OPAQUE,
    OPERATORS,
    OUTCOME,
    TEST,
    TRUTH_ARMS,
    Part,
    Subtree,
)
from .chance import Rng, pick

ANY = "any"
DEPTHS = (0, 0, 1, 1, 2)
# The nearest of more draws is a smaller step: from a quarter of the range, to a sixtieth.
_DRAWS = (2, 4, 8, 16, 32)


def suits(part: Part, type_: type) -> bool:
    """Python counts a bool as an int, but a comparison is a poor choice of action."""
    return issubclass(part.node.ret, type_) and (part.node.ret, type_) != (bool, int)


class Grower:
    """Unlike ``gp.generate``, it takes an rng and copes with types that lack terminals."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, primitives = grammar, grammar.primitives
        # Each of these stands for any constant that its generator may draw.
        generators = [Part(TEST, 0, ephemeral) for ephemeral in grammar.ephemerals]
        self._parts = [*primitives, *grammar.terminals, *generators]
        self._pools: dict[tuple[type, int, str], list[Part]] = {}
        # By type: each primitive that can take and give it, with the operand that takes it.
        self._sockets: dict[type, list[tuple[Part, int]]] = {}
        self._likes: dict[tuple[type, ...], list[Part]] = {}
        self._least_height: dict[type, float] = {}
        slots = {slot for part in primitives for slot in part.node.args}
        for _ in range(len(slots) + 1):
            for slot in slots:
                fitting = [p for p in self._parts if issubclass(p.node.ret, slot)]
                self._least_height[slot] = min(map(self._height, fitting), default=math.inf)
        self.has_opaque = bool(generators) or any(
            p.role == OPAQUE or (p.role == BRANCH and p.arity > 2) for p in primitives
        )

    def _height(self, part: Part) -> float:
        if not part.arity:
            return 0
        return 1 + max(self._least_height.get(slot, math.inf) for slot in part.node.args)

    def _pool(self, type_: type, depth: int, kind: str) -> list[Part]:
        """The parts that can head a subtree of at most ``depth``, or else of the least depth.

        ``kind`` is TEST, OUTCOME, BRANCH, or ANY for a subtree of any kind.
        """
        key = type_, depth, kind
        if key not in self._pools:
            parts = [p for p in self._parts if issubclass(p.node.ret, type_)]
            parts = [p for p in parts if self._height(p) < math.inf]
            parts = [p for p in parts if suits(p, type_)] or parts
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
            self._pools[key] = [p for p in parts if p.arity] or parts
        return self._pools[key]

    def grow(self, type_: type, depth: int, kind: str, rng: Rng) -> Subtree:
        """A subtree, or for BRANCH a branch's test. Empty if the set has none."""
        pool = self._pools.get((type_, depth, kind)) or self._pool(type_, depth, kind)
        if not pool:
            return ()
        part = pick(pool, rng)
        if not part.arity:
            return (self._drawn(part),)
        parts = [part]
        for slot in part.node.args[:-2] if kind == BRANCH else part.node.args:
            parts += self.grow(slot, int(rng.random() * depth), ANY, rng)
        return (*parts, *TRUTH_ARMS) if kind == BRANCH else tuple(parts)

    def _drawn(self, part: Part) -> Part:
        return self._grammar.meet(part.node()) if isinstance(part.node, type) else part

    def around(self, subtree: Subtree, rng: Rng) -> Subtree:
        """A new node that can stand for the subtree and has it as an operand, if there is one."""
        type_ = subtree[0].node.ret
        if type_ not in self._sockets:
            self._sockets[type_] = [
                (part, index)
                for part in self._parts
                if part.arity and suits(part, type_) and self._height(part) < math.inf
                for index, slot in enumerate(part.node.args)
                if issubclass(type_, slot)
            ]
        if not self._sockets[type_]:
            return ()
        part, socket = pick(self._sockets[type_], rng)
        parts = [part]
        for index, slot in enumerate(part.node.args):
            parts += subtree if index == socket else self.grow(slot, 0, ANY, rng)
        return tuple(parts)

    def like(self, part: Part, rng: Rng) -> Part:
        """Any part that takes the same operands and can stand for it, perhaps the same one."""
        key = part.node.ret, *getattr(part.node, "args", ())
        if key not in self._likes:
            fitting = [p for p in self._parts if suits(p, part.node.ret)]
            self._likes[key] = [p for p in fitting if tuple(getattr(p.node, "args", ())) == key[1:]]
        return self._drawn(pick(self._likes[key] or [part], rng))

    def near(self, number: Part, rng: Rng) -> Part:
        """The nearest other value among a few that the constant's own generator draws, or itself.

        Only the generator knows which values are allowed, such as whole numbers or a few codes.
        A number that has none, as ``from_string`` makes them, borrows one of its type.
        """
        node, ephemerals = number.node, self._grammar.ephemerals
        kinds = [type(node)] if isinstance(type(node), gp.MetaEphemeral) else []
        kinds = kinds or [kind for kind in ephemerals if issubclass(kind.ret, node.ret)]
        if not kinds:
            return number
        kind = pick(kinds, rng)
        drawn = [kind.func() for _ in range(pick(_DRAWS, rng))]
        steps = {abs(each - number.value): each for each in drawn if type(each) in NUMBER_TYPES}
        steps.pop(0, None)
        return self._grammar.meet(drawn_as(kind, steps[min(steps)])) if steps else number
