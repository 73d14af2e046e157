"""The height of a tree, whatever sequence holds its nodes."""

from collections.abc import Sequence
from typing import Any

from deap import gp


def tree_height(nodes: Sequence[Any]) -> int:
    return int(gp.PrimitiveTree(nodes).height)
