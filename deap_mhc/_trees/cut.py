"""Step 3: list the pairs of aligned subtrees that may be swapped, and are worth it."""

from .._shared.jit import helper
from .._shared.words import larger, smaller
from .encode import LABEL, TYPE
from .shape import DEPTH, HEIGHT, SIZE, Ints

AFTER_SKIP, PAIRED = 1, 2  # the flags of a step of the alignment


@helper
def list_cuts(
    nodes: Ints, n: int, steps: Ints, step_count: int, limits: tuple[int, int, int]
) -> int:
    """Append (start1, stop1, start2, stop2) of the aligned subtrees worth swapping; count them."""
    min_len, max_len, max_height = limits
    m = len(nodes) - n
    head = tail = 0
    while head < smaller(n, m) and nodes[head, LABEL] == nodes[n + head, LABEL]:
        head += 1
    while tail < smaller(n, m) and nodes[n - 1 - tail, LABEL] == nodes[n + m - 1 - tail, LABEL]:
        tail += 1
    count = 0
    for step in range(1, step_count):
        u, v = steps[step, 0], steps[step, 1]
        size_u, size_v = nodes[u, SIZE], nodes[v, SIZE]
        # Arguments of paired nodes fill slots of one type. After a skip the slots may differ.
        if steps[step, 2] & AFTER_SKIP and nodes[u, TYPE] != nodes[v, TYPE]:
            continue
        same = 0
        while same < size_u and nodes[u + same, LABEL] == nodes[v + same, LABEL]:
            same += 1
        same_around = u == v - n <= head and n - u - size_u == n + m - v - size_v <= tail
        if (
            same < size_u  # or the children would be the parents
            and not same_around  # or they would be the parents, exchanged
            and smaller(min_len, n) <= n - size_u + size_v <= larger(max_len, n)
            and smaller(min_len, m) <= m - size_v + size_u <= larger(max_len, m)
            and nodes[u, DEPTH] + nodes[v, HEIGHT] <= larger(max_height, nodes[0, HEIGHT])
            and nodes[v, DEPTH] + nodes[u, HEIGHT] <= larger(max_height, nodes[n, HEIGHT])
        ):
            steps[step_count + count, 0], steps[step_count + count, 1] = u, u + size_u
            steps[step_count + count, 2], steps[step_count + count, 3] = v - n, v - n + size_v
            count += 1
    return count
