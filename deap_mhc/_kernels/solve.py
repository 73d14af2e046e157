"""Steps 1 to 3 in order, and the memory that they need."""

from .anchors import anchored_distance, draw_anchored_path
from .codes import FAILED, encode, scratch_words
from .native import Word, bytes_at, floats_at, free, helper, ints_at, reserve, words_at
from .paths import TWO_ROWS, draw_steps, follow_steps
from .sweep import Table, band, sweep

TOO_FAR = -2
# On the shorter length times the distance. The first keeps the table under 300 MB.
ALIGN_LIMIT, DISTANCE_LIMIT = 10**9, 10**10


@helper
def solve(
    first: int, second: int, n: int, m: int, width: int, variant: int, path: int, state: Word
) -> tuple[int, int, Word]:
    """Return the distance, FAILED or TOO_FAR; then the columns written to `path`; and the state.

    `path` is the address of 2 * (n + m + 1) words, or 0 for the distance alone.
    """
    strips, cells = (n >> 6) + 1, TWO_ROWS + m + 1
    zeros = scratch_words(n) + n + 1 + 2 * cells
    scratch = reserve(8 * (zeros + n + m + 2 * strips) + m)
    if not scratch:
        return FAILED, 0, state
    for word in range(zeros):
        ints_at(scratch)[word] = 0
    matches = scratch + 8 * scratch_words(n)
    counts = matches + 8 * (n + 1)
    scales = counts + 8 * cells
    codes = scales + 8 * cells
    spans = codes + 8 * (n + m)
    border = spans + 16 * strips
    a, b = ints_at(codes), ints_at(codes + 8 * n)
    if encode(first, second, n, m, width, a, scratch) == FAILED:
        free(scratch)
        return FAILED, 0, state

    cost, columns = max(n, m) if variant == 1 else n + m, 0
    limit = ALIGN_LIMIT if path else DISTANCE_LIMIT
    allowed = cost if cost * min(n, m) <= limit else limit // min(n, m)
    known = anchored_distance(a, b, n, m, variant)
    searching = False
    if max(known, abs(n - m)) > allowed:
        cost = TOO_FAR
    elif known < 0:
        searching = True
    else:
        cost = known
        if path:
            columns, state = draw_anchored_path(b, n, m, variant, ints_at(path), state)

    # A narrow band gives the cost of some path, and a band for that cost holds all the best ones.
    bound = abs(n - m) + 32
    while searching:
        final = cost <= min(8 * bound, allowed)
        bound = cost if final else min(bound, allowed)
        least, most = band(n, m, bound)
        height = min(m, most - least + 64) + 1 if final and path else 0
        slots = strips * height
        rows = reserve(17 * slots)
        if not rows:
            cost = FAILED
            break
        table = Table(
            a, b, n, m, variant, ints_at(spans), words_at(matches),
            height, words_at(rows), words_at(rows + 8 * slots), bytes_at(rows + 16 * slots),
        )  # fmt: skip
        cost = sweep(table, bound, final, bytes_at(border))
        if height:
            state = draw_steps(table, floats_at(counts), ints_at(scales), state)
            columns = follow_steps(table, ints_at(path))
        free(rows)
        searching = not final and (cost > bound or path != 0)
        if cost > bound == allowed:
            cost, searching = TOO_FAR, False
        bound *= 8
    free(scratch)
    return cost, columns, state
