"""Put a rule into a tree, and drop the last rules if the tree would pass its limits."""

from collections.abc import Sequence

from .._form.limits import Limits
from .._form.writer import Piece
from .._logic.gates import AND, OR
from .._logic.parts import Node, subtree_end
from .._rule import CannotSpell, Rule, Test, TooLarge
from .codebook import Codebook
from .firing import FAILS, HOLDS, Firing
from .shape import height, surplus
from .words import WORD

# The start and stop of a slice of a tree, and the nodes to put there.
Splice = tuple[int, int, list[Node]]


def with_rule(
    tree: list[Node],
    book: Codebook,
    rule: Rule[list[Node]],
    start: int,
    end: int,
    firing: Firing,
) -> Splice:
    """A new rule in place of ``start:end``, outranking what follows.

    Where the set cannot spell a conjunction, the tests are nested at the leaf of ``firing``.
    """
    tests, outcome, writer = rule.tests, rule.outcome, book.writer
    if not tests:
        return with_outcome(book, outcome, firing)
    if book.grammar.has_branches and len(_plain(tests)) < len(tests):
        if len(tests) == 1 and tests[0].truth:
            return start, end, tests[0].code + _spelled(outcome, book, ())
        return _nested(tree, book, rule, firing)
    if book.conditional:
        try:
            condition = writer.conjunction(tests)
        except CannotSpell:
            return _nested(tree, book, rule, firing)
        return start, end, [book.conditional.node, *condition, *_spelled(outcome, book, tests)]
    if not book.boolean:
        raise CannotSpell
    stop = subtree_end(tree, end) if start else len(tree)
    rest, spare = Test(tree[end:stop]), tests[0].code
    if not writer.negates:
        sign = outcome is not FAILS
        tests = [test for test in tests if test.truth == sign] or [Test(spare, sign)]
    if outcome is FAILS:
        clause = writer.join(OR, [test.negated() for test in tests])
        joined = writer.join(AND, [clause, rest], spare)
    else:
        product = writer.join(AND, tests if outcome is HOLDS else [*tests, Test(outcome)])
        joined = writer.join(OR, [product, rest], spare)
    return start, stop, writer.signed(joined, spare)


def with_outcome(book: Codebook, outcome: list[Node], firing: Firing) -> Splice:
    if outcome is HOLDS or outcome is FAILS:
        outcome = _spelled(outcome, book, _plain(firing.tests(whole_path=True)))
    return firing.leaf, firing.leaf_end, outcome


def _nested(tree: list[Node], book: Codebook, rule: Rule[list[Node]], firing: Firing) -> Splice:
    old = tree[firing.leaf : firing.leaf_end]
    known = {test.key for test in firing.tests(whole_path=True)}
    nodes = _spelled(rule.outcome, book, _plain(rule.tests))
    for test in reversed(rule.tests):
        if test.key in known:
            continue
        head = test.code
        if test.key >= 0:
            if not book.conditional:
                raise CannotSpell
            head = [book.conditional.node, *head]
        nodes = head + nodes + old if test.truth else head + old + nodes
    return firing.leaf, firing.leaf_end, nodes


def _plain(tests: Sequence[Piece]) -> list[Piece]:
    return [test for test in tests if test.key >= 0]


def _spelled(outcome: list[Node], book: Codebook, known: Sequence[Piece]) -> list[Node]:
    if outcome is HOLDS or outcome is FAILS:
        return book.writer.constant(outcome is HOLDS, known)
    return outcome


def fits(code: bytes, splice: Splice, book: Codebook, limits: Limits) -> bool:
    """Whether the child is within the limits or, where its parent is not, no further out."""
    start, stop, nodes = splice
    growth = len(nodes) - (stop - start)
    size = len(code) // WORD + growth
    if growth > 0 and size > limits.length:
        return False
    # A lone node stands for a subtree, or for a node of its own arity, so it adds no level.
    if len(nodes) <= 1 or size <= limits.height + 1:
        return True
    if not stop and len(nodes) <= limits.height and height(code) < limits.height:
        return True  # a short rule in front adds one level
    tallest = height(code[: WORD * start] + book.encode(nodes) + code[WORD * stop :])
    return tallest <= limits.height or tallest <= height(code)


def fitted(tree: list[Node], code: bytes, splice: Splice, book: Codebook, limits: Limits) -> Splice:
    """The splice or, if the child would pass the limits, one that drops its last rules too."""
    if fits(code, splice, book, limits):
        return splice
    start, stop, nodes = splice
    child_code = code[: WORD * start] + book.encode(nodes) + code[WORD * stop :]
    max_len, max_height = max(limits.length, len(tree)), max(limits.height, height(code))
    cut, default = surplus(child_code, max_len, max_height)
    if not cut:
        raise TooLarge
    child = tree[:start] + nodes + tree[stop:]
    del child[cut:default]
    return 0, len(tree), child


def put(tree: list[Node], splice: Splice) -> None:
    # PrimitiveTree's own slice assignment takes only whole subtrees.
    list.__setitem__(tree, slice(splice[0], splice[1]), splice[2])
