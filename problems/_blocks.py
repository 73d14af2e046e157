"""The kernels that find a Royal Road's blocks. They read a list where it is, by its id."""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from deap_mhc._kernels.native import list_item, list_size
from deap_mhc._shared.jit import kernel

_as_int: Any = types.ExternalFunction("PyLong_AsLongLong", types.int64(types.intp))
_clear_error: Any = types.ExternalFunction("PyErr_Clear", types.void())


@kernel("int64[::1](intp, int64, int64)")
def list_blocks(genes: int, n: int, k: int) -> NDArray:
    """The letter of each run of k or more equal genes, in order."""
    letters = np.empty(list_size(genes) // k, np.int64)
    found, run, letter, previous = 0, 0, -1, 0
    for place in range(list_size(genes)):
        gene = list_item(genes, place)
        if gene != previous:
            value = _as_int(gene)
            if not 0 <= value < n:
                _clear_error()
                raise ValueError("a Royal Road's genes are the integers from 0 to n - 1")
            run *= value == letter
            letter, previous = value, gene
        run += 1
        if run == k and found < len(letters):
            letters[found] = letter
            found += 1
    return letters[:found]


@kernel("int64(intp, int64, int64)")
def count_blocks(genes: int, n: int, k: int) -> int:
    """How many letters have a block."""
    seen = np.zeros(n, np.bool_)
    count = 0
    for letter in list_blocks(genes, n, k):
        count += not seen[letter]
        seen[letter] = True
    return count
