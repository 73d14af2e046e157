"""Put a rule into a tree, and drop the last rules if the tree would pass its limits."""

from collections.abc import Sequence

from deap import gp

from .._form.limits import Limits
from .._form.writer import Piece
from .._logic.gates import AND, OR
from .._logic.parts import Node
from .._rule import CannotSpell, Rule, Test, TooLarge
from .codebook import Codebook, kernels
from .firing import FAILS, HOLDS, Firing
from .words import WORD

# The start and stop of a slice of a tree, and the nodes to put there.
Splice = tuple[int, int, list[Node]]


def subtree_end(nodes: Sequence[Node], position: int) -> int:
    count = 1
    while count:
        count += nodes[position].arity - 1
        position += 1
    return position


def with_rule(
    tree: gp.PrimitiveTree,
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
    has_branch = book.grammar.has_branches and len(_plain(tests)) < len(tests)
    if has_branch or (book.conditional and not writer.conjoins):
        return _nested(tree, book, rule, firing)
    if book.conditional:
        then = _spelled(outcome, book, tests)
        return start, end, [book.conditional.node, *writer.conjunction(tests), *then]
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


def _nested(
    tree: gp.PrimitiveTree, book: Codebook, rule: Rule[list[Node]], firing: Firing
) -> Splice:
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


def spliced(
    tree: gp.PrimitiveTree, code: bytes, splice: Splice, book: Codebook, limits: Limits
) -> list[Node]:
    """The tree's nodes after a splice, less as many last rules as it takes to fit the limits."""
    start, stop, nodes = splice
    child: list[Node] = tree[:]
    child[start:stop] = nodes
    size, max_len, max_height = len(child), limits.length, limits.height
    if size <= max_len and size <= max_height + 1:
        return child
    parent_code, height = code, kernels().height
    code = code[: WORD * start] + book.encode(nodes) + code[WORD * stop :]
    if size <= max_len and height(code, 0, 0) <= max_height:
        return child
    max_len = max(max_len, len(tree))
    max_height = max(max_height, height(parent_code, 0, 0))
    starts = kernels().rule_starts(code, 0).tolist()
    default = starts[-1]
    for cut in reversed(starts[1:] or starts):
        if size - (default - cut) <= max_len and height(code, cut, default) <= max_height:
            del child[cut:default]
            return child
    raise TooLarge
