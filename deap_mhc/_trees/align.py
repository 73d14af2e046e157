"""Steps 1 to 3 on two trees, in one call: encode, score, trace, and list the cuts."""

from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from .._genes import Key
from .._genomes import as_list
from .._native.cpython import allocate, free
from .._native.stream import start_stream
from .._shared.jit import helper, kernel
from .._shared.words import ints_at, larger, shorts_at, to_int
from .cut import PAIRED, list_cuts
from .encode import FIELDS, INT, Ints, encode
from .score import (
    assign_rows,
    make_plan,
    plan_at,
    plan_bytes,
    row_width,
    score_row,
    sort_by_height,
)
from .shape import COLUMNS, Nodes, measure
from .trace import trace

MAX_NODE_PAIRS = 2**28  # at two bytes each
_MALFORMED, _NO_MEMORY = -1, -2
_WORDS = 7 + COLUMNS + 3  # for each node: a step and a cut, its columns, and three lists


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
    sheet = np.empty(_WORDS * len(nodes), INT)
    distance, steps, cuts = _align_and_cut(records, numbers, n, variant, seed, *limits, sheet)
    if distance == _MALFORMED:
        raise ValueError("a tree is malformed: its nodes do not match its primitives' arities")
    if distance == _NO_MEMORY:
        raise MemoryError("no memory is left to align these trees")
    end = 3 * steps
    return Aligned(distance, sheet[:end].reshape(-1, 3), sheet[end : end + 4 * cuts].reshape(-1, 4))


def columns_of(aligned: Aligned, n: int, m: int) -> list[tuple[int | None, int | None]]:
    """The alignment as columns of positions in prefix order, with None for a gap."""
    paired = [(u, v - n) for u, v, flags in aligned.steps.tolist() if flags & PAIRED]
    columns: list[tuple[int | None, int | None]] = []
    next_i = next_j = 0
    for i, j in [*paired, (n, m)]:
        columns += zip(range(next_i, i), repeat(None))
        columns += zip(repeat(None), range(next_j, j))
        columns.append((i, j))
        next_i, next_j = i + 1, j + 1
    return columns[:-1]


@helper
def _nodes_at(at: int, column: int) -> Nodes:
    return Nodes(
        ints_at(at), ints_at(at + column), ints_at(at + 2 * column), ints_at(at + 3 * column),
        ints_at(at + 4 * column), ints_at(at + 5 * column), ints_at(at + 6 * column),
        ints_at(at + 7 * column), ints_at(at + 8 * column), ints_at(at + 9 * column),
        ints_at(at + 10 * column),
    )  # fmt: skip


# One call serves crossover and alignment alike, since a second would double the time to compile.
@kernel("(i8[::1], i8[::1], i8, i8, f8, i8, i8, i8, i8[::1])")
def _align_and_cut(
    records: Ints,
    numbers: Ints,
    n: int,
    variant: int,
    seed: float,
    min_len: int,
    max_len: int,
    max_height: int,
    sheet: Ints,
) -> tuple[int, int, int]:
    """Return the distance, the number of steps and the number of cuts.

    The sheet starts with the steps and then the cuts. The rest is room to work in.
    """
    length, start = len(sheet) // _WORDS, to_int(sheet.ctypes.data)
    m, column = length - n, 8 * length
    table, lists = start + 7 * column, start + (7 + COLUMNS) * column
    nodes, number_of, widest = _nodes_at(table, column), ints_at(numbers.ctypes.data), 0
    order, examples, scratch = ints_at(lists), ints_at(lists + column), ints_at(lists + 2 * column)
    for node in range(length):
        record = ints_at(records.ctypes.data + 8 * FIELDS * number_of[node])
        for field in range(FIELDS):
            ints_at(table)[field * length + node] = record[field]
        widest = larger(widest, nodes.arity[node])
    if not (measure(nodes, to_int(0), n) and measure(nodes, n, length)):
        return _MALFORMED, 0, 0

    sort_by_height(nodes, n, order, scratch)
    score_count, plan_count = assign_rows(nodes, n, number_of, scratch, examples)
    stride = plan_bytes(m, widest)
    plans = allocate(plan_count * stride + 64 + 2 * score_count)
    if not plans:
        return _NO_MEMORY, 0, 0
    scores = shorts_at(plans + plan_count * stride + 63 & -64)  # on a cache line's border
    for plan in range(plan_count):
        make_plan(nodes, n, examples[plan], order, scratch, plan_at(plans + plan * stride, m))
    unfilled = -n
    for u in range(n - 1, -1, -1):
        if nodes.row[u] == unfilled:
            its_plan = plan_at(plans + nodes.plan[u] * stride, m)
            score_row(nodes, n, u, variant, its_plan, scratch, scores)
            unfilled += row_width(m)
    distance, steps = length - scores[nodes.row[0] + n], ints_at(start)
    step_count = trace(nodes, n, scores, variant, start_stream(seed), steps)
    free(plans)
    limits, cuts = (min_len, max_len, max_height), ints_at(start + 24 * step_count)
    return distance, step_count, list_cuts(nodes, n, steps, step_count, limits, cuts)
