"""Align two trees, and list the places where the alignment lets them be cut.

Both trees lie end to end in prefix order, the second from position `n` on. An alignment
scores 2 for a pair of equal nodes and `2 - variant` for any other pair, so the best score is
the number of nodes less the distance. At a subtree `u` of the first tree and `v` of the second
it either pairs their roots, and then their arguments in order, or skips a level: it leaves one
root unpaired, with all of its arguments but one.
"""

import numpy as np
from numpy.typing import NDArray

from deap_mhc._kernels.native import advance, fraction, leaf, list_item, start_stream
from deap_mhc._shared.jit import kernel
from deap_mhc._tree_codes import ARITY, FIELDS, LABEL, SIGNATURE, SYMBOL, TYPE

Ints = NDArray[np.int32]
Scores = NDArray[np.uint16]

# What a node's row holds after its record. ROW is where the table of scores keeps its subtree.
SIZE, PARENT, HEIGHT, DEPTH, ROW, PLAN, _WIDTH = range(FIELDS, FIELDS + 7)
# The rows of a plan. The last column holds the number of partners and the number of edges.
_SYMBOLS, _PARTNERS, _LOWER, _UPPER, _ARGUMENTS = range(5)
_AFTER_SKIP, PAIRED = 1, 2  # the flags of a step


@kernel("i8(intp, i4[::1])")
def number_objects(nodes: int, numbers: Ints) -> int:
    """Number the distinct objects of the list with this id, and return how many there are.

    The first half of `numbers` gets each item's number, and the second each number's first
    position. Trees repeat a few objects, so Python is left with few to describe.
    """
    length, slots = len(numbers) // 2, 16
    while slots < 2 * length:
        slots *= 2
    table = np.empty(slots, np.int32)
    for slot in range(slots):
        table[slot] = -1
    count = 0
    for position in range(length):
        address = list_item(nodes, position)
        slot = (address >> 4) * 40503 >> 4 & slots - 1
        while table[slot] >= 0 and list_item(nodes, numbers[length + table[slot]]) != address:
            slot = slot + 1 & slots - 1
        if table[slot] < 0:
            table[slot], numbers[length + count] = count, position
            count += 1
        numbers[position] = table[slot]
    return count


@leaf
def _measure(nodes: Ints, start: int, stop: int) -> bool:
    """Fill in one tree's shape, and say whether it is well formed."""
    for node in range(stop - 1, start - 1, -1):
        child, height = node + 1, 0
        for _ in range(nodes[node, ARITY]):
            if child == stop:
                return False
            nodes[child, PARENT] = node
            height = max(height, nodes[child, HEIGHT] + 1)
            child += nodes[child, SIZE]
        nodes[node, SIZE], nodes[node, HEIGHT] = child - node, height
    if start == stop or nodes[start, SIZE] != stop - start:
        return False
    nodes[start, PARENT], nodes[start, DEPTH] = start, 0
    for node in range(start + 1, stop):
        nodes[node, DEPTH] = nodes[nodes[node, PARENT], DEPTH] + 1
    return True


@leaf
def _sort_by_height(nodes: Ints, n: int, order: Ints, starts: Ints) -> None:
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


@leaf
def _plan(nodes: Ints, n: int, u: int, order: Ints, reached: Ints, plan: NDArray) -> None:
    """List the nodes that `u` can be paired with, and the edges that lead up from them."""
    partners = edges = 0
    for v in range(len(order)):
        reached[v] = 0
    for v in order:
        if nodes[v, SIGNATURE] == nodes[u, SIGNATURE]:
            plan[_SYMBOLS, partners], plan[_PARTNERS, partners] = nodes[v, SYMBOL], v - n
            reached[v - n], child = 1, v + 1
            for k in range(nodes[u, ARITY]):
                plan[_ARGUMENTS + k, partners] = child - n
                child += nodes[child, SIZE]
            partners += 1
        plan[_LOWER, edges], plan[_UPPER, edges] = v - n, nodes[v, PARENT] - n
        reached[nodes[v, PARENT] - n] |= reached[v - n]
        edges += reached[v - n]
    plan[_SYMBOLS, -1], plan[_LOWER, -1] = partners, edges


@leaf
def _score_row(nodes: Ints, u: int, variant: int, plan: NDArray, scores: Scores) -> None:
    """Fill in the best score of subtree `u` with every subtree of the second tree.

    The inner loops have no branches, and unsigned indices spare them numba's check of the sign.
    """
    row, spare = np.uint64(nodes[u, ROW]), np.uint64(len(scores) - 1)
    partners, symbol, child = plan[_SYMBOLS, -1], np.uint32(nodes[u, SYMBOL]), u + 1
    for at in range(partners):
        scores[spare, at] = 2 if plan[_SYMBOLS, at] == symbol else 2 - variant
    for v in range(scores.shape[1]):
        scores[row, v] = 0
    for k in range(nodes[u, ARITY]):
        below = np.uint64(nodes[child, ROW])
        for at in range(partners):  # pairing u
            scores[spare, at] += scores[below, plan[_ARGUMENTS + k, at]]
        for v in range(scores.shape[1]):  # skipping u
            scores[row, v] = max(scores[row, v], scores[below, v])
        child += nodes[child, SIZE]
    improved = False
    for at in range(partners):
        skipping, pairing = scores[row, plan[_PARTNERS, at]], scores[spare, at]
        scores[row, plan[_PARTNERS, at]] = max(skipping, pairing)
        improved |= pairing > skipping
    if improved:
        for at in range(plan[_LOWER, -1]):  # skipping a node of the second tree
            lower, upper = plan[_LOWER, at], plan[_UPPER, at]
            scores[row, upper] = max(scores[row, upper], scores[row, lower])


@leaf
def _assign_rows(nodes: Ints, n: int, numbers: Ints, rows: Ints, examples: Ints) -> tuple[int, int]:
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
        plan_count = max(plan_count, plan + 1)
    return row_count, plan_count


@leaf
def _trace(nodes: Ints, n: int, scores: Scores, variant: int, seed: float, steps: Ints) -> int:
    """Write the steps (u, v, flags) of a best alignment in prefix order, and count them.

    Ties are drawn at random. The end of `steps` serves as the stack of those still to take.
    """
    done, top, state = 0, len(steps) - 1, start_stream(seed)
    steps[top, 0], steps[top, 1], steps[top, 2] = 0, n, 0
    while top < len(steps):
        u, v, flags = steps[top, 0], steps[top, 1], steps[top, 2]
        top += 1
        best = scores[nodes[u, ROW], v - n]
        ties, next_u, next_v = 0, u, v
        if nodes[u, SIGNATURE] == nodes[v, SIGNATURE]:
            score = 2 if nodes[u, SYMBOL] == nodes[v, SYMBOL] else 2 - variant
            left, right = u + 1, v + 1
            for slot in range(top - nodes[u, ARITY], top):
                score += scores[nodes[left, ROW], right - n]
                steps[slot, 0], steps[slot, 1], steps[slot, 2] = left, right, 0
                left += nodes[left, SIZE]
                right += nodes[right, SIZE]
            ties = 1 if score == best else 0
        for root in (u, v):
            child = root + 1
            for _ in range(nodes[root, ARITY]):
                left, right = (child, v + 0) if root == u else (u + 0, child)
                if scores[nodes[left, ROW], right - n] == best:
                    ties, state = ties + 1, advance(state)
                    if fraction(state) * ties < 1:
                        next_u, next_v = left, right
                child += nodes[child, SIZE]
        if next_u != u or next_v != v:
            top -= 1
            steps[top, 0], steps[top, 1], steps[top, 2] = next_u, next_v, _AFTER_SKIP
        elif ties:
            flags |= PAIRED
            top -= nodes[u, ARITY]
        steps[done, 0], steps[done, 1], steps[done, 2] = u, v, flags
        done += 1
    return done


@leaf
def _list_cuts(
    nodes: Ints, n: int, steps: Ints, step_count: int, limits: tuple[int, int, int]
) -> int:
    """Append (start1, stop1, start2, stop2) of the aligned subtrees worth swapping; count them."""
    min_len, max_len, max_height = limits
    m = len(nodes) - n
    head = tail = 0
    while head < min(n, m) and nodes[head, LABEL] == nodes[n + head, LABEL]:
        head += 1
    while tail < min(n, m) and nodes[n - 1 - tail, LABEL] == nodes[n + m - 1 - tail, LABEL]:
        tail += 1
    count = 0
    for step in range(1, step_count):
        u, v = steps[step, 0], steps[step, 1]
        size_u, size_v = nodes[u, SIZE], nodes[v, SIZE]
        # Arguments of paired nodes fill slots of one type. After a skip the slots may differ.
        if steps[step, 2] & _AFTER_SKIP and nodes[u, TYPE] != nodes[v, TYPE]:
            continue
        same = 0
        while same < size_u and nodes[u + same, LABEL] == nodes[v + same, LABEL]:
            same += 1
        same_around = u == v - n <= head and n - u - size_u == n + m - v - size_v <= tail
        if (
            same < size_u  # or the children would be the parents
            and not same_around  # or they would be the parents, exchanged
            and min(min_len, n) <= n - size_u + size_v <= max(max_len, n)
            and min(min_len, m) <= m - size_v + size_u <= max(max_len, m)
            and nodes[u, DEPTH] + nodes[v, HEIGHT] <= max(max_height, nodes[0, HEIGHT])
            and nodes[v, DEPTH] + nodes[u, HEIGHT] <= max(max_height, nodes[n, HEIGHT])
        ):
            steps[step_count + count, 0], steps[step_count + count, 1] = u, u + size_u
            steps[step_count + count, 2], steps[step_count + count, 3] = v - n, v - n + size_v
            count += 1
    return count


# One call serves crossover and alignment alike, since a second would double the time to compile.
@kernel("(i4[::1], i4[::1], i8, i8, f8, i8, i8, i8, i4[:, ::1])")
def align_and_cut(
    records: Ints,
    numbers: Ints,
    n: int,
    variant: int,
    seed: float,
    min_len: int,
    max_len: int,
    max_height: int,
    out: Ints,
) -> tuple[int, int, int]:
    """Return the distance, the number of steps and the number of cuts.

    `out` has two rows for each node. Its first rows get the steps, and the next ones the cuts.
    """
    length = len(numbers) // 2
    m, widest, nodes = length - n, 0, np.empty((length, _WIDTH), np.int32)
    for node in range(length):
        for field in range(FIELDS):
            nodes[node, field] = records[FIELDS * numbers[node] + field]
        widest = max(widest, nodes[node, ARITY])
    for start, stop in ((0, n), (n, length)):
        if not _measure(nodes, start, stop):
            raise ValueError("a tree is malformed: its nodes do not match its primitives' arities")

    order, examples = np.empty(m, np.int32), np.empty(n, np.int32)
    scratch = np.empty(length + 1, np.int32)
    _sort_by_height(nodes, n, order, scratch)
    row_count, plan_count = _assign_rows(nodes, n, numbers, scratch, examples)
    plans = np.empty((plan_count, _ARGUMENTS + widest, m + 1), np.uint32)
    for plan in range(plan_count):
        _plan(nodes, n, examples[plan], order, scratch, plans[plan])
    scores, filled = np.empty((row_count + 1, m + 31 & -32), np.uint16), 0  # whole vectors
    for u in range(n - 1, -1, -1):
        if nodes[u, ROW] == filled:
            _score_row(nodes, u, variant, plans[nodes[u, PLAN]], scores)
            filled += 1
    steps = _trace(nodes, n, scores, variant, seed, out)
    cuts = _list_cuts(nodes, n, out, steps, (min_len, max_len, max_height))
    return length - scores[nodes[0, ROW], 0], steps, cuts
