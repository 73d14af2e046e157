"""Put a rule into a tree, and make room for it."""

from collections.abc import Iterable
from typing import Any

from ._limits import fits, subtree_end
from ._logic import Logic
from ._parts import AND, BRANCH, OR, Node, OverBudget
from ._regions import continues
from ._trace import Firing, Tests, key_of
from ._writer import Literal

Outcome = list[Node] | bool


def with_rule(
    tree: Any,
    logic: Logic,
    type_: type,
    tests: Tests,
    outcome: Outcome,
    place: slice,
    firing: Firing,
) -> list[Node]:
    """The tree's nodes with a new rule, put in ``place`` to outrank what follows.

    Where the set cannot spell a conjunction, the tests are nested at the leaf of ``firing``.
    """
    literals = list(tests.values())
    before, after = tree[: place.start], tree[place.stop :]
    writer = logic.node_writer
    conditional = logic.conditionals.get(type_)
    has_branch = logic.has_branches and any(_is_branch(code, logic) for code, _ in literals)
    if not literals:
        return with_outcome(tree, logic, outcome, firing)
    if conditional and writer.conjoins and not has_branch:
        then = writer.constant(outcome, literals) if isinstance(outcome, bool) else outcome
        return [*before, conditional.node, *writer.conjunction(literals), *then, *after]
    if conditional or has_branch:
        return _nested(tree, logic, type_, literals, outcome, firing)
    if not logic.is_boolean(type_):
        raise OverBudget
    end = subtree_end(after, 0) if before else len(after)
    rest, spare = (after[:end], True), literals[0][0]
    if not writer.negates:
        literals = [literal for literal in literals if literal[1] == (outcome is not False)]
        literals = literals or [(spare, outcome is not False)]
    if not isinstance(outcome, bool):
        literals.append((outcome, True))
    if outcome is False:
        clause = writer.join(OR, [(code, not truth) for code, truth in literals])
        joined = writer.join(AND, [clause, rest], spare)
    else:
        joined = writer.join(OR, [writer.join(AND, literals), rest], spare)
    return [*before, *writer.signed(joined, spare), *after[end:]]


def with_outcome(tree: Any, logic: Logic, outcome: Outcome, firing: Firing) -> list[Node]:
    if isinstance(outcome, bool):
        outcome = logic.node_writer.constant(outcome, _plain(firing.path.values(), logic))
    return [*tree[: firing.leaf], *outcome, *tree[firing.leaf_end :]]


def _nested(
    tree: Any, logic: Logic, type_: type, literals: list[Literal], outcome: Outcome, firing: Firing
) -> list[Node]:
    old = tree[firing.leaf : firing.leaf_end]
    if isinstance(outcome, bool):
        outcome = logic.node_writer.constant(outcome, _plain(literals, logic))
    for code, truth in reversed(literals):
        if key_of(code, logic) not in firing.path:
            head = code if _is_branch(code, logic) else [_conditional(logic, type_), *code]
            outcome = head + outcome + old if truth else head + old + outcome
    return with_outcome(tree, logic, outcome, firing)


def _conditional(logic: Logic, type_: type) -> Node:
    if type_ not in logic.conditionals:
        raise OverBudget
    return logic.conditionals[type_].node


def _is_branch(code: list[Node], logic: Logic) -> bool:
    return logic.part(code[0]).role == BRANCH


def _plain(literals: Iterable[Literal], logic: Logic) -> list[Literal]:
    return [literal for literal in literals if not _is_branch(literal[0], logic)]


def rule_starts(tree: Any, logic: Logic, type_: type) -> list[int]:
    """Where each rule of the chain starts, and last where its default does.

    In prefix order a rule is a node with all its operands but the last, so rules can be cut
    out and moved as plain slices.
    """
    starts = [0]
    while True:
        part = logic.part(tree[starts[-1]])
        if part.arity < 2 or not continues(part, logic, type_, False):
            return starts
        starts.append(subtree_end(tree, starts[-1] + 1, part.arity - 1))


def within_limits(
    child: list[Node], parent: Any, logic: Logic, type_: type, max_len: int, max_height: int
) -> list[Node]:
    """The child, less as many of its last rules as it takes. Raises OverBudget if too large."""
    if fits(child, parent, max_len, max_height):
        return child
    *starts, default = rule_starts(child, logic, type_)
    for start in reversed(starts[1:]):
        shorter = child[:start] + child[default:]
        if fits(shorter, parent, max_len, max_height):
            return shorter
    raise OverBudget
