"""Measure lists of nodes, and keep them within the size limits."""

import itertools
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from deap.gp import Primitive, PrimitiveTree

from ._parts import Node

MAX_LEN = 400
# Leaves room for other operators to add levels before gp.compile gives up.
MAX_HEIGHT = 90
COMPILABLE_HEIGHT = 200
_PRIMITIVES = itertools.repeat(Primitive)


def subtree_end(nodes: Sequence[Node], position: int, count: int = 1) -> int:
    """Where ``count`` subtrees, the first at ``position``, end."""
    while count:
        node = nodes[position]
        # A terminal's arity is a property, and slower than this check.
        count += node.arity - 1 if isinstance(node, Primitive) else -1
        position += 1
    return position


def height(nodes: Sequence[Node]) -> int:
    depth = deepest = 0
    pending = [0]
    for node in nodes:
        if isinstance(node, Primitive) and (arity := node.arity):
            depth += 1
            if arity == 2:
                pending.append(depth)
            elif arity > 2:
                pending += [depth] * (arity - 1)
        else:
            if depth > deepest:
                deepest = depth
            depth = pending.pop()
    return deepest


def check_limits(max_len: int, max_height: int) -> None:
    if not (type(max_len) is int or isinstance(max_len, Integral)) or max_len < 1:
        raise ValueError(f"max_len must be a whole number from 1 up, got {max_len!r}")
    if max_height not in range(COMPILABLE_HEIGHT + 1):
        raise ValueError(
            f"max_height must be a whole number from 0 to {COMPILABLE_HEIGHT}, "
            f"the most that gp.compile takes, got {max_height!r}"
        )


def check_tree(tree: Any) -> None:
    if not isinstance(tree, PrimitiveTree):
        raise TypeError(
            f"expected a gp.PrimitiveTree, got {type(tree).__name__}; "
            "give an individual with ADFs one tree at a time"
        )
    if not tree:
        raise ValueError("the tree is empty")


def fits(child: Sequence[Node], parent: Sequence[Node], max_len: int, max_height: int) -> bool:
    """Whether the child is within the limits or, where its parent is not, no further out."""
    if len(child) > max_len and len(child) > len(parent):
        return False
    if len(child) <= max_height + 1:
        return True
    # Counting primitives is three times as fast as measuring, and often settles it.
    if len(child) <= 2 * max_height and sum(map(isinstance, child, _PRIMITIVES)) <= max_height:
        return True
    child_height = height(child)
    return child_height <= max_height or child_height <= height(parent)


def overwrite(tree: PrimitiveTree, nodes: list[Node]) -> None:
    # PrimitiveTree's own slice assignment would walk the nodes once more.
    list.__setitem__(tree, slice(None), nodes)
