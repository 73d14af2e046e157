"""Read an alignment as the edits that turn one tree into another.

Each edit leaves a well-formed and well-typed tree, with or without any others that it does not
touch.
"""

from typing import Any

from .._edits import Edit, Splice
from .._genes import Key
from .._genomes import as_list
from .align import align_trees
from .cut import AFTER_SKIP, PAIRED
from .encode import ARITY, FIELDS, LABEL, encode


def tree_edits(base: Any, variant: Any, key: Key | None) -> list[Edit]:
    """Nodes that are replaced, levels that are added or removed, and subtrees that are new."""
    steps = align_trees(base, variant, 1, key, 0.0).steps.tolist()
    nodes = as_list(base) + as_list(variant)
    records, numbers = encode(nodes, None)
    labels, arities = (records[f::FIELDS][numbers[: len(nodes)]].tolist() for f in (LABEL, ARITY))
    ends = _subtree_ends(arities)

    edits = []
    for (u, v, flags), following in zip(steps, [*steps[1:], (0, 0, 0)]):
        if not flags & AFTER_SKIP:
            old, new = u, v  # the two subtrees that fill one slot
        if following[2] & AFTER_SKIP:
            continue
        if not flags & PAIRED:
            whole = Splice(old, ends[old], ends[old], nodes[new : ends[new]])
            edits.append(Edit(range(2 * old, 2 * ends[old]), (whole,)))
            continue
        if flags & AFTER_SKIP:  # u stays, and what surrounds it in the slot changes
            claims = [*range(2 * old, 2 * u + 1), *range(2 * ends[u], 2 * ends[old])]
            opening = Splice(old, u, u, nodes[new:v])
            # Where several subtrees end together, the innermost closes first.
            closing = Splice(ends[u], -1 - old, ends[old], nodes[ends[v] : ends[new]])
            edits.append(Edit(claims, (opening, closing)))
        if labels[u] != labels[v]:
            edits.append(Edit([2 * u + 1], (Splice(u, u + 1, u + 1, [nodes[v]]),)))
    return edits


def _subtree_ends(arities: list[int]) -> list[int]:
    ends = [0] * len(arities)
    for node in reversed(range(len(arities))):
        ends[node] = node + 1
        for _ in range(arities[node]):
            ends[node] = ends[ends[node]]
    return ends
