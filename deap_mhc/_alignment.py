"""`align` and `distance`."""

import itertools
import random
from typing import Any

from ._display import Alignment
from ._genes import Key
from ._genomes import are_flat_lists, as_list, both_trees
from ._options import check_variant
from ._sequences.align import draw_alignment, find_distance
from ._sequences.encode import encode
from ._trees.align import align_trees, columns_of


def align(
    a: Any, b: Any, *, variant: int = 1, key: Key | None = None, rng: Any = random
) -> Alignment:
    """Draw one of the best alignments of two sequences or trees, with the options of `cxMHC`.

    >>> alignment = align("stack", "slacks")
    >>> print(alignment)
    s t a c k -
    s l a c k s
    >>> alignment.distance, alignment.pairs[-2:]
    (2, [(4, 4), (None, 5)])
    """
    variant = check_variant(variant)
    if both_trees(a, b):
        aligned = align_trees(a, b, variant, key, rng.random())
        cost, pairs = aligned.distance, columns_of(aligned, len(a), len(b))
    else:
        cost, path, _ = draw_alignment(encode(a, b, key), variant, rng.random())
        pairs = list(zip(*map(_places, path.T.tolist())))
    return Alignment(pairs, cost, tuple(as_list(a)), tuple(as_list(b)), key)


def _places(genes_before: list[int]) -> list[int | None]:
    return [i if i < after else None for i, after in itertools.pairwise(genes_before)]


def distance(a: Any, b: Any, *, variant: int = 1, key: Key | None = None) -> int:
    """The cost of a best alignment. At `variant=1` it is the Levenshtein distance.

    >>> distance("stack", "slacks"), distance("stack", "slacks", variant=2)
    (2, 3)
    """
    variant = check_variant(variant)
    if not are_flat_lists(a.__class__, b.__class__) and both_trees(a, b):
        return align_trees(a, b, variant, key, 0.0).distance
    return find_distance(encode(a, b, key), variant)
