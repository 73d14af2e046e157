"""The last step: write genes back into the parents, whatever holds them."""

from array import array
from collections import UserList
from operator import itemgetter
from typing import Any

import numpy as np


def _kind(genome: Any) -> tuple[Any, ...]:
    if isinstance(genome, np.ndarray) and genome.ndim:
        return ("numpy", genome.dtype, genome.shape[1:]) if len(genome) else ("numpy",)
    if isinstance(genome, array):
        return "array", genome.typecode
    if isinstance(genome, list | UserList | bytearray):
        return ("bytearray" if isinstance(genome, bytearray) else "list",)
    raise TypeError(
        "cxMHC changes its parents in place, so each must be a list, array.array, bytearray, "
        f"numpy array or PrimitiveTree, got {type(genome).__name__}"
    )


def check_kinds(ind1: Any, ind2: Any) -> None:
    """Refuse parents that cannot take each other's genes. An empty numpy array suits any dtype."""
    first, second = _kind(ind1), _kind(ind2)
    if first[: len(second)] != second[: len(first)]:
        raise TypeError(
            "ind1 and ind2 must be of one kind, so that each can hold the other's genes, got "
            f"{' '.join(map(str, first))} and {' '.join(map(str, second))}"
        )


def gather(ind1: Any, ind2: Any, order: np.ndarray) -> Any:
    """The genes at these places of the parents set end to end, in the parents' kind."""
    if isinstance(ind1, np.ndarray):
        return np.concatenate((ind1, ind2))[order]
    pool = [*ind1, *ind2]
    genes = itemgetter(*order.tolist())(pool) if len(pool) > 1 else pool
    return array(ind1.typecode, genes) if isinstance(ind1, array) else genes


def replace_tails(ind1: Any, i: int, tail1: Any, ind2: Any, j: int, tail2: Any) -> None:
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
