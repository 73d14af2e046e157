"""Step 3: list the pairs of aligned subtrees that may be swapped, and are worth it."""

from .._shared.jit import helper
from .._shared.words import Pointer, larger, smaller, to_int
from .shape import Nodes

AFTER_SKIP, PAIRED = 1, 2  # the flags of a step of the alignment


@helper
def _agreeing(label: Pointer, u: int, v: int, direction: int, most: int) -> int:
    """How many nodes are the same, going from u and from v in this direction."""
    count = 0
    while count < most and label[u + direction * count] == label[v + direction * count]:
        count += 1
    return count


@helper
def list_cuts(
    nodes: Nodes,
    n: int,
    steps: Pointer,
    step_count: int,
    limits: tuple[int, int, int],
    cuts: Pointer,
) -> int:
    """Write (start1, stop1, start2, stop2) of the aligned subtrees worth swapping; count them."""
    min_len, max_len, max_height = limits
    label, depth, height, m = nodes.label, nodes.depth, nodes.height, nodes.size[n]
    head = _agreeing(label, to_int(0), n, to_int(1), smaller(n, m))
    tail = _agreeing(label, n - 1, n + m - 1, to_int(-1), smaller(n, m))
    # What the first child may gain: a length stays within the limits, or goes no further outside.
    least = smaller(0, larger(min_len - n, m - max_len))
    most = larger(0, smaller(max_len - n, m - min_len))
    count = 0
    for step in range(1, step_count):
        u, v, flags = steps[3 * step], steps[3 * step + 1], steps[3 * step + 2]
        size_u, size_v = nodes.size[u], nodes.size[v]
        # Arguments of paired nodes fill slots of one type. After a skip the slots may differ.
        if flags & AFTER_SKIP and nodes.type[u] != nodes.type[v]:
            continue
        same_inside = _agreeing(label, u, v, to_int(1), size_u) == size_u
        same_around = u == v - n <= head and n - u - size_u == n + m - v - size_v <= tail
        if (
            not same_inside  # or the children would be the parents
            and not same_around  # or they would be the parents, exchanged
            and least <= size_v - size_u <= most
            and depth[u] + height[v] <= larger(max_height, height[0])
            and depth[v] + height[u] <= larger(max_height, height[n])
        ):
            cuts[4 * count], cuts[4 * count + 1] = u, u + size_u
            cuts[4 * count + 2], cuts[4 * count + 3] = v - n, v - n + size_v
            count += 1
    return count
