"""Keep the trees that operators write within the limits on size."""

import functools
from collections.abc import Callable, Sequence

from deap import gp

from deap_mhc._shared.height import tree_height
from deap_mhc._shared.options import COMPILABLE_HEIGHT, limit

from .._logic.parts import Node

MAX_LEN = 400
# Leaves room for other operators to add levels before gp.compile gives up.
MAX_HEIGHT = 90
_ALL = slice(None)


class Limits:
    """The checked ``max_len`` and ``max_height``. No tree may be too tall for ``gp.compile``."""

    def __init__(self, max_len: int | None, max_height: int | None) -> None:
        self.length = limit("max_len", max_len, 1)
        self.height = min(limit("max_height", max_height, 0), COMPILABLE_HEIGHT)

    def allow(
        self,
        child: Sequence[Node],
        parent: Sequence[Node],
        height_of: Callable[[Sequence[Node]], int] = tree_height,
    ) -> bool:
        """Whether the child is within the limits or, where its parent is not, no further out."""
        if len(child) > max(self.length, len(parent)):
            return False
        if len(child) <= self.height + 1:
            return True
        height = height_of(child)
        return height <= self.height or height <= height_of(parent)


# Operators ask at every call. With typed, 400.0 is refused even after 400 was accepted.
checked_limits = functools.lru_cache(maxsize=64, typed=True)(Limits)


def overwrite(tree: gp.PrimitiveTree, nodes: list[Node]) -> None:
    # PrimitiveTree's own slice assignment would walk the nodes once more.
    list.__setitem__(tree, _ALL, nodes)
