"""The passes over a whole tree that the operators make, compiled.

A tree comes as bytes, one word a node, laid out by ``words``. An input is a number, ``given``:
it picks a row of ``cases``, and seeds a coin for each test that the row does not settle.
"""

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import kernel

from .words import (
    ACTION_ROLE,
    ARITY_MASK,
    ARITY_SHIFT,
    ARMS,
    BRANCH_ROLE,
    CHOOSES,
    FALSE_ROLE,
    IN_CONDITION,
    IN_VALUE,
    LINKS,
    LITERAL,
    NUMBER_SHIFT,
    ROLE_MASK,
    TRUE_ROLE,
)

Ints = NDArray[np.int64]
Rows = NDArray[np.uint8]

_BYTES = "Bytes(uint8, 1, 'C', readonly=True)"
_WORDS = "Array(int64, 1, 'C', readonly=True)"
_TREE_AND_INPUT = f"{_WORDS}, int64[::1], uint8[:, ::1], int64"
_SAMPLE = 64
_ODD, _SHIFT = np.uint64(0x2545F4914F6CDD1D), np.uint64(29)
# A firing is these fields, and then the key, start, end and truth of each test that was made.
# TRUTH is the rule's result, or HALTED if that is its leaf. Its own tests have OWN in their truth.
SIZE, START, LEAF, LEAF_END, TRUTH, HEAD = range(6)
HALTED, OWN = -1, 2


@kernel("int64(uint64, uint64)")
def _mix(a: np.uint64, b: np.uint64) -> int:
    """A 60-bit hash. It is unsigned, since the compiler assumes that signed ints never overflow."""
    mixed = (a * _ODD + b + _SHIFT) * _ODD
    return (mixed ^ mixed >> _SHIFT) * _ODD >> np.uint64(4)  # type: ignore[return-value]


@kernel("int64(int64)")
def _arity(word: int) -> int:
    return word >> ARITY_SHIFT & ARITY_MASK


@kernel(f"int64[::1]({_WORDS})")
def _subtree_ends(words: Ints) -> Ints:
    size = len(words)
    ends = np.empty(size, np.int64)
    for at in range(size - 1, -1, -1):
        end = at + 1
        for _ in range(_arity(words[at])):
            end = ends[end] if end < size else size + 1
        ends[at] = end
    if not size or ends[0] != size:
        raise ValueError("the tree is malformed: its nodes do not match their arities")
    return ends


@kernel("int64(int64[::1], int64, int64)")
def _operand(ends: Ints, at: int, index: int) -> int:
    """Where an operand of the node at ``at`` starts."""
    at += 1
    for _ in range(index):
        at = ends[at]
    return at


@kernel(f"int64({_BYTES}, int64, int64)")
def height(code: bytes, skip_start: int, skip_end: int) -> int:
    """The height that the tree has without the given slice."""
    words = np.frombuffer(code, np.int64)
    heights = np.empty(len(words) + 1, np.int64)
    top = heights[0] = 0
    for at in range(len(words) - 1, -1, -1):
        if not skip_start <= at < skip_end:
            tallest = -1
            for _ in range(min(_arity(words[at]), top)):
                tallest, top = max(tallest, heights[top]), top - 1
            top += 1
            heights[top] = tallest + 1
    return heights[top]


@kernel(f"int64[::1]({_BYTES}, int64)")
def rule_starts(code: bytes, at: int) -> Ints:
    """Where each rule of the chain at ``at`` starts, and last where its default does.

    In prefix order a rule is a node with all its operands but the last, so rules can be cut
    out and moved as plain slices.
    """
    words = np.frombuffer(code, np.int64)
    ends = _subtree_ends(words)
    starts = np.empty(len(words), np.int64)
    count = 0
    while True:
        starts[count], count = at, count + 1
        if _arity(words[at]) < 2 or not words[at] & IN_VALUE:
            return starts[:count]
        at = _operand(ends, at, _arity(words[at]) - 1)


@kernel("boolean(int64, uint8[:, ::1], int64)")
def passes(key: int, cases: Rows, given: int) -> bool:
    """A test's result on an input."""
    if 0 <= key < cases.shape[1]:
        return cases[given % len(cases), key] != 0
    return _mix(key, given) >> 59 == 1


@kernel(f"int64({_WORDS}, int64, int64)")
def _key(words: Ints, start: int, end: int) -> int:
    """A lone node's number, or a hash. Literals are known only by their place."""
    if end == start + 1 and not words[start] & LITERAL:
        return words[start] >> NUMBER_SHIFT
    key = 0
    for at in range(start, end):
        key = _mix(key, words[at] + (len(words) - at) * (words[at] & LITERAL))
    return key | 1 << 60


@kernel(f"boolean({_TREE_AND_INPUT}, int64, boolean, int64[::1])")
def _make_test(
    words: Ints, ends: Ints, cases: Rows, given: int, at: int, is_branch: bool, firing: Ints
) -> bool:
    """Make the test at ``at``, and note it. A branch's test ends where its arms start."""
    end = _operand(ends, at, _arity(words[at]) - 2) if is_branch else ends[at]
    key = ~_key(words, at, end) if is_branch else _key(words, at, end)
    truth, size = passes(key, cases, given), firing[SIZE]
    firing[size], firing[size + 1], firing[size + 2], firing[size + 3] = key, at, end, truth
    firing[SIZE] = size + 4
    return truth


@kernel(f"int64({_TREE_AND_INPUT}, int64, int64[::1], int64[:, ::1])")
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
            at = _operand(ends, at, _arity(words[at]) - 1 - taken)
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
            at = _operand(ends, at, operand)


@kernel(f"void({_TREE_AND_INPUT}, boolean, int64[::1], int64[:, ::1])")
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
            at = _operand(ends, at, _arity(words[at]) - 1)
            continue
        for test in range(first_test, firing[SIZE], 4):
            firing[test + 3] += OWN
            is_inside_rule = True
        if truth == HALTED or not (is_logic and CHOOSES[role]):
            firing[LEAF_END], firing[TRUTH] = ends[firing[LEAF]], truth
            return
        at = _operand(ends, at, _arity(words[at]) - 2)


@kernel(f"int64({_WORDS}, int64[::1], int64)")
def _outcome(words: Ints, firing: Ints, default: int) -> int:
    if firing[TRUTH] == HALTED:
        return _key(words, firing[LEAF], firing[LEAF_END])
    return default if default >= 0 else ~firing[TRUTH]


@kernel(f"int64({_BYTES}, uint8[:, ::1], int64)")
def fingerprint(code: bytes, cases: Rows, default: int) -> int:
    """A hash of a Boolean tree's results on its cases, or on a fixed sample of inputs."""
    words = np.frombuffer(code, np.int64)
    ends, waiting = _subtree_ends(words), np.empty((len(words), 2), np.int64)
    firing = np.empty(4 * len(words) + HEAD, np.int64)
    count = len(cases) or _SAMPLE
    result = 0
    for given in range(0, count, max(1, count // _SAMPLE)):
        _find_firing_rule(words, ends, cases, given, True, firing, waiting)
        result = _mix(result, _outcome(words, firing, default))
    return result


@kernel(f"int64[::1]({_BYTES}, {_BYTES}, uint8[:, ::1], int64, int64, boolean, int64)")
def firings(
    code: bytes, other: bytes, cases: Rows, given: int, tries: int, as_truth: bool, default: int
) -> Ints:
    """The firing of a tree or, with two, both firings on the first input on which they differ.

    The result is empty if they agree on all ``tries`` inputs, and make a test on one.
    """
    words, others = np.frombuffer(code, np.int64), np.frombuffer(other, np.int64)
    size = len(words) + len(others)
    first, waiting = np.empty(4 * size + 2 * HEAD, np.int64), np.empty((size, 2), np.int64)
    ends = _subtree_ends(words)
    other_ends = _subtree_ends(others) if len(others) else ends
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
