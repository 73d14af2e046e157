"""Maximum Homologous Crossover: align the parents, choose columns, swap them in place."""

import random
from typing import Any, Literal

import numpy as np

from ._genes import Key
from ._genomes import are_flat_lists, are_like_arrays, both_trees
from ._options import check_crossover
from ._sequences.align import draw_alignment
from ._sequences.cut import choose_columns, draw_site
from ._sequences.encode import encode
from ._sequences.swap import check_kinds, swap_columns, swap_tails
from ._shared.options import UNLIMITED
from ._trees.swap import cross_trees


def cxMHC(
    ind1: Any,
    ind2: Any,
    *,
    variant: int = 2,
    points: int | Literal["uniform"] = 1,
    key: Key | None = None,
    keep_ends: bool = True,
    min_len: int = 1,
    max_len: int | None = None,
    max_height: int | None = None,
    rng: Any = random,
) -> tuple[Any, Any]:
    """Cross two genomes in place along one of their best alignments, and return them.

    This is the operator of Defoin Platel, Clergue and Collard (2003). The parents are two lists,
    `array.array`s, `bytearray`s, numpy arrays or trees. Only cuts that keep the limits are drawn,
    and with no such cut the parents stay as they are. A numpy individual keeps its length.

    :param variant: The cost of a substitution: 1 (MHC1) or 2 (MHC2). A gap costs 1.
    :param points: The number of cuts, or "uniform" for a coin at each column. On trees, the number
        of subtree swaps.
    :param key: Maps a gene to what is compared with `==`. The genes themselves are swapped.
    :param keep_ends: A first or last gene that the parents share stays first or last. False draws
        evenly from all best alignments, as the paper does.
    :param min_len: With `max_len`, the lengths that children may have.
    :param max_height: The height that children may have. It is an error on anything but trees.
    :param rng: Anything with a `random()` method.

    >>> cxMHC(list("xxABCD"), list("ABCDyy"), rng=random.Random(1))
    (['x', 'x', 'A', 'B', 'C', 'D', 'y', 'y'], ['A', 'B', 'C', 'D'])
    """
    if variant in (2, 1) and points == min_len == 1 and max_len is max_height is None:
        cuts, shortest, longest = 1, 1, UNLIMITED  # the defaults need no check
    else:
        variant, cuts, shortest, longest = check_crossover(
            variant, points, min_len, max_len, max_height
        )
    if not (are_flat_lists(ind1.__class__, ind2.__class__) or are_like_arrays(ind1, ind2)):
        if both_trees(ind1, ind2):
            cross_trees(ind1, ind2, variant, cuts, key, shortest, longest, max_height, rng)
            return ind1, ind2
        check_kinds(ind1, ind2)
        if isinstance(ind1, np.ndarray):
            shortest, longest = UNLIMITED, 0  # outside both limits, a length cannot move
    if max_height is not None:
        raise ValueError(
            f"max_height is for trees, got {type(ind1).__name__}: limit a sequence with max_len"
        )
    if ind1 is ind2:
        return ind1, ind2

    # The paper's steps: compare the genes, draw a best alignment, choose columns, swap them.
    seed = rng.random()
    _, path, state = draw_alignment(encode(ind1, ind2, key), variant, seed, bool(keep_ends))
    if cuts == 1:
        i, j = draw_site(path, shortest, longest, state)
        if i or j:  # or no site is legal
            swap_tails(ind1, i, ind2, j)
    elif len(path) > 1:
        swap_columns(ind1, ind2, *choose_columns(path, cuts, rng.random(), shortest, longest))
    return ind1, ind2
