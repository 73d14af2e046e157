"""Check the operators' arguments, and keep their results within the size limits."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from deap.gp import PrimitiveTree

from ._codebook import Codebook, kernels
from ._parts import COMPILABLE_HEIGHT, Node, OverBudget

MAX_LEN = 400
# Leaves room for other operators to add levels before gp.compile gives up.
MAX_HEIGHT = 90
_WHOLE = slice(None)


def subtree_end(nodes: Sequence[Node], position: int, count: int = 1) -> int:
    """Where ``count`` subtrees, the first at ``position``, end."""
    while count:
        count += nodes[position].arity - 1
        position += 1
    return position


def check_limits(max_len: int, max_height: int) -> None:
    if not (type(max_len) is int or isinstance(max_len, Integral)) or max_len < 1:
        raise ValueError(f"max_len must be a whole number from 1 up, got {max_len!r}")
    if not (type(max_height) is int or isinstance(max_height, Integral)) or max_height < 0:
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


def trimmed(
    child: list[Node], parent_code: bytes, book: Codebook, max_len: int, max_height: int
) -> list[Node]:
    """The child, less as many of its last rules as it takes to fit. It keeps its first."""
    size = len(child)
    if max_height > COMPILABLE_HEIGHT:
        max_height = COMPILABLE_HEIGHT
    if size <= max_len and size <= max_height + 1:
        return child
    code, height = book.encode(child), kernels().height
    if size <= max_len and height(code, 0, 0) <= max_height:
        return child
    max_len = max(max_len, len(parent_code) // 8)
    max_height = max(max_height, height(parent_code, 0, 0))
    starts = kernels().rule_starts(code).tolist()
    default = starts[-1]
    for cut in reversed(starts[1:] or starts):
        if size - (default - cut) <= max_len and height(code, cut, default) <= max_height:
            del child[cut:default]
            return child
    raise OverBudget


def overwrite(tree: PrimitiveTree, nodes: list[Any]) -> None:
    # PrimitiveTree's own slice assignment would walk the nodes once more.
    list.__setitem__(tree, _WHOLE, nodes)
