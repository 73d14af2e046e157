"""The table of nodes that the later steps read.

Both trees lie end to end in prefix order, the second from position `n` on.
"""

from typing import NamedTuple

from .._shared.jit import helper
from .._shared.words import Pointer, larger


class Nodes(NamedTuple):
    """A column for each field of a node's record (see `encode`), and of its place in its tree."""

    symbol: Pointer
    label: Pointer
    signature: Pointer
    type: Pointer
    arity: Pointer
    size: Pointer
    parent: Pointer
    height: Pointer
    depth: Pointer
    row: Pointer  # the score of subtrees u and v is kept at row[u] + v
    plan: Pointer  # the number of the plan by which that row is filled


COLUMNS = len(Nodes._fields)


@helper
def measure(nodes: Nodes, start: int, stop: int) -> bool:
    """Fill in one tree's shape, and say whether it is well formed."""
    size, heights = nodes.size, nodes.height
    for node in range(stop - 1, start - 1, -1):
        child, height, arguments = node + 1, 0, nodes.arity[node]
        while arguments and child < stop:
            nodes.parent[child] = node
            height = larger(height, heights[child] + 1)
            child, arguments = child + size[child], arguments - 1
        if arguments:
            return False
        size[node], heights[node] = child - node, height
    if start == stop or size[start] != stop - start:
        return False
    nodes.parent[start], nodes.depth[start] = start, 0
    for node in range(start + 1, stop):
        nodes.depth[node] = nodes.depth[nodes.parent[node]] + 1
    return True
