"""The kernels that find a Royal Road's blocks."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import kernel

_PACKED = "Bytes(uint8, 1, 'C', readonly=True)"
_STRAY_GENE = "a Royal Road's genes are the integers from 0 to n - 1"


def pack(genome: Sequence[int]) -> bytes:
    """The genes as 64-bit integers. This is quicker than making an array of them."""
    try:
        return struct.Struct(f"{len(genome)}q").pack(*genome)
    except struct.error:
        raise ValueError(_STRAY_GENE) from None


@kernel(f"int64[::1]({_PACKED}, int64, int64)")
def list_blocks(packed: bytes, n: int, k: int) -> NDArray:
    """The letter of each run of k or more equal genes, in order."""
    genes = np.frombuffer(packed, np.int64)
    letters = np.empty(len(genes) // k, np.int64)
    found, run, previous = 0, 0, -1
    for gene in genes:
        if not 0 <= gene < n:
            raise ValueError(_STRAY_GENE)
        run = run + 1 if gene == previous else 1
        previous = gene
        if run == k:
            letters[found] = gene
            found += 1
    return letters[:found]


@kernel(f"int64({_PACKED}, int64, int64)")
def count_blocks(packed: bytes, n: int, k: int) -> int:
    """How many letters have a block."""
    seen = np.zeros(n, np.bool_)
    count = 0
    for letter in list_blocks(packed, n, k):
        count += not seen[letter]
        seen[letter] = True
    return count
