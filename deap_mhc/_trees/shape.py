"""The table of nodes that the later steps read.

Both trees lie end to end in prefix order, the second from position `n` on. A node's row holds its
record (see `encode`), and then its place in its tree.
"""

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import helper
from .._shared.words import larger
from .encode import ARITY, FIELDS

Ints = NDArray[np.int32]

# ROW is where the table of scores keeps the node's subtree, and PLAN how that row is filled.
SIZE, PARENT, HEIGHT, DEPTH, ROW, PLAN, WIDTH = range(FIELDS, FIELDS + 7)


@helper
def measure(nodes: Ints, start: int, stop: int) -> bool:
    """Fill in one tree's shape, and say whether it is well formed."""
    for node in range(stop - 1, start - 1, -1):
        child, height = node + 1, 0
        for _ in range(nodes[node, ARITY]):
            if child == stop:
                return False
            nodes[child, PARENT] = node
            height = larger(height, nodes[child, HEIGHT] + 1)
            child += nodes[child, SIZE]
        nodes[node, SIZE], nodes[node, HEIGHT] = child - node, height
    if start == stop or nodes[start, SIZE] != stop - start:
        return False
    nodes[start, PARENT], nodes[start, DEPTH] = start, 0
    for node in range(start + 1, stop):
        nodes[node, DEPTH] = nodes[nodes[node, PARENT], DEPTH] + 1
    return True
