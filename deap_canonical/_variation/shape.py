"""Kernels that measure a tree: where its subtrees and rules end, and how tall it is.

A tree comes as bytes, one word a node, laid out by ``words``.
"""

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import helper, kernel

from .words import (
    ACTION_ROLE,
    ARITY_MASK,
    ARITY_SHIFT,
    BRANCH_ROLE,
    IN_CONDITION,
    IN_VALUE,
    ROLE_MASK,
)

Ints = NDArray[np.int64]
BYTES = "Bytes(uint8, 1, 'C', readonly=True)"


@helper
def arity(word: int) -> int:
    return word >> ARITY_SHIFT & ARITY_MASK


@helper
def subtree_ends(words: Ints) -> Ints:
    """Going backwards, a node takes its operands off a stack, and ends where the last one does."""
    ends, stack = np.empty(len(words), np.int64), np.empty(len(words) + 1, np.int64)
    top = 0
    for at in range(len(words) - 1, -1, -1):
        stack[top + 1] = at + 1
        top += 1 - arity(words[at])
        if top < 1:
            break
        ends[at] = stack[top]
    if top != 1:
        raise ValueError("the tree is malformed: its nodes do not match their arities")
    return ends


@helper
def operand_start(ends: Ints, at: int, index: int) -> int:
    at += 1
    for _ in range(index):
        at = ends[at]
    return at


@helper
def _heads_rule(word: int) -> bool:
    return arity(word) >= 2 and word & IN_VALUE != 0


@helper
def _height(ends: Ints, start: int, stop: int) -> int:
    """The height of the tallest of the subtrees that stand side by side from start to stop."""
    ending = np.zeros(stop - start + 1, np.int64)
    depth = deepest = 0
    for at in range(start, stop):
        depth -= ending[at - start]
        deepest = max(deepest, depth)
        ending[ends[at] - start] += 1
        depth += 1
    return deepest


@kernel(f"int64({BYTES})")
def height(code: bytes) -> int:
    ends = subtree_ends(np.frombuffer(code, np.int64))
    return _height(ends, 0, len(ends))


@kernel(f"void({BYTES})")
def check_shape(code: bytes) -> None:
    """Refuse a malformed tree, as every kernel does."""
    subtree_ends(np.frombuffer(code, np.int64))


@kernel(f"int64[:, ::1]({BYTES})")
def leaves(code: bytes) -> Ints:
    """The start and end of each test and outcome below the logic, and whether it is a branch's."""
    words = np.frombuffer(code, np.int64)
    ends, found = subtree_ends(words), np.empty((len(words), 3), np.int64)
    at = count = 0
    while at < len(words):
        is_logic, role = words[at] & (IN_VALUE | IN_CONDITION) != 0, words[at] & ROLE_MASK
        if is_logic and role != BRANCH_ROLE:
            at += 1
            continue
        end = operand_start(ends, at, arity(words[at]) - 2) if is_logic else ends[at]
        if role != ACTION_ROLE:  # an action is known by its own number
            found[count, 0], found[count, 1], found[count, 2] = at, end, is_logic
            count += 1
        at = end
    return found[:count]


@kernel(f"int64[::1]({BYTES}, int64)")
def rule_starts(code: bytes, at: int) -> Ints:
    """Where each rule of the chain at ``at`` starts, and last where its default does.

    In prefix order a rule is a node with all its operands but the last, so rules can be cut
    out and moved as plain slices.
    """
    words = np.frombuffer(code, np.int64)
    ends = subtree_ends(words)
    starts = np.empty(len(words), np.int64)
    starts[0], count = at, 1
    while _heads_rule(words[at]):
        at = operand_start(ends, at, arity(words[at]) - 1)
        starts[count], count = at, count + 1
    return starts[:count]


@kernel(f"UniTuple(int64, 2)({BYTES}, int64, int64)")
def surplus(code: bytes, max_len: int, max_height: int) -> tuple[int, int]:
    """The slice of last rules that the limits leave no room for. It starts at 0 if that is all."""
    ends, starts = subtree_ends(np.frombuffer(code, np.int64)), rule_starts(code, 0)
    default = starts[-1]
    default_size, default_height = len(ends) - default, _height(ends, default, len(ends))
    for index in range(len(starts) - 1):
        start, end = starts[index], starts[index + 1]
        tallest = index + 1 + max(_height(ends, start + 1, end), default_height)
        if end + default_size > max_len or tallest > max_height:
            return start, default
    return default, default
