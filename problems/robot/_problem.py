"""A world by its name or map, and `register`."""

from os import PathLike

from deap import base, gp

from .._genomes import population
from .._individuals import TreeMax
from .._limits import check_whole
from ._language import PSET
from ._maps import MAPS, read_map
from ._world import World

WORLDS = tuple(MAPS)


def load(world: str | PathLike[str] = "2pillars", *, fuel: int = 80) -> World:
    """One of ``WORLDS``, or a map in a file or a string, with ``#`` for obstacle and ``.`` for
    free.
    """
    return World(read_map(world), fuel)


def register(
    toolbox: base.Toolbox,
    *,
    world: str | PathLike[str] = "2pillars",
    fuel: int = 80,
    max_len: int = 400,
) -> World:
    """Register ``individual``, ``population`` and a maximised ``evaluate``. Returns the world.

    :param max_len: A new tree has at most this many nodes.
    """
    loaded = load(world, fuel=fuel)
    toolbox.register("individual", _individual, check_whole("max_len", max_len))
    toolbox.register("population", population, toolbox.individual)
    toolbox.register("evaluate", loaded.evaluate)
    return loaded


def _individual(max_len: int) -> TreeMax:
    tree = TreeMax(gp.genHalfAndHalf(PSET, 2, 4))
    while len(tree) > max_len:
        tree = TreeMax(tree[tree.searchSubtree(1)])  # the root's first argument
    return tree
