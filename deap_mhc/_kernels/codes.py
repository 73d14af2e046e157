"""Step 1: number the genes, so that equal genes and no others share a code.

The lists are read where they are, since converting one costs more than aligning it.
"""

import numpy as np
from numpy.typing import NDArray

from .native import EQUAL, leaf, list_item, object_compare, object_hash

FAILED = -1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_RECENT = 256


@leaf
def same_objects(first: int, second: int, n: int, m: int) -> bool:
    """Whether two lists hold the very same genes, as a parent and its clone mostly do."""
    i = 0
    while n == m and i < n and list_item(first, i) == list_item(second, i):
        i += 1
    return n == m == i


@leaf
def table_bits(genes: int) -> int:
    bits = 4
    while 1 << bits < 2 * genes:
        bits += 1
    return bits


@leaf
def scratch_size(n: int, m: int) -> int:
    return 2 * _RECENT + n + (1 << table_bits(n))


@leaf
def encode(first: int, second: int, n: int, m: int, codes: NDArray, scratch: NDArray) -> int:
    """Fill `codes` for both lists, end to end, and say whether they share a gene, or FAILED.

    A gene's code is its first place in `first`, counted from 1, and 0 if it has none.
    `scratch` holds `scratch_size` zeros.
    """
    recent, hashes, table = scratch, scratch[2 * _RECENT :], scratch[2 * _RECENT + n :]
    bits = table_bits(n)
    shared = 0
    for place in range(n + m):
        gene = list_item(first, place) if place < n else list_item(second, place - n)
        if gene == 0:
            return FAILED
        # Most genomes repeat a few objects, which their address identifies without a hash.
        line = np.uint64(2 * ((gene >> 5) & (_RECENT - 1)))
        if recent[line] == gene:
            code = recent[line + np.uint64(1)]
        else:
            gene_hash = object_hash(gene)
            if gene_hash == -1:
                return FAILED
            slot = np.int64(np.uint64(gene_hash) * _GOLDEN >> (64 - bits))
            code = table[slot]
            while code:
                if hashes[code - 1] == gene_hash:
                    # Fetched again: a gene's own __eq__ or __hash__ may have changed the list.
                    known = list_item(first, code - 1)
                    equal = object_compare(known, gene, EQUAL) if known else -1
                    if equal < 0:
                        return FAILED
                    if equal:
                        break
                slot = (slot + 1) & ((1 << bits) - 1)
                code = table[slot]
            if code == 0 and place < n:
                code = table[slot] = place + 1
                hashes[place] = gene_hash
            recent[line], recent[line + np.uint64(1)] = gene, code
        codes[np.uint64(place)] = code
        shared |= code if place >= n else 0
    return int(shared != 0)
