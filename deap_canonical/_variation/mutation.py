"""Mutate rules instead of subtrees."""

import random
from collections.abc import Callable

from deap import gp

from .._form.limits import MAX_HEIGHT, MAX_LEN, checked_limits
from .._form.writer import Piece
from .._logic.logic import Logic, grammar_of
from .._logic.parts import BRANCH, OUTCOME, TEST, Node
from .._rule import CannotSpell, Rule, Test, TooLarge
from .codebook import Codebook, codebook_for
from .firing import FAILS, HOLDS, Firing, draw_input, fire
from .grow import ANY, Rng, pick
from .shape import rule_starts
from .splice import Splice, fitted, put, subtree_end, with_outcome, with_rule
from .walk import passes

_ATTEMPTS = 8
_DEPTHS = (0, 0, 1, 1, 2)
_UNLIKE_ANY_KEY = 1 << 61


def mutRule(
    individual: gp.PrimitiveTree,
    *,
    logic: Logic,
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[gp.PrimitiveTree]:
    """Narrow, widen, add, drop, reorder or re-aim one rule, in place.

    Most edits follow a random input to the rule that decides it, and change what happens to
    that input. New tests and outcomes are grown from the set, and opaque parts of a rule may be
    regrown. The tree need not be canonical. If it would pass the limits, its last rules go.
    The cost is at most linear in its size.
    """
    book, limits = codebook_for(grammar_of(logic), individual), checked_limits(max_len, max_height)
    editor = _Editor(individual, book, rng)
    edits = _OPAQUE_EDITS if book.grower.has_opaque else _EDITS
    for _ in range(_ATTEMPTS):
        try:
            splice = pick(edits, rng)(editor)
            start, stop, nodes = splice = fitted(individual, editor.code, splice, book, limits)
        except (TooLarge, CannotSpell):
            continue
        if len(nodes) != stop - start or nodes != individual[start:stop]:
            put(individual, splice)
            break
    else:
        logic.fallbacks["mutRule"] += 1
    logic.calls["mutRule"] += 1
    return (individual,)


class _Editor:
    """Edits of the rule that decides one random input. Each raises CannotSpell if it cannot."""

    __slots__ = ("book", "code", "firing", "given", "rng", "tree")

    def __init__(self, tree: gp.PrimitiveTree, book: Codebook, rng: Rng) -> None:
        self.tree, self.book, self.rng = tree, book, rng
        self.code, self.given = book.encode(tree), draw_input(rng)
        self.firing = Firing(tree, book, fire(book, self.given, self.code))

    def narrow(self) -> Splice:
        """Put an exception just before the rule: a narrower copy with another outcome."""
        return self._insert(self._and_fresh(self.firing.tests()), self.firing.start)

    def overrule(self) -> Splice:
        """Put such an exception first, where it takes inputs from earlier rules too."""
        return self._insert(self._and_fresh(self.firing.tests()), 0)

    def add(self) -> Splice:
        """Put first a short new rule."""
        tests: list[Piece] = []
        for _ in range(pick((1, 2, 2, 3), self.rng)):
            self._and_fresh(tests)
        return self._insert(tests, 0)

    def widen(self) -> Splice:
        """Take a test out of the rule."""
        tests, start = self.firing.tests(), self.firing.start
        starts = rule_starts(self.code, start).tolist()
        if len(tests) < 2 or len(starts) < 2:
            raise CannotSpell
        del tests[pick(range(len(tests)), self.rng)]
        rule = Rule(tests, self.firing.outcome)
        return with_rule(self.tree, self.book, rule, start, starts[1], self.firing)

    def reaim(self) -> Splice:
        return with_outcome(self.book, self._other_outcome(), self.firing)

    def drop(self) -> Splice:
        return *self._any_rule(0), []

    def promote(self) -> Splice:
        start, end = self._any_rule(1)
        return 0, end, self.tree[start:end] + self.tree[:start]

    def regrow(self) -> Splice:
        """Change a subtree inside the rule, such as a threshold or a piece of its outcome."""
        tree, rng = self.tree, self.rng
        start = pick(range(self.firing.start, self.firing.leaf_end), rng)
        grown = self.book.grower.grow(tree[start].ret, pick(_DEPTHS, rng), ANY, rng)
        if not grown:
            raise CannotSpell
        return start, subtree_end(tree, start), grown

    def _insert(self, tests: list[Piece], start: int) -> Splice:
        rule = Rule(tests, self._other_outcome())
        return with_rule(self.tree, self.book, rule, start, start, self.firing)

    def _any_rule(self, first: int) -> tuple[int, int]:
        starts = rule_starts(self.code, 0).tolist()
        if len(starts) < first + 2:
            raise CannotSpell
        index = pick(range(first, len(starts) - 1), self.rng)
        return starts[index], starts[index + 1]

    def _and_fresh(self, tests: list[Piece]) -> list[Piece]:
        """Add one more test, signed so that the input passes it."""
        book, rng = self.book, self.rng
        grammar = book.grammar
        plain = book.conditional or book.boolean
        for _ in range(_ATTEMPTS):
            if grammar.has_branches and (not plain or rng.random() < 0.5):
                kind, type_ = BRANCH, book.type_
            elif plain:
                kind, type_ = TEST, grammar.truth_type
            else:
                break
            code = book.grower.grow(type_, pick(_DEPTHS, rng), kind, rng)
            part = grammar.by_id.get(id(code[0])) if len(code) == 1 else None
            key = book.numbers[part] if part else _UNLIKE_ANY_KEY + len(tests)
            key = ~key if kind == BRANCH else key
            if code and key not in [test.key for test in tests]:
                tests.append(Test(code, passes(key, book.cases, self.given), key))
                return tests
        raise CannotSpell

    def _other_outcome(self) -> list[Node]:
        book, current, rng = self.book, self.firing.outcome, self.rng
        is_truth = current is HOLDS or current is FAILS
        if is_truth and not book.conditional:
            return FAILS if current is HOLDS else HOLDS
        for _ in range(_ATTEMPTS):
            outcome = book.grower.grow(book.type_, pick(_DEPTHS, rng), OUTCOME, rng)
            if outcome and (is_truth or not _same(outcome, current)):
                return outcome
        raise CannotSpell


def _same(nodes: list[Node], others: list[Node]) -> bool:
    # Comparing names first spares most calls of DEAP's slow node equality.
    return bool(nodes[0].name == others[0].name and nodes == others)


def _deck(**shares: int) -> list[Callable[[_Editor], Splice]]:
    return [getattr(_Editor, name) for name, share in shares.items() for _ in range(share)]


_EDITS = _deck(narrow=3, overrule=2, add=1, widen=2, reaim=2, drop=3, promote=1)
_OPAQUE_EDITS = _EDITS + _deck(regrow=10)
