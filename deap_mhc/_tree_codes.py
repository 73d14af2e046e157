"""Describe the nodes of DEAP trees by the records of integers that the kernels read."""

import struct
from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_mhc._genes import Key, hashable

# A record: what the node is aligned as, what it is, its signature, its return type, its arity.
SYMBOL, LABEL, SIGNATURE, TYPE, ARITY = range(5)
FIELDS = 5
INT = np.dtype(np.int32)
_pack = struct.Struct(f"{FIELDS}i").pack
_MAX_ENTRIES = 20_000


def node_text(node: Any) -> str:
    """Return the text by which `gp.compile` knows a node."""
    return str(node.name if isinstance(node, gp.Primitive) else node.format())


class _Codebook:
    """The records of the nodes met so far. Clones share nodes, so nearly all have been met."""

    def __init__(self) -> None:
        self.numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self.by_id: dict[int, bytes] = {}
        # With its value, which a constant optimiser may change.
        self.constants: dict[int, tuple[Any, bytes]] = {}
        self.kept: list[Any] = []  # so that no other object can get one of these ids

    def describe(self, node: Any) -> bytes:
        value, record = self.constants.get(id(node), (None, b""))
        if record and value is node.value:
            return record
        numbers = self.numbers
        returned = numbers[node.ret]
        if isinstance(node, gp.Primitive):
            signature = numbers[node.ret, tuple(node.args)] if node.arity else returned
            label = numbers[signature, node.name]
            record = _pack(label, label, signature, returned, node.arity)
        else:
            label = numbers[returned, node.conv_fct, hashable(node.value)]
            record = _pack(label, label, returned, returned, 0)
        self.kept.append(node)
        if isinstance(node, gp.Terminal) and node.conv_fct is repr:  # a value, not a name
            self.constants[id(node)] = node.value, record
        else:
            self.by_id[id(node)] = record
        return record


_codebook = _Codebook()


def describe(nodes: list[Any], positions: list[int], key: Key | None) -> NDArray[np.int32]:
    """Return the records of the nodes at these positions, end to end."""
    global _codebook
    if len(_codebook.kept) > _MAX_ENTRIES:
        _codebook = _Codebook()  # a new one, as another thread may be halfway through the old
    book = _codebook
    known, new = book.by_id.get, book.describe
    packed = bytearray().join([known(id(nodes[at])) or new(nodes[at]) for at in positions])
    records = np.frombuffer(packed, INT)
    if key is not None:
        symbols: defaultdict[Hashable, int] = defaultdict(count(-1, -1).__next__)
        records[SYMBOL::FIELDS] = [
            label if (value := key(nodes[at])) is nodes[at] else symbols[hashable(value)]
            for at, label in zip(positions, records[LABEL::FIELDS].tolist())
        ]
    return records
