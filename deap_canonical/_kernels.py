"""The passes over a whole tree that the operators make, compiled.

A tree comes as bytes, one 8-byte word a node, laid out by ``_codebook``.
"""

from typing import Any

import numpy as np

from deap_mhc._shared.jit import kernel

from ._codebook import IN_CONDITION, IN_VALUE, LITERAL, ROLES

_TRUE, _FALSE, _ACTION, _NOT, _AND, _OR, _XOR, _NAND, _NOR, _IF, _BRANCH = range(1, len(ROLES) + 1)
_BYTES = "Bytes(uint8, 1, 'C', readonly=True)"
_WORDS = "Array(int64, 1, 'C', readonly=True)"
_SAMPLE = 64
_ODD, _SHIFT = np.uint64(0x2545F4914F6CDD1D), np.uint64(29)
# The fields at the head of a firing. Four more follow for each test made.
_SIZE, _START, _LEAF, _LEAF_END, _TRUTH, _HEAD = range(6)


@kernel("int64(uint64, uint64)")
def _mix(a: Any, b: Any) -> int:
    """A 60-bit hash. It is unsigned, since the compiler assumes that signed ints never overflow."""
    mixed = (a * _ODD + b + _SHIFT) * _ODD
    return (mixed ^ mixed >> _SHIFT) * _ODD >> np.uint64(4)


@kernel(f"int64[::1]({_WORDS})")
def _ends(words: Any) -> Any:
    """Where each node's subtree ends."""
    size = len(words)
    ends = np.empty(size, np.int64)
    for at in range(size - 1, -1, -1):
        end = at + 1
        for _ in range(words[at] >> 8 & 0xFFFF):
            end = ends[end] if end < size else size + 1
        ends[at] = end
    if not size or ends[0] != size:
        raise ValueError("the tree is malformed: its nodes do not match their arities")
    return ends


@kernel(f"int64({_BYTES}, int64, int64)")
def height(code: bytes, skip_start: int, skip_end: int) -> int:
    """The height that the tree has without the given slice."""
    words = np.frombuffer(code, np.int64)
    heights = np.empty(len(words) + 1, np.int64)
    top = heights[0] = 0
    for at in range(len(words) - 1, -1, -1):
        if not skip_start <= at < skip_end:
            tallest = -1
            for _ in range(min(words[at] >> 8 & 0xFFFF, top)):
                tallest, top = max(tallest, heights[top]), top - 1
            top += 1
            heights[top] = tallest + 1
    return heights[top]


@kernel(f"int64[::1]({_BYTES}, int64)")
def rule_starts(code: bytes, at: int) -> Any:
    """Where each rule of the chain at ``at`` starts, and last where its default does.

    In prefix order a rule is a node with all its operands but the last, so rules can be cut
    out and moved as plain slices.
    """
    words = np.frombuffer(code, np.int64)
    ends = _ends(words)
    starts = np.empty(len(words), np.int64)
    count = 0
    while True:
        starts[count], count = at, count + 1
        arity = words[at] >> 8 & 0xFFFF
        if arity < 2 or not words[at] & IN_VALUE:
            return starts[:count]
        at += 1
        for _ in range(arity - 1):
            at = ends[at]


@kernel("boolean(int64, uint8[:, ::1], int64)")
def passes(key: int, cases: Any, given: int) -> bool:
    """A test's result on the input numbered ``given``: its case's value, or else a coin."""
    if 0 <= key < cases.shape[1]:
        return cases[given % len(cases), key] != 0
    return _mix(key, given) >> 59 == 1


@kernel(f"int64({_WORDS}, int64, int64)")
def _key(words: Any, start: int, end: int) -> int:
    """A lone node's number, or a hash. Literals are known only by their place."""
    if end == start + 1 and not words[start] & LITERAL:
        return words[start] >> 32
    key = 0
    for at in range(start, end):
        key = _mix(key, words[at] + (len(words) - at) * (words[at] & LITERAL))
    return key | 1 << 60


@kernel(f"void({_WORDS}, int64[::1], uint8[:, ::1], int64, boolean, boolean, int64[::1])")
def _follow(
    words: Any, ends: Any, cases: Any, given: int, boolean: bool, copies_tests: bool, out: Any
) -> None:
    """Evaluate the tree on one input, and write down the rule that decides it."""
    # The back of `out` holds the operators that wait for an operand's value.
    size, top, rule, start, owns = _HEAD, len(out), 0, 0, False
    while True:
        role = words[rule] & 15
        is_logic = words[rule] & IN_VALUE != 0
        if not owns:
            start = rule
        out[_START], out[_LEAF], out[_LEAF_END], out[_TRUTH] = start, rule, ends[rule], -1
        if not is_logic and (not boolean or copies_tests or role == _ACTION):
            break
        # or(a, b) reads as if(a, true, b), and(a, b) as if(not a, false, b).
        is_rule = is_logic and (role == _IF or role == _AND or role == _OR)
        at, first_test, truth, halted = rule + is_rule, size, False, False
        while True:
            kind = words[at] & 15
            descends = words[at] & IN_CONDITION != 0
            if descends and kind != _BRANCH:
                top, at = top - 1, at + 1
                out[top] = kind
                continue
            end = ends[at]
            if kind == _ACTION:
                out[_LEAF], out[_LEAF_END], halted = at, end, True
                break
            if kind == _TRUE or kind == _FALSE:
                truth = kind == _TRUE
            else:
                is_branch = kind == _BRANCH and (descends or (at == rule and is_logic))
                if is_branch:
                    end = at + 1
                    for _ in range((words[at] >> 8 & 0xFFFF) - 2):
                        end = ends[end]
                    if at != rule:
                        top -= 1
                        out[top] = _IF
                key = ~_key(words, at, end) if is_branch else _key(words, at, end)
                truth = passes(key, cases, given)
                out[size], out[size + 1], out[size + 2], out[size + 3] = key, at, end, truth
                size += 4
            at, more = end, False
            while top < len(out) and not more:
                kind, top = out[top], top + 1
                if kind == _NOT:
                    truth = not truth
                    continue
                if kind == _IF or kind == _XOR:
                    more, again = True, truth
                else:
                    more = kind != _BRANCH and truth == (kind == _AND or kind == _NAND)
                    again = kind == _NAND or kind == _NOR
                if again:
                    # A waiting branch stands for an else arm to skip.
                    top -= 1
                    out[top] = _BRANCH if kind == _IF else _NOT
                if not more or (kind == _IF and not truth):
                    at = ends[at]
            if not more:
                break
        chooses = is_logic and (role == _IF or role == _BRANCH)
        goes_on = not halted and (not truth if chooses else is_rule and truth == (role == _AND))
        if not goes_on:
            owns = owns or size > first_test
            for test in range(first_test, size, 4):
                out[test + 3] += 2
            if halted or not chooses:
                out[_TRUTH] = -1 if halted else truth
                break
        rule = ends[at] if chooses and goes_on else at
    out[_SIZE] = size


@kernel(f"int64({_WORDS}, int64[::1], int64)")
def _outcome(words: Any, firing: Any, default: int) -> int:
    if firing[_TRUTH] < 0:
        return _key(words, firing[_LEAF], firing[_LEAF_END])
    return default if default >= 0 else ~firing[_TRUTH]


@kernel(f"int64({_BYTES}, uint8[:, ::1], int64)")
def fingerprint(code: bytes, cases: Any, default: int) -> int:
    """A hash of a Boolean tree's results on its cases, or on a fixed sample of inputs."""
    words = np.frombuffer(code, np.int64)
    ends, out = _ends(words), np.empty(5 * len(words) + _HEAD, np.int64)
    count = len(cases) or _SAMPLE
    result = 0
    for given in range(0, count, max(1, count // _SAMPLE)):
        _follow(words, ends, cases, given, True, False, out)
        result = _mix(result, _outcome(words, out, default))
    return result


@kernel(f"int64[::1]({_BYTES}, {_BYTES}, uint8[:, ::1], int64, int64, boolean, boolean, int64)")
def trace(
    code: bytes,
    other_code: bytes,
    cases: Any,
    given: int,
    tries: int,
    boolean: bool,
    copies_tests: bool,
    default: int,
) -> Any:
    """The firing of a tree or, with two, both firings on the first input on which they differ.

    The result is empty if they agree on all ``tries`` inputs, and make a test on one.
    """
    words, others = np.frombuffer(code, np.int64), np.frombuffer(other_code, np.int64)
    out = np.empty(5 * (len(words) + len(others)) + 2 * _HEAD, np.int64)
    ends = _ends(words)
    other_ends = _ends(others) if len(others) else ends
    for _ in range(tries):
        _follow(words, ends, cases, given, boolean, copies_tests, out)
        if not len(others):
            return out[: out[_SIZE]]
        second = out[out[_SIZE] :]
        _follow(others, other_ends, cases, given, boolean, copies_tests, second)
        differ = _outcome(words, out, default) != _outcome(others, second, default)
        if differ or out[_SIZE] == second[_SIZE] == _HEAD:
            return out[: out[_SIZE] + second[_SIZE]]
        given = _mix(given, 0)
    return out[:0]
