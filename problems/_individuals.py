"""Individuals that can be imported, so they cross processes, and that are cheap to clone."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, ClassVar

from deap import base, gp


class _Fitness(base.Fitness):
    """One objective, without the checks that DEAP repeats for every instance."""

    def __init__(self, values: Sequence[float] = ()) -> None:
        if len(values):
            self.values = values

    def setValues(self, values: Sequence[float]) -> None:
        (value,) = values
        self.wvalues = (value * self.weights[0],)

    values: Any = property(base.Fitness.getValues, setValues, base.Fitness.delValues)


class FitnessMax(_Fitness):
    weights = (1.0,)


class FitnessMin(_Fitness):
    weights = (-1.0,)


class _Individual(list[Any]):
    """Clones share their genes, so a gene must never be changed in place."""

    fitness_class: ClassVar[type[_Fitness]]

    def __init__(self, genes: Iterable[Any] = ()) -> None:
        list.__init__(self, genes)
        self.fitness = self.fitness_class()

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        clone = list.__new__(type(self))
        clone += self.copy()  # an exact list is copied at once, a subclass gene by gene
        if len(self.__dict__) > 1:
            clone.__dict__.update(deepcopy(self.__dict__, memo))
        else:
            clone.fitness = fitness = object.__new__(type(self.fitness))
            fitness.wvalues = self.fitness.wvalues
        return clone


class GenomeMax(_Individual):
    fitness_class = FitnessMax


class GenomeMin(_Individual):
    fitness_class = FitnessMin


class TreeMax(_Individual, gp.PrimitiveTree):
    fitness_class = FitnessMax


class TreeMin(_Individual, gp.PrimitiveTree):
    fitness_class = FitnessMin
