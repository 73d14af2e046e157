"""The edits that mutation chooses from."""

from .._form.writer import Piece
from .._logic.parts import BRANCH, OUTCOME, TEST, Node, subtree_end
from .._rule import CannotSpell, Rule, Test
from .codebook import Codebook
from .constants import nudged, places_of_numbers
from .firing import FAILS, HOLDS, Firing, draw_input, fire
from .grow import ANY, Rng, pick
from .shape import rule_starts
from .splice import Splice, with_outcome, with_rule
from .walk import passes

ATTEMPTS = 8
UNLIKE_ANY_KEY = 1 << 61
_DEPTHS = (0, 0, 1, 1, 2)


class Editor:
    """Each edit gives a splice of the tree, or raises CannotSpell.

    "The rule" is the one that decides an input, which each edit draws anew.
    """

    __slots__ = ("book", "code", "given", "rng", "tree")
    NEW_RULE_SIZES: tuple[int, ...] = (1, 2, 2, 3)

    def __init__(self, tree: list[Node], book: Codebook, rng: Rng) -> None:
        self.tree, self.book, self.rng, self.code = tree, book, rng, book.encode(tree)
        self.given = 0

    def narrow(self) -> Splice:
        """Put an exception just before the rule: a narrower copy with another outcome."""
        firing = self._fire()
        return self._insert(self.and_fresh(firing.tests()), firing.start, firing)

    def overrule(self) -> Splice:
        """Put such an exception first, where it takes inputs from earlier rules too."""
        firing = self._fire()
        return self._insert(self.and_fresh(firing.tests()), 0, firing)

    def add(self) -> Splice:
        """Put first a short new rule."""
        firing = self._fire()
        tests: list[Piece] = []
        for _ in range(pick(self.NEW_RULE_SIZES, self.rng)):
            self.and_fresh(tests)
        return self._insert(tests, 0, firing)

    def widen(self) -> Splice:
        """Take a test out of the rule."""
        firing = self._fire()
        tests = firing.tests()
        if len(tests) < 2:
            raise CannotSpell
        del tests[pick(range(len(tests)), self.rng)]
        return self._rewrite(tests, firing)

    def reaim(self) -> Splice:
        """Give the rule another outcome."""
        firing = self._fire()
        return with_outcome(self.book, self._other_outcome(firing), firing)

    def drop(self) -> Splice:
        return *self._any_rule(0), []

    def promote(self) -> Splice:
        start, end = self._any_rule(1)
        return 0, end, self.tree[start:end] + self.tree[:start]

    def regrow(self) -> Splice:
        """Grow anew a subtree inside the rule, such as a piece of a test or of its outcome."""
        start, end = self._any_subtree()
        grown = self.book.grower.grow(self.tree[start].ret, pick(_DEPTHS, self.rng), ANY, self.rng)
        if not grown:
            raise CannotSpell
        return start, end, grown

    def wrap(self) -> Splice:
        """Make a subtree inside the rule the operand of a new node."""
        start, end = self._any_subtree()
        return start, end, self.book.grower.around(self.tree[start:end], self.rng)

    def hoist(self) -> Splice:
        """Cut a subtree inside the rule down to a part of it."""
        tree, (start, end) = self.tree, self._any_subtree()
        parts = [at for at in range(start + 1, end) if issubclass(tree[at].ret, tree[start].ret)]
        at = self._one_of(parts)
        return start, end, tree[at : subtree_end(tree, at)]

    def relabel(self) -> Splice:
        """Change one node inside the rule for another that takes the same operands."""
        at, _ = self._any_subtree()
        return at, at + 1, [self.book.grower.like(self.tree[at], self.rng)]

    def nudge(self) -> Splice:
        """Move by a little a number of the rule, or of an earlier one."""
        at = self._one_of(places_of_numbers(self.tree[: self._fire().leaf_end]))
        return at, at + 1, [nudged(self.tree[at], self.book.grammar, self.rng)]

    def and_fresh(self, tests: list[Piece]) -> list[Piece]:
        """Add one more test, signed so that the input passes it."""
        book = self.book
        for _ in range(ATTEMPTS):
            code, is_branch = self._grown_test()
            part = book.grammar.by_id.get(id(code[0])) if len(code) == 1 else None
            key = book.numbers[part] if part else UNLIKE_ANY_KEY + len(tests)
            key = ~key if is_branch else key
            if code and key not in [test.key for test in tests]:
                tests.append(Test(code, passes(key, book.cases, self.given), key))
                return tests
        raise CannotSpell

    def _grown_test(self) -> tuple[list[Node], bool]:
        """A random test, or no nodes if the set has none; and whether it is a branch's."""
        book, rng = self.book, self.rng
        is_branch = book.has_branches and (not book.has_plain_tests or rng.random() < 0.5)
        kind, type_ = (BRANCH, book.type_) if is_branch else (TEST, book.grammar.truth_type)
        return book.grower.grow(type_, pick(_DEPTHS, rng), kind, rng), is_branch

    def _fire(self) -> Firing:
        self.given = draw_input(self.rng)
        return fire(self.book, self.given, self.tree, self.code)

    def _one_of(self, places: list[int]) -> int:
        if not places:
            raise CannotSpell
        return pick(places, self.rng)

    def _any_subtree(self) -> tuple[int, int]:
        firing = self._fire()
        start = pick(range(firing.start, firing.leaf_end), self.rng)
        return start, subtree_end(self.tree, start)

    def _any_rule(self, first: int) -> tuple[int, int]:
        starts = rule_starts(self.code, 0).tolist()
        if len(starts) < first + 2:
            raise CannotSpell
        index = pick(range(first, len(starts) - 1), self.rng)
        return starts[index], starts[index + 1]

    def _insert(self, tests: list[Piece], start: int, firing: Firing) -> Splice:
        rule = Rule(tests, self._other_outcome(firing))
        return with_rule(self.tree, self.book, rule, start, start, firing)

    def _rewrite(self, tests: list[Piece], firing: Firing) -> Splice:
        """Give the rule other tests."""
        starts = rule_starts(self.code, firing.start).tolist()
        if len(starts) < 2:
            raise CannotSpell
        rule = Rule(tests, firing.outcome)
        return with_rule(self.tree, self.book, rule, firing.start, starts[1], firing)

    def _other_outcome(self, firing: Firing) -> list[Node]:
        book, current, rng = self.book, firing.outcome, self.rng
        is_truth = current is HOLDS or current is FAILS
        if is_truth and not (book.conditional and book.grammar.actions):
            return FAILS if current is HOLDS else HOLDS
        for _ in range(ATTEMPTS):
            outcome = book.grower.grow(book.type_, pick(_DEPTHS, rng), OUTCOME, rng)
            if outcome and (is_truth or not are_same(outcome, current)):
                return outcome
        raise CannotSpell


def are_same(nodes: list[Node], others: list[Node]) -> bool:
    # Comparing names first spares most calls of DEAP's slow node equality.
    return bool(nodes[0].name == others[0].name and nodes == others)
