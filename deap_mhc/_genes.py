"""When two genes are the same."""

import math
import numbers
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import cloudpickle
import numpy as np

Key = Callable[[Any], Any]

_CONSTANT = numbers.Number
_ARRAYS = (np.ndarray, np.void)


def constants_alike(gene: Any) -> Any:
    """A `key` that aligns all numbers except bools as one instruction, as the paper does.

    >>> from deap_mhc import distance
    >>> distance(["x", 0.56, "ADD"], ["x", -3, "ADD"], key=constants_alike)
    0
    """
    kind = type(gene)
    if kind is str:
        return gene
    if kind is float or kind is int:
        return _CONSTANT
    value = gene.value if is_terminal(gene) else gene
    return _CONSTANT if isinstance(value, numbers.Number) and not isinstance(value, bool) else gene


def is_terminal(gene: Any) -> bool:
    """Whether this is a leaf of a tree, from DEAP or from a library that follows it."""
    return hasattr(gene, "conv_fct")


def is_copy(old: Any, new: Any) -> bool:
    """For objects without `==`, which a clone makes unequal: whether their contents agree."""
    try:
        return bool(cloudpickle.dumps(old) == cloudpickle.dumps(new))
    except (pickle.PicklingError, TypeError):
        return True  # then nothing is known to differ


def values_of(values: Any) -> Any:
    """`tolist` of any array, with one object for all NaNs, so that a copy matches the original."""
    holds_objects = isinstance(values, _ARRAYS) and values.dtype.hasobject
    if holds_objects or not np.any(values != values):
        return values.tolist()
    return _with_one_nan(values.tolist())


def _with_one_nan(value: Any) -> Any:
    if isinstance(value, np.ndarray):  # a field of a record
        return values_of(value)
    if isinstance(value, list | tuple):
        return type(value)(map(_with_one_nan, value))
    return value if value == value else math.nan


class _Unhashable:
    """Stands for an object that has `==` and nothing to hash."""

    __slots__ = ("gene",)

    def __init__(self, gene: Any) -> None:
        self.gene = gene

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Unhashable):
            return False
        try:
            return self.gene is other.gene or bool(self.gene == other.gene)
        except ValueError as error:  # as from an array among the fields
            if is_dataclass(self.gene) and type(self.gene) is type(other.gene):
                return bool(_compared_fields(self.gene) == _compared_fields(other.gene))
            raise ValueError(
                f"== fails on genes of type {type(self.gene).__name__}. If they hold arrays, "
                "make it a dataclass, or let its __eq__ use numpy.array_equal"
            ) from error


def _compared_fields(gene: Any) -> Any:
    return hashable([getattr(gene, field.name) for field in fields(gene) if field.compare])


def hashable(gene: Any) -> Any:
    """A stand-in that can be hashed, and that equals another where the genes are equal."""
    if isinstance(gene, _ARRAYS):
        gene = values_of(gene)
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
