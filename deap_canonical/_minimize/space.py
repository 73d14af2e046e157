"""The inputs of some tests, and the set of them on which each test holds."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, TEST, Part, as_test, unfold
from .._rules.rule_list import TooLarge
from .bdd import MOST_TESTS, Diagrams
from .constants import constant_truth
from .intervals import LacksNan, related_groups

# A set of inputs: an int with a bit for each, or a Diagram. Both have &, |, ^ and bit_count.
InputSet = Any

_MOST_TABLE_BITS = 16


class Space(NamedTuple):
    everything: InputSet
    nothing: InputSet
    passing: dict[Part, InputSet]
    lacks_nan: LacksNan | None = None

    @property
    def symbolic(self) -> bool:
        """Whether its sets are diagrams, which are dear to compare."""
        return not isinstance(self.everything, int)

    def within(self, inputs: InputSet) -> "Space":
        passing = {test: each & inputs for test, each in self.passing.items()}
        return self._replace(everything=inputs, passing=passing)


def tests_in(parts: Iterable[Part]) -> list[Part]:
    return [part for part in dict.fromkeys(parts) if part.role in (TEST, BRANCH)]


def space_of(parts: Iterable[Part], grammar: Grammar, lacks_nan: LacksNan | None = None) -> Space:
    """The user's cases, or else every combination of results that the tests can have."""
    tests = tests_in(parts)
    if cases := grammar.cases_for(tests):
        return Space(cases.everything, 0, {test: cases.passing(as_test(test)) for test in tests})
    if len(tests) > 4 * MOST_TESTS:
        raise TooLarge
    truths = {test: constant_truth(unfold([test]), grammar) for test in tests}
    varying = [test for test in tests if truths[test] is None]
    groups = related_groups(varying, grammar.survey.has_narrow_numbers, lacks_nan)
    # The ways of a group are numbered in binary.
    widths = [(len(next(iter(group.values()))) - 1).bit_length() for group in groups]
    if sum(widths) > _MOST_TABLE_BITS:
        diagrams = Diagrams()
        space = Space(diagrams.everything, diagrams.nothing, {})
        bits = [diagrams.passing(level) for level in range(sum(widths))]
    else:
        space, bits = Space((1 << (1 << sum(widths))) - 1, 0, {}), _columns(sum(widths))
    for group, width in zip(groups, widths):
        own, bits = bits[:width], bits[width:]
        for test, ways in group.items():
            space.passing[test] = _where(ways + ways[-1:] * (2**width - len(ways)), own, space)
    for test, truth in truths.items():
        if truth is not None:
            space.passing[test] = space.everything if truth else space.nothing
    return space._replace(lacks_nan=lacks_nan)


def _where(truths: list[bool], bits: Sequence[InputSet], space: Space) -> InputSet:
    """The inputs whose number, as ``bits`` spell it, has a true entry."""
    if all(truths) or not any(truths):
        return space.everything if truths[0] else space.nothing
    half = len(truths) // 2
    low, high = _where(truths[:half], bits[1:], space), _where(truths[half:], bits[1:], space)
    return high ^ (bits[0] & (low ^ high))


@functools.cache
def _columns(count: int) -> list[InputSet]:
    """The columns of a truth table."""
    everything = (1 << (1 << count)) - 1
    return [everything // ((1 << (1 << index)) + 1) for index in range(count)]
