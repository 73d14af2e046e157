"""The wall-following robot of Bearpark and Keane (2008).

>>> load("empty").evaluate(parse("IF(F, LEFT, MOVE)"))
(7168,)
"""

from os import PathLike

from deap import base, gp, tools

from .._individuals import TreeMax
from ._language import ACTIONS, PSET, SENSORS, parse
from ._maps import MAPS, read_map
from ._world import World

__all__ = ["ACTIONS", "PSET", "SENSORS", "WORLDS", "World", "load", "parse", "register"]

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
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("evaluate", loaded.evaluate)
    return loaded


def _individual() -> TreeMax:
    return TreeMax(gp.genHalfAndHalf(PSET, 2, 4))
