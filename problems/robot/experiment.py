"""One seeded run on the robot world."""

import random
from os import PathLike
from typing import Any

from deap import base

from problems import robot
from problems.search.record import Progress
from problems.search.trees import RECIPES, Recipes, evolve


def run(
    seed: int,
    *,
    operator: str = "rules",
    world: str | PathLike[str] = "2pillars",
    fuel: int = 80,
    population: int = 200,
    generations: int = 50,
    cxpb: float | None = None,
    mutpb: float | None = None,
    tournament: int | None = None,
    replacement: float | None = None,
    canonical_crossover: float | None = None,
    redraws: int | None = None,
    max_len: int = 400,
    recipes: Recipes = RECIPES,
    progress: Progress = None,
) -> dict[str, Any]:
    """Settings left at None are those of ``recipes[operator]``.

    The recipes are a setting too, so that stored runs are never mixed across a change in them.
    """
    toolbox = base.Toolbox()
    loaded = robot.register(toolbox, world=world, fuel=fuel, max_len=max_len)
    random.seed(seed)
    record, _ = evolve(
        toolbox,
        loaded.logic,
        operator,
        population=population,
        generations=generations,
        target=loaded.max_score,
        max_len=max_len,
        recipes=recipes,
        progress=progress,
        cxpb=cxpb,
        mutpb=mutpb,
        tournament=tournament,
        replacement=replacement,
        canonical_crossover=canonical_crossover,
        redraws=redraws,
    )
    return {**record, "max_score": loaded.max_score}
