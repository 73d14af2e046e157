"""Genomes as the kernels read them: lists of hashable genes."""

import numbers
from array import array
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from deap import gp

Key = Callable[[Any], Any]

_CONSTANT = numbers.Number
_NUMBERS = frozenset(map(np.dtype, "?bBhHiIlLqQefd"))
_ARRAYS = (np.ndarray, np.void)


def constants_alike(gene: Any) -> Any:
    """A ready `key` that aligns all numeric constants as one instruction, as the paper does.

    A constant is a number other than a bool, or a tree's terminal that holds one. Where the
    instructions are ints themselves, write a key that tells them from the constants.

    >>> from deap_mhc import distance
    >>> distance(["x", 0.56, "ADD"], ["x", -3, "ADD"], key=constants_alike)
    0
    """
    kind = type(gene)
    if kind is str:
        return gene
    if kind is float or kind is int:
        return _CONSTANT
    value = gene.value if isinstance(gene, gp.Terminal) else gene
    return _CONSTANT if isinstance(value, numbers.Number) and not isinstance(value, bool) else gene


def as_list(genome: Any, key: Key | None) -> list[Any]:
    """What is compared, gene by gene."""
    if isinstance(genome, list):
        return genome if key is None else list(map(key, genome))
    if not isinstance(genome, (np.ndarray, Sequence)):
        raise TypeError(f"a genome must be a sequence of genes, got {type(genome).__name__}")
    if key is not None:
        return list(map(key, genome))
    return genome.tolist() if hasattr(genome, "tolist") else list(genome)


def as_genes(a: Any, b: Any, key: Key | None) -> tuple[Any, Any, int]:
    """Two lists and 0; or two buffers of one type of number, as they are, and their width."""
    if key is None:
        if isinstance(a, list) and isinstance(b, list):
            return a, b, 0
        if isinstance(a, array):
            if isinstance(b, array) and a.typecode == b.typecode:
                return a, b, -a.itemsize if a.typecode in "fd" else a.itemsize
        elif isinstance(a, bytearray | bytes) and isinstance(b, bytearray | bytes):
            return a, b, 1
        elif _plain_numbers(a) and _plain_numbers(b) and a.dtype == b.dtype:
            return a, b, -a.itemsize if a.dtype.kind == "f" else a.itemsize
    return as_list(a, key), as_list(b, key), 0


def _plain_numbers(genome: Any) -> bool:
    return (
        isinstance(genome, np.ndarray)
        and genome.dtype in _NUMBERS
        and genome.ndim == 1
        and genome.flags.carray
    )


class _Unhashable:
    """Stands for an object that has `==` and nothing to hash."""

    __slots__ = ("gene",)

    def __init__(self, gene: Any) -> None:
        self.gene = gene

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Unhashable) and (
            self.gene is other.gene or bool(self.gene == other.gene)
        )


def hashable(gene: Any) -> Any:
    """A stand-in that can be hashed, and that equals another where the genes are equal."""
    if isinstance(gene, _ARRAYS):
        gene = gene.tolist()
    equals = type(gene).__eq__  # a subclass may have its own
    if equals is list.__eq__:
        return _Unhashable, list, hashable(tuple(gene))
    if equals is dict.__eq__:
        return _Unhashable, dict, frozenset(zip(gene, hashable(tuple(gene.values()))))
    try:
        hash(gene)
    except TypeError:
        if equals is tuple.__eq__:
            return tuple(map(hashable, gene))
        return frozenset(gene) if equals is set.__eq__ else _Unhashable(gene)
    return gene


def hashables(a: list[Any], b: list[Any]) -> tuple[list[Hashable], list[Hashable]]:
    """For a second try, when a kernel has met a gene that cannot be hashed."""
    return list(map(hashable, a)), list(map(hashable, b))


def both_trees(a: Any, b: Any) -> bool:
    """Whether both are trees. One tree alone is an error."""
    trees = isinstance(a, gp.PrimitiveTree)
    if trees != isinstance(b, gp.PrimitiveTree):
        raise TypeError(
            "a PrimitiveTree aligns only with another, "
            f"got {type(a).__name__} and {type(b).__name__}"
        )
    return trees
