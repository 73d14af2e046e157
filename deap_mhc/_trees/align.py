"""Step 2, second half: trace a best alignment of two trees through their scores."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from .._genes import Key
from .._genomes import as_list
from .._native.stream import advance, fraction, start_stream
from .._shared.jit import helper, kernel
from .._shared.words import larger
from .cut import AFTER_SKIP, PAIRED, list_cuts
from .encode import ARITY, FIELDS, INT, SIGNATURE, SYMBOL, encode
from .score import ARGUMENTS, Scores, assign_rows, make_plan, score_row, sort_by_height
from .shape import PLAN, ROW, SIZE, WIDTH, Ints, measure

MAX_NODE_PAIRS = 2**28  # at two bytes each


class Aligned(NamedTuple):
    distance: int
    steps: Ints  # u, v and flags, in prefix order; v counts on from the end of the first tree
    cuts: Ints  # start1, stop1, start2, stop2


def align_trees(
    a: Any,
    b: Any,
    variant: int,
    key: Key | None,
    seed: float,
    limits: tuple[int, int, int] = (0, 0, 0),
) -> Aligned:
    """A best alignment, and its cuts that keep `min_len`, `max_len` and `max_height`."""
    nodes = as_list(a)
    n = len(nodes)
    nodes += as_list(b)
    if n * (len(nodes) - n) > MAX_NODE_PAIRS:
        raise ValueError(
            f"trees of {n:,} and {len(nodes) - n:,} nodes are too large to align: "
            f"the product of their sizes may be {MAX_NODE_PAIRS:,} at most"
        )
    records, numbers = encode(nodes, key)
    out = np.empty((2 * len(nodes), 4), INT)
    distance, steps, cuts = _align_and_cut(records, numbers, n, variant, seed, *limits, out)
    return Aligned(distance, out[:steps], out[steps : steps + cuts])


def columns_of(aligned: Aligned, n: int, m: int) -> list[tuple[int | None, int | None]]:
    """The alignment as columns of positions in prefix order, with None for a gap."""
    paired = [(u, v - n) for u, v, flags, _ in aligned.steps.tolist() if flags & PAIRED]
    columns: list[tuple[int | None, int | None]] = []
    next_i = next_j = 0
    for i, j in [*paired, (n, m)]:
        columns += zip(range(next_i, i), repeat(None))
        columns += zip(repeat(None), range(next_j, j))
        columns.append((i, j))
        next_i, next_j = i + 1, j + 1
    return columns[:-1]


@helper
def _trace(nodes: Ints, n: int, scores: Scores, variant: int, seed: float, steps: Ints) -> int:
    """Write the steps (u, v, flags) of a best alignment in prefix order, and count them.

    Ties are drawn at random. The end of `steps` serves as the stack of those still to take.
    """
    done, top, state = 0, len(steps) - 1, start_stream(seed)
    steps[top, 0], steps[top, 1], steps[top, 2] = 0, n, 0
    while top < len(steps):
        u, v, flags = steps[top, 0], steps[top, 1], steps[top, 2]
        top += 1
        best = scores[nodes[u, ROW], v - n]
        ties, next_u, next_v = 0, u, v
        if nodes[u, SIGNATURE] == nodes[v, SIGNATURE]:
            score = 2 if nodes[u, SYMBOL] == nodes[v, SYMBOL] else 2 - variant
            left, right = u + 1, v + 1
            for slot in range(top - nodes[u, ARITY], top):
                score += scores[nodes[left, ROW], right - n]
                steps[slot, 0], steps[slot, 1], steps[slot, 2] = left, right, 0
                left += nodes[left, SIZE]
                right += nodes[right, SIZE]
            ties = 1 if score == best else 0
        for root in (u, v):
            child = root + 1
            for _ in range(nodes[root, ARITY]):
                left, right = (child, v + 0) if root == u else (u + 0, child)
                if scores[nodes[left, ROW], right - n] == best:
                    ties, state = ties + 1, advance(state)
                    if fraction(state) * ties < 1:
                        next_u, next_v = left, right
                child += nodes[child, SIZE]
        if next_u != u or next_v != v:
            top -= 1
            steps[top, 0], steps[top, 1], steps[top, 2] = next_u, next_v, AFTER_SKIP
        elif ties:
            flags |= PAIRED
            top -= nodes[u, ARITY]
        steps[done, 0], steps[done, 1], steps[done, 2] = u, v, flags
        done += 1
    return done


# One call serves crossover and alignment alike, since a second would double the time to compile.
@kernel("(i4[::1], i4[::1], i8, i8, f8, i8, i8, i8, i4[:, ::1])")
def _align_and_cut(
    records: Ints,
    numbers: Ints,
    n: int,
    variant: int,
    seed: float,
    min_len: int,
    max_len: int,
    max_height: int,
    out: Ints,
) -> tuple[int, int, int]:
    """Return the distance, the number of steps and the number of cuts.

    `out` has two rows for each node. Its first rows get the steps, and the next ones the cuts.
    """
    length = len(numbers) // 2
    m, widest, nodes = length - n, 0, np.empty((length, WIDTH), np.int32)
    for node in range(length):
        for field in range(FIELDS):
            nodes[node, field] = records[FIELDS * numbers[node] + field]
        widest = larger(widest, nodes[node, ARITY])
    for start, stop in ((0, n), (n, length)):
        if not measure(nodes, start, stop):
            raise ValueError("a tree is malformed: its nodes do not match its primitives' arities")

    order, examples = np.empty(m, np.int32), np.empty(n, np.int32)
    scratch = np.empty(length + 1, np.int32)
    sort_by_height(nodes, n, order, scratch)
    row_count, plan_count = assign_rows(nodes, n, numbers, scratch, examples)
    plans = np.empty((plan_count, ARGUMENTS + widest, m + 1), np.uint32)
    for plan in range(plan_count):
        make_plan(nodes, n, examples[plan], order, scratch, plans[plan])
    scores, filled = np.empty((row_count, m + 31 & -32), np.uint16), 0  # whole vectors
    for u in range(n - 1, -1, -1):
        if nodes[u, ROW] == filled:
            score_row(nodes, u, variant, plans[nodes[u, PLAN]], scores)
            filled += 1
    steps = _trace(nodes, n, scores, variant, seed, out)
    cuts = list_cuts(nodes, n, out, steps, (min_len, max_len, max_height))
    return length - scores[nodes[0, ROW], 0], steps, cuts
