"""`align` and `distance`."""

import itertools
import random
from typing import Any

from ._display import Alignment
from ._genes import Key, as_genes, as_list, both_trees, hashables
from ._kernels import kernels
from ._options import check_variant
from ._trees import align_trees, tree_distance


def align(
    a: Any, b: Any, *, variant: int = 1, key: Key | None = None, rng: Any = random
) -> Alignment:
    """Draw one of the best alignments of two sequences, each with the same chance.

    Two `PrimitiveTree` objects are aligned as trees. The options are those of `cxMHC`.

    >>> alignment = align("stack", "slacks")
    >>> print(alignment)
    s t a c k -
    s l a c k s
    >>> alignment.distance, alignment.pairs[-2:]
    (2, [(4, 4), (None, 5)])
    """
    variant = check_variant(variant)
    if both_trees(a, b):
        pairs, cost = align_trees(a, b, variant, key, rng)
    else:
        cost, path = draw_path(a, b, variant, key, rng)
        pairs = list(zip(_places(path[::2].tolist()), _places(path[1::2].tolist())))
    return Alignment(pairs, cost, tuple(as_list(a, None)), tuple(as_list(b, None)), key)


def draw_path(a: Any, b: Any, variant: int, key: Key | None, rng: Any) -> tuple[int, Any]:
    """The distance, and i and j after each column of a best alignment, from (0, 0) on."""
    a, b, width = as_genes(a, b, key)
    seed = rng.random()
    try:
        return kernels.trace(a, b, width, variant, seed)
    except TypeError:
        return kernels.trace(*hashables(a, b), width, variant, seed)


def _places(genes_before: list[int]) -> list[int | None]:
    return [i if i < after else None for i, after in itertools.pairwise(genes_before)]


def distance(a: Any, b: Any, *, variant: int = 1, key: Key | None = None) -> int:
    """The cost of a best alignment: a gap costs 1 and a substitution `variant`.

    Variant 1 is the Levenshtein distance. The time follows length times distance.

    >>> distance("stack", "slacks"), distance("stack", "slacks", variant=2)
    (2, 3)
    """
    variant = check_variant(variant)
    if both_trees(a, b):
        return tree_distance(a, b, variant, key)
    a, b, width = as_genes(a, b, key)
    try:
        return kernels.measure(a, b, width, variant)
    except TypeError:
        return kernels.measure(*hashables(a, b), width, variant)
