"""Step 4: write genes back into the parents, whatever holds them."""

from array import array
from operator import itemgetter
from typing import Any

import numpy as np

from .._genomes import check_changeable


def _kind(genome: Any) -> tuple[Any, ...]:
    check_changeable(genome, "cxMHC")
    if isinstance(genome, np.ndarray):
        return ("numpy", genome.dtype, genome.shape[1:]) if len(genome) else ("numpy",)
    if isinstance(genome, array):
        return "array", genome.typecode
    return ("bytearray" if isinstance(genome, bytearray) else "list",)


def check_kinds(ind1: Any, ind2: Any) -> None:
    """Refuse parents that cannot take each other's genes. An empty numpy array suits any dtype."""
    first, second = _kind(ind1), _kind(ind2)
    if first[: len(second)] != second[: len(first)]:
        raise TypeError(
            "ind1 and ind2 must be of one kind, so that each can hold the other's genes, got "
            f"{' '.join(map(str, first))} and {' '.join(map(str, second))}"
        )


def swap_tails(ind1: Any, i: int, ind2: Any, j: int) -> None:
    if isinstance(ind1, list) and isinstance(ind2, list):  # which cannot refuse
        ind1[i:], ind2[j:] = ind2[j:], ind1[i:]
    else:
        _replace_tails(ind1, i, ind2[j:], ind2, j, ind1[i:])


def swap_columns(ind1: Any, ind2: Any, order: np.ndarray, length: int) -> None:
    """Deal the genes in this order: `length` of them to the first child, the rest to the second."""
    if isinstance(ind1, np.ndarray) and not (len(ind1) and len(ind2)):
        return  # neither length can change, and the two may differ in dtype
    genes = _gather(ind1, ind2, order)
    _replace_tails(ind1, 0, genes[:length], ind2, 0, genes[length:])


def _gather(ind1: Any, ind2: Any, order: np.ndarray) -> Any:
    """The genes at these places of the parents set end to end, in the parents' kind."""
    if isinstance(ind1, np.ndarray):
        return np.concatenate((ind1, ind2))[order]
    pool = [*ind1, *ind2]
    genes = itemgetter(*order.tolist())(pool) if len(pool) > 1 else pool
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
