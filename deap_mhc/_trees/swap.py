"""Step 4: swap aligned subtrees in place."""

from typing import Any

from deap import gp

from .._genes import Key
from .._options import UNIFORM
from .._shared.options import COMPILABLE_HEIGHT
from .align import align_trees


def cross_trees(
    ind1: Any,
    ind2: Any,
    variant: int,
    points: int,
    key: Key | None,
    min_len: int,
    max_len: int,
    max_height: int | None,
    rng: Any,
) -> None:
    """Swap aligned subtrees in place, among those that give new children within the limits."""
    if not (isinstance(ind1, list) and isinstance(ind2, list)):
        raise TypeError(f"a tree must be a subclass of list, got {type(ind1).__name__}")
    tallest = COMPILABLE_HEIGHT if max_height is None else min(max_height, COMPILABLE_HEIGHT)
    limits = min_len, max_len, tallest
    cuts = align_trees(ind1, ind2, variant, key, rng.random(), limits).cuts
    if not len(cuts):
        return
    if points == 1:
        start1, stop1, start2, stop2 = cuts[int(rng.random() * len(cuts))].tolist()
        _swap(ind1, slice(start1, stop1), ind2, slice(start2, stop2))
        return

    starts = sorted(cuts[:, ::2].tolist(), key=lambda _: rng.random())
    count = sum(rng.random() < 0.5 for _ in starts) if points == UNIFORM else points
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
    return child.height <= max_height or child.height <= gp.PrimitiveTree(parent).height
