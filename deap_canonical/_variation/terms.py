"""The terms that formulas are made of: a bank of small ones, and variants of those in use."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from .._logic.given import Column
from .._logic.grammar import Grammar
from .._logic.parts import OPAQUE, Part, Subtree, subtree_end, subtrees
from .._logic.sums import Sum, Sums
from .._logic.thresholds import operands_of
from .._logic.wanted import input_columns
from .._rules.memo import Memo
from .bank import spread_choices
from .chance import Rng, pick
from .goals import Floats
from .grower import ANY, Grower

_MOST_BANKED, _MOST_BYTES = 256, 128 << 20
# How many terms one fit is offered from the bank, and how many new ones.
_DRAWN, _NEW = 32, 48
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
            if len(values) and np.ptp(values) and (key := hash(values.tobytes())) not in seen:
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

    def of_few_functions(self, rng: Rng) -> list[Subtree]:
        """Terms of a few functions. Among all of them, look-alikes would hide the true ones."""
        return self.bank

    def _run(self, term: Subtree) -> Floats:
        values = self._computed(term)
        if values is None or values.dtype.kind not in "biuf":
            return _UNUSABLE
        values = values.astype(float)
        return values if np.abs(values).max() < _LARGEST else _UNUSABLE

    def _computed(self, term: Subtree) -> Column | None:
        is_formula = all(_computes(part) for part in term if part.arity)
        return self._samples.values(term) if is_formula else None


class GrowingTerms(Terms):
    """The bank has the inputs, and each function of them. All other terms come by variation."""

    def __init__(self, grammar: Grammar, sums: Sums) -> None:
        self._sums, self._times = sums, sums.product()
        self._functions = [
            part
            for part in grammar.primitives
            if part.arity and _computes(part) and not part.reads and not sums.is_linear(part)
        ]
        # An input that is no number itself, such as a row, counts through its readers.
        self._leaves = [
            each
            for each in grammar.tool(operands_of)
            if len(each) == 1 or not sums.is_term(each[1].node.ret)
        ]
        self._has_floats = all(each.dtype.kind == "f" for each in input_columns(grammar).values())
        applied = [
            [(function, *itertools.chain(*operands)) for operands in self._operands(function)]
            for function in self._functions
        ]
        # The functions take turns, since the bank may fill up.
        small = [*self._leaves, *filter(None, itertools.chain(*itertools.zip_longest(*applied)))]
        terms = [term for each in small for term in self._terms_of(each)]
        super().__init__(grammar, list(dict.fromkeys(terms)))
        self._inputs_of = {term: {part for part in term if part.is_input} for term in self.bank}

    def offered(self, in_use: Sequence[Subtree], rng: Rng) -> list[Subtree]:
        # Even a poor formula shows which inputs matter.
        inputs = {part for term in in_use for part in term if part.is_input}
        near = [term for term, its in self._inputs_of.items() if its <= inputs] or self.bank
        if not near:
            return []
        found = [pick(near if draw % 2 else self.bank, rng) for draw in range(_DRAWN)]
        return found + self._new(in_use, near, self._functions, rng)

    def of_few_functions(self, rng: Rng) -> list[Subtree]:
        functions = [pick(self._functions, rng) for _ in range(pick((0, 1, 1, 2), rng))]
        allowed = {*functions, *self._times}
        near = [term for term in self.bank if all(p in allowed for p in term if p.arity)]
        near = near if len(near) <= _DRAWN else [pick(near, rng) for _ in range(_DRAWN)]
        return near + self._new([], near, functions, rng) if near else []

    def _new(
        self, in_use: Sequence[Subtree], near: list[Subtree], functions: list[Part], rng: Rng
    ) -> list[Subtree]:
        """Products, functions and variants of these terms, and of each other."""
        leaves, new = [term for term in near if term in self._leaves] or near, list[Subtree]()

        def any_term() -> Subtree:
            return pick(pick((in_use or new or near, new or near, leaves, near, near), rng), rng)

        for _ in range(_NEW):
            draw = rng.random()
            if draw < 0.45 and self._times:
                made = (*self._times, *any_term(), *any_term())
            elif draw < 0.6 and in_use:
                made = self._varied(pick(in_use, rng), pick((leaves, near), rng), rng)
            elif draw < 0.8:
                made = self._around(any_term(), functions, near, rng)
            else:
                inner = self._in_a_sum(pick(pick((leaves, near), rng), rng), leaves, rng)
                made = self._around(inner, functions, near, rng)
            new += [term for term in self._terms_of(made) if len(term) <= _MOST_NODES]
        return new

    def _computed(self, term: Subtree) -> Column | None:
        """Most new terms are products of known ones, which need not be run again."""
        if term[:1] != self._times or not self._has_floats:  # whole numbers may wrap round
            return super()._computed(term)
        first, second = map(self.values, subtrees(term[1:]))
        return first * second if len(first) and len(second) else None

    def _operands(self, function: Part) -> list[list[Subtree]]:
        pools = [_fitting(self._leaves, slot) for slot in function.node.args]
        return list(itertools.islice(spread_choices(pools), _MOST_BANKED))

    def _terms_of(self, subtree: Subtree) -> list[Subtree]:
        """Its terms, with products multiplied out and their factors in order."""
        found = []
        for term in self._sums.read(subtree).terms:
            if term[:1] != self._times:
                found.append(term)
                continue
            for pair in itertools.product(*map(self._terms_of, subtrees(term[1:]))):
                factors = sorted([*self._factors(pair[0]), *self._factors(pair[1])], key=term_order)
                found.append(sum(factors, self._times * (len(factors) - 1)))
        return [term for term in found if self._sums.is_term(term[0].node.ret)]

    def _factors(self, term: Subtree) -> list[Subtree]:
        start = next(at for at, part in enumerate(term) if (part,) != self._times)
        return subtrees(term[start:])

    def _varied(self, term: Subtree, others: list[Subtree], rng: Rng) -> Subtree:
        """With one of its subtrees changed, or as it is."""
        numbers = [at for at, part in enumerate(term) if part.is_number]
        start = pick(numbers if numbers and rng.random() < 0.5 else range(len(term)), rng)
        old, draw = term[start : (end := subtree_end(term, start))], rng.random()
        if old[0].is_number:
            new = self._nudged(old[0], rng)
        elif draw < 0.25:
            new = self._around(old, self._functions, others, rng)
        elif draw < 0.6:
            new = self._in_a_sum(old, others, rng)
        else:
            inner = [old[at : subtree_end(old, at)] for at in range(1, len(old))]
            fitting = _fitting(inner if inner and draw < 0.8 else others, old[0].node.ret)
            new = pick(fitting or [old], rng)
        return term[:start] + new + term[end:]

    def _nudged(self, number: Part, rng: Rng) -> Subtree:
        """By a step in one of its first five digits."""
        if not self._sums.takes_number(number.node.ret) or not 1e-12 < abs(number.value) < 1e12:
            return (number,)
        digits = pick((0, 0, 1, 1, 2, 3, 4), rng) - math.floor(math.log10(abs(number.value)))
        moved = round(number.value + pick((-5, -2, -1, 0, 1, 2, 5), rng) / 10**digits, digits)
        return (self._grammar.constant(moved, number.node.ret),)

    def _around(
        self, old: Subtree, functions: list[Part], others: list[Subtree], rng: Rng
    ) -> Subtree:
        """A function of the subtree, and of others if it takes more."""
        type_ = old[0].node.ret
        sockets = [
            (function, place)
            for function in functions
            if issubclass(function.node.ret, type_)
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
        size = float(f"{2 ** (5 * rng.random() - 2):.1g}")
        number = pick((1.0, 1.0, -1.0, size, size, -size), rng)
        other = pick([each for each in others if sums.is_term(each[0].node.ret)] or [old], rng)
        ways = Sum({old: size}), Sum({old: 1}, number), Sum({old: 1, other: number})
        return sums.write(pick(ways, rng))


def term_order(term: Subtree) -> tuple[int, list[str]]:
    """So that equal formulas are equal trees."""
    return len(term), [part.text for part in term]


def _computes(part: Part) -> bool:
    """Whether a primitive belongs in a formula, as logic and comparisons do not."""
    meaning = part.meaning
    is_test = bool(meaning and meaning.written_comparison) or part.node.ret in (bool, np.bool_)
    return part.role == OPAQUE and not is_test


def _fitting(subtrees: list[Subtree], slot: type) -> list[Subtree]:
    return [each for each in subtrees if issubclass(each[0].node.ret, slot)]
