"""The terms that formulas are made of: a bank of small ones, and variants of those in use."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from .._logic.grammar import Grammar
from .._logic.parts import OPAQUE, Part, Subtree, subtree_end
from .._logic.sums import Sum, Sums
from .._logic.thresholds import operands_of
from .._rules.memo import Memo
from .bank import spread_choices
from .chance import Rng, pick
from .goals import Floats
from .grower import ANY, Grower

_MOST_BANKED, _MOST_BYTES = 256, 128 << 20
# How many terms one fit is offered from the bank, and how many new ones.
_DRAWN, _FRESH = 48, 12
_MOST_NODES = 24
# Larger values could overflow in a sum of squares.
_LARGEST = 1e100
_UNUSABLE: Floats = np.zeros(0)


class Terms:
    """A fixed ``bank``, with each term's values on the samples."""

    def __init__(self, grammar: Grammar, bank: Sequence[Subtree]) -> None:
        assert grammar.samples
        self._grammar, self._samples, self._memo = grammar, grammar.samples, Memo[Floats]()
        self._banked: dict[Subtree, Floats] = {}
        room, seen = min(_MOST_BANKED, _MOST_BYTES // (8 * self._samples.count) + 1), set()
        for term in itertools.takewhile(lambda _: len(self._banked) < room, bank):
            values = self._run(term)
            if len(values) and (key := hash(values.tobytes())) not in seen:
                self._banked[term] = values
                seen.add(key)
        self.bank = list(self._banked)

    def values(self, term: Subtree) -> Floats:
        """Empty if the term cannot be run, or is not finite on every sample."""
        values = self._banked.get(term)
        values = self._memo.get(term) if values is None else values
        if values is None:
            values = self._run(term)
            self._memo.keep(term, values, values.nbytes + 8 * len(term))
        return values

    def offered(self, in_use: Sequence[Subtree], rng: Rng) -> list[Subtree]:
        """Terms that are worth trying beside these."""
        return self.bank

    def _run(self, term: Subtree) -> Floats:
        is_formula = all(_computes(part) for part in term if part.arity)
        values = self._samples.values(term) if is_formula else None
        if values is None or values.dtype.kind not in "biuf":
            return _UNUSABLE
        values = values.astype(float)
        return values if np.abs(values).max() < _LARGEST else _UNUSABLE


class GrowingTerms(Terms):
    """The bank has the inputs, and each function of them. All other terms come by variation."""

    def __init__(self, grammar: Grammar, sums: Sums) -> None:
        self._sums = sums
        self._functions = [part for part in grammar.primitives if part.arity and _computes(part)]
        self._functions = [part for part in self._functions if not part.reads]
        self._leaves = grammar.tool(operands_of)
        applied = [
            [(function, *itertools.chain(*operands)) for operands in self._operands(function)]
            for function in self._functions
        ]
        # The functions take turns, since the bank may fill up.
        small = [*self._leaves, *filter(None, itertools.chain(*itertools.zip_longest(*applied)))]
        terms = [term for each in small for term in self._terms_of(each)]
        super().__init__(grammar, list(dict.fromkeys(terms)))

    def offered(self, in_use: Sequence[Subtree], rng: Rng) -> list[Subtree]:
        bank = self.bank
        found = bank[:] if len(bank) <= _DRAWN else [pick(bank, rng) for _ in range(_DRAWN)]
        for _ in range(_FRESH if bank else 0):
            term = pick(in_use if in_use and rng.random() < 0.7 else bank, rng)
            for _ in range(pick((1, 1, 2), rng)):
                term = self._varied(term, [*in_use, *self._leaves], rng)
            found += [each for each in self._terms_of(term) if len(each) <= _MOST_NODES]
        return found

    def _operands(self, function: Part) -> list[list[Subtree]]:
        pools = [_fitting(self._leaves, slot) for slot in function.node.args]
        return list(itertools.islice(spread_choices(pools), _MOST_BANKED))

    def _terms_of(self, subtree: Subtree) -> list[Subtree]:
        terms = self._sums.read(subtree).terms
        return [term for term in terms if self._sums.is_term(term[0].node.ret)]

    def _varied(self, term: Subtree, known: list[Subtree], rng: Rng) -> Subtree:
        """With one of its subtrees changed, or as it is."""
        start = pick(range(len(term)), rng) if rng.random() < 0.7 else 0
        old, draw = term[start : (end := subtree_end(term, start))], rng.random()
        type_, others = old[0].node.ret, known if rng.random() < 0.5 else self.bank
        if old[0].is_number:
            new = self._nudged(old[0], rng)
        elif draw < 0.4 or (not start and draw < 0.8):
            new = self._around(old, others, rng)
        elif draw < 0.7:
            new = self._in_a_sum(old, others, rng)
        else:
            inner = [old[at : subtree_end(old, at)] for at in range(1, len(old))]
            new = pick(_fitting(inner if inner and draw > 0.9 else others, type_) or [old], rng)
        return term[:start] + new + term[end:]

    def _nudged(self, number: Part, rng: Rng) -> Subtree:
        """By a step in one of its first five digits."""
        if not self._sums.takes_number(number.node.ret) or not 1e-12 < abs(number.value) < 1e12:
            return (number,)
        digits = pick((0, 0, 1, 1, 2, 3, 4), rng) - math.floor(math.log10(abs(number.value)))
        moved = round(number.value + pick((-5, -2, -1, 0, 1, 2, 5), rng) / 10**digits, digits)
        return (self._grammar.constant(moved, number.node.ret),)

    def _around(self, old: Subtree, others: list[Subtree], rng: Rng) -> Subtree:
        """A function of the subtree, and of others if it takes more."""
        type_ = old[0].node.ret
        sockets = [
            (function, place)
            for function in self._functions
            if issubclass(function.node.ret, type_) and not self._sums.adds(function)
            for place, slot in enumerate(function.node.args)
            if issubclass(type_, slot)
        ]
        if not sockets:
            return old
        function, socket = pick(sockets, rng)
        new: Subtree = (function,)
        for place, slot in enumerate(function.node.args):
            operand = old if place == socket else self._operand(slot, others, rng)
            if not operand:
                return old
            new += operand
        return new

    def _operand(self, slot: type, others: list[Subtree], rng: Rng) -> Subtree:
        fitting = _fitting(others, slot)
        if fitting and rng.random() < 0.85:
            return pick(fitting, rng)
        return self._grammar.tool(Grower).grow(slot, 0, ANY, rng)

    def _in_a_sum(self, old: Subtree, others: list[Subtree], rng: Rng) -> Subtree:
        """Scaled, shifted or beside another term, as in ``sin(2 * x)`` or ``log(x + 1)``."""
        sums = self._grammar.tool(Sums, old[0].node.ret)
        if sums.lacking or not sums.is_term(old[0].node.ret):
            return old
        size = float(f"{10 ** (2 * rng.random() - 1):.1g}")
        number = pick((1.0, 1.0, -1.0, size, size, -size), rng)
        other = pick([each for each in others if sums.is_term(each[0].node.ret)] or [old], rng)
        ways = Sum({old: size}), Sum({old: 1}, number), Sum({old: 1, other: number})
        return sums.write(pick(ways, rng))


def _computes(part: Part) -> bool:
    """Whether a primitive belongs in a formula, as logic and comparisons do not."""
    meaning = part.meaning
    is_test = bool(meaning and meaning.written_comparison) or part.node.ret in (bool, np.bool_)
    return part.role == OPAQUE and not is_test


def _fitting(subtrees: list[Subtree], slot: type) -> list[Subtree]:
    return [each for each in subtrees if issubclass(each[0].node.ret, slot)]
