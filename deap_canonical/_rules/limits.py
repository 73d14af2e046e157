"""Keep the trees that operators write within the limits on size."""

import functools
from collections.abc import Sequence

import numpy as np
from deap import gp

from deap_mhc._shared.jit import kernel
from deap_mhc._shared.options import COMPILABLE_HEIGHT, limit

from .._logic.parts import Node, Part

MAX_LEN = 400
# Leaves room for other operators to add levels before gp.compile gives up.
MAX_HEIGHT = 90
_ALL = slice(None)


class Limits:
    """The checked ``max_len`` and ``max_height``. No tree may be too tall for ``gp.compile``."""

    def __init__(self, max_len: int | None, max_height: int | None) -> None:
        self.length = limit("max_len", max_len, 1)
        self.height = min(limit("max_height", max_height, 0), COMPILABLE_HEIGHT)

    def allow(self, child: Sequence[Node | Part], parent: Sequence[Node | Part]) -> bool:
        """Whether the child is within the limits or, where its parent is not, no further out."""
        if len(child) > self.length and len(child) > len(parent):
            return False
        if len(child) <= self.height + 1:
            return True
        arities = _arities(child)
        # Each level takes a primitive. So a run on small trees never waits for numba to load.
        if len(arities) - arities.count(0) <= self.height:
            return True
        height = _height(arities)
        return height <= self.height or height <= _height(_arities(parent))


# Operators ask at every call. With typed, 400.0 is refused even after 400 was accepted.
checked_limits = functools.lru_cache(maxsize=64, typed=True)(Limits)


def _arities(nodes: Sequence[Node | Part]) -> bytearray:
    return bytearray([node.arity for node in nodes])


@kernel("int64(ByteArray(uint8, 1, 'C'))")
def _height(arities: bytearray) -> int:
    """Going backwards, a node takes the heights of its operands off a stack."""
    heights, top = np.empty(len(arities), np.int64), 0
    for at in range(len(arities) - 1, -1, -1):
        height = 0
        for _ in range(min(arities[at], top)):
            top -= 1
            height = max(height, heights[top] + 1)
        heights[top] = height
        top += 1
    return int(heights[0])


def overwrite(tree: gp.PrimitiveTree, nodes: list[Node]) -> None:
    # PrimitiveTree's own slice assignment would walk the nodes once more.
    list.__setitem__(tree, _ALL, nodes)
