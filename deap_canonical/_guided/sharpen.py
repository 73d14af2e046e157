"""Move a threshold to the very best place, which may lie between the bank's."""

import numpy as np

from .._logic.cases import unpack
from .._logic.comparisons import LESS
from .._logic.grammar import Grammar
from .._logic.parts import Node, is_named
from .._logic.thresholds import Threshold
from .._rule import CannotSpell, Test
from .bank import Bank
from .cuts import as_numbers, constant_between, is_equality
from .ledger import Condition, Subtree


class Sharpener:
    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self._grammar, self._samples, self._bank = grammar, grammar.samples, grammar.tool(Bank)
        self._by_shape: dict[tuple[str | None, ...], Threshold] = {
            self._shape(each.nodes(0, grammar)): each
            for each in self._bank.thresholds
            if not is_equality(each)
        }

    def _shape(self, nodes: list[Node]) -> tuple[str | None, ...]:
        """The names of a test's nodes, with None for a constant."""
        return tuple(n.name if hasattr(n, "args") or is_named(n) else None for n in nodes)

    def sharpened(self, test: Condition, good: int, bad: int) -> Condition:
        """The same comparison, with the constant that keeps most good samples and fewest bad."""
        threshold = self._by_shape.get(self._shape(test.code.nodes))
        numbers = as_numbers(self._samples.columns[threshold.argument]) if threshold else None
        if not threshold or numbers is None:
            raise CannotSpell
        at_stake = unpack(good | bad, len(numbers)) & np.isfinite(numbers)
        values, places = np.unique(numbers[at_stake], return_inverse=True)
        if len(values) < 2:
            raise CannotSpell
        gains = np.where(unpack(good, len(numbers))[at_stake], 1, -1)
        won_below = np.bincount(places, gains).cumsum()[:-1]
        keeps_low = bool(threshold.relation & LESS) == test.truth
        best = won_below.argmax() if keeps_low else won_below.argmin()
        constant = constant_between(float(values[best]), float(values[best + 1]), threshold)
        nodes, key, rows = self._bank.compare(threshold, constant)
        return Test(Subtree(nodes, rows), test.truth, key)
