"""Genomes as the kernels read them: lists of hashable genes."""

import numbers
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from deap import gp

Key = Callable[[Any], Any]

_CONSTANT = 0.0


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
    if kind is float:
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


def hashable(gene: Any) -> Hashable:
    """A stand-in that can be hashed, and that equals another where the genes are equal."""
    try:
        hash(gene)
    except TypeError:
        pass
    else:
        return gene
    if isinstance(gene, np.ndarray | np.void):
        return hashable(gene.tolist())
    if isinstance(gene, list):
        return _Unhashable, list, *map(hashable, gene)
    if isinstance(gene, tuple):
        return tuple(map(hashable, gene))
    if isinstance(gene, Mapping):
        return _Unhashable, dict, frozenset(zip(gene, map(hashable, gene.values())))
    if isinstance(gene, set):
        return frozenset(gene)
    return _Unhashable(gene)


def both_trees(a: Any, b: Any) -> bool:
    """Whether both are trees. One tree alone is an error."""
    trees = isinstance(a, gp.PrimitiveTree)
    if trees != isinstance(b, gp.PrimitiveTree):
        raise TypeError(
            "a PrimitiveTree aligns only with another, "
            f"got {type(a).__name__} and {type(b).__name__}"
        )
    return trees
