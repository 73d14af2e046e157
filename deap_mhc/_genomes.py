"""The kinds of genome: tell them apart, read one as a list, and write a list back."""

from array import array
from collections import UserList
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ._genes import Key, values_of


def is_tree(genome: Any) -> bool:
    """Whether this is a tree in prefix order: a `PrimitiveTree`, or another library's."""
    verdict = _is_tree_class(genome.__class__)
    return hasattr(next(iter(genome), None), "arity") if verdict is None else verdict


@lru_cache(maxsize=256)
def _is_tree_class(kind: type) -> bool | None:
    """None if the class only sounds like a tree, and its genes must tell."""
    if not issubclass(kind, list | UserList):
        return False
    if hasattr(kind, "searchSubtree") or hasattr(kind, "search_subtree"):
        return True
    named_so = any("tree" in base.__name__.lower() for base in kind.__mro__)
    return None if named_so or hasattr(kind, "height") or hasattr(kind, "root") else False


@lru_cache(maxsize=256)
def are_flat_lists(first: type, second: type) -> bool:
    """The usual case, which the classes alone decide."""
    return all(issubclass(kind, list) and _is_tree_class(kind) is False for kind in (first, second))


def are_like_arrays(a: Any, b: Any) -> bool:
    return isinstance(a, array) and isinstance(b, array) and a.typecode == b.typecode


def both_trees(a: Any, b: Any) -> bool:
    """Whether both are trees. One tree alone is an error."""
    trees = is_tree(a)
    if trees != is_tree(b):
        raise TypeError(
            "a PrimitiveTree aligns only with another, "
            f"got {type(a).__name__} and {type(b).__name__}"
        )
    return trees


def check_dimensions(genome: Any) -> None:
    if isinstance(genome, np.ndarray) and not genome.ndim:
        raise ValueError(
            "a genome must be a sequence of genes, got a 0-d numpy array. np.array makes one of "
            "a string, a set or a generator: pass it a list instead"
        )


def check_changeable(genome: Any, operator: str) -> None:
    check_dimensions(genome)
    if not isinstance(genome, list | UserList | array | bytearray | np.ndarray):
        raise TypeError(
            f"{operator} changes a genome in place, so it must be a list, array.array, bytearray "
            f"or numpy array, got {type(genome).__name__}"
        )


def as_list(genome: Any, key: Key | None = None) -> list[Any]:
    """A new list of what is compared, gene by gene."""
    is_list = issubclass(type(genome), list)
    if not is_list:
        check_dimensions(genome)
        if not isinstance(genome, np.ndarray | Sequence):
            raise TypeError(f"a genome must be a sequence of genes, got {type(genome).__name__}")
    if key is not None:
        return list(map(key, genome))
    if is_list:
        return list.copy(genome)
    return list(values_of(genome) if isinstance(genome, np.ndarray | array) else genome)


def attributes_of(individual: Any) -> dict[str, Any]:
    """What an individual carries beside its genes and its fitness."""
    attributes = getattr(individual, "__dict__", {})
    return {name: value for name, value in attributes.items() if name != "fitness"}


def overwrite(genome: Any, genes: list[Any]) -> None:
    """Give a genome these genes, in place. A numpy array needs as many as it has."""
    if isinstance(genome, np.ndarray):
        if genes:
            genome[:] = np.fromiter(genes, (genome.dtype, genome.shape[1:]), len(genome))
    else:
        genome[0 : len(genome)] = (
            array(genome.typecode, genes) if isinstance(genome, array) else genes
        )
