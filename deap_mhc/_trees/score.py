"""Step 2, first half: the best score of each subtree of one tree with each of the other.

An alignment scores 2 for a pair of equal nodes and `2 - variant` for any other pair, so the best
score is the number of nodes less the distance. At a subtree `u` of the first tree and `v` of the
second it either pairs their roots, and then their arguments in order, or skips a level: it leaves
one root unpaired, with all of its arguments but one.
"""

from typing import Any, NamedTuple

from .._shared.jit import helper, instruction
from .._shared.words import Pointer, ints_at, larger
from .shape import Nodes


class Plan(NamedTuple):
    """What all nodes of one signature do to the second tree, in columns of m words."""

    counts: Pointer  # of the partners and of the edges: two words
    partners: Pointer  # the nodes of that signature
    symbols: Pointer  # theirs
    lower: Pointer  # with `upper`, the edges that lead up from them
    upper: Pointer
    arguments: Pointer  # a column for each of the partners' arguments


@helper
def plan_bytes(m: int, arity: int) -> int:
    return 16 + 8 * m * (4 + arity)


@helper
def plan_at(address: int, m: int) -> Plan:
    first, column = address + 16, 8 * m
    return Plan(
        ints_at(address), ints_at(first), ints_at(first + column),
        ints_at(first + 2 * column), ints_at(first + 3 * column), ints_at(first + 4 * column),
    )  # fmt: skip


@helper
def sort_by_height(nodes: Nodes, n: int, order: Pointer, starts: Pointer) -> None:
    """Order the second tree's nodes lowest first, so that few edges wait for the one before."""
    height, stop = nodes.height, n + nodes.size[n]
    for level in range(height[n] + 2):
        starts[level] = 0
    for v in range(n, stop):
        starts[height[v] + 1] += 1
    for level in range(height[n]):
        starts[level + 1] += starts[level]
    for v in range(n, stop):
        order[starts[height[v]]] = v
        starts[height[v]] += 1


@helper
def make_plan(nodes: Nodes, n: int, u: int, order: Pointer, reached: Pointer, plan: Plan) -> None:
    """List the nodes that `u` can be paired with, and the edges that lead up from them."""
    m = nodes.size[n]
    partners = edges = 0
    for v in range(n, n + m):
        reached[v] = 0
    for place in range(m):
        v = order[place]
        if nodes.signature[v] == nodes.signature[u]:
            plan.symbols[partners], plan.partners[partners] = nodes.symbol[v], v
            reached[v], child, k = 1, v + 1, 0
            while k < nodes.arity[u]:
                plan.arguments[k * m + partners] = child
                child, k = child + nodes.size[child], k + 1
            partners += 1
        parent = nodes.parent[v]
        plan.lower[edges], plan.upper[edges] = v, parent
        reached[parent] |= reached[v]
        edges += reached[v]
    plan.counts[0], plan.counts[1] = partners, edges


@instruction("uint16(uint16, uint16)")
def _better(builder: Any, result: Any, x: Any, y: Any) -> Any:
    """`max` of two scores, which compiles sooner."""
    return builder.select(builder.icmp_unsigned(">", x, y), x, y)


@helper
def row_width(m: int) -> int:
    """Whole vectors, which are quicker to fill than their parts."""
    return m + 31 & -32


@helper
def score_row(
    nodes: Nodes, n: int, u: int, variant: int, plan: Plan, sums: Pointer, scores: Pointer
) -> None:
    """Fill in the best score of subtree `u` with every subtree of the second tree.

    `sums` is room for a word a partner: adding into neighbouring 16-bit scores stalls a processor.
    """
    row, m, symbol, child = nodes.row[u], nodes.size[n], nodes.symbol[u], u + 1
    partners, stop = plan.counts[0], n + row_width(m)
    for at in range(partners):
        sums[at] = 2 if plan.symbols[at] == symbol else 2 - variant
    for v in range(n, stop):
        scores[row + v] = 0
    for k in range(nodes.arity[u]):
        below = nodes.row[child]
        for at in range(partners):  # pairing u
            sums[at] += scores[below + plan.arguments[k * m + at]]
        for v in range(n, stop):  # skipping u
            scores[row + v] = _better(scores[row + v], scores[below + v])
        child += nodes.size[child]
    improved = False
    for at in range(partners):
        cell = row + plan.partners[at]
        improved |= sums[at] > scores[cell]
        scores[cell] = larger(scores[cell], sums[at])
    if improved:
        for at in range(plan.counts[1]):  # skipping a node of the second tree
            lower, upper = row + plan.lower[at], row + plan.upper[at]
            scores[upper] = _better(scores[upper], scores[lower])


@helper
def assign_rows(
    nodes: Nodes, n: int, numbers: Pointer, rows: Pointer, examples: Pointer
) -> tuple[int, int]:
    """Give each node of the first tree its row and its plan, and count the scores and the plans.

    The uses of one terminal share a row. A plan serves the nodes of one signature.
    """
    score_count = plan_count = 0
    for u in range(n):
        rows[u] = -1
    for u in range(n - 1, -1, -1):
        if nodes.arity[u] or rows[numbers[u]] < 0:
            rows[numbers[u]] = score_count
            score_count += row_width(nodes.size[n])
        examples[plan_count], plan = u, 0
        while nodes.signature[examples[plan]] != nodes.signature[u]:
            plan += 1
        nodes.row[u], nodes.plan[u] = rows[numbers[u]] - n, plan
        plan_count = larger(plan_count, plan + 1)
    return score_count, plan_count
