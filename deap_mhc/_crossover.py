"""Maximum Homologous Crossover: align the parents, choose columns, swap them in place."""

import random
from array import array
from typing import Any, Literal

import numpy as np
from deap.gp import PrimitiveTree

from ._alignment import draw_path
from ._genes import Key, as_genes, both_trees, hashables
from ._kernels import kernels
from ._options import check_crossover
from ._shared.options import UNLIMITED
from ._swap import check_kinds, gather, replace_tails
from ._trees import cross_trees


def cxMHC(
    ind1: Any,
    ind2: Any,
    *,
    variant: int = 2,
    points: int | Literal["uniform"] = 1,
    key: Key | None = None,
    min_len: int = 1,
    max_len: int | None = None,
    max_height: int | None = None,
    rng: Any = random,
) -> tuple[Any, Any]:
    """Cross two genomes in place along one of their best alignments, and return them.

    This is the operator of Defoin Platel, Clergue and Collard (2003). The alignment is drawn
    uniformly from all best ones, so what the parents share is in both children, and each child
    lies between its parents. The cost follows length times distance.

    :param ind1: A list, `array.array`, `bytearray`, numpy array or `PrimitiveTree`.
    :param ind2: Another of the same kind.
    :param variant: The cost of a substitution, 1 (MHC1) or 2 (MHC2). A gap costs 1.
    :param points: The number of cuts between columns, or "uniform" for a coin at each column.
    :param key: Maps a gene to what is compared with `==`. The genes themselves are swapped.
    :param min_len: With `max_len`, the lengths that children may have. Only cuts that respect
        them are drawn, so no gene is lost. A parent outside them goes no further out, and a
        numpy individual keeps its length.
    :param max_height: The height that children may have, for trees only.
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
    lists = isinstance(ind1, list) and isinstance(ind2, list)
    if lists:
        if isinstance(ind1, PrimitiveTree) or isinstance(ind2, PrimitiveTree):
            both_trees(ind1, ind2)
            cross_trees(ind1, ind2, variant, points, key, shortest, longest, max_height, rng)
            return ind1, ind2
    elif not (
        isinstance(ind1, array) and isinstance(ind2, array) and ind1.typecode == ind2.typecode
    ):
        check_kinds(ind1, ind2)
        if isinstance(ind1, np.ndarray):
            if not (len(ind1) and len(ind2)):
                return ind1, ind2
            shortest, longest = UNLIMITED, 0  # outside both limits, a length cannot move
    if ind1 is ind2:
        return ind1, ind2
    if cuts != 1:
        _, path = draw_path(ind1, ind2, variant, key, rng)
        length, order = kernels.deal(path, cuts, rng.random(), shortest, longest)
        genes = gather(ind1, ind2, order)
        replace_tails(ind1, 0, genes[:length], ind2, 0, genes[length:])
        return ind1, ind2

    # The usual case is spelt out here: on short genomes each further call would cost a tenth.
    own = lists and key is None
    if own:
        a, b, width = ind1, ind2, 0
    else:
        a, b, width = as_genes(ind1, ind2, key)
    seed = rng.random()
    try:
        sites = kernels.cut(a, b, width, variant, seed, shortest, longest, own)
    except TypeError:
        sites = kernels.cut(*hashables(a, b), width, variant, seed, shortest, longest, own)
    if sites:
        i, j = sites
        if lists:
            ind1[i:], ind2[j:] = ind2[j:], ind1[i:]
        else:
            replace_tails(ind1, i, ind2[j:], ind2, j, ind1[i:])
    return ind1, ind2
