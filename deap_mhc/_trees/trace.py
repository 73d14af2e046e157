"""Step 2, second half: trace a best alignment of two trees through their scores."""

from .._native.stream import advance, fraction
from .._shared.jit import helper
from .._shared.words import Pointer, Word, to_int
from .cut import AFTER_SKIP, PAIRED
from .shape import Nodes


@helper
def _write(steps: Pointer, step: int, u: int, v: int, flags: int) -> None:
    steps[3 * step], steps[3 * step + 1], steps[3 * step + 2] = u, v, flags


@helper
def trace(nodes: Nodes, n: int, scores: Pointer, variant: int, state: Word, steps: Pointer) -> int:
    """Write the steps (u, v, flags) of a best alignment in prefix order, and count them.

    Ties are drawn at random. `steps` has room for a step a node, and its end serves as the stack
    of those still to take.
    """
    row, size, zero = nodes.row, nodes.size, to_int(0)
    done, end = zero, n + size[n]
    top = end - 1
    _write(steps, top, zero, n, zero)
    while top < end:
        u, v, flags = steps[3 * top], steps[3 * top + 1], steps[3 * top + 2]
        top += 1
        best, arity = scores[row[u] + v], nodes.arity[u]
        ties, next_u, next_v = zero, u, v
        if nodes.signature[u] == nodes.signature[v]:
            score = 2 - variant * (nodes.symbol[u] != nodes.symbol[v])
            left, right, slot = u + 1, v + 1, top - arity
            while slot < top:
                score += scores[row[left] + right]
                _write(steps, slot, left, right, zero)
                left, right, slot = left + size[left], right + size[right], slot + 1
            ties += score == best
        for root in (u, v):
            child = root + 1
            while child < root + size[root]:
                left, right = (child, v) if root == u else (u, child)
                if scores[row[left] + right] == best:
                    ties, state = ties + 1, advance(state)
                    if fraction(state) * ties < 1:
                        next_u, next_v = left, right
                child += size[child]
        if next_u != u or next_v != v:
            top -= 1
            _write(steps, top, next_u, next_v, to_int(AFTER_SKIP))
        elif ties:
            flags |= PAIRED
            top -= arity
        _write(steps, done, u, v, flags)
        done += 1
    return done
