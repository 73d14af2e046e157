"""Step 1: number the genes, so that equal genes and no others share a code.

A gene's code is its first place in the first genome, counted from 1, and 0 if it has none.
"""

from array import array
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._genes import Key, hashable
from .._genomes import as_list
from .._native.cpython import (
    CAN_READ_ITEMS,
    FAILED,
    TYPES,
    are_equal,
    list_items,
    list_size,
    plain_hash,
)
from .._shared.jit import helper, kernel
from .._shared.words import highest_bit, to_int
from .anchors import count_anchors

# The codes of both genomes set end to end, their two lengths, and what `count_anchors` says.
Encoded = tuple[NDArray[np.uint32], int, int, int]

_CODE = np.dtype(np.uint32)  # unsigned, so that numba looks for no negative index
_NOT_READ = -2
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_RECENT = 128
_FLOAT_CODES, _INT_CODES = frozenset("efd"), frozenset("?bBhHiIlLqQ")
_ALL_BUT_SIGN, _INFINITY = 2**63 - 1, 0x7FF << 52  # in the bits of a float


def encode(a: Any, b: Any, key: Key | None) -> Encoded:
    """Take the quickest of three ways: numbers in buffers, plain genes in lists, or a dict."""
    if key is not None or not (isinstance(a, list) and isinstance(b, list)):
        if key is None and (encoded := _encode_buffers(a, b)):
            return encoded
        a, b = as_list(a, key), as_list(b, key)
    n, m = len(a), len(b)
    codes = np.empty(n + m, _CODE)
    anchors = _number_lists(id(a), id(b), TYPES, codes, n) if CAN_READ_ITEMS else _NOT_READ
    if anchors == _NOT_READ:
        return _encode_by_dict(as_list(a), as_list(b))
    return codes, n, m, anchors


def _encode_buffers(a: Any, b: Any) -> Encoded | None:
    """If both hold one type of number, compare the numbers by their bits."""
    code = _number_type(a)
    is_float = code in _FLOAT_CODES
    if code != _number_type(b) or not (is_float or code in _INT_CODES):
        return None
    numbers = np.frombuffer(b"".join((a, b)), code)
    n, m = len(a), len(b)
    if n + m != len(numbers):  # a subclass has its own `len`
        return None
    values = numbers.astype(np.float64).view(np.int64) if is_float else numbers.astype(np.int64)
    return _encode_values(values, n, is_float)


def _number_type(genome: Any) -> str:
    """The type code of a plain buffer, or "" for any other genome."""
    if isinstance(genome, array):
        return genome.typecode
    if isinstance(genome, np.ndarray):
        is_flat = genome.ndim == 1 and genome.flags.c_contiguous and genome.dtype.isnative
        return genome.dtype.char if is_flat and not hasattr(genome, "mask") else ""
    return "B" if isinstance(genome, bytes | bytearray) else ""


def _encode_by_dict(a: list[Any], b: list[Any]) -> Encoded:
    """For genes whose `==` or hash may run Python code, which must not happen inside a kernel."""
    try:
        labels = _labels(a + b)
    except TypeError:
        labels = _labels(list(map(hashable, a + b)))
    return _encode_values(labels, len(a), is_float=False)


def _labels(genes: list[Any]) -> NDArray:
    first_places: dict[Any, int] = {}
    return np.fromiter(map(first_places.setdefault, genes, count()), np.int64, len(genes))


def _encode_values(values: NDArray, n: int, is_float: bool) -> Encoded:
    codes = np.empty(len(values), _CODE)
    return codes, n, len(values) - n, _number_values(values, is_float, codes, n)


@helper
def _slot_bits(n: int) -> int:
    """A hash table of n codes has 2 ** this many slots. A small one can afford to be emptier."""
    return highest_bit(np.uint64(n + 1)) + (3 if n < 2048 else 2)


@kernel("int64(intp, intp, intp, uint32[::1], int64)")
def _number_lists(a: int, b: int, type_list: int, codes: NDArray, n: int) -> int:
    """Encode the lists at these addresses, unless a length is wrong or a gene is not plain."""
    bits = _slot_bits(n)
    slots, hashes = np.zeros(1 << bits, np.uint32), np.empty(n + 1, np.int64)
    # Most genomes repeat a few objects, which their address tells without a hash.
    recent_genes, recent_codes = np.zeros(_RECENT, np.int64), np.empty(_RECENT, np.uint32)

    if list_size(a) != n or list_size(b) != len(codes) - n:
        return _NOT_READ
    a_genes, b_genes, types = list_items(a), list_items(b), list_items(type_list)
    for place in range(len(codes)):
        gene = a_genes[place] if place < n else b_genes[place - n]
        line = (gene >> 5) % _RECENT
        if recent_genes[line] != gene:
            gene_hash = plain_hash(gene, types)
            if gene_hash == FAILED:
                return _NOT_READ
            slot = gene_hash >> (63 - bits)
            while slots[slot]:
                if hashes[slots[slot]] == gene_hash:
                    equal = are_equal(a_genes[slots[slot] - 1], gene)
                    if equal == FAILED:
                        return _NOT_READ
                    if equal:
                        break
                slot = (slot + 1) & (len(slots) - 1)
            if place < n and not slots[slot]:
                slots[slot], hashes[place + 1] = place + 1, gene_hash
            recent_genes[line], recent_codes[line] = gene, slots[slot]
        codes[place] = recent_codes[line]
    return count_anchors(codes, n)


@kernel("int64(int64[::1], boolean, uint32[::1], int64)")
def _number_values(values: NDArray, is_float: bool, codes: NDArray, n: int) -> int:
    """Encode ints, or the bits of floats."""
    bits = _slot_bits(n)
    slots, known = np.zeros(1 << bits, np.uint32), np.empty(n + 1, np.int64)
    for place in range(len(codes)):
        value = values[place]
        magnitude = value & _ALL_BUT_SIGN
        if is_float and not 0 < magnitude <= _INFINITY:
            value = -1 if magnitude else 0  # all NaNs are alike, and -0.0 equals 0.0
        slot = to_int(np.uint64(value) * _GOLDEN >> (64 - bits))
        while slots[slot] and known[slots[slot]] != value:
            slot = (slot + 1) & (len(slots) - 1)
        if place < n and not slots[slot]:
            slots[slot], known[place + 1] = place + 1, value
        codes[place] = slots[slot]
    return count_anchors(codes, n)
