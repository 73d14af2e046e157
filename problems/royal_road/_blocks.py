"""The kernels that find a Royal Road's blocks."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import helper, kernel

_PACKED = "ByteArray(uint8, 1, 'C')"
_BYTE_VALUES = 256
_STRAY_GENE = "a Royal Road's genes are the integers from 0 to n - 1"


def pack(genome: Sequence[int], n: int) -> bytearray:
    """A byte for each gene if that holds all n letters, or else eight. An array is slower."""
    genes = genome if isinstance(genome, list) else list(genome)  # not an array's raw memory
    try:
        return bytearray(genes if n <= _BYTE_VALUES else array("q", genes))
    except (TypeError, ValueError, OverflowError):
        raise ValueError(_STRAY_GENE) from None


@helper
def _blocks_in(genes: NDArray, n: int, k: int) -> NDArray:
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


@kernel(f"int64[::1]({_PACKED}, int64, int64)")
def list_blocks(packed: bytearray, n: int, k: int) -> NDArray:
    """The letter of each run of k or more equal genes, in order."""
    if n <= _BYTE_VALUES:
        return _blocks_in(np.frombuffer(packed, np.uint8), n, k)
    return _blocks_in(np.frombuffer(packed, np.int64), n, k)


@kernel(f"int64({_PACKED}, int64, int64)")
def count_blocks(packed: bytearray, n: int, k: int) -> int:
    """How many letters have a block."""
    seen = np.zeros(n, np.bool_)
    count = 0
    for letter in list_blocks(packed, n, k):
        count += not seen[letter]
        seen[letter] = True
    return count
