"""Run a tree without compiling it, on values that each hold every case."""

from collections.abc import Mapping
from typing import Any


def interpret(tree: Any, functions: Mapping[str, Any], values: Mapping[Any, Any]) -> Any:
    """A terminal that is not in ``values`` stands for itself."""
    stack: list[Any] = []
    for node in reversed(tree):
        if arity := node.arity:
            stack[-arity:] = [functions[node.name](*stack[: -arity - 1 : -1])]
        else:
            stack.append(values.get(node.value, node.value))
    return stack[0]
