"""Put a rule into a tree."""

from typing import Any

from ._codebook import Codebook
from ._limits import Splice, subtree_end
from ._parts import AND, OR, OverBudget
from ._trace import Firing, Outcome, Tests
from ._writer import Literal


def with_rule(
    tree: Any, book: Codebook, tests: Tests, outcome: Outcome, start: int, end: int, firing: Firing
) -> Splice:
    """A new rule in place of ``start:end``, outranking what follows.

    Where the set cannot spell a conjunction, the tests are nested at the leaf of ``firing``.
    """
    if not tests:
        return with_outcome(book, outcome, firing)
    writer = book.logic.node_writer
    has_branch = book.logic.has_branches and min(tests) < 0
    if has_branch or (book.conditional and not writer.conjoins):
        return _nested(tree, book, tests, outcome, firing)
    literals = list(tests.values())
    if book.conditional:
        then = writer.constant(outcome, literals) if isinstance(outcome, bool) else outcome
        return start, end, [book.conditional.node, *writer.conjunction(literals), *then]
    if not book.boolean:
        raise OverBudget
    stop = subtree_end(tree, end) if start else len(tree)
    rest, spare = (tree[end:stop], True), literals[0][0]
    if not writer.negates:
        sign = outcome is not False
        literals = [literal for literal in literals if literal[1] == sign] or [(spare, sign)]
    if outcome is False:
        clause = writer.join(OR, [(code, not truth) for code, truth in literals])
        joined = writer.join(AND, [clause, rest], spare)
    else:
        literals += [] if outcome is True else [(outcome, True)]
        joined = writer.join(OR, [writer.join(AND, literals), rest], spare)
    return start, stop, writer.signed(joined, spare)


def with_outcome(book: Codebook, outcome: Outcome, firing: Firing) -> Splice:
    if isinstance(outcome, bool):
        outcome = book.logic.node_writer.constant(outcome, _plain(firing.tests(whole_path=True)))
    return firing.leaf, firing.leaf_end, outcome


def _nested(tree: Any, book: Codebook, tests: Tests, outcome: Outcome, firing: Firing) -> Splice:
    old = tree[firing.leaf : firing.leaf_end]
    known = firing.tests(whole_path=True)
    if isinstance(outcome, bool):
        outcome = book.logic.node_writer.constant(outcome, _plain(tests))
    for key, (head, truth) in reversed(tests.items()):
        if key in known:
            continue
        if key >= 0:
            if not book.conditional:
                raise OverBudget
            head = [book.conditional.node, *head]
        outcome = head + outcome + old if truth else head + old + outcome
    return with_outcome(book, outcome, firing)


def _plain(tests: Tests) -> list[Literal]:
    return [literal for key, literal in tests.items() if key >= 0]
