"""One run of tree GP on any problem: rule operators, the paper's protocol or subtree operators."""

from typing import Any

from deap import gp, tools

from deap_canonical import Logic, cxCanonical, eaCanonical, mutRule
from problems.search.record import Progress, Recorder

_CONVENTIONAL = {
    "cxpb": 0.9,
    "mutpb": 0.9,
    "tournament": 3,
    "replacement": 0.0,
    "canonical_crossover": 0.0,
    "redraws": 0,
}
Recipes = dict[str, dict[str, Any]]
RECIPES: Recipes = {
    "rules": {**_CONVENTIONAL, "cxpb": 0.5, "mutpb": 0.8, "tournament": 12, "redraws": 10},
    "paper": {**_CONVENTIONAL, "replacement": 1.0, "canonical_crossover": None},
    "subtree": _CONVENTIONAL,
}


def register_operators(
    toolbox: Any, logic: Logic, operator: str, tournament: int, max_len: int
) -> None:
    """Register ``select``, ``mate`` and ``mutate``. Only rule operators keep ``max_len``."""
    toolbox.register("select", tools.selTournament, tournsize=tournament)
    if operator == "rules":
        toolbox.register("mate", cxCanonical, logic=logic, max_len=max_len)
        toolbox.register("mutate", mutRule, logic=logic, max_len=max_len)
    else:
        toolbox.register("mate", gp.cxOnePoint)
        toolbox.register("subtree", gp.genGrow, min_=1, max_=3)
        toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=logic.pset)


def evolve(
    toolbox: Any,
    logic: Logic,
    operator: str,
    *,
    population: int,
    generations: int,
    target: float | None,
    max_len: int = 400,
    recipes: Recipes = RECIPES,
    progress: Progress = None,
    **overrides: Any,
) -> tuple[dict[str, Any], Any]:
    """The run's record and its best tree. An override of None leaves the recipe's value."""
    if operator not in recipes:
        raise ValueError(f"operator must be one of {', '.join(recipes)}, got {operator!r}")
    settings = recipes[operator] | {k: v for k, v in overrides.items() if v is not None}
    register_operators(toolbox, logic, operator, settings.pop("tournament"), max_len)
    recorder = Recorder(progress)
    _, logbook = eaCanonical(
        toolbox.population(n=population),
        toolbox,
        ngen=generations,
        stats=recorder,
        verbose=False,
        logic=logic,
        target=target,
        max_len=max_len,
        max_height=max_len,  # the paper limits only the number of nodes
        **settings,
    )
    return recorder.record(logbook, target, program=str(recorder.best)), recorder.best
