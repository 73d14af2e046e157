"""Random numbers for kernels. One draw from the caller's `rng` seeds all that a kernel needs."""

from typing import Any

import numpy as np

from .._shared.jit import helper
from .._shared.words import Word


@helper
def advance(state: Word) -> Word:
    """The next state of Knuth's 64-bit linear congruential generator."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@helper
def fraction(state: Word) -> Any:
    """The number in [0, 1) that a state stands for."""
    return np.int64(state >> 11) * 2.0**-53


@helper
def start_stream(seed: float) -> Word:
    """Spread a draw from [0, 1) over the 64 bits of a state."""
    state = advance(np.uint64(np.int64(seed * 2.0**53)))
    return advance(state ^ (state >> 32))
