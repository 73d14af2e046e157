"""Step 1: number the genes, so that equal genes and no others share a code.

Genomes are read where they are, since converting one costs more than aligning it. One of `width`
0 is a list. Any other is a buffer of numbers of that many bytes, negated if they are floats.
"""

from typing import Any

import numpy as np

from . import native
from .native import Pointer, helper, highest_bit, ints_at, leaf, list_item

FAILED = -1  # with a Python exception set
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_VIEW_BYTES = 128  # room for a Py_buffer


@leaf
def count_genes(a: Any, b: Any, width: int) -> tuple[Any, Any, int, int]:
    """The addresses of two genomes, and their lengths."""
    first, second = np.intp(a), np.intp(b)
    if width:
        return first, second, native.length_of(first), native.length_of(second)
    return first, second, native.list_size(first), native.list_size(second)


@leaf
def same_tails(first: int, second: int, n: int, m: int, tail: int, other_tail: int) -> bool:
    """Whether tails of these lengths hold the very same objects, as those of clones mostly do."""
    if tail != other_tail or n != native.list_size(first) or m != native.list_size(second):
        return False
    while tail and list_item(first, n - tail) == list_item(second, m - tail):
        tail -= 1
    return tail == 0


@leaf
def _table_bits(n: int) -> int:
    return highest_bit(np.uint64(n + 1)) + (3 if n < 2048 else 2)


@leaf
def _recent_lines(n: int) -> int:
    return 32 if n < 16 else 256


@leaf
def scratch_words(n: int) -> int:
    return _VIEW_BYTES // 8 + 2 * _recent_lines(n) + n + (1 << _table_bits(n))


@leaf
def _bits(start: int, width: int, place: int) -> int:
    """A number in a buffer, as bits that are equal where the numbers are."""
    size = abs(width)
    if size == 1:
        return native.bytes_at(start)[place]
    if size == 2:
        bits = np.int64(native.shorts_at(start)[place])
    else:
        bits = native.longs_at(start)[place] if size == 4 else ints_at(start)[place]
    return 0 if width < 0 and bits == 1 << 8 * size - 1 else int(bits)  # -0.0 equals 0.0


@helper
def encode(first: int, second: int, n: int, m: int, width: int, codes: Pointer, at: int) -> int:
    """Fill `codes` for both genomes, end to end. Return 0, or FAILED.

    A gene's code is its first place in `first`, counted from 1, and 0 if it has none.
    `at` is the address of `scratch_words` zeros.
    """
    lines = _recent_lines(n)
    recent = ints_at(at + _VIEW_BYTES)
    hashes = ints_at(at + _VIEW_BYTES + 16 * lines)
    table = ints_at(at + _VIEW_BYTES + 16 * lines + 8 * n)
    bits = _table_bits(n)
    genome, offset, length = first, 0, n
    for parent in range(2):
        if parent:
            genome, offset, length = second, n, m
        if width and native.open_buffer(genome, at, np.intc(0)):
            return FAILED
        for place in range(length):
            gene = line = 0
            if width:
                gene_hash = _bits(native.addresses_at(at)[0], width, place)
            else:
                gene = list_item(genome, place)
                if gene == 0:
                    return FAILED
                # Most genomes repeat a few objects, which their address tells without a hash.
                line = 2 * (gene >> 5 & lines - 1)
                if recent[line] == gene:
                    codes[offset + place] = recent[line + 1]
                    continue
                gene_hash = native.object_hash(gene)
                if gene_hash == -1:
                    return FAILED
            slot = np.int64(np.uint64(gene_hash) * _GOLDEN >> (64 - bits))
            code = table[slot]
            while code:
                if hashes[code - 1] == gene_hash:
                    equal = 1 if width else _equals(first, code - 1, gene)
                    if equal < 0:
                        return FAILED
                    if equal:
                        break
                slot = slot + 1 & (1 << bits) - 1
                code = table[slot]
            if code == 0 and not parent:
                code = table[slot] = place + 1
                hashes[place] = gene_hash
            recent[line], recent[line + 1] = gene, code
            codes[offset + place] = code
        if width:
            native.close_buffer(at)
    return 0


@leaf
def _equals(genome: int, place: int, gene: int) -> int:
    known = list_item(genome, place)  # fetched anew: some gene's __eq__ may have changed the list
    return native.object_compare(known, gene, native.EQUAL) if known else FAILED
