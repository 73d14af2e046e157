"""Edits to a genome, and how those of several variants are put together."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple


class Splice(NamedTuple):
    """`genes` in the place of base[start:stop]. At one start, a lower rank goes first."""

    start: int
    rank: int
    stop: int
    genes: list[Any]


class Edit(NamedTuple):
    """Splices that only make sense together. Two edits *touch* if they claim the same number.

    2k + 1 stands for the gene at k, and 2k for the gap before it or, in a tree, for its slot.
    """

    claims: Collection[int]
    splices: tuple[Splice, ...]


def applied(base: list[Any], edits: Iterable[Edit]) -> list[Any]:
    """A new list: the base with these edits, of which no two touch."""
    splices = sorted((splice for edit in edits for splice in edit.splices), key=lambda s: s[:2])
    genes, copied = [], 0
    for splice in splices:
        genes += base[copied : splice.start] + splice.genes
        copied = splice.stop
    return genes + base[copied:]
