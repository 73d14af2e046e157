"""Check the operators' arguments, and keep their results within the size limits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap.gp import PrimitiveTree

from ._codebook import WORD, Codebook, kernels
from ._parts import COMPILABLE_HEIGHT, Node, OverBudget

MAX_LEN = 400
# Leaves room for other operators to add levels before gp.compile gives up.
MAX_HEIGHT = 90
WHOLE_NUMBER = (int, np.integer)
_ALL = slice(None)
# The start and stop of a slice of a tree, and the nodes to put there.
Splice = tuple[int, int, list[Node]]


def subtree_end(nodes: Sequence[Node], position: int) -> int:
    """Where the subtree at ``position`` ends."""
    count = 1
    while count:
        count += nodes[position].arity - 1
        position += 1
    return position


def check_limits(max_len: int, max_height: int) -> None:
    if not isinstance(max_len, WHOLE_NUMBER) or max_len < 1:
        raise ValueError(f"max_len must be a whole number from 1 up, got {max_len!r}")
    if not isinstance(max_height, WHOLE_NUMBER) or max_height < 0:
        raise ValueError(f"max_height must be a whole number from 0 up, got {max_height!r}")


def fits(
    child: Sequence[Node], parent: Sequence[Node], book: Codebook, max_len: int, max_height: int
) -> bool:
    """Whether the child is within the limits or, where its parent is not, no further out."""
    size = len(child)
    if size > max_len and size > len(parent):
        return False
    if max_height > COMPILABLE_HEIGHT:
        max_height = COMPILABLE_HEIGHT
    if size <= max_height + 1:
        return True
    height = kernels().height(book.encode(child), 0, 0)
    return height <= max_height or height <= kernels().height(book.encode(parent), 0, 0)


def spliced(
    tree: Any, code: bytes, splice: Splice, book: Codebook, max_len: int, max_height: int
) -> list[Node]:
    """The tree's nodes after a splice, less as many last rules as it takes to fit the limits."""
    start, stop, nodes = splice
    child: list[Node] = tree[:]
    child[start:stop] = nodes
    size = len(child)
    if max_height > COMPILABLE_HEIGHT:
        max_height = COMPILABLE_HEIGHT
    if size <= max_len and size <= max_height + 1:
        return child
    parent_code, height = code, kernels().height
    code = code[: WORD * start] + book.encode(nodes) + code[WORD * stop :]
    if size <= max_len and height(code, 0, 0) <= max_height:
        return child
    max_len = max(max_len, len(tree))
    max_height = max(max_height, height(parent_code, 0, 0))
    starts = kernels().rule_starts(code, 0).tolist()
    default = starts[-1]
    for cut in reversed(starts[1:] or starts):
        if size - (default - cut) <= max_len and height(code, cut, default) <= max_height:
            del child[cut:default]
            return child
    raise OverBudget


def overwrite(tree: PrimitiveTree, nodes: list[Any]) -> None:
    # PrimitiveTree's own slice assignment would walk the nodes once more.
    list.__setitem__(tree, _ALL, nodes)
