"""Kernels that walk an input through a tree's tests, to the rule that decides it.

An input is a number, ``given``: it picks a column of ``cases``, which has a row of truths for
each test that it settles, and it seeds a coin for each other test.
"""

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import helper, kernel

from .shape import BYTES, Ints, arity, operand_start, subtree_ends
from .words import (
    ACTION_ROLE,
    ARMS,
    BRANCH_ROLE,
    CHOOSES,
    FALSE_ROLE,
    IN_CONDITION,
    IN_VALUE,
    LINKS,
    LITERAL,
    NUMBER_SHIFT,
    NUMBERED,
    ROLE_MASK,
    TRUE_ROLE,
)

Rows = NDArray[np.uint8]

_SAMPLE = 64
_ODD, _SHIFT = np.uint64(0x2545F4914F6CDD1D), np.uint64(29)
# A firing is these fields, and then the key, start, end and truth of each test that was made.
# TRUTH is the rule's result, or HALTED if that is its leaf. Its own tests have OWN in their truth.
SIZE, START, LEAF, LEAF_END, TRUTH, HEAD = range(6)
HALTED, OWN = -1, 2


@helper
def _mix(a: int, b: int) -> int:
    """A 60-bit hash. It is unsigned, since the compiler assumes that signed ints never overflow."""
    mixed = (np.uint64(a) * _ODD + np.uint64(b) + _SHIFT) * _ODD
    return np.int64((mixed ^ mixed >> _SHIFT) * _ODD >> np.uint64(4))  # type: ignore[return-value]


@helper
def _passes(key: int, cases: Rows, given: int) -> bool:
    number = max(key, ~key)
    if number < len(cases):
        return cases[number, given % cases.shape[1]] != 0
    return _mix(key, given) >> 59 == 1


@kernel("boolean(int64, uint8[:, ::1], int64)")
def passes(key: int, cases: Rows, given: int) -> bool:
    """A test's result on an input."""
    return _passes(key, cases, given)


@helper
def _key(words: Ints, start: int, end: int) -> int:
    """A lone node's number, or a hash. Literals are known only by their place."""
    if words[start] & NUMBERED or (end == start + 1 and not words[start] & LITERAL):
        return words[start] >> NUMBER_SHIFT
    key = 0
    for at in range(start, end):
        key = _mix(key, words[at] + (len(words) - at) * (words[at] & LITERAL))
    return key | 1 << 60


@helper
def _make_test(
    words: Ints, ends: Ints, cases: Rows, given: int, at: int, is_branch: bool, firing: Ints
) -> bool:
    """Make the test at ``at``, and note it. A branch's test ends where its arms start."""
    end = operand_start(ends, at, arity(words[at]) - 2) if is_branch else ends[at]
    key = ~_key(words, at, end) if is_branch else _key(words, at, end)
    truth, size = _passes(key, cases, given), firing[SIZE]
    firing[size], firing[size + 1], firing[size + 2], firing[size + 3] = key, at, end, truth
    firing[SIZE] = size + 4
    return truth


@helper
def _evaluate_condition(
    words: Ints, ends: Ints, cases: Rows, given: int, at: int, firing: Ints, waiting: Ints
) -> int:
    """The truth of the condition at ``at``, or HALTED if it reaches an action.

    ``waiting`` holds the gates that wait for their first operand, each with its own sign.
    """
    depth = negated = 0
    while True:
        role = words[at] & ROLE_MASK
        if words[at] & IN_CONDITION and role == BRANCH_ROLE:
            taken = _make_test(words, ends, cases, given, at, True, firing)
            at = operand_start(ends, at, arity(words[at]) - 1 - taken)
        elif words[at] & IN_CONDITION:
            waiting[depth, 0], waiting[depth, 1] = at, negated
            depth, at, negated = depth + 1, at + 1, 0
        elif role == ACTION_ROLE:
            firing[LEAF] = at
            return HALTED
        else:
            truth, operand = int(role == TRUE_ROLE), 0
            if role != TRUE_ROLE and role != FALSE_ROLE:
                truth = int(_make_test(words, ends, cases, given, at, False, firing))
            while not operand:  # an arm that is a constant settles its gate, and so on upward
                if not depth:
                    return truth ^ negated
                depth -= 1
                at, arm = waiting[depth, 0], truth ^ negated
                role = words[at] & ROLE_MASK
                operand, negated, truth = ARMS[role, arm, 0], ARMS[role, arm, 1], 0
                negated ^= waiting[depth, 1]
            at = operand_start(ends, at, operand)


@helper
def _find_firing_rule(
    words: Ints, ends: Ints, cases: Rows, given: int, as_truth: bool, firing: Ints, waiting: Ints
) -> None:
    """Go down the chain to the rule that decides an input.

    With ``as_truth``, a test that stands as the result counts for its truth value.
    """
    firing[SIZE], at, is_inside_rule = HEAD, 0, False
    while True:
        role, is_logic = words[at] & ROLE_MASK, words[at] & IN_VALUE != 0
        firing[LEAF], first_test = at, firing[SIZE]
        if not is_inside_rule:
            firing[START] = at
        if not is_logic and not as_truth:
            truth = HALTED
        elif is_logic and role == BRANCH_ROLE:
            truth = int(_make_test(words, ends, cases, given, at, True, firing))
        else:
            first = at + 1 if is_logic and LINKS[role] >= 0 else at
            truth = _evaluate_condition(words, ends, cases, given, first, firing, waiting)
        if is_logic and truth != HALTED and truth == LINKS[role]:
            at = operand_start(ends, at, arity(words[at]) - 1)
            continue
        for test in range(first_test, firing[SIZE], 4):
            firing[test + 3] += OWN
            is_inside_rule = True
        if truth == HALTED or not (is_logic and CHOOSES[role]):
            firing[LEAF_END], firing[TRUTH] = ends[firing[LEAF]], truth
            return
        at = operand_start(ends, at, arity(words[at]) - 2)


@helper
def _outcome(words: Ints, firing: Ints, default: int) -> int:
    if firing[TRUTH] == HALTED:
        return _key(words, firing[LEAF], firing[LEAF_END])
    return default if default >= 0 else ~firing[TRUTH]


@kernel(f"int64({BYTES}, uint8[:, ::1], int64)")
def fingerprint(code: bytes, cases: Rows, default: int) -> int:
    """A hash of a Boolean tree's results on its cases, or on a fixed sample of inputs."""
    words = np.frombuffer(code, np.int64)
    ends, waiting = subtree_ends(words), np.empty((len(words), 2), np.int64)
    firing = np.empty(4 * len(words) + HEAD, np.int64)
    count = cases.shape[1] or _SAMPLE
    result = 0
    for given in range(0, count, max(1, count // _SAMPLE)):
        _find_firing_rule(words, ends, cases, given, True, firing, waiting)
        result = _mix(result, _outcome(words, firing, default))
    return result


@kernel(f"int64[::1]({BYTES}, {BYTES}, uint8[:, ::1], int64, int64, boolean, int64)")
def firings(
    code: bytes, other: bytes, cases: Rows, given: int, tries: int, as_truth: bool, default: int
) -> Ints:
    """The firing of a tree or, with two, both firings on the first input on which they differ.

    The result is empty if they agree on all ``tries`` inputs, and make a test on one.
    """
    words, others = np.frombuffer(code, np.int64), np.frombuffer(other, np.int64)
    size = len(words) + len(others)
    first, waiting = np.empty(4 * size + 2 * HEAD, np.int64), np.empty((size, 2), np.int64)
    ends = subtree_ends(words)
    other_ends = subtree_ends(others) if len(others) else ends
    for _ in range(tries):
        _find_firing_rule(words, ends, cases, given, as_truth, first, waiting)
        if not len(others):
            return first[: first[SIZE]]
        second = first[first[SIZE] :]
        _find_firing_rule(others, other_ends, cases, given, as_truth, second, waiting)
        differ = _outcome(words, first, default) != _outcome(others, second, default)
        if differ or first[SIZE] == second[SIZE] == HEAD:
            return first[: first[SIZE] + second[SIZE]]
        given = _mix(given, 0)
    return first[:0]
