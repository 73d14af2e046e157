"""Tell whether trees behave alike, without running them."""

from collections.abc import Hashable
from typing import Any

from ._logic import Logic
from ._meaning import MOST_TABLE_TESTS, Space, parse
from ._parts import TEST, OverBudget, Part, nodes_of
from ._regions import rewrite_regions


def behaviour(tree: Any, logic: Logic) -> Hashable:
    """A value that is equal for trees which behave alike, and cheap enough for every child.

    It may differ for some that do: those with opaque parts are known by their text, unless
    ``logic`` has cases.
    """
    parts = rewrite_regions(tree, logic, lambda region, *_: region, {})
    tests = [part for part in logic.terminals if part.role == TEST]
    if not logic.cases and not (logic.all_logic and len(tests) <= MOST_TABLE_TESTS):
        return str(tree)
    try:
        space = Space(parts if logic.cases else tests, logic)
        table = parse(parts, space).table(space, logic.default)
    except OverBudget:
        return str(tree)
    return frozenset((_name(outcome), inputs) for outcome, inputs in table.items())


def _name(outcome: Part) -> Hashable:
    if not outcome.inner:
        return outcome
    return tuple(node.name if node.arity else node.format() for node in nodes_of([outcome]))
