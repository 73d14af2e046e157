"""Keep merged genomes to the sizes that the user's mutation can reach.

Two mutants within a length limit can merge into a genome beyond it. The limit is hidden inside
`mutate`, or in a `staticLimit` around it, so it is found by trying, which costs no evaluation.
"""

from array import array
from collections.abc import Callable
from typing import Any

import numpy as np
from deap import gp

from .._genomes import attributes_of, is_tree


def has_fixed_length(individual: Any) -> bool:
    """Whether it is a numpy array, or has an attribute that must keep an item for each gene."""
    return isinstance(individual, np.ndarray) or any(
        len(value) == len(individual) > 0
        for value in attributes_of(individual).values()
        if isinstance(value, list | tuple | array) or (isinstance(value, np.ndarray) and value.ndim)
    )


def _shortness(genes: Any) -> int:
    return -len(genes)


def _height(nodes: Any) -> int:
    return int(gp.PrimitiveTree(nodes).height)


class Reach:
    """The longest, the shortest and the tallest individual that has been made without merging."""

    def __init__(self, population: list[Any], mutant_of: Callable[[Any], Any]) -> None:
        measures = [len, _shortness, _height] if is_tree(population[0]) else [len, _shortness]
        self._records: dict[Any, Any] = dict.fromkeys(measures, population[0])
        self._mutant_of, self._tries = mutant_of, 0
        self.note(population)

    def note(self, individuals: list[Any]) -> None:
        """Take in a generation. Each individual also buys one try at passing a record."""
        self._tries = len(individuals)
        self._update(individuals)

    def allows(self, genes: list[Any]) -> bool:
        for measure in self._records:
            while measure(genes) > measure(self._records[measure]):
                if not self._tries:
                    return False
                self._tries -= 1
                self._update([self._mutant_of(self._records[measure])])
        return True

    def _update(self, individuals: list[Any]) -> None:
        for measure, holder in self._records.items():
            self._records[measure] = max([holder, *individuals], key=measure)
