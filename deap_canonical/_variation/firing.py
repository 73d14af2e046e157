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
_INPUTS_TRIED, _SAMPLES_TRIED = 3, 64


class Firing:
    """Where an input ends up: in the rule at ``start``, at the subtree ``leaf:leaf_end``."""

    __slots__ = ("_lone_tests", "_made", "_tree", "leaf", "leaf_end", "outcome", "start")

    def __init__(self, tree: list[Node], book: Codebook, fields: list[int]) -> None:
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


def fire(book: Codebook, given: int, tree: list[Node], code: bytes) -> Firing:
    cases = book.cases
    if book.sampler:
        (code,), cases = book.sampler.number([(tree, code)], book.has_plain_tests)
    fields = firings(code, b"", cases, given, 1, book.as_truth, book.default).tolist()
    return Firing(tree, book, fields)


def disagreement(
    book: Codebook, given: int, tree1: list[Node], code1: bytes, tree2: list[Node], code2: bytes
) -> tuple[Firing, Firing] | None:
    """Both trees' firings on an input on which they differ, if a few tries find one."""
    cases, tries = book.cases, _INPUTS_TRIED
    if book.sampler:
        trees, tries = [(tree1, code1), (tree2, code2)], _SAMPLES_TRIED
        (code1, code2), cases = book.sampler.number(trees, book.has_plain_tests)
    fields = firings(code1, code2, cases, given, tries, book.as_truth, book.default).tolist()
    if not fields:
        return None
    return Firing(tree1, book, fields[: fields[0]]), Firing(tree2, book, fields[fields[0] :])


def behaviour(tree: gp.PrimitiveTree, grammar: Grammar) -> int:
    """A hash of what a tree of pure logic does on about 64 inputs, or else of its text."""
    if not grammar.all_logic:
        return hash(str(tree))
    book = codebook_for(grammar, tree)
    return fingerprint(book.encode(tree), book.cases, book.default)
