"""Tests that compare the same values are not independent: ``x < 1`` implies ``x < 2``."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._logic.comparisons import ALWAYS, EQUAL, GREATER, LESS, UNORDERED, mirrored
from .._logic.parts import Part, Subtree, as_test
from .._logic.thresholds import Comparison, comparison_of

# Says of an operand whether it is taken never to be NaN.
LacksNan = Callable[[Subtree], bool]


def related_groups(
    tests: Sequence[Part], may_be_narrow: bool, lacks_nan: LacksNan | None
) -> list[dict[Part, list[bool]]]:
    """The tests in groups that are independent of each other.

    The values that a group compares can stand to each other in only a few ways. Each of its tests
    comes with its truth in each of those ways.
    """
    groups: dict[Any, dict[Part, Comparison]] = {}
    alone = []
    for test in tests:
        if not (each := comparison_of(as_test(test))):
            alone.append(test)
            continue
        if isinstance(each.other, str) and each.relation not in (EQUAL, ALWAYS - EQUAL):
            key: Any = each.operand, each.other  # ordered categories need not follow the alphabet
        elif each.has_constant or each.operand == each.other:
            key = each.operand, None
        else:
            key = frozenset((each.operand, each.other))
        groups.setdefault(key, {})[test] = each
    found = {test: {test: [True, False]} for test in alone}
    for group in groups.values():
        if may_be_narrow and _may_coincide([each.other for each in group.values()]):
            found |= {test: {test: [True, False]} for test in group}
        else:
            found[next(iter(group))] = _truths(group, lacks_nan)
    return [found[test] for test in tests if test in found]


def _may_coincide(constants: list[Any]) -> bool:
    """Whether a column of float32 could take two of them for one, or one of them for two."""
    numbers = {(type(each), each) for each in constants if isinstance(each, float | np.floating)}
    with np.errstate(over="ignore"):
        return len({np.float32(number) for _, number in numbers}) < len(numbers)


def _truths(group: dict[Part, Comparison], lacks_nan: LacksNan | None) -> dict[Part, list[bool]]:
    comparisons = list(group.values())
    first = comparisons[0]
    sides = [first.operand] if first.has_constant else [first.operand, first.other]
    if first.has_constant or first.operand == first.other:
        constants = {each.other for each in comparisons if each.has_constant}
        cuts = sorted(constants, key=lambda constant: (isinstance(constant, str), constant))
        ways = [_on_a_line(each, cuts) for each in comparisons]
    else:
        orders = [LESS, EQUAL, GREATER, UNORDERED]
        ways = [
            orders if c.operand == first.operand else [*map(mirrored, orders)] for c in comparisons
        ]
    if lacks_nan and all(map(lacks_nan, sides)):
        ways = [row[:-1] for row in ways]
    truths = [[bool(each.relation & way) for way in row] for each, row in zip(comparisons, ways)]
    distinct = dict.fromkeys(zip(*truths))
    return dict(zip(group, map(list, zip(*distinct))))


def _on_a_line(each: Comparison, cuts: list[Any]) -> list[int]:
    """How a value stands to the test's constant: between the cuts, on them, and last when NaN."""
    if not each.has_constant:
        return [EQUAL] * (2 * len(cuts) + 1) + [UNORDERED]
    below = 2 * cuts.index(each.other) + 1
    return [LESS] * below + [EQUAL] + [GREATER] * (2 * len(cuts) - below) + [UNORDERED]
