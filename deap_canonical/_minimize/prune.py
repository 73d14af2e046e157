"""Replace each subtree by the smallest at hand that is equal wherever its value matters."""

import bisect
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from operator import or_

from .._logic.gates import GATES, IF, NOT
from .._logic.parts import FALSE, TRUE, Part
from .._rules.rule_list import TooLarge
from .meaning import Expr, arms, combine, reaching
from .space import InputSet, Space

_MOST_SPARES = 48
_MOST_ROUNDS = 8


def prune(expr: Expr, space: Space, symbols: Mapping[str, Part], care: InputSet) -> Expr:
    """An expression no larger that is equal on ``care``. It may use the parts in ``symbols``."""
    for _ in range(_MOST_ROUNDS):
        try:
            smaller = _Pruner(expr, space, symbols).run(expr, care)
        except TooLarge:
            break
        if smaller.size == expr.size:
            break
        expr = smaller
    return expr


class _Pruner:
    def __init__(self, root: Expr, space: Space, symbols: Mapping[str, Part]) -> None:
        self._space = space
        self._not = symbols.get(NOT)
        self._gates = [symbols[r] for r, gate in GATES.items() if gate.arity == 2 and r in symbols]
        spares = [Expr(symbols[role], (), space) for role in (TRUE, FALSE) if role in symbols]
        # Comparing diagrams is dear, so there only a node's own descendants are tried.
        if not space.symbolic:
            by_meaning = {}
            for expr in sorted(root.walk(), key=lambda expr: -expr.size):
                by_meaning[expr.true, tuple(expr.outcomes.items())] = expr
            spares += by_meaning.values()
        self._spares = sorted(spares, key=lambda expr: expr.size)[:_MOST_SPARES]
        self._spare_sizes = [spare.size for spare in self._spares]

    def run(self, root: Expr, care: InputSet) -> Expr:
        """Top down and left to right, each operand judged beside its siblings as they are now."""
        frames: list[tuple[Expr, InputSet, list[Expr], int]] = []
        expr = root
        while True:
            while care and expr.size > 1 and (smaller := self._smaller(expr, care)):
                expr = smaller
            if care and expr.children and expr.size > 2:
                parent, children, index = expr, list(expr.children), 0
            else:
                while True:
                    if not frames:
                        return expr
                    parent, care, children, index = frames.pop()
                    children[index] = expr
                    index += 1
                    if index < len(children):
                        break
                    same = children == parent.children
                    expr = parent if same else Expr(parent.part, children, self._space)
            frames.append((parent, care, children, index))
            expr, care = children[index], care & self._matters(parent.part, children, index)

    def _matters(self, part: Part, children: Sequence[Expr], index: int) -> InputSet:
        """The inputs on which an operand's value can change its parent's."""
        space = self._space
        if part.gate and index == 0 and not children[0].acts:
            if part.role == IF:
                return children[1].differs(children[2])
            then, otherwise = arms(part.gate, children, space)
            return functools.reduce(or_, children[-1].outcomes.values(), then ^ otherwise)
        return reaching(part, children, index, space)

    def _smaller(self, expr: Expr, care: InputSet) -> Expr | None:
        size, wanted, acts = expr.size, expr.true & care, expr.acts
        smaller = self._spares[: bisect.bisect_left(self._spare_sizes, size)]
        for other in itertools.chain(smaller, self._nearby(expr, care, wanted)):
            if other.true & care != wanted or other.size >= size:
                continue
            # An outcome outside `care` would still end the evaluation, so none may come in.
            if not expr.differs(other) & care if acts else not other.acts:
                return other
        return None

    def _nearby(self, expr: Expr, care: InputSet, wanted: InputSet) -> Iterator[Expr]:
        """The operands, theirs, and shorter ways to combine them."""
        space, children = self._space, expr.children
        yield from children
        for child in children:
            yield from child.children
        bare = [child.children[0] if child.part.role == NOT else child for child in children]
        if expr.part.role == IF and bare[0] is not children[0]:
            yield Expr(expr.part, [bare[0], children[2], children[1]], space)
        if expr.acts or space.symbolic:
            return
        # Building an expression is dear, so first see that it or its negation would do.
        either = wanted, wanted ^ care
        if self._not:
            for operand in bare:
                if operand.size + 1 < expr.size and operand.true & care in either:
                    yield Expr(self._not, [operand], space)
        for pair in itertools.combinations(bare, 2):
            spared = expr.size - pair[0].size - pair[1].size - 1
            for gate in self._gates if spared > 0 else ():
                if combine(GATES[gate.role], pair, space) & care not in either:
                    continue
                yield (joined := Expr(gate, list(pair), space))
                if spared > 1 and self._not:
                    yield Expr(self._not, [joined], space)
