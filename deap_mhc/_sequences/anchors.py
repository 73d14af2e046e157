"""Step 2 without a table, for genes that hardly ever repeat, such as floats.

Such parents share nothing, or only *anchors*: genes that each has once, in the same order. Between
two anchors a whole rectangle of cells lies on best paths, and counting them would cost its area.
"""

import math

from numpy.typing import NDArray

from .._native.stream import advance, fraction, start_stream
from .._shared.jit import helper, kernel
from .._shared.words import Word, smaller, to_int

TANGLED = -1
_NEGLIGIBLE = 1e-30


@helper
def count_anchors(codes: NDArray, n: int) -> int:
    """How many anchors two coded genomes have, or TANGLED if they share any other gene."""
    anchors = previous = 0
    for j in range(n, len(codes)):
        if codes[j]:
            if codes[j] <= previous:
                return TANGLED
            anchors, previous = anchors + 1, codes[j]
    for i in range(n if anchors else 0):
        if codes[i] != i + 1:
            return TANGLED
    return anchors


@helper
def _draw_substitutions(n: int, m: int, state: Word) -> tuple[int, Word]:
    """How many substitutions a path has that is drawn from all paths across n by m cells.

    (n + m - k)! / (k! (n - k)! (m - k)!) paths have k of them. The terms are taken relative to
    the largest, so that none overflows.
    """
    fewest = to_int((n + m - math.sqrt(float(n) * n + float(m) * m)) / 2)
    term = 1.0
    while fewest > 0 and term > _NEGLIGIBLE:
        term *= float(fewest) * (n + m - fewest + 1) / (float(n - fewest + 1) * (m - fewest + 1))
        fewest -= 1
    drawn, total = fewest, 0.0
    for k in range(fewest, smaller(n, m) + 1):
        total += term
        state = advance(state)
        if fraction(state) * total < term:
            drawn = k
        term *= float(n - k) * (m - k) / (float(k + 1) * (n + m - k))
        if term < _NEGLIGIBLE * total:
            break
    return drawn, state


@kernel("Tuple((int64, uint64))(uint32[::1], int64, int64, float64, int64[:, ::1])")
def draw_anchored_path(
    codes: NDArray, n: int, variant: int, seed: float, path: NDArray
) -> tuple[int, Word]:
    """Fill `path`, shuffling the steps that lead to each anchor. Return the columns and state."""
    b, m, state = codes[n:], len(codes) - n, start_stream(seed)
    i = j = columns = path[0, 0] = path[0, 1] = 0
    for end in range(m + 1):
        if end < m and not b[end]:
            continue
        only_a, only_b = (b[end] - 1 if end < m else n) - i, end - j
        both = smaller(only_a, only_b)
        if both and variant == 2:
            both, state = _draw_substitutions(only_a, only_b, state)
        only_a -= both
        for left in range(only_a + only_b, 0, -1):
            state = advance(state)
            draw = to_int(fraction(state) * left)
            takes_a, takes_b = draw < only_a + both, draw >= only_a
            only_a -= not takes_b
            both -= takes_a & takes_b
            i, j, columns = i + takes_a, j + takes_b, columns + 1
            path[columns, 0], path[columns, 1] = i, j
        if end < m:
            i, j, columns = i + 1, j + 1, columns + 1
            path[columns, 0], path[columns, 1] = i, j
    return columns, state
