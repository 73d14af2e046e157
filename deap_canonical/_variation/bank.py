"""The tests that aimed rules are made of, run once on all samples and kept as columns of bits."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from deap_mhc._shared.jit import helper, kernel
from deap_mhc._shared.words import count_bits

from .._logic.given import Column
from .._logic.parts import BRANCH, TRUTH_ARMS, Part, Subtree
from .._logic.thresholds import comparers_of, operands_of
from .._rules.evidence import CannotRun, Evidence
from .._rules.rule_list import Test
from .._rules.syntax import Syntax
from .chance import Item, Rng, pick
from .cuts import as_numbers, categories, constant_between, gaps
from .stakes import Stakes

_CUTS = 32
_TESTS_WEIGHED = 150
_MOST_BYTES = 128 << 20
# Tests of the set's other primitives: few beside thresholds, which they would crowd out.
_OTHERS_BESIDE_THRESHOLDS, _OTHERS_ALONE = 64, 1024
_MOST_CALLS = 20_000_000
_NOISE = 0.25
_MASKS = "Bytes(uint8, 1, 'C', readonly=True)"


class Bank:
    """Each column parts the samples in two sides. The set spells one of them, or both."""

    def __init__(self, syntax: Syntax, evidence: Evidence) -> None:
        self._syntax, self._grammar, self._evidence = syntax, syntax.grammar, evidence
        assert evidence.inputs
        self._samples, self._bytes = evidence.inputs, (evidence.count + 63) // 64 * 8
        self.comparers = [c for c in self._grammar.tool(comparers_of) if self._may_head(c.heads[0])]
        # For each column, the test that is true on each side: that of the 0 bits, and of the 1s.
        sides: dict[int, list[Subtree]] = {}
        room = max(_MOST_BYTES // self._bytes, 1)
        terminals = [(part,) for part in self._grammar.terminals if self._may_head(part)]
        for test in itertools.chain(terminals, self._thresholds(room), self._others()):
            rows = self._samples.passing(test) or 0
            column = min(rows, rows ^ evidence.everything)
            if column and (len(sides) < room or column in sides):
                pair = sides.setdefault(column, [(), ()])
                pair[column == rows] = pair[column == rows] or test
        self._sides = list(sides.values())
        self._columns = np.empty((len(sides), self._bytes // 8), np.uint64)
        for index, column in enumerate(sides):
            self._columns[index] = np.frombuffer(column.to_bytes(self._bytes, "little"), np.uint64)
        spelled = np.array([[*map(bool, pair)] for pair in self._sides], bool).reshape(-1, 2)
        self._usable = {None: np.ones_like(spelled), True: spelled, False: spelled[:, ::-1].copy()}
        self._stride = -(-len(sides) // _TESTS_WEIGHED) or 1

    def best(self, row: int, stakes: Stakes, sign: bool | None, rng: Rng) -> Test | None:
        """A test that ``row`` passes, and that parts the good rows from the bad ones.

        ``sign`` is the truth that it must be asked to have, if only one will do.
        """
        good, bad = self._by_digit(stakes.good, stakes), self._by_digit(stakes.bad, stakes)
        usable = self._usable[sign]
        found = _best_side(self._columns, usable, self._stride, row, good, bad, rng.random())
        if found < 0:
            return None
        index, side = divmod(found, 2)
        truth = bool(self._sides[index][side]) if sign is None else sign
        spelled_side = side if truth else 1 - side
        subtree = self._sides[index][spelled_side]
        ones = int.from_bytes(self._columns[index].data, "little")
        self._evidence.remember(subtree, ones if spelled_side else ones ^ self._evidence.everything)
        return Test(subtree, truth)

    def any_side(self, row: int, rng: Rng) -> int:
        """The rows that a random test puts on this row's side."""
        if not len(self._columns):
            return self._evidence.everything
        ones = int.from_bytes(self._columns[pick(range(len(self._columns)), rng)].data, "little")
        return ones if ones >> row & 1 else ones ^ self._evidence.everything

    def values(self, operand: Subtree) -> Column:
        values = self._samples.values(operand)
        if values is None:
            raise CannotRun
        return values

    def _by_digit(self, rows: int, stakes: Stakes) -> bytes:
        if not stakes.digits:
            return rows.to_bytes(self._bytes, "little")
        return b"".join([(rows & each).to_bytes(self._bytes, "little") for each in stakes.digits])

    def _may_head(self, part: Part) -> bool:
        return self._syntax.can_test_with(part) and not part.reads and not part.acts

    def _thresholds(self, room: int) -> Iterator[Subtree]:
        operands = self._grammar.tool(operands_of)
        count = min(_CUTS, max(room // max(len(operands) * len(self.comparers), 1), 1))
        for operand in operands:
            comparers = [
                c for c in self.comparers if issubclass(operand[0].node.ret, c.operand_type)
            ]
            column = self._samples.values(operand) if comparers else None
            if column is None:
                continue
            numbers = as_numbers(column)
            between = [] if numbers is None else gaps(numbers, count)
            for comparer in comparers:
                if comparer.orders:
                    constants = [constant_between(*gap, comparer) for gap in between]
                else:
                    constants = categories(column, self._grammar)
                yield from (comparer.test(operand, each, self._grammar) for each in constants)

    def _others(self) -> Iterator[Subtree]:
        """Each primitive that gives a test, on terminals: ``is_even(x)``, or ``x < y``."""
        most = _OTHERS_BESIDE_THRESHOLDS if self.comparers else _OTHERS_ALONE
        most = min(most, _MOST_CALLS // self._samples.count + 1)
        leaves = [part for part in self._grammar.terminals if not part.reads]
        for head in filter(self._may_head, self._grammar.primitives):
            arms = TRUTH_ARMS if head.role == BRANCH else ()
            slots = head.node.args[: head.arity - len(arms)]
            pools = [[part for part in leaves if issubclass(part.node.ret, s)] for s in slots]
            # Each input gets a turn, however many there are.
            for operands in itertools.islice(
                spread_choices(pools), max([most, *map(len, pools[:1])])
            ):
                yield (head, *operands, *arms)


def spread_choices(pools: list[list[Item]]) -> Iterator[list[Item]]:
    """Every choice of one from each pool, in an order whose start uses each pool evenly."""
    for shifts in itertools.product(*[range(len(pool)) for pool in pools[1:]]):
        for turn in range(len(pools[0]) if pools else 1):
            yield [pool[(turn + shift) % len(pool)] for pool, shift in zip(pools, (0, *shifts))]


@helper
def _stake_of(digits: Any, rows: Any) -> int:
    """The sum of the rows' stakes, given a mask for each binary digit."""
    total = 0
    for place in range(len(digits)):
        digit, count = digits[place], 0
        for word in range(len(rows)):
            count += count_bits(digit[word] & rows[word])
        total += count << place
    return total


@kernel(f"int64(uint64[:, ::1], boolean[:, ::1], int64, int64, {_MASKS}, {_MASKS}, float64)")
def _best_side(
    bank: Any, usable: Any, stride: int, row: int, good: bytes, bad: bytes, draw: float
) -> int:
    """The test that best keeps the good rows and sheds the bad, among every ``stride``-th.

    Each test is turned so that ``row`` passes it, and the result is 2 * its index + its truth, or
    -1. The score is FOIL's gain (Quinlan, 1990). It is blurred by noise that follows from ``draw``,
    so that a search does not repeat itself.
    """
    goods = np.frombuffer(good, np.uint64).reshape(-1, bank.shape[1])
    bads = np.frombuffer(bad, np.uint64).reshape(-1, bank.shape[1])
    every_row = np.full(bank.shape[1], ~np.uint64(0))
    all_good, all_bad = _stake_of(goods, every_row), _stake_of(bads, every_row)
    purity = math.log((all_good + 1) / (all_good + all_bad + 2))
    best, best_score = -1, 0.0
    for index in range(int(draw * stride), len(bank), stride):
        test = bank[index]
        truth = int(test[row >> 6] >> np.uint64(row & 63) & np.uint64(1))
        if not usable[index, truth]:
            continue
        kept_good, kept_bad = _stake_of(goods, test), _stake_of(bads, test)
        if not truth:
            kept_good, kept_bad = all_good - kept_good, all_bad - kept_bad
        if kept_bad == all_bad:
            continue
        draw = (draw * 9973.0 + 0.618033988749895) % 1.0
        gain = math.log((kept_good + 1) / (kept_good + kept_bad + 2)) - purity
        score = kept_good * gain * (1 + _NOISE * draw)
        if best < 0 or score > best_score:
            best, best_score = 2 * index + truth, score
    return best
