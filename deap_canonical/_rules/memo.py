"""A cache of bounded size. Forgetting costs time, and never changes a result."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")

_MOST_BYTES = 24 << 20
_BYTES_AN_ENTRY = 400


class Memo(Generic[Value]):
    def __init__(self) -> None:
        self._values: dict[Hashable, Value] = {}
        self._bytes = 0
        self.get = self._values.get

    def keep(self, key: Hashable, value: Value, size: int) -> Value:
        """``size`` is about how many bytes the key and the value hold on to."""
        if self._bytes > _MOST_BYTES:
            self._values.clear()
            self._bytes = 0
        self._bytes += _BYTES_AN_ENTRY + size
        self._values[key] = value
        return value
