"""Follow one random input through a tree, to the rule that decides it."""

from deap import gp

from .._form.writer import Piece
from .._logic.grammar import Grammar
from .._logic.parts import Node
from .._rule import Rule, Test
from .codebook import Codebook, codebook_for
from .grow import Rng
from .walk import HEAD, OWN, fingerprint, firings

# The outcomes that are truth values, whether or not the set has terminals for them.
HOLDS: list[Node] = [True]
FAILS: list[Node] = [False]


class Firing:
    """Where an input ends up: in the rule at ``start``, at the subtree ``leaf:leaf_end``."""

    __slots__ = ("_lone_tests", "_made", "_tree", "leaf", "leaf_end", "outcome", "start")

    def __init__(self, tree: gp.PrimitiveTree, book: Codebook, fields: list[int]) -> None:
        self._tree, self._lone_tests, self._made = tree, book.lone_tests, fields[HEAD:]
        _, self.start, self.leaf, self.leaf_end, truth = fields[:HEAD]
        if truth < 0:
            self.outcome: list[Node] = tree[self.leaf : self.leaf_end]
        elif book.grammar.default:
            self.outcome = [book.grammar.default.node]
        else:
            self.outcome = HOLDS if truth else FAILS

    def tests(self, whole_path: bool = False) -> list[Piece]:
        """Those of the rule's own condition, or all that were made on the way to it."""
        lone, fields, tests = self._lone_tests, iter(self._made), {}
        for key, start, end, truth in zip(fields, fields, fields, fields):
            if truth >= OWN or whole_path:
                if key in lone:
                    tests[key] = lone[key][truth & 1]
                else:
                    tests[key] = Test(self._tree[start:end], truth & 1 == 1, key)
        return [*tests.values()]

    def rule(self) -> Rule[list[Node]]:
        """The default has no tests of its own: as a rule, it is the failure of all the others."""
        return Rule(self.tests() or self.tests(whole_path=True), self.outcome)


def draw_input(rng: Rng) -> int:
    return int(rng.random() * 2**52)


def fire(book: Codebook, given: int, code: bytes, other: bytes = b"", tries: int = 1) -> list[int]:
    """The fields of one firing, or of two that differ; see ``walk.firings``."""
    found = firings(code, other, book.cases, given, tries, book.as_truth, book.default)
    return found.tolist()


def behaviour(tree: gp.PrimitiveTree, grammar: Grammar) -> int:
    """A hash of what a tree of pure logic does on about 64 inputs, or else of its text."""
    if not grammar.all_logic:
        return hash(str(tree))
    book = codebook_for(grammar, tree)
    return fingerprint(book.encode(tree), book.cases, book.default)
