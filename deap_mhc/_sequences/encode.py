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
    allocate,
    are_equal,
    bytes_size,
    bytes_start,
    free,
    list_items,
    list_size,
    plain_hash,
)
from .._shared.jit import helper, kernel
from .._shared.words import ALL_BITS, highest_bit, int_from, ints_at, to_int
from .anchors import count_anchors

# The *sheet*, the two lengths, and what `count_anchors` says. A sheet holds the codes of both
# genomes, and then room for the path of their alignment: one array is quicker to make than two.
Encoded = tuple[NDArray[np.int64], int, int, int]

_INT = np.dtype(np.int64)
NOT_READ = -2
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_RECENT = 128
PADDING = bytes(8)  # after numbers, so that each can be read as a whole word
_INFINITY = {"e": 0x7C00, "f": 0xFF << 23, "d": 0x7FF << 52}
# For each type of number that is compared by its bits: its size, and the bits of its infinity.
NUMBERS = {code: (np.dtype(code).itemsize, _INFINITY.get(code, 0)) for code in "?bBhHiIlLqQefd"}


def encode(a: Any, b: Any, key: Key | None) -> Encoded:
    """Take the quickest of three ways: numbers in buffers, plain genes in lists, or a dict."""
    number = ""
    if key is not None or not (isinstance(a, list) and isinstance(b, list)):
        number = _number_type(a) if key is None else ""
        if number not in NUMBERS or number != _number_type(b):
            number, a, b = "", as_list(a, key), as_list(b, key)
    n, m = len(a), len(b)
    sheet = np.empty(3 * (n + m) + 2, _INT)
    if number:
        width, infinity = NUMBERS[number]
        raw = b"".join((a, b, PADDING))
        anchors = number_bytes(id(raw), width, infinity, sheet, n, m)
    else:
        anchors = number_lists(id(a), id(b), TYPES, sheet, n, m) if CAN_READ_ITEMS else NOT_READ
    if anchors == NOT_READ:
        return _encode_by_dict(as_list(a), as_list(b))
    return sheet, n, m, anchors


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
    sheet = np.empty(3 * len(labels) + 2, _INT)
    raw = array("q", labels).tobytes() + PADDING
    anchors = number_bytes(id(raw), 8, 0, sheet, len(a), len(b))
    if anchors == NOT_READ:
        raise MemoryError("no memory is left to align these genomes")
    return sheet, len(a), len(b), anchors


def _labels(genes: list[Any]) -> list[int]:
    first_places: dict[Any, int] = {}
    return list(map(first_places.setdefault, genes, count()))


@helper
def _new_table(n: int) -> tuple[int, int]:
    """The address of a hash table of codes, or 0; and how many bits number its slots.

    The slots are followed by room for recent objects and their codes, then for each code's hash.
    """
    bits = highest_bit(np.uint64(n + 1)) + (3 if n < 2048 else 2)
    zeros = (1 << bits) + 2 * _RECENT
    address = allocate(8 * (zeros + n + 1))
    for word in range(zeros if address else 0):
        ints_at(address)[word] = 0
    return address, bits


@kernel("int64(intp, intp, intp, int64[::1], int64, int64)")
def number_lists(a: int, b: int, type_list: int, sheet: NDArray, n: int, m: int) -> int:
    """Encode the lists at these addresses, unless a length is wrong or a gene is not plain."""
    address, bits = _new_table(n)
    if not address or list_size(a) != n or list_size(b) != m:
        free(address)
        return NOT_READ
    a_genes, b_genes, types = list_items(a), list_items(b), list_items(type_list)
    codes, table = ints_at(sheet.ctypes.data), ints_at(address)
    recent, hashes = ints_at(address + (8 << bits)), ints_at(address + (8 << bits) + 16 * _RECENT)
    place = 0
    while place < n + m:
        gene = a_genes[place] if place < n else b_genes[place - n]
        # Most genomes repeat a few objects, which their address tells without a hash.
        line = 2 * (gene >> 5 & _RECENT - 1)
        if recent[line] != gene:
            gene_hash = plain_hash(gene, types)
            if gene_hash == FAILED:
                break
            slot, equal = gene_hash >> 63 - bits, 0
            while not equal and table[slot]:
                if hashes[table[slot]] == gene_hash:
                    equal = are_equal(a_genes[table[slot] - 1], gene)
                if not equal:
                    slot = slot + 1 & (1 << bits) - 1
            if equal == FAILED:
                break
            if place < n and not equal:
                table[slot], hashes[place + 1] = place + 1, gene_hash
            recent[line], recent[line + 1] = gene, table[slot]
        codes[place] = recent[line + 1]
        place += 1
    free(address)
    return count_anchors(codes, n, m) if place == n + m else NOT_READ


@kernel("int64(intp, int64, int64, int64[::1], int64, int64)")
def number_bytes(raw: int, width: int, infinity: int, sheet: NDArray, n: int, m: int) -> int:
    """Encode the `bytes` with this id, if they are n + m numbers of this width and the padding."""
    address, bits = _new_table(n)
    if not address or bytes_size(raw) != width * (n + m) + 8:
        free(address)
        return NOT_READ
    codes, table = ints_at(sheet.ctypes.data), ints_at(address)
    values = ints_at(address + (8 << bits) + 16 * _RECENT)
    start, own_bits = bytes_start(raw), to_int(ALL_BITS >> 64 - 8 * width)  # lowest byte first
    for place in range(n + m):
        value = int_from(start + place * width) & own_bits
        magnitude = value & ~(1 << 8 * width - 1)
        if infinity and not 0 < magnitude <= infinity:
            value = -1 if magnitude else 0  # all NaNs are alike, and -0.0 equals 0.0
        slot = to_int(np.uint64(value) * _GOLDEN >> 64 - bits)
        while table[slot] and values[table[slot]] != value:
            slot = slot + 1 & (1 << bits) - 1
        if place < n and not table[slot]:
            table[slot], values[place + 1] = place + 1, value
        codes[place] = table[slot]
    free(address)
    return count_anchors(codes, n, m)
