"""A cache of bounded size. Forgetting costs time, and never changes a result."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from .._logic.parts import Node

Value = TypeVar("Value")
# The ids of a run of nodes.
Key = tuple[int, ...]

_MOST_BYTES = 24 << 20
_BYTES_A_NODE, _BYTES_AN_ENTRY = 64, 512


class Memo(Generic[Value]):
    """Values by the identity of nodes, which clones share."""

    def __init__(self, samples: int) -> None:
        self._values: dict[Key, Value] = {}
        self.get = self._values.get
        self._kept_alive: list[Sequence[Node]] = []  # or their ids could be used again
        self._bytes, self._bytes_a_mask = 0, samples // 7 + 32

    def keep(self, key: Key, nodes: Sequence[Node], value: Value, masks: int) -> Value:
        if self._bytes > _MOST_BYTES:
            self._values.clear()
            self._kept_alive.clear()
            self._bytes = 0
        self._bytes += _BYTES_AN_ENTRY + _BYTES_A_NODE * len(nodes) + self._bytes_a_mask * masks
        self._kept_alive.append(nodes)
        self._values[key] = value
        return value
