"""MHC on `PrimitiveTree`: align two trees, and swap aligned subtrees."""

from functools import cache
from itertools import repeat
from types import ModuleType
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_mhc._genes import Key
from deap_mhc._shared.options import COMPILABLE_HEIGHT
from deap_mhc._tree_codes import INT, describe, node_text

__all__ = ["align_trees", "cross_trees", "node_text", "tree_distance"]

Pairs = list[tuple[int | None, int | None]]

MAX_NODE_PAIRS = 2**28  # at two bytes each


@cache
def _kernels() -> ModuleType:
    from deap_mhc import _tree_kernels

    return _tree_kernels


def _align(
    a: gp.PrimitiveTree,
    b: gp.PrimitiveTree,
    variant: int,
    key: Key | None,
    seed: float,
    limits: tuple[int, int, int] = (0, 0, 0),
) -> tuple[NDArray[np.int32], tuple[int, int, int]]:
    """Return the steps of a best alignment, then its cuts; and the distance and their counts."""
    if len(a) * len(b) > MAX_NODE_PAIRS:
        raise ValueError(
            f"trees of {len(a):,} and {len(b):,} nodes are too large to align: "
            f"the product of their sizes may be {MAX_NODE_PAIRS:,} at most"
        )
    kernels, nodes = _kernels(), list.__add__(a, b)
    length = len(nodes)
    numbers, out = np.empty(2 * length, INT), np.empty((2 * length, 4), INT)
    count = kernels.number_objects(id(nodes), numbers)
    records = describe(nodes, numbers[length : length + count].tolist(), key)
    return out, kernels.align_and_cut(records, numbers, len(a), variant, seed, *limits, out)


def tree_distance(a: gp.PrimitiveTree, b: gp.PrimitiveTree, variant: int, key: Key | None) -> int:
    _, (distance, _, _) = _align(a, b, variant, key, 0.0)
    return distance


def align_trees(
    a: gp.PrimitiveTree, b: gp.PrimitiveTree, variant: int, key: Key | None, rng: Any
) -> tuple[Pairs, int]:
    """Return the columns of a best alignment, over positions in prefix order, and the distance."""
    rows, (distance, steps, _) = _align(a, b, variant, key, rng.random())
    flag = _kernels().PAIRED
    paired = [(u, v - len(a)) for u, v, flags, _ in rows[:steps].tolist() if flags & flag]
    columns: Pairs = []
    next_i = next_j = 0
    for i, j in [*paired, (len(a), len(b))]:
        columns += zip(range(next_i, i), repeat(None))
        columns += zip(repeat(None), range(next_j, j))
        columns.append((i, j))
        next_i, next_j = i + 1, j + 1
    return columns[:-1], distance


def cross_trees(
    ind1: gp.PrimitiveTree,
    ind2: gp.PrimitiveTree,
    variant: int,
    points: int | str,
    key: Key | None,
    min_len: int,
    max_len: int,
    max_height: int | None,
    rng: Any,
) -> None:
    """Swap aligned subtrees in place, among those that give new children within the limits."""
    tallest = COMPILABLE_HEIGHT if max_height is None else min(max_height, COMPILABLE_HEIGHT)
    limits = min_len, max_len, tallest
    rows, (_, steps, cuts) = _align(ind1, ind2, variant, key, rng.random(), limits)
    if not cuts:
        return
    if points == 1:
        start1, stop1, start2, stop2 = rows[steps + int(rng.random() * cuts)].tolist()
        _swap(ind1, slice(start1, stop1), ind2, slice(start2, stop2))
        return

    starts = sorted(rows[steps : steps + cuts, ::2].tolist(), key=lambda _: rng.random())
    count = sum(rng.random() < 0.5 for _ in starts) if points == "uniform" else int(points)
    del starts[count:]
    while starts:
        child1, child2 = gp.PrimitiveTree(ind1), gp.PrimitiveTree(ind2)
        # From the last cut back, so that no swap moves the start of one still to come.
        for start1, start2 in sorted(starts, reverse=True):
            _swap(child1, child1.searchSubtree(start1), child2, child2.searchSubtree(start2))
        if _within(child1, ind1, *limits) and _within(child2, ind2, *limits):
            ind1[0 : len(ind1)], ind2[0 : len(ind2)] = child1, child2
            return
        del starts[len(starts) // 2 :]  # each cut is legal alone, so one is enough to stop


def _swap(tree1: gp.PrimitiveTree, part1: slice, tree2: gp.PrimitiveTree, part2: slice) -> None:
    # PrimitiveTree's own assignment would count the arities again, in Python.
    nodes1 = tree1[part1]
    list.__setitem__(tree1, part1, tree2[part2])
    list.__setitem__(tree2, part2, nodes1)


def _within(
    child: gp.PrimitiveTree, parent: gp.PrimitiveTree, min_len: int, max_len: int, max_height: int
) -> bool:
    """Whether the child is inside the limits, or no further out than its parent."""
    if not min(min_len, len(parent)) <= len(child) <= max(max_len, len(parent)):
        return False
    return child.height <= max_height or child.height <= parent.height
