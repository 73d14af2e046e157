"""Step 1: describe the nodes of trees by the records of integers that the kernels read."""

import struct
from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._genes import Key, hashable, is_terminal
from .._native.cpython import list_item
from .._shared.jit import kernel
from .._shared.words import highest_bit, ints_at

# A record: what the node is aligned as, what it is, its signature, its return type, its arity.
SYMBOL, LABEL, SIGNATURE, TYPE, ARITY = range(5)
FIELDS = 5
INT = np.dtype(np.int64)
Ints = NDArray[np.int64]
_pack = struct.Struct(f"{FIELDS}q").pack
_MAX_ENTRIES = 20_000


def is_node(gene: Any) -> bool:
    """Whether this is a node from DEAP, or from a library that follows it, such as deap-er."""
    return hasattr(gene, "ret") and (is_terminal(gene) or hasattr(gene, "args"))


def node_text(node: Any) -> str:
    """Return the text by which `gp.compile` knows a node."""
    return str(node.format() if is_terminal(node) else node.name)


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
        if not is_node(node):
            raise TypeError(
                "a tree's nodes must be like DEAP's, with `ret` and either `args` or `conv_fct`, "
                f"got {type(node).__name__}. To cross them as a flat sequence, pass plain lists"
            )
        numbers, terminal = self.numbers, is_terminal(node)
        arguments = () if terminal else tuple(node.args)
        signature = numbers[node.ret, arguments]
        name = (node.conv_fct, hashable(node.value)) if terminal else (node.name,)
        label = numbers["label", signature, name]
        record = _pack(label, label, signature, numbers[node.ret, ()], len(arguments))
        self.kept.append(node)
        if terminal and node.conv_fct is repr:  # a value, not a name
            self.constants[id(node)] = node.value, record
        else:
            self.by_id[id(node)] = record
        return record


_codebook = _Codebook()


def encode(nodes: list[Any], key: Key | None) -> tuple[Ints, Ints]:
    """The records of the distinct nodes, and what `_number_objects` wrote.

    Nobody else may have the list, since a kernel reads it.
    """
    length = len(nodes)
    numbers = np.empty(6 * length + 2, INT)
    distinct = _number_objects(id(nodes), length, numbers)
    return _describe(nodes, numbers[length : length + distinct].tolist(), key), numbers


@kernel("i8(intp, i8, i8[::1])")
def _number_objects(nodes: int, length: int, sheet: Ints) -> int:
    """Number the distinct objects of the list with this id, and return how many there are.

    The sheet gets each item's number, then each number's first position, and then a hash table.
    Trees repeat a few objects, so Python is left with few to describe.
    """
    numbers, table = ints_at(sheet.ctypes.data), ints_at(sheet.ctypes.data + 16 * length)
    slots = 2 << highest_bit(np.uint64(2 * length | 1))
    for slot in range(slots):
        table[slot] = -1
    count = 0
    for position in range(length):
        address = list_item(nodes, position)
        slot = (address >> 4) * 40503 >> 4 & slots - 1
        while table[slot] >= 0 and list_item(nodes, numbers[length + table[slot]]) != address:
            slot = slot + 1 & slots - 1
        if table[slot] < 0:
            table[slot], numbers[length + count] = count, position
            count += 1
        numbers[position] = table[slot]
    return count


def _describe(nodes: list[Any], positions: list[int], key: Key | None) -> Ints:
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
