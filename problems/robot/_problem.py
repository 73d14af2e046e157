"""A world by its name or map, and `register`."""

from os import PathLike

from deap import base, gp

from .._genomes import population
from .._individuals import TreeMax
from ._language import PSET
from ._maps import MAPS, read_map
from ._world import World

WORLDS = tuple(MAPS)


def load(world: str | PathLike[str] = "2pillars", *, fuel: int = 80) -> World:
    """One of ``WORLDS``, or a map in a file or as text: ``#`` is an obstacle and ``.`` is free."""
    return World(read_map(world), fuel)


def register(
    toolbox: base.Toolbox, *, world: str | PathLike[str] = "2pillars", fuel: int = 80
) -> World:
    """Register ``individual``, ``population`` and ``evaluate``. Fitness is maximised."""
    loaded = load(world, fuel=fuel)
    toolbox.register("individual", _individual)
    toolbox.register("population", population, toolbox.individual)
    toolbox.register("evaluate", loaded.evaluate)
    return loaded


def _individual() -> TreeMax:
    return TreeMax(gp.genHalfAndHalf(PSET, 2, 4))
