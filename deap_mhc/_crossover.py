"""Maximum Homologous Crossover: align the parents, choose columns, swap them in place."""

import random
from array import array
from typing import Any, Literal

import numpy as np
from deap.gp import PrimitiveTree

from ._calls import ALIGN_LIMIT, compare, compiled
from ._genes import Key, as_list, both_trees
from ._options import UNLIMITED, check_crossover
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
    variant, cuts, shortest, longest = check_crossover(
        variant, points, min_len, max_len, max_height
    )
    lists = isinstance(ind1, list) and isinstance(ind2, list)
    if (isinstance(ind1, PrimitiveTree) or isinstance(ind2, PrimitiveTree)) and both_trees(
        ind1, ind2
    ):
        cross_trees(ind1, ind2, variant, points, key, min_len, max_len, max_height, rng)
        return ind1, ind2
    if not lists:
        _check_kinds(ind1, ind2)
        if isinstance(ind1, np.ndarray):
            shortest, longest = UNLIMITED, 0  # outside both limits, a length cannot move
    a, b = (ind1, ind2) if lists and key is None else (as_list(ind1, key), as_list(ind2, key))
    if ind1 is ind2:
        return ind1, ind2
    if cuts == 1:
        _, i, j = compare("cut", a, b, variant, ALIGN_LIMIT, rng.random(), shortest, longest)
        if lists:
            ind1[i:], ind2[j:] = ind2[j:], ind1[i:]
        else:
            _replace_tails(ind1, i, ind2[j:], ind2, j, ind1[i:])
    else:
        _, path = compare("trace", a, b, variant, ALIGN_LIMIT, rng.random())
        length, order = compiled("deal")(path, cuts, rng.random(), shortest, longest)
        genes = _gather(ind1, ind2, order)
        _replace_tails(ind1, 0, genes[:length], ind2, 0, genes[length:])
    return ind1, ind2


def _kind(genome: Any) -> tuple[Any, ...]:
    if isinstance(genome, array):
        return "array", genome.typecode
    if isinstance(genome, np.ndarray) and genome.ndim:
        return "numpy", genome.dtype, genome.shape[1:]
    if isinstance(genome, list | bytearray):
        return ("list" if isinstance(genome, list) else "bytearray",)
    raise TypeError(
        "cxMHC changes its parents in place, so each must be a list, array.array, bytearray, "
        f"numpy array or PrimitiveTree, got {type(genome).__name__}"
    )


def _check_kinds(ind1: Any, ind2: Any) -> None:
    first, second = _kind(ind1), _kind(ind2)
    if first != second:
        raise TypeError(
            "ind1 and ind2 must be of one kind, so that each can hold the other's genes, got "
            f"{' '.join(map(str, first))} and {' '.join(map(str, second))}"
        )


def _gather(ind1: Any, ind2: Any, order: np.ndarray) -> Any:
    """The genes at these places of the parents set end to end, in the parents' kind."""
    if isinstance(ind1, np.ndarray):
        return np.concatenate((ind1, ind2))[order]
    pool = [*ind1, *ind2]
    genes = [pool[place] for place in order.tolist()]
    return array(ind1.typecode, genes) if isinstance(ind1, array) else genes


def _replace_tails(ind1: Any, i: int, tail1: Any, ind2: Any, j: int, tail2: Any) -> None:
    """Change both parents or neither: an array may be read-only, or pinned by a view."""
    old = ind1[i:]
    if isinstance(old, np.ndarray):  # whose slices are views
        old, tail1, tail2 = np.array(old), np.array(tail1), np.array(tail2)
    ind1[i:] = tail1
    try:
        ind2[j:] = tail2
    except BaseException:
        ind1[i:] = old
        raise
