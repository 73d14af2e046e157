"""The edits that change when there are samples: the input is real, and so are the thresholds."""

import math

from .._form.writer import Piece
from .._logic.grammar import Grammar
from .._logic.parts import TEST, Node, is_named
from .._logic.thresholds import for_slot
from .._rule import CannotSpell, Test
from .codebook import Codebook
from .comparers import Comparer, comparison_with, holds
from .constants import nudged, places_of_numbers, with_value
from .edits import ATTEMPTS, UNLIKE_ANY_KEY, Editor
from .grow import ANY, Rng, pick
from .sampler import Sampler, text_of
from .scale import Scale
from .splice import Splice

# The shares of new tests that are grown freely, and that compare an expression with a threshold.
_GROWN, _ON_EXPRESSIONS = 0.05, 0.1
# An input with more levels than this is a quantity: it is not tested for equality.
_MOST_CATEGORIES = 32


class SampleEditor(Editor):
    __slots__ = ("sampler",)
    NEW_RULE_SIZES = (1, 1, 2, 2, 2)

    def __init__(self, tree: list[Node], book: Codebook, rng: Rng) -> None:
        super().__init__(tree, book, rng)
        self.sampler = book.grammar.tool(Sampler)

    def retest(self) -> Splice:
        """Change one test of the rule for a new one."""
        firing = self._fire()
        tests = firing.tests()
        if not tests:
            raise CannotSpell
        del tests[pick(range(len(tests)), self.rng)]
        return self._rewrite(self.and_fresh(tests), firing)

    def nudge(self) -> Splice:
        """Move any number by a little: a threshold, on the scale of what it is compared with."""
        at, rng = self._one_of(places_of_numbers(self.tree)), self.rng
        node, found = self.tree[at], comparison_with(self.tree, at, self.sampler.comparers)
        scale = found and self.sampler.scale(self.tree[found.operand])
        if not found or not scale or len(scale.levels) < 2:
            return at, at + 1, [nudged(node, self.book.grammar, rng)]
        if found.comparer.orders:
            value = scale.nudge(node.value, _is_whole(scale, node.ret), rng)
        else:
            value = pick(scale.levels, rng)
        return at, at + 1, [with_value(node, for_slot(value, node.ret))]

    def and_fresh(self, tests: list[Piece]) -> list[Piece]:
        """Add a test that the sample passes, and if possible that another one fails."""
        row, taken = self.given % self.sampler.count, [text_of(test.code) for test in tests]
        for attempts_left in reversed(range(ATTEMPTS)):
            code, is_branch = self._candidate(row)
            if not code or (text := text_of(code)) in taken:
                continue
            truths = self.sampler.truths(code, text)
            if truths is None or 1 - truths[row] in truths or not attempts_left:
                truth = self.rng.random() < 0.5 if truths is None else truths[row] == 1
                key = UNLIKE_ANY_KEY + len(tests)
                tests.append(Test(code, truth, ~key if is_branch else key))
                return tests
        raise CannotSpell

    def _candidate(self, row: int) -> tuple[list[Node], bool]:
        """A test, or no nodes; and whether it is a branch's."""
        book, rng = self.book, self.rng
        if not book.comparers or rng.random() < _GROWN:
            return self._grown_test()
        node, comparers = pick(book.grammar.tool(_inputs, book), rng)
        if not comparers:
            return [node], False
        operand = [node]
        if rng.random() < _ON_EXPRESSIONS:
            operand = book.grower.grow(node.ret, pick((1, 1, 2), rng), ANY, rng)
        scale = self.sampler.scale(operand)
        if not scale:
            return self._grown_test()
        return self._threshold(operand, scale, comparers, row)

    def _threshold(
        self, operand: list[Node], scale: Scale, comparers: list[Comparer], row: int
    ) -> tuple[list[Node], bool]:
        rng, value = self.rng, scale.values.item(row)
        comparer = pick(comparers, rng)
        if comparer.orders and len(scale.levels) > 1:
            constant = scale.draw(_is_whole(scale, comparer.slot), rng)
            # A test that holds needs no negation, which the set may lack.
            alike = [each for each in comparers if each.orders and each.slot is comparer.slot]
            holding = [each for each in alike if holds(each.relation, value, constant)]
            comparer = pick(holding or alike, rng)
        elif not comparer.orders and _is_literal(value):
            constant = value
        else:
            return self._grown_test()
        node = self.book.grammar.literal(for_slot(constant, comparer.slot), comparer.slot)
        return comparer.write(operand, node), comparer.is_branch


def _is_whole(scale: Scale, slot: type) -> bool:
    return issubclass(slot, int) or (scale.is_whole and not issubclass(slot, float))


def _is_literal(value: object) -> bool:
    """Whether gp.compile can read it back from its text, as it cannot NaN or a date."""
    return type(value) in (str, int, bool) or (type(value) is float and math.isfinite(value))


def _inputs(grammar: Grammar, book: Codebook) -> list[tuple[Node, list[Comparer]]]:
    """Each input that can be tested, with its comparers. One that is a test itself has none."""
    sampler = grammar.tool(Sampler)
    found: list[tuple[Node, list[Comparer]]] = []
    for part in grammar.terminals:
        node = part.node
        if not is_named(node) or node.value not in grammar.pset.arguments:
            continue
        comparers = [each for each in book.comparers if any(node is n for n in each.inputs)]
        scale = sampler.scale([node])
        if scale and len(scale.levels) > _MOST_CATEGORIES:
            comparers = [each for each in comparers if each.orders] or comparers
        if scale and not scale.levels:
            comparers = [each for each in comparers if not each.orders] or comparers
        is_test = part.role == TEST and book.has_plain_tests and grammar.holds_truth(node.ret)
        if is_test and (not comparers or (scale and set(scale.levels) <= {0, 1})):
            found.append((node, []))
        elif comparers:
            found.append((node, comparers))
    return found
