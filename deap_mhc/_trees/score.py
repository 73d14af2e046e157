"""Step 2, first half: the best score of each subtree of one tree with each of the other.

An alignment scores 2 for a pair of equal nodes and `2 - variant` for any other pair, so the best
score is the number of nodes less the distance. At a subtree `u` of the first tree and `v` of the
second it either pairs their roots, and then their arguments in order, or skips a level: it leaves
one root unpaired, with all of its arguments but one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._shared.jit import helper, instruction
from .._shared.words import larger
from .encode import ARITY, SIGNATURE, SYMBOL
from .shape import HEIGHT, PARENT, PLAN, ROW, SIZE, Ints

Scores = NDArray[np.uint16]

# The rows of a plan. The last column holds the number of partners and the number of edges.
# _SUMS is room to add up scores. Adding into neighbouring 16-bit cells stalls some processors.
_SYMBOLS, _PARTNERS, _LOWER, _UPPER, _SUMS, ARGUMENTS = range(6)


@helper
def sort_by_height(nodes: Ints, n: int, order: Ints, starts: Ints) -> None:
    """Order the second tree's nodes lowest first, so that few edges wait for the one before."""
    for height in range(nodes[n, HEIGHT] + 2):
        starts[height] = 0
    for v in range(n, len(nodes)):
        starts[nodes[v, HEIGHT] + 1] += 1
    for height in range(nodes[n, HEIGHT]):
        starts[height + 1] += starts[height]
    for v in range(n, len(nodes)):
        order[starts[nodes[v, HEIGHT]]] = v
        starts[nodes[v, HEIGHT]] += 1


@helper
def make_plan(nodes: Ints, n: int, u: int, order: Ints, reached: Ints, plan: NDArray) -> None:
    """List the nodes that `u` can be paired with, and the edges that lead up from them."""
    partners = edges = 0
    for v in range(len(order)):
        reached[v] = 0
    for v in order:
        if nodes[v, SIGNATURE] == nodes[u, SIGNATURE]:
            plan[_SYMBOLS, partners], plan[_PARTNERS, partners] = nodes[v, SYMBOL], v - n
            reached[v - n], child = 1, v + 1
            for k in range(nodes[u, ARITY]):
                plan[ARGUMENTS + k, partners] = child - n
                child += nodes[child, SIZE]
            partners += 1
        plan[_LOWER, edges], plan[_UPPER, edges] = v - n, nodes[v, PARENT] - n
        reached[nodes[v, PARENT] - n] |= reached[v - n]
        edges += reached[v - n]
    plan[_SYMBOLS, -1], plan[_LOWER, -1] = partners, edges


@instruction("uint16(uint16, uint16)")
def _better(builder: Any, result: Any, x: Any, y: Any) -> Any:
    """`max` of two scores, which compiles sooner."""
    return builder.select(builder.icmp_unsigned(">", x, y), x, y)


@helper
def score_row(nodes: Ints, u: int, variant: int, plan: NDArray, scores: Scores) -> None:
    """Fill in the best score of subtree `u` with every subtree of the second tree.

    The inner loops have no branches, and unsigned indices spare them numba's check of the sign.
    """
    row = np.uint64(nodes[u, ROW])
    partners, symbol, child = plan[_SYMBOLS, -1], np.uint32(nodes[u, SYMBOL]), u + 1
    for at in range(partners):
        plan[_SUMS, at] = 2 if plan[_SYMBOLS, at] == symbol else 2 - variant
    for v in range(scores.shape[1]):
        scores[row, v] = 0
    for k in range(nodes[u, ARITY]):
        below = np.uint64(nodes[child, ROW])
        for at in range(partners):  # pairing u
            plan[_SUMS, at] += scores[below, plan[ARGUMENTS + k, at]]
        for v in range(scores.shape[1]):  # skipping u
            scores[row, v] = _better(scores[row, v], scores[below, v])
        child += nodes[child, SIZE]
    improved = False
    for at in range(partners):
        skipping, pairing = scores[row, plan[_PARTNERS, at]], plan[_SUMS, at]
        scores[row, plan[_PARTNERS, at]] = _better(skipping, pairing)
        improved |= pairing > skipping
    if improved:
        for at in range(plan[_LOWER, -1]):  # skipping a node of the second tree
            lower, upper = plan[_LOWER, at], plan[_UPPER, at]
            scores[row, upper] = _better(scores[row, upper], scores[row, lower])


@helper
def assign_rows(nodes: Ints, n: int, numbers: Ints, rows: Ints, examples: Ints) -> tuple[int, int]:
    """Give each node of the first tree its row and its plan, and count the rows and the plans.

    The uses of one terminal share a row. A plan serves the nodes of one signature.
    """
    row_count = plan_count = 0
    for u in range(n):
        rows[u] = -1
    for u in range(n - 1, -1, -1):
        if nodes[u, ARITY] or rows[numbers[u]] < 0:
            rows[numbers[u]], row_count = row_count, row_count + 1
        examples[plan_count], plan = u, 0
        while nodes[examples[plan], SIGNATURE] != nodes[u, SIGNATURE]:
            plan += 1
        nodes[u, ROW], nodes[u, PLAN] = rows[numbers[u]], plan
        plan_count = larger(plan_count, plan + 1)
    return row_count, plan_count
