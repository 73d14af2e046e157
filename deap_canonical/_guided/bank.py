"""The tests that new rules are made of, run once on all samples and kept as bit columns."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._logic.cases import pack
from .._logic.comparisons import EQUAL, GREATER, LESS, UNORDERED
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPAQUE, TEST, Node, Part
from .._logic.samples import Column
from .._logic.thresholds import Threshold, thresholds
from .._logic.wanted import Wanted
from .._rule import Test
from .._variation.grow import Rng
from .cuts import as_numbers, categories, constant_between, gaps, is_equality
from .kernels import best_side, row_at
from .ledger import OF_BRANCH, Condition, Subtree

_CUTS = 32
_TESTS_WEIGHED = 150
_MOST_BYTES = 128 << 20
# Tests of the set's other primitives: few beside thresholds, which they would crowd out.
_OTHERS_BESIDE_THRESHOLDS, _OTHERS_ALONE = 64, 1024
_MOST_CALLS = 20_000_000

# A test's nodes, its key, and the samples on which it is true.
_Entry = tuple[list[Node], int, int]


class Bank:
    """Each column parts the samples in two sides. The set spells one of them, or both."""

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self._grammar, self._samples = grammar, grammar.samples
        self._type = grammar.tool(Wanted).type_
        self._bytes = (self._samples.count + 63) // 64 * 8
        self.thresholds = [t for t in thresholds(grammar) if self._may_head_a_rule(t.before[0])]
        # For each column, the test that is true on each side: that of the 0 bits, and of the 1s.
        sides: dict[int, list[tuple[list[Node], int] | None]] = {}
        room = max(_MOST_BYTES // self._bytes, 1)
        for nodes, key, rows in itertools.chain(self._inputs(), self._cuts(room), self._others()):
            column = min(rows, rows ^ self._samples.everything)
            if column and (len(sides) < room or column in sides):
                pair = sides.setdefault(column, [None, None])
                pair[column == rows] = pair[column == rows] or (nodes, key)
        self._sides = list(sides.values())
        self._columns = np.empty((len(sides), self._bytes // 8), np.uint64)
        for index, column in enumerate(sides):
            self._columns[index] = np.frombuffer(self._packed(column), np.uint64)
        spelled = np.array([[side is not None for side in pair] for pair in self._sides], bool)
        spelled = spelled.reshape(-1, 2)
        self._usable = {None: np.ones_like(spelled), True: spelled, False: spelled[:, ::-1].copy()}
        self._stride = -(-len(sides) // _TESTS_WEIGHED) or 1

    def draw_row(self, rows: int, rng: Rng) -> int:
        return int(row_at(self._packed(rows), rng.random()))

    def best(
        self, row: int, good: int, bad: int, sign: bool | None, rng: Rng, last: bool = False
    ) -> Condition | None:
        """A test that ``row`` passes, and that parts the good samples from the bad ones.

        ``sign`` is the truth that it must be asked to have, if only one will do.
        """
        masks = self._packed(good), self._packed(bad)
        usable = self._usable[sign]
        found = best_side(self._columns, usable, self._stride, row, *masks, last, rng.random())
        if found < 0:
            return None
        index, side = divmod(found, 2)
        truth = self._sides[index][side] is not None if sign is None else sign
        spelled_side = side if truth else 1 - side
        nodes, key = self._sides[index][spelled_side] or ([], 0)
        rows = int.from_bytes(self._columns[index].data, "little")
        rows = rows if spelled_side else rows ^ self._samples.everything
        return Test(Subtree(nodes, rows), truth, key)

    def compare(self, threshold: Threshold, constant: Any) -> _Entry:
        column = self._samples.columns[threshold.argument]
        key = OF_BRANCH if threshold.is_branch else 0
        rows = pack(_related(column, threshold.relation, constant))
        return threshold.nodes(constant, self._grammar), key, rows

    def _packed(self, rows: int) -> bytes:
        return rows.to_bytes(self._bytes, "little")

    def _may_head_a_rule(self, node: Node) -> bool:
        part, grammar = self._grammar.part(node), self._grammar
        if part.reads or part.acts:
            return False
        if part.role == BRANCH:
            return node.args[-1] is self._type
        has_place = self._type in grammar.conditionals or grammar.is_boolean(self._type)
        return has_place and part.role in (TEST, OPAQUE) and grammar.holds_truth(node.ret)

    def _inputs(self) -> Iterator[_Entry]:
        for part in self._grammar.terminals:
            if self._may_head_a_rule(part.node):
                yield from self._run([part])

    def _cuts(self, room: int) -> Iterator[_Entry]:
        count = min(_CUTS, max(room // max(len(self.thresholds), 1), 1))
        by_input = sorted(self.thresholds, key=lambda each: each.argument)
        for argument, group in itertools.groupby(by_input, lambda each: each.argument):
            column = self._samples.columns[argument]
            numbers = as_numbers(column)
            between = [] if numbers is None else gaps(numbers, count)
            for threshold in group:
                if is_equality(threshold):
                    constants = categories(column)
                else:
                    constants = [constant_between(*gap, threshold) for gap in between]
                yield from (self.compare(threshold, constant) for constant in constants)

    def _others(self) -> Iterator[_Entry]:
        """Each primitive that gives a test, on terminals: ``is_even(x)``, or ``x < y``."""
        grammar = self._grammar
        heads = [part for part in grammar.primitives if self._may_head_a_rule(part.node)]
        most = _OTHERS_BESIDE_THRESHOLDS if self.thresholds else _OTHERS_ALONE
        most = min(most, _MOST_CALLS // self._samples.count + 1)
        leaves = [part for part in grammar.terminals if not part.reads]
        for head in heads:
            slots = head.node.args[:-2] if head.role == BRANCH else head.node.args
            pools = [[part for part in leaves if issubclass(part.node.ret, s)] for s in slots]
            # Each input gets a turn, however many there are.
            turns = max([most, *map(len, pools[:1])])
            for operands in itertools.islice(_spread(pools), turns):
                yield from self._run([head, *operands])

    def _run(self, parts: list[Part]) -> Iterator[_Entry]:
        if (rows := self._samples.passing(parts)) is not None:
            yield [part.node for part in parts], OF_BRANCH * (parts[0].role == BRANCH), rows


def _spread(pools: list[list[Part]]) -> Iterator[list[Part]]:
    """Every choice of one from each pool, in an order whose start uses each pool evenly."""
    for shifts in itertools.product(*[range(len(pool)) for pool in pools[1:]]):
        for turn in range(len(pools[0]) if pools else 1):
            yield [pool[(turn + shift) % len(pool)] for pool, shift in zip(pools, (0, *shifts))]


def _related(column: Column, relation: int, constant: Any) -> Any:
    holds = column == constant if relation & EQUAL else np.zeros(len(column), bool)
    if relation & LESS and relation & GREATER and relation & UNORDERED:
        return column != constant
    if relation & LESS:
        holds |= column < constant
    if relation & GREATER:
        holds |= column > constant
    return holds | (column != column) if relation & UNORDERED else holds
